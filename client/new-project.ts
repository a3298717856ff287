import * as vscode from 'vscode';
import { failureOf } from '../engine/algebra/failure';
import { createProject, EXAMPLE_JOB } from '../engine/workspace/new-project';

/** The project that is waiting for its window, which starts the extension anew. */
const AWAITED = 'newProject';

let wayBack: vscode.StatusBarItem | undefined;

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
  if (vscode.workspace.getWorkspaceFolder(folder)) return welcome(context, folder);
  await context.globalState.update(AWAITED, folder.fsPath);
  await openProject(folder);
}

/** In the window that New Project has opened, it goes on where that left off. */
export async function welcomeIfNew(context: vscode.ExtensionContext): Promise<void> {
  const awaited = context.globalState.get<string>(AWAITED);
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.fsPath === awaited);
  if (!folder) return;
  await context.globalState.update(AWAITED, undefined);
  await welcome(context, folder.uri);
}

async function welcome(context: vscode.ExtensionContext, folder: vscode.Uri): Promise<void> {
  // VS Code replaces the walkthrough's tab with the next file, or lets it forget its page, so it needs a way back.
  if (!wayBack) context.subscriptions.push((wayBack = walkthroughButton(context)));
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, `${EXAMPLE_JOB}.job.yaml`));
  void vscode.window.showInformationMessage('The project is ready. Go on with Get Started, below.');
}

function walkthroughButton({ extension }: vscode.ExtensionContext): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem('rowline.walkthrough', vscode.StatusBarAlignment.Left);
  item.name = 'Rowline Walkthrough';
  item.text = '$(mortar-board) Get Started';
  item.tooltip = "Open Rowline's walkthrough";
  item.command = {
    title: item.name,
    command: 'workbench.action.openWalkthrough',
    arguments: [`${extension.id}#start`],
  };
  item.show();
  return item;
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
