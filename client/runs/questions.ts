import * as vscode from 'vscode';
import { latestRunOf } from '../../engine/workspace/run-log';
import type { ProjectInfo, RunnableInfo } from '../../server/language/protocol';
import type { RunRequest } from '../../server/worker/protocol';
import { BASE } from '../configurations';
import type { Services } from '../services';

type Variable = RunnableInfo['variables'][number];
type Item = vscode.QuickPickItem & { readonly act?: () => Promise<unknown>; readonly recover?: boolean };

/** Shows what a run will have, and lets the user change it. It gives undefined if the user backs out. */
export async function askForRun(
  runnable: RunnableInfo,
  project: ProjectInfo,
  { context: { workspaceState: memory }, configurations }: Services,
): Promise<RunRequest | undefined> {
  const { name, kind, variables, projectFolder: folder } = runnable;
  const title = `Execute ${name}`;
  // A value that overrides a default holds for one run, since yesterday's date would quietly load the wrong day.
  const texts = new Map<string, string>();
  const ask = async (variable: Variable): Promise<boolean> => {
    const text = await askForValue(title, runnable, variable, memory, texts.get(variable.name));
    if (text === '' && !variable.isRequired) texts.delete(variable.name);
    else if (text !== undefined) texts.set(variable.name, text);
    return text !== undefined;
  };
  for (const variable of variables.filter(({ isRequired }) => isRequired)) if (!(await ask(variable))) return undefined;

  const unfinished = kind === 'dataflow' ? undefined : unfinishedRun(folder, name);
  const hasChoices = project.configurations.length > 0 || variables.some(({ isRequired }) => !isRequired) || unfinished;
  for (;;) {
    const configuration = configurations.of(project);
    const request: RunRequest = { kind: 'run', folder, name, configuration, set: [...texts] };
    if (!hasChoices) return request;
    const items: Item[] = [
      { label: '$(play) Execute', description: `with ${configuration ?? 'the base settings'}` },
      ...(unfinished
        ? [
            {
              label: `$(debug-continue) Recover run ${unfinished}`,
              description: 'skips what it finished, with its settings',
              recover: true,
            },
          ]
        : []),
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      {
        label: '$(server-environment) Configuration',
        description: configuration ?? BASE,
        act: () => configurations.select(project),
      },
      ...variables.map((variable) => ({
        label: `$(symbol-variable) ${variable.name}`,
        description: texts.get(variable.name) ?? `${variable.fallback ?? 'NULL'} (default)`,
        act: () => ask(variable),
      })),
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      title,
      placeHolder: 'Execute, or change a setting first',
    });
    if (!chosen?.act) return chosen && (chosen.recover ? { kind: 'run', folder, name, recover: true } : request);
    await chosen.act();
  }
}

/** It proposes the last answer. */
export async function askForValue(
  title: string,
  { path }: RunnableInfo,
  { name, type, isRequired }: Variable,
  memory: vscode.Memento,
  current?: string,
): Promise<string | undefined> {
  const key = `${path} ${name}`;
  const prompt = `${name} (${type})${isRequired ? '' : '. Leave it empty for its default.'}`;
  const text = await vscode.window.showInputBox({
    title,
    prompt,
    value: current ?? memory.get(key),
    ignoreFocusOut: true,
  });
  if (text !== undefined) await memory.update(key, text);
  return text;
}

function unfinishedRun(folder: string, name: string): number | undefined {
  try {
    const latest = latestRunOf(folder, name);
    return latest?.status === 'succeeded' ? undefined : latest?.run;
  } catch {
    // A damaged log must not keep a job from being executed.
    return undefined;
  }
}

const KINDS = ['job', 'workflow', 'dataflow'];

/** The one in this file, or else the one that the user picks. */
export async function chooseRunnable(
  runnables: readonly RunnableInfo[],
  file: vscode.Uri | undefined,
  title: string,
): Promise<RunnableInfo | undefined> {
  const own = runnables.find(({ path }) => vscode.Uri.file(path).fsPath === file?.fsPath);
  if (own) return own;
  const items = runnables
    .toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.name.localeCompare(b.name))
    .map((runnable) => ({
      label: runnable.name,
      description: `${runnable.kind} · ${vscode.workspace.asRelativePath(runnable.path)}`,
      runnable,
    }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: 'Job, workflow or dataflow' }))?.runnable;
}
