import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { problemText } from '../engine/workspace/problems';
import type { ServiceTrial } from '../server/language/protocol';
import type { FromWorker } from '../server/worker/protocol';
import type { Designers } from './designer';
import { asText, unsavedFiles, uriIn } from './files';
import { createFile } from './new-files';
import type { Services } from './services';
import { isTrusted, Worker } from './worker';

/** The commands that start and stop a project's server. The status bar shows it while it runs. */
export class ServiceServer implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('rowline.server', vscode.StatusBarAlignment.Left);
  private log?: vscode.OutputChannel;
  private worker?: Worker;

  constructor(private readonly services: Services) {
    Object.assign(this.item, {
      name: 'Rowline Server',
      command: 'rowline.stopServer',
      tooltip: 'Stop the Rowline server',
    });
  }

  dispose(): void {
    this.item.dispose();
    this.log?.dispose();
  }

  /** One that is running is started anew, with the files as they are now. */
  async start(file?: vscode.Uri): Promise<void> {
    const { projects, configurations, secrets, context } = this.services;
    const project = isTrusted() ? await projects.choose(file) : undefined;
    if (!project || !(await Promise.all(unsavedFiles().map(async (document) => document.save()))).every(Boolean))
      return;
    const port = vscode.workspace.getConfiguration('rowline').get<number>('server.port') ?? 0;
    const request = {
      kind: 'server',
      folder: project.folder,
      port,
      configuration: configurations.of(project),
      secrets: await secrets.of(project),
    } as const;
    while (this.worker) await this.stop();
    const log = (this.log ??= vscode.window.createOutputChannel('Rowline Server'));
    const names = project.objects.filter(({ kind }) => kind === 'service').map(({ name }) => name);
    const worker = (this.worker = new Worker(context, request, (message) => this.receive(message, names, log)));
    log.show(true);
    void worker.ended.then((complaints) => {
      log.appendLine(`The server has stopped. ${complaints}`);
      this.item.hide();
      this.worker = undefined;
    });
  }

  async stop(): Promise<void> {
    this.worker?.cancel();
    await this.worker?.ended;
  }

  private receive(message: FromWorker, names: readonly string[], log: vscode.OutputChannel): void {
    if (message.kind === 'line') log.appendLine(message.text);
    else if (message.kind === 'problems') for (const problem of message.problems) log.appendLine(problemText(problem));
    else if (message.kind === 'refusal') void vscode.window.showErrorMessage(asText(message.message));
    else if (message.kind === 'listening') {
      for (const name of names) log.appendLine(`POST ${message.address}/services/${encodeURIComponent(name)}`);
      log.appendLine(`GET ${message.address}/openapi.json`);
      log.appendLine('This server starts no scheduled job. For that, run `rowline serve` in a terminal.');
      this.item.text = `$(radio-tower) ${message.address.replace('http://', '')}`;
      this.item.show();
    }
  }
}

/** Runs a command on a service's dataflow. Where that has no sample message, it gets one first, for the user to fill in. */
export async function withSample(
  { projects }: Services,
  designers: Designers,
  service: vscode.Uri | undefined,
  { dataflow, sample }: ServiceTrial,
  command: string,
): Promise<void> {
  const project = await projects.choose(service);
  if (!project) return;
  const flow = uriIn(project.folder, dataflow);
  if (!sample) return void (await vscode.commands.executeCommand(command, flow));
  const file = uriIn(project.folder, sample.file);
  if (!existsSync(file.fsPath)) await createFile(file, sample.text);
  const { refusal } = await designers.performIn(flow, {
    kind: 'set',
    path: ['steps', sample.step, 'sample'],
    value: sample.file,
  });
  if (refusal) return void vscode.window.showWarningMessage(asText(refusal));
  await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside });
  void vscode.window.showInformationMessage('Fill in this sample message and save it. Try and Debug then use it.');
}
