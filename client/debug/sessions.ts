import type { DebugProtocol } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { RowStopView } from '../../engine/tools/debug/types';
import type { StepState } from '../../engine/workspace/run-events';
import { RUN_NEWS, type LaunchArguments, type RowRequests, type RunNews } from '../../server/debug/protocol';
import type { LiveRuns } from '../runs/live-runs';
import type { Services } from '../services';
import { stampsOf } from '../stamps';
import { keepDiagramInSight } from './diagram-in-sight';

/** A thread that has stopped at a row. */
export interface RowStop extends RowStopView {
  readonly folder: string;
  ask<R extends keyof RowRequests>(request: R, args: RowRequests[R]['arguments']): Promise<RowRequests[R]['body']>;
}

const MOVES = ['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue'];
/** A step is over before this, and so the marks do not flicker. */
const LINGER_MILLISECONDS = 300;

/** Follows the debug sessions of this window, for the diagrams and the grids. */
export class Sessions implements vscode.DebugAdapterTrackerFactory {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly running = new Map<vscode.DebugSession, { folder: string; stops: Map<number, RowStop> }>();

  constructor(
    private readonly services: Services,
    private readonly runs: LiveRuns,
  ) {}

  /** The latest comes first. */
  get stops(): RowStop[] {
    return [...this.running.values()].flatMap(({ stops }) => [...stops.values()]).reverse();
  }

  /** That of the thread which the Call Stack view has chosen, or else the latest. */
  get current(): RowStop | undefined {
    const { session, threadId } = vscode.debug.activeStackItem ?? {};
    return (session && this.running.get(session)?.stops.get(threadId ?? 0)) ?? this.stops[0];
  }

  /** Those that the running sessions were launched with. */
  filtersIn(folder: string): [link: string, condition: string][] {
    return [...this.running].flatMap(([{ configuration }, own]) =>
      own.folder === folder ? Object.entries((configuration as Partial<LaunchArguments>).filters ?? {}) : [],
    );
  }

  async createDebugAdapterTracker(session: vscode.DebugSession): Promise<vscode.DebugAdapterTracker | undefined> {
    const { program = '', filters = {}, commitFiltered } = session.configuration as Partial<LaunchArguments>;
    const [file, { projects, server }] = [vscode.Uri.file(program), this.services];
    const { folder } = (await projects.holding(file)) ?? {};
    if (folder === undefined) return undefined;
    const isDiscarded = Object.keys(filters).length > 0 && !commitFiltered;
    const watch = this.runs.follow(folder, await stampsOf(server, file), isDiscarded);
    const stops = new Map<number, RowStop>();
    const timers = new Map<number, NodeJS.Timeout>();
    let status: StepState = 'failed';
    const show = (threadId: number, stop?: RowStop): void => {
      clearTimeout(timers.get(threadId));
      stops.delete(threadId);
      if (stop) stops.set(threadId, stop);
      this.changes.fire();
    };
    const hear = async (event: string, body: RunNews & { readonly threadId: number }): Promise<void> => {
      if (event === 'stopped') keepDiagramInSight();
      if (event === 'stopped') show(body.threadId, await rowStopOf(session, folder, body.threadId));
      if (event === 'continued' || event === 'thread') show(body.threadId);
      if (event === RUN_NEWS) watch('event' in body ? body.event : body.activity);
      if (event === RUN_NEWS && 'event' in body && body.event.kind === 'end') status = body.event.status;
    };
    this.running.set(session, { folder, stops });
    this.changes.fire();
    return {
      onWillReceiveMessage: ({ command, arguments: args }: DebugProtocol.Request) => {
        if (!MOVES.includes(command)) return;
        const { threadId } = args as DebugProtocol.NextArguments;
        clearTimeout(timers.get(threadId));
        timers.set(
          threadId,
          setTimeout(() => show(threadId), LINGER_MILLISECONDS),
        );
      },
      onDidSendMessage: ({ event, body }: DebugProtocol.Event) => void hear(event, body as Parameters<typeof hear>[1]),
      onWillStopSession: () => {
        this.running.delete(session);
        watch({ kind: 'gone', status });
        this.changes.fire();
      },
    };
  }
}

async function rowStopOf(session: vscode.DebugSession, folder: string, threadId: number): Promise<RowStop | undefined> {
  const ask: RowStop['ask'] = async (request, args) =>
    (await session.customRequest(request, { ...args, threadId })) as never;
  // It is refused at a statement, and once the thread has gone on.
  return ask('rowlineStop', {}).then(
    (view) => ({ ...view, folder, ask }),
    () => undefined,
  );
}
