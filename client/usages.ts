import * as vscode from 'vscode';
import { activeFile } from './files';

/** Shows where the object of a file is used. */
export async function showUsages(file = activeFile()): Promise<void> {
  if (!file) return;
  await vscode.window.showTextDocument(file);
  const top = new vscode.Position(0, 0);
  const places = await vscode.commands.executeCommand<vscode.Location[]>('vscode.executeReferenceProvider', file, top);
  await vscode.commands.executeCommand('editor.action.showReferences', file, top, places);
}
