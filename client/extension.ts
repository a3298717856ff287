import * as vscode from 'vscode';
import { Executor } from './execute';
import { LanguageServer } from './language-server';
import { Monitor } from './monitor';
import { newProject } from './new-project';
import { explain } from './problems';
import { showUsages } from './usages';
import { validateAll, validateCurrent } from './validate';

let server: LanguageServer | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const language = (server = new LanguageServer(context));
  const monitor = new Monitor(context);
  const executor = new Executor(context, language, monitor);
  context.subscriptions.push(
    monitor,
    executor,
    vscode.commands.registerCommand('rowline.newProject', (folder?: vscode.Uri) => newProject(context, folder)),
    vscode.commands.registerCommand('rowline.validateCurrent', (file?: vscode.Uri) => validateCurrent(language, file)),
    vscode.commands.registerCommand('rowline.validateAll', () => validateAll(language)),
    vscode.commands.registerCommand('rowline.execute', (file?: vscode.Uri | string) => executor.execute(uriOf(file))),
    vscode.commands.registerCommand('rowline.recover', (file?: vscode.Uri) => executor.recover(file)),
    vscode.commands.registerCommand('rowline.showMonitor', () => monitor.show()),
    vscode.commands.registerCommand('rowline.showUsages', (file?: vscode.Uri | string) => showUsages(uriOf(file))),
    vscode.commands.registerCommand('rowline.explain', (code: string) => explain(context, code)),
  );
  await language.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** A code lens gives a file as text. */
function uriOf(file: vscode.Uri | string | undefined): vscode.Uri | undefined {
  return typeof file === 'string' ? vscode.Uri.parse(file) : file;
}
