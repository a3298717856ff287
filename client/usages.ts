import * as vscode from 'vscode';

/** Shows where the object of a file is used. */
export async function showUsages(file = vscode.window.activeTextEditor?.document.uri): Promise<void> {
  if (!file) return;
  const top = new vscode.Position(0, 0);
  const places = await vscode.commands.executeCommand<vscode.Location[]>('vscode.executeReferenceProvider', file, top);
  await vscode.commands.executeCommand('editor.action.showReferences', file, top, places);
}
