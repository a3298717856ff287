import * as vscode from 'vscode';
import { isError } from '../../engine/syntax/diagnostics';
import type { Position } from '../../engine/syntax/place';
import { problemText } from '../../engine/workspace/problems';
import { describeEvent, type RunStatus } from '../../engine/workspace/run-events';
import type { ProjectInfo, RunnableInfo, Stamps } from '../../server/language/protocol';
import type { FromWorker, RunRequest } from '../../server/worker/protocol';
import { activeDiagram, activeFile, asText, rangeOf, unsavedFiles, uriIn } from '../files';
import { NO_PROJECT } from '../projects';
import type { Services } from '../services';
import { stampsOf } from '../stamps';
import { isTrusted, Worker } from '../worker';
import type { LiveRuns } from './live-runs';
import { askForRun, chooseRunnable } from './questions';

interface Outcome {
  status: RunStatus;
  message: string;
  /** Where the error is. */
  position?: Position;
}

interface Chosen {
  readonly runnable: RunnableInfo;
  readonly project: ProjectInfo;
}

type Progress = vscode.Progress<{ message: string }>;

/** The commands Execute and Recover: a run with its progress, its cancel button and its log. */
export class Executor implements vscode.Disposable {
  private readonly log = vscode.window.createOutputChannel('Rowline', 'log');

  constructor(
    private readonly services: Services,
    private readonly runs: LiveRuns,
  ) {}

  dispose(): void {
    this.log.dispose();
  }

  async execute(file?: vscode.Uri): Promise<RunStatus | undefined> {
    const chosen = await this.choose(file, 'Execute');
    const request = chosen && (await askForRun(chosen.runnable, chosen.project, this.services));
    return request && this.start(request, chosen);
  }

  /** It asks nothing, because the run that it goes on from has the answers. */
  async recover(file?: vscode.Uri): Promise<RunStatus | undefined> {
    const chosen = await this.choose(file, 'Recover');
    if (!chosen) return undefined;
    return this.start(
      { kind: 'run', folder: chosen.project.folder, name: chosen.runnable.name, recover: true },
      chosen,
    );
  }

  private async choose(file: vscode.Uri | undefined, title: string): Promise<Chosen | undefined> {
    if (!isTrusted()) return undefined;
    const runnables = await this.services.server.request('rowline/runnables', {});
    if (runnables.length === 0)
      return void vscode.window.showWarningMessage(`There is nothing to execute. ${NO_PROJECT}`);
    const runnable = await chooseRunnable(runnables, file ?? activeFile(), title);
    const project = runnable && (await this.services.projects.choose(vscode.Uri.file(runnable.path)));
    return project && { runnable, project };
  }

  private async start(asked: RunRequest, { runnable, project }: Chosen): Promise<RunStatus | undefined> {
    // The run reads the files from disk, and has to see what the editor shows.
    if (!(await Promise.all(unsavedFiles().map(async (document) => document.save()))).every(Boolean)) return undefined;
    const request = { ...asked, secrets: await this.services.secrets.of(project) };
    const stamps = await stampsOf(this.services.server, vscode.Uri.file(runnable.path));
    // A diagram shows the run itself, and the log would take its room.
    if (!activeDiagram()) this.log.show(true);
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: `Executing ${request.name}`,
      cancellable: true,
    };
    const outcome = await vscode.window.withProgress(options, (progress, cancellation) =>
      this.follow(request, stamps, progress, cancellation),
    );
    void this.announce(outcome, request);
    return outcome.status;
  }

  private async follow(
    request: RunRequest,
    stamps: Stamps,
    progress: Progress,
    cancellation: vscode.CancellationToken,
  ): Promise<Outcome> {
    const outcome: Outcome = { status: 'failed', message: '' };
    const watch = this.runs.follow(request.folder, stamps);
    let running = request.name;
    let hasStarted = false;
    const onMessage = (message: FromWorker): void => {
      if (message.kind === 'progress')
        progress.report({ message: `${running} ${Math.floor(message.fraction * 100)}%` });
      else if (message.kind === 'activity') watch(message.activity);
      else if (message.kind === 'refusal') this.write('error', (outcome.message = message.message));
      else if (message.kind === 'problems') {
        for (const problem of message.problems) this.write(problem.severity, problemText(problem));
        outcome.position = message.problems.find(isError);
      } else if (message.kind === 'event') {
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
    const worker = new Worker(this.services.context, request, onMessage);
    cancellation.onCancellationRequested(() => worker.cancel());
    const complaints = await worker.ended;
    watch({ kind: 'gone', status: outcome.status });
    if (outcome.message === '')
      this.write('error', `${(outcome.message = `The process of ${request.name} ended unexpectedly.`)} ${complaints}`);
    return outcome;
  }

  private write(level: string, text: string): void {
    this.log.appendLine(`${new Date().toTimeString().slice(0, 8)} [${level}] ${text}`);
  }

  private async announce({ status, message, position }: Outcome, { folder }: RunRequest): Promise<void> {
    if (status === 'succeeded') {
      if (await vscode.window.showInformationMessage(asText(message), 'Show Row Counts'))
        await vscode.commands.executeCommand('rowline.showMonitor');
    } else if (status === 'cancelled') {
      await vscode.window.showWarningMessage(asText(message));
    } else if (
      (await vscode.window.showErrorMessage(asText(message), ...(position ? ['Go to Error'] : []))) &&
      position
    ) {
      await vscode.window.showTextDocument(uriIn(folder, position.file), { selection: rangeOf(position) });
    }
  }
}
