import * as vscode from 'vscode';
import { PROJECT_FILE, type Kind } from '../engine/project/object-files';
import type { ProjectInfo, Refused } from '../server/language/protocol';
import { uriIn } from './files';
import type { Services } from './services';

export async function placeFor(
  { server }: Services,
  { folder }: ProjectInfo,
  kind: Kind,
  name: string,
): Promise<{ readonly path: string } | Refused> {
  const uri = uriIn(folder, PROJECT_FILE).toString();
  return (
    (await server.request('rowline/newFile', { uri, kind, name })) ?? { refusal: 'The project is no longer open.' }
  );
}

/** Asks for the name of a new object, and gives its file. */
export async function askForFile(
  services: Services,
  project: ProjectInfo,
  kind: Kind,
  box: vscode.InputBoxOptions,
): Promise<vscode.Uri | undefined> {
  const place = (name: string): ReturnType<typeof placeFor> => placeFor(services, project, kind, name.trim());
  const name = await vscode.window.showInputBox({
    ...box,
    value: box.value?.replace(/[^\p{L}\p{N}]+/gu, '_'),
    validateInput: async (typed) => ((await place(typed)) as Partial<Refused>).refusal,
  });
  const found = name ? await place(name) : undefined;
  return found && 'path' in found ? vscode.Uri.file(found.path) : undefined;
}

/** It replaces no file. The document is opened, so that the language server knows of it at once. */
export async function createFile(file: vscode.Uri, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(file, { contents: Buffer.from(text) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${file.fsPath} could not be made.`);
  await vscode.workspace.openTextDocument(file);
}
