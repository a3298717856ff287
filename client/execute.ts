import { join } from 'node:path';
import * as vscode from 'vscode';
import { isProjectFile } from '../engine/project/object-files';
import { isError } from '../engine/syntax/diagnostics';
import type { Position } from '../engine/syntax/place';
import { problemText } from '../engine/workspace/problems';
import { describeEvent, type RunStatus } from '../engine/workspace/run-events';
import type { RunnableInfo } from '../server/language/protocol';
import type { FromWorker, RunRequest } from '../server/worker/protocol';
import type { LanguageServer } from './language-server';
import type { Monitor } from './monitor';
import { askForRun, chooseRunnable } from './run-questions';
import { NO_PROJECT } from './validate';
import { runInWorker } from './worker';

interface Outcome {
  status: RunStatus;
  message: string;
  /** Where the error is. */
  position?: Position;
}

type Progress = vscode.Progress<{ message: string }>;

/** The commands Execute and Recover: a run with its progress, its cancel button and its log. */
export class Executor implements vscode.Disposable {
  private readonly log = vscode.window.createOutputChannel('Rowline', 'log');

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
    private readonly monitor: Monitor,
  ) {}

  dispose(): void {
    this.log.dispose();
  }

  async execute(file?: vscode.Uri): Promise<RunStatus | undefined> {
    const runnable = await this.choose(file, 'Execute');
    const request = runnable && (await askForRun(runnable, this.context.workspaceState));
    return request && this.start(request);
  }

  /** It asks nothing, because the run that it goes on from has the answers. */
  async recover(file?: vscode.Uri): Promise<RunStatus | undefined> {
    const runnable = await this.choose(file, 'Recover');
    return (
      runnable &&
      this.start({ kind: 'run', folder: runnable.projectFolder, name: runnable.name, set: [], recover: true })
    );
  }

  private async choose(file: vscode.Uri | undefined, title: string): Promise<RunnableInfo | undefined> {
    const runnables = await this.server.request('rowline/runnables', {});
    if (runnables.length > 0)
      return chooseRunnable(runnables, file ?? vscode.window.activeTextEditor?.document.uri, title);
    void vscode.window.showWarningMessage(`There is nothing to execute. ${NO_PROJECT}`);
    return undefined;
  }

  private async start(request: RunRequest): Promise<RunStatus | undefined> {
    if (!(await saveProjectFiles())) return undefined;
    this.log.show(true);
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: `Executing ${request.name}`,
      cancellable: true,
    };
    const outcome = await vscode.window.withProgress(options, (progress, cancellation) =>
      this.follow(request, progress, cancellation),
    );
    void this.announce(outcome, request);
    return outcome.status;
  }

  private async follow(
    request: RunRequest,
    progress: Progress,
    cancellation: vscode.CancellationToken,
  ): Promise<Outcome> {
    const outcome: Outcome = { status: 'failed', message: '' };
    const watch = this.monitor.watch(request.name);
    let running = request.name;
    let hasStarted = false;
    const onMessage = (message: FromWorker): void => {
      if (message.kind === 'progress')
        progress.report({ message: `${running} ${Math.floor(message.fraction * 100)}%` });
      else if (message.kind === 'refusal') this.write('error', (outcome.message = message.message));
      else if (message.kind === 'problems') {
        for (const problem of message.problems) this.write(problem.severity, problemText(problem));
        outcome.position = message.problems.find(isError);
      } else {
        const { event } = message;
        const text = describeEvent(event);
        this.write(
          event.kind === 'error' || event.kind === 'warning' || event.kind === 'print' ? event.kind : 'info',
          text,
        );
        watch(event);
        hasStarted ||= event.kind === 'run';
        // Before a run has started, a note can only say that there is nothing to recover.
        if (event.kind === 'note' && !hasStarted) Object.assign(outcome, { status: 'succeeded', message: text });
        if (event.kind === 'start') progress.report({ message: (running = event.object) });
        if (event.kind === 'error') Object.assign(outcome, { message: text, position: event.position });
        if (event.kind === 'end') Object.assign(outcome, { status: event.status, message: outcome.message || text });
      }
    };
    const complaints = await runInWorker(
      this.context.asAbsolutePath('dist/worker.js'),
      request,
      cancellation,
      onMessage,
    );
    if (outcome.message === '')
      this.write('error', `${(outcome.message = `The process of ${request.name} ended unexpectedly.`)} ${complaints}`);
    return outcome;
  }

  private write(level: string, text: string): void {
    this.log.appendLine(`${new Date().toTimeString().slice(0, 8)} [${level}] ${text}`);
  }

  private async announce({ status, message, position }: Outcome, { folder }: RunRequest): Promise<void> {
    if (status === 'succeeded') {
      if (await vscode.window.showInformationMessage(asText(message), 'Show Row Counts')) this.monitor.show();
    } else if (status === 'cancelled') {
      await vscode.window.showWarningMessage(asText(message));
    } else if (
      (await vscode.window.showErrorMessage(asText(message), ...(position ? ['Go to Error'] : []))) &&
      position
    ) {
      const place = new vscode.Position(position.line - 1, position.column - 1);
      await vscode.window.showTextDocument(vscode.Uri.file(join(folder, position.file)), {
        selection: new vscode.Range(place, place),
      });
    }
  }
}

/** A notification turns `[text](command:…)` into a link, and a message may quote any row of a file. */
function asText(message: string): string {
  return message.replaceAll('](', '] (');
}

/** The run reads the files from disk, and has to see what the editor shows. */
async function saveProjectFiles(): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && isProjectFile(uri.path),
  );
  return (await Promise.all(unsaved.map((document) => Promise.resolve(document.save())))).every(Boolean);
}
