import { Failure, failureOf } from '../../algebra/failure';
import type { JobStep, Runnable } from '../../algebra/program';
import { stopIfCancelled } from '../../connectors/duckdb/connection';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { START } from '../../project/object-files';
import { tap, type Filters } from '../../project/taps';
import type { Frame } from '../../runtime/frame';
import { errorsIn } from '../../runtime/jobs/errors';
import type { Session } from '../../runtime/session';
import type { FlowWatcher, Watcher } from '../../runtime/watcher';
import type { Place } from '../../syntax/place';
import { placeText } from '../../workspace/run-events';
import type { Breakpoints } from './breakpoints';
import type { Call } from './inspection';
import { ObjectCall } from './object-call';
import { RowWalk } from './row-walk';
import type { StatementHits } from './statement-hits';
import type { Move, Stop } from './stop';

/** What the branches of one run share. */
export interface Host {
  readonly breakpoints: Breakpoints;
  readonly statementHits: StatementHits;
  readonly filters: Filters;
  readonly stopsAtErrors: boolean;
  /** The errors that a branch has stopped at. */
  readonly knownErrors: WeakSet<object>;
  say(text: string): void;
  onStop(branch: Branch, stop: Stop): void;
  /** Lists the branch for as long as the work takes. */
  hosting(branch: Branch, work: (watcher: Watcher) => Promise<void>): Promise<void>;
}

/** To stop at the next step or statement whose frame is no deeper than this. */
export interface Goal {
  readonly reason: Stop['reason'];
  readonly depth: number;
}

/** How long a pause waits for the next statement, before it takes the branch to be in a long query. */
const PATIENCE_MILLISECONDS = 200;

/**
 * The run itself, or one branch of a `parallel` step. It runs until its `goal` or a breakpoint, and then has a `stop`
 * until `resume` gives it a move. A pause in a long query sets the stop while the work goes on, so the work asks for the
 * `resumption` before each thing that it does.
 */
export class Branch implements Watcher {
  stop?: Stop;
  private resumed?: Promise<Move>;
  private release?: (move: Move) => void;
  /** Set while a dataflow's rows are computed or shown, which have the variables' values in them. */
  private isAtRows = false;
  /** Set from an error that it has stopped at until the next step, since steps wrap their errors anew. */
  private isFailing = false;

  constructor(
    readonly name: string,
    readonly host: Host,
    private readonly session: Session,
    private goal?: Goal,
    private calls: readonly ObjectCall[] = [],
  ) {}

  /** The innermost comes first. */
  get stack(): Call[] {
    return [...(this.stop?.row ? [this.stop.row] : []), ...this.calls.toReversed()];
  }

  get entersFunctions(): boolean {
    const { project, all } = this.host.breakpoints;
    return (
      this.goal?.depth === Infinity ||
      all.some(({ places }) => places.some(({ file }) => project.sources.objectIn(file)?.kind === 'function'))
    );
  }

  resume(move: Move): void {
    if ((move === 'back' || move === 'reverse') && !this.stop?.row)
      throw new Failure(
        'execution',
        'Only rows can be stepped back through. What a step or a statement has done stays done.',
      );
    const depth = this.calls.at(-1)?.frame.depth ?? Infinity;
    const depths = { over: depth, into: Infinity, out: depth - 1, back: depth };
    this.goal = move === 'continue' || move === 'reverse' ? undefined : { reason: 'step', depth: depths[move] };
    this.stop = undefined;
    this.release?.(move);
  }

  /** A query that is under way goes on, but the branch is held before it does anything else. */
  pause(): void {
    if (this.stop) return;
    const goal = (this.goal = { reason: 'pause', depth: Infinity } as const);
    setTimeout(
      () => this.goal === goal && !this.stop && this.suspend({ reason: 'pause' }),
      PATIENCE_MILLISECONDS,
    ).unref();
  }

  async reach(place: Place, frame: Frame): Promise<void> {
    await this.resumption();
    const call = this.arrive(place, frame);
    if (!this.host.breakpoints.isSpot(place)) return;
    const breakpoints = await this.host.statementHits.at(call);
    const reason = breakpoints.length > 0 ? 'breakpoint' : this.wantsToStopIn(call) && this.goal?.reason;
    if (reason) await this.halt({ reason, breakpoints }, frame.circumstances.bench);
  }

