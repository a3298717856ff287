import * as vscode from 'vscode';
import { executionCommand, SHELLS, usualShell, type Shell } from '../../engine/workspace/execution-command';
import { activeFile, asText } from '../files';
import type { Services } from '../services';
import { askForValue, chooseRunnable } from './questions';

/** The command Export Execution Command. It copies the line, with the configuration that is selected. */
export async function exportCommand(
  { server, projects, configurations, context }: Services,
  file = activeFile(),
): Promise<void> {
  const title = 'Export Execution Command';
  const runnable = await chooseRunnable(await server.request('rowline/runnables', {}), file, title);
  const project = runnable && (await projects.holding(vscode.Uri.file(runnable.path)));
  if (!runnable || !project) return;
  const set: [string, string][] = [];
  for (const variable of runnable.variables.filter(({ isRequired }) => isRequired)) {
    const text = await askForValue(title, runnable, variable, context.workspaceState);
    if (text === undefined) return;
    set.push([variable.name, text]);
  }
  const shell = await vscode.window.showQuickPick([...new Set([usualShell(), ...SHELLS])], {
    title,
    placeHolder: 'Shell',
  });
  if (!shell) return;
  const line = executionCommand(
    { name: runnable.name, project: project.folder, configuration: configurations.of(project), set },
    shell as Shell,
  );
  await vscode.env.clipboard.writeText(line);
  void vscode.window.showInformationMessage(asText(`Copied: ${line}`));
}
