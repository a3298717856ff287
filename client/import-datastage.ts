import * as vscode from 'vscode';
import { counted } from '../engine/syntax/counted';
import type { FromWorker } from '../server/worker/protocol';
import { askForFolder, openProject } from './new-project';
import { isTrusted, Worker } from './worker';
import { asText } from './files';

export async function importDataStage(context: vscode.ExtensionContext, given?: vscode.Uri): Promise<void> {
  if (!isTrusted()) return;
  const exports = given ? [given] : await askForExports();
  const folder = exports && (await askForFolder());
  if (!exports || !folder) return;
  const importing = (mayReplace: boolean): Thenable<FromWorker> =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Importing from DataStage' },
      async () => {
        await vscode.workspace.fs.createDirectory(folder);
        let outcome: FromWorker | undefined;
        const request = {
          kind: 'dsx',
          folder: folder.fsPath,
          paths: exports.map(({ fsPath }) => fsPath),
          mayReplace,
        } as const;
        const complaints = await new Worker(context, request, (message) => (outcome = message)).ended;
        return outcome ?? { kind: 'refusal', message: `The import has stopped. ${complaints}` };
      },
    );

  let outcome = await importing(false);
  if (outcome.kind === 'taken') {
    const question = `The import would replace ${counted(outcome.files.length, 'file')}.`;
    if (
      !(await vscode.window.showWarningMessage(
        question,
        { modal: true, detail: outcome.files.slice(0, 10).join('\n') },
        'Replace',
      ))
    )
      return;
    outcome = await importing(true);
  }
  if (outcome.kind === 'refusal') void vscode.window.showErrorMessage(asText(outcome.message));
  if (outcome.kind !== 'imported') return;
  await vscode.window.showTextDocument(vscode.Uri.file(outcome.report));
  const offers = vscode.workspace.getWorkspaceFolder(folder) ? [] : ['Open the Project'];
  if (await vscode.window.showInformationMessage(outcome.summary, ...offers)) await openProject(folder);
}

function askForExports(): Thenable<vscode.Uri[] | undefined> {
  return vscode.window.showOpenDialog({
    title: 'The exports from DataStage',
    openLabel: 'Import',
    canSelectMany: true,
    filters: { 'DataStage exports': ['dsx'] },
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
}
