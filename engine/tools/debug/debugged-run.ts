import type { ObjectFile } from '../../project/object-files';
import type { Filters } from '../../project/taps';
import { Launched, type Launch } from '../../runtime/launch';
import { run } from '../../runtime/run';
import type { Watcher } from '../../runtime/watcher';
import type { RunEvent, RunStatus } from '../../workspace/run-events';
import { Branch, type Host } from './branch';
import type { Breakpoints } from './breakpoints';
import { checkFilters } from './filters';
import { StatementHits } from './statement-hits';
import type { Move, Stop } from './stop';

export interface DebugOptions {
  readonly stopOnEntry?: boolean;
  readonly filters?: Filters;
  /** Whether a run with filters keeps what it does. */
  readonly commitFiltered?: boolean;
}

/** Branches are known by their numbers. The run itself is 1. */
export interface DebugListener {
  onEvent(event: RunEvent): void;
  onOutput(text: string): void;
  onBranch(id: number, state: 'started' | 'resumed' | 'ended'): void;
  onStop(id: number, stop: Stop): void;
}

/** One run of the real engine, with a debugger looking on. */
export class DebuggedRun implements Host {
  stopsAtErrors = false;
  readonly branches = new Map<number, Branch>();
  readonly filters: Filters;
  readonly statementHits: StatementHits;
  readonly knownErrors = new WeakSet<object>();
  private readonly launch: Launch;
  private lastId = 0;

  /** It fails at once for a wrong filter or setting. */
  constructor(
    launch: Launch,
    private readonly program: ObjectFile,
    readonly breakpoints: Breakpoints,
    { stopOnEntry, filters = {}, commitFiltered }: DebugOptions,
    private readonly listener: DebugListener,
  ) {
    new Launched(launch, program);
    const cautions = checkFilters(launch.project, program, filters);
    const discardsChanges = Object.keys(filters).length > 0 && !commitFiltered;
    if (discardsChanges)
      cautions.push(
        'A filtered run keeps nothing: databases end as they began, and files, mail and exec are only logged.',
      );
    this.filters = filters;
    this.statementHits = new StatementHits(breakpoints, (text) => this.say(text));
    const goal = stopOnEntry ? ({ reason: 'entry', depth: Infinity } as const) : undefined;
    this.launch = {
      ...launch,
      cautions,
      discardsChanges: discardsChanges || launch.discardsChanges,
      watch: (session, work) => this.hosting(new Branch(program.name, this, session, goal), work),
    };
    launch.signal?.addEventListener('abort', () => this.branches.forEach((branch) => branch.resume('continue')));
  }

  perform(): Promise<RunStatus> {
    return run(this.launch, this.program, (event) => this.listener.onEvent(event));
  }

  pause(): void {
    for (const branch of this.branches.values()) branch.pause();
  }

  /** Branches that were paused together continue together, unless one is to go alone. */
  resume(branch: Branch, move: Move, isAlone = false): void {
    branch.resume(move);
    for (const [id, other] of move === 'continue' && !isAlone ? this.branches : []) {
      if (other.stop?.reason !== 'pause') continue;
      other.resume(move);
      this.listener.onBranch(id, 'resumed');
    }
  }

  say(text: string): void {
    this.listener.onOutput(text);
  }

  onStop(branch: Branch, stop: Stop): void {
    for (const [id, each] of this.branches) if (each === branch) this.listener.onStop(id, stop);
  }

  async hosting(branch: Branch, work: (watcher: Watcher) => Promise<void>): Promise<void> {
    const id = ++this.lastId;
    this.branches.set(id, branch);
    this.listener.onBranch(id, 'started');
    try {
      await work(branch);
    } finally {
      // What has been done counts, even if the run is cancelled during this last pause.
      await branch.resumption().catch(() => undefined);
      this.branches.delete(id);
      this.listener.onBranch(id, 'ended');
    }
  }
}
