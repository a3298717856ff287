import { basename } from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../engine/syntax/counted';
import { problemTally } from '../engine/workspace/problems';
import type { Validation } from '../server/language/protocol';
import { activeFile } from './files';
import type { LanguageServer } from './language-server';
import { NO_PROJECT } from './projects';

export async function validateAll(server: LanguageServer): Promise<Validation> {
  const validation = await server.request('rowline/validate', {});
  if (validation.files === 0) void vscode.window.showWarningMessage(NO_PROJECT);
  else await announce(validation, counted(validation.files, 'file'));
  return validation;
}

export async function validateCurrent(server: LanguageServer, file = activeFile()): Promise<Validation | undefined> {
  const validation = file && (await server.request('rowline/validate', { uri: file.toString() }));
  if (file && validation?.files) await announce(validation, basename(file.fsPath));
  else void vscode.window.showWarningMessage('Open a file of a Rowline project first, such as Name.dataflow.yaml.');
  return validation;
}

async function announce({ problems }: Validation, where: string): Promise<void> {
  const message = `${problemTally(problems)} in ${where}.`;
  if (problems.length === 0) {
    void vscode.window.showInformationMessage(message);
    return;
  }
  // A notification would still say so after the problems are mended.
  vscode.window.setStatusBarMessage(message, 5000);
  await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
}
