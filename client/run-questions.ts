import * as vscode from 'vscode';
import type { RunnableInfo } from '../server/language/protocol';
import type { RunRequest } from '../server/worker/protocol';

/** Asks for what a run needs, and offers the last answers again. It gives undefined if the user backs out. */
export async function askForRun(runnable: RunnableInfo, memory: vscode.Memento): Promise<RunRequest | undefined> {
  const { name, projectFolder: folder, configurations } = runnable;
  const title = `Execute ${name}`;

  // The base settings always come first, so that a hasty Enter never loads production.
  const choices = [
    { label: 'Base settings', name: undefined },
    ...configurations.map((each) => ({ label: each, name: each })),
  ];
  const chosen =
    configurations.length > 0
      ? await vscode.window.showQuickPick(choices, { title, placeHolder: 'Configuration' })
      : choices[0];
  if (!chosen) return undefined;

  const set: [string, string][] = [];
  for (const parameter of runnable.parameters) {
    const key = `${runnable.path} ${parameter.name}`;
    const prompt = `${parameter.name} (${parameter.type})`;
    const text = await vscode.window.showInputBox({
      title,
      prompt,
      value: memory.get<string>(key),
      ignoreFocusOut: true,
    });
    if (text === undefined) return undefined;
    await memory.update(key, text);
    set.push([parameter.name, text]);
  }
  return { kind: 'run', folder, name, configuration: chosen.name, set };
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