  async fail(error: unknown, place: Place, frame: Frame): Promise<void> {
    await this.resumption();
    if (!this.admitError(error)) return;
    this.arrive(place, frame);
    this.isFailing = true;
    await this.halt({ reason: 'exception', failure: failureOf(errorsIn(error)[0]) }, frame.circumstances.bench);
  }

  async branch(step: JobStep, work: (watcher: Watcher) => Promise<void>): Promise<void> {
    const { host, session, goal, calls } = this;
    const name =
      step.kind === 'run'
        ? step.name
        : `The ${step.kind} at ${placeText(session.launch.project.positionOf(step.site))}`;
    const branch = new Branch(name, host, session, goal?.depth === Infinity ? goal : undefined, calls);
    try {
      await host.hosting(branch, work);
    } finally {
      // A step past the end of a branch leads to what follows the `parallel`.
      if (branch.goal?.reason === 'step') this.goal = branch.goal;
    }
  }

  async enterDataflow(dataflow: Runnable & { readonly kind: 'dataflow' }, frame: Frame): Promise<FlowWatcher> {
    const { project } = this.session.launch;
    await this.resumption();
    const call = this.arrive({ file: dataflow.file, span: START }, frame);
    if (this.goal?.reason === 'entry') await this.halt({ reason: 'entry' });
    this.isAtRows = true;
    return new RowWalk(tap(project.sources, project.runnable(dataflow.name), frame.job, this.host.filters), call, this);
  }

  wantsToStopIn({ frame }: ObjectCall): boolean {
    return this.goal !== undefined && frame.depth <= this.goal.depth;
  }

  /** Notes an error, and says whether to stop at it: once, though each step around it tells it again. */
  admitError(error: unknown): boolean {
    const { knownErrors, stopsAtErrors } = this.host;
    const failures = errorsIn(error).filter(
      (each) => (failureOf(each)?.failureClass ?? 'cancelled') !== 'cancelled',
    ) as object[];
    const isNew = stopsAtErrors && !this.isFailing && failures.some((each) => !knownErrors.has(each));
    for (const each of failures) knownErrors.add(each);
    this.isFailing = true;
    return isNew;
  }

  /** Others can read the databases of the workbench meanwhile. `place` moves the innermost call. */
  async halt(stop: Stop, bench?: Workbench, place?: Place): Promise<Move> {
    await this.resumption();
    const innermost = this.calls.at(-1);
    if (place && innermost) this.calls = this.calls.with(-1, this.callAt(place, innermost.frame));
    await bench?.rest();
    await this.resumption();
    this.suspend(this.goal?.reason === 'pause' && stop.reason === 'step' ? { ...stop, reason: 'pause' } : stop);
    const move = (await this.resumption()) ?? 'continue';
    await bench?.wake();
    return move;
  }

  async holdIfPaused(): Promise<void> {
    if (this.goal?.reason === 'pause' && !this.stop) this.suspend({ reason: 'pause' });
    await this.resumption();
  }

  /** Waits for the move that ends a stop. There is none if the branch has not stopped since it last asked. */
  async resumption(): Promise<Move | undefined> {
    let move: Move | undefined;
    for (let awaited; this.resumed && this.resumed !== awaited;) move = await (awaited = this.resumed);
    this.resumed = undefined;
    stopIfCancelled(this.session.launch);
    return move;
  }

  private suspend(stop: Stop): void {
    this.stop = stop;
    this.resumed = new Promise((resolve) => (this.release = resolve));
    this.host.onStop(this, stop);
  }

  private arrive(place: Place, frame: Frame): ObjectCall {
    const call = this.callAt(place, frame);
    this.calls = [...this.calls.filter((each) => each.frame.depth < frame.depth), call];
    this.isAtRows = this.isFailing = false;
    return call;
  }

  private callAt(place: Place, frame: Frame): ObjectCall {
    const obstacle = (): string | undefined =>
      this.isAtRows
        ? 'The rows are computed from the values as they were. Set it before the dataflow starts.'
        : undefined;
    return new ObjectCall(frame, place, this.session, obstacle);
  }
}
