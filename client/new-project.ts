import * as vscode from 'vscode';
import { failureOf } from '../engine/algebra/failure';
import { createProject, EXAMPLE_JOB } from '../engine/workspace/new-project';

export async function newProject(context: vscode.ExtensionContext, given?: vscode.Uri): Promise<void> {
  const folder = given ?? (await askForFolder());
  if (!folder) return;
  try {
    createProject(folder.fsPath, context.extensionPath);
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    void vscode.window.showErrorMessage(failure.message);
    return;
  }
  if (vscode.workspace.getWorkspaceFolder(folder)) {
    await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, `${EXAMPLE_JOB}.job.yaml`));
    void vscode.window.showInformationMessage('The project is ready. Try it with Rowline: Execute.');
  } else await openProject(folder);
}

export async function openProject(folder: vscode.Uri): Promise<void> {
  await vscode.commands.executeCommand('vscode.openFolder', folder, {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}

export async function askForFolder(): Promise<vscode.Uri | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: 'The folder for the new project',
    openLabel: 'Make Project Here',
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return chosen?.[0];
}
