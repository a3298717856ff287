import { Failure, failureOf } from '../../algebra/failure';
import {
  MAX_DEPTH,
  type Condition,
  type JobStep,
  type Runnable,
  type RunStep,
  type Sequence,
  type TryStep,
} from '../../algebra/program';
import { someOf } from '../../algebra/scalar';
import { nameKey } from '../../syntax/names';
import type { Finished } from '../../workspace/journal-file';
import { placeText, type StepState } from '../../workspace/run-events';
import { mayChangeThings } from '../effects';
import { runDataflow } from '../flow/dataflow';
import { secondsSince } from '../flow/stopwatch';
import type { Frame } from '../frame';
import { declareVariables, RESTORED, runnableOf, typedValues } from '../launch';
import { keptVariables } from '../reports/variables';
import { runScript } from '../script';
import type { Session } from '../session';
import { errorsIn, together } from './errors';
import type { Journal } from './journal';
import { Slots } from './slots';

/** Where a step is performed. */
export interface At {
  readonly frame: Frame;
  /** Its name in the journal. */
  readonly path: string;
  readonly slots: Slots;
}

function within(at: At, part: string | number): At {
  return { ...at, path: `${at.path}/${part}` };
}

/** Performs the steps of jobs and workflows, and leaves out those that a recovered run had finished. */
export class Runner {
  /** The frames of the `run_once` objects that are running or have finished. */
  private readonly once = new Map<string, Promise<Frame>>();
  /** By file, the objects that were run too deep. No other branch and no `finally` may take them that far again. */
  private readonly runaways = new Map<string, Failure>();

  constructor(
    private readonly session: Session,
    private readonly journal: Journal,
  ) {}

  /** `finished` is the step that ends with it. */
  async perform(runnable: Runnable, at: At, finished: Finished): Promise<void> {
    const { session, journal } = this;
    const object = runnable.name;
    const isLogged = at.path === '' && runnable.variables.length > 0;
    const variables = isLogged ? keptVariables(runnable, at.frame, session.launch.project) : undefined;
    session.purpose.emit({ kind: 'start', object, ...(variables && { variables }) });
    if (runnable.kind === 'dataflow')
      return runDataflow(runnable, at.frame, session, journal.commitment(object, finished));
    const started = performance.now();
    try {
      // New places at each level would let a job that runs itself have any number of branches.
      const slots = runnable.maxParallel && !at.frame.isRecursive ? new Slots(runnable.maxParallel) : at.slots;
      await this.cycles(runnable, { ...at, slots });
    } catch (error) {
      if (at.path !== '') session.purpose.emit({ kind: 'abort', object, seconds: secondsSince(started) });
      throw error;
    }
    session.purpose.emit({ kind: 'finish', object, seconds: secondsSince(started) });
  }

  private async cycles({ steps, continuous, recoverAsUnit }: Sequence, outer: At): Promise<void> {
    for (let cycle = 1; ; cycle++) {
      const at = continuous || recoverAsUnit ? within(outer, `#${cycle}`) : outer;
      const wasDone = this.journal.earlier.hasFinished(at.path);
      if (!wasDone) {
        if (recoverAsUnit) this.journal.write({ kind: 'unit', path: at.path });
        await this.steps(steps, at);
        if (at !== outer) this.journal.write({ kind: 'finished', path: at.path });
      }
      if (!continuous || (await this.decide(continuous.until, at))) return;
      await this.session.pause(wasDone ? 0 : continuous.pauseSeconds * 1000);
    }
  }

  private async steps(steps: readonly JobStep[], at: At): Promise<void> {
    for (const [position, step] of steps.entries()) await this.step(step, within(at, position));
  }

  private async step(step: JobStep, { frame: outer, path, slots }: At): Promise<void> {
    const { session, journal } = this;
    await session.pause();
    const show = (state: StepState): void =>
      session.launch.onActivity?.({ kind: 'step', object: outer.object.name, address: step.written.address, state });
    if (journal.earlier.hasFinished(path)) {
      show('skipped');
      return this.note(step, outer, 'had finished, and is skipped');
    }
    const { watcher } = outer.circumstances;
    show('running');
    const assignments = journal.assignmentsAt(path);
    const frame = outer.with(assignments);
    const finished = journal.finished(path, frame.object.name, step);
    try {
      await watcher?.reach(step.site, frame);
      if (step.kind !== 'script') journal.begin(path, frame.object.name, step);
      const isBypassed = await this.isBypassed(step, { frame, path, slots });
      if (isBypassed) this.note(step, frame, 'is bypassed');
      else await this.action(step, { frame, path, slots }, finished);
      show(isBypassed ? 'skipped' : 'succeeded');
    } catch (error) {
      show(session.launch.signal?.aborted ? 'cancelled' : 'failed');
      await watcher?.fail(error, step.site, frame);
      throw error;
    } finally {
      assignments.write();
    }
    journal.write(finished);
  }

  private async isBypassed({ bypass }: JobStep, at: At): Promise<boolean> {
    const { earlier } = this.journal;
    const asked = within(at, 'bypass');
    if (!bypass || earlier.isUnderWay(at.path)) return earlier.decisionAt(asked.path) ?? false;
    return this.decide(bypass, asked);
  }

  private async action(step: JobStep, at: At, finished: Finished): Promise<void> {
    const { session } = this;
    switch (step.kind) {
      case 'script':
        return void (await session.withWatchedBench(at.frame, (bench) =>
          runScript(step.body, at.frame.with({ bench }), session),
        ));
      case 'run':
        return this.run(step, at, finished);
      case 'steps':
        return this.steps(step.steps, at);
      case 'parallel':
        return this.parallel(step.steps, at);
      case 'if':
        return this.steps((await this.decide(step.test, at)) ? step.then : step.otherwise, at);
      case 'while':
        for (let round = 1; await this.decide(step.test, within(at, `#${round}`)); round++) {
          await this.steps(step.steps, within(at, `#${round}`));
          await session.pause();
          await at.frame.circumstances.watcher?.reach(step.site, at.frame);
        }
        return;
      case 'try':
        return this.attempt(step, at);
    }
  }

  /** A condition is not asked again if it led to a finished step, or if asking may have changed the answer. */
  private async decide(test: Condition, { frame, path }: At): Promise<boolean> {
    const earlier = this.journal.earlier.decisionAt(path);
    if (earlier !== undefined) return earlier;
    const assignments = this.journal.assignmentsAt(path);
    const holds = await this.session.evaluator.holds(test, frame.with(assignments));
    assignments.write();
    const isFinal = someOf(test.condition, (part) => part.kind === 'outside' && mayChangeThings(part.name));
    this.journal.write({ kind: 'decided', path, holds, isFinal });
    return holds;
  }

  /** After a failure no further branch starts, and those that are running go on to their end. */
  private async parallel(branches: readonly JobStep[], at: At): Promise<void> {
    const { session } = this;
    const errors: unknown[] = [];
    const { watcher } = at.frame.circumstances;
    const perform = (step: JobStep, own: At): Promise<void> =>
      watcher?.branch(step, (other) => this.step(step, { ...own, frame: own.frame.with({ watcher: other }) })) ??
      this.step(step, own);
    const branch = (step: JobStep, position: number): Promise<void> =>
      at.slots.holding(at.frame.depth, async () => {
        if (errors.length === 0)
          await perform(step, within(at, position)).catch((error: unknown) => errors.push(error));
      });
    session.engine.shared.parallelSteps++;
    await at.slots.aside(at.frame.depth, Promise.all(branches.map(branch)));
    session.engine.shared.parallelSteps--;
    if (errors.length > 0) throw together(errors);
  }

  /** If the whole fails, a recovery goes back to the failed step, and forgets what `catch` and `finally` did about it. */
  private async attempt({ steps, catches, finally: last }: TryStep, at: At): Promise<void> {
    const { journal } = this;
    const [guarded, final] = [within(at, 'try'), within(at, 'finally')];
    try {
      if (!journal.earlier.hasFinished(guarded.path)) {
        await this.steps(steps, guarded).catch((error: unknown) =>
          this.handle(error, catches, within(guarded, 'catch')),
        );
        journal.write({ kind: 'finished', path: guarded.path });
      }
    } catch (error) {
      journal.write({ kind: 'unit', path: final.path });
      await this.steps(last, final).catch((later: unknown) => {
        throw together([error, later]);
      });
      throw error;
    }
    await this.steps(last, final);
  }

  /** Each error goes to its handler, one after another. If one of them has none, they all go on. */
  private async handle(error: unknown, catches: TryStep['catches'], at: At): Promise<void> {
    const all = errorsIn(error);
    if (!all.every((each) => catches.some(({ errors }) => failureOf(each)?.isCaughtBy(errors)))) throw error;
    this.journal.write({ kind: 'unit', path: at.path });
    for (const [position, each] of all.entries()) {
      const { handler, frame } = this.session.catching(each, catches, at.frame);
      await this.steps(handler, { ...within(at, `#${position + 1}`), frame }).catch((later: unknown) => {
        throw together([later, ...all.slice(position + 1)]);
      });
    }
  }

  private async run(step: JobStep & RunStep, at: At, finished: Finished): Promise<void> {
    const { launch, evaluator } = this.session;
    const object = launch.project.runnable(step.name);
    if (at.frame.depth > MAX_DEPTH && !this.runaways.has(object.file)) {
      const message = `Objects run each other over ${MAX_DEPTH} levels deep. Does ${object.name} run itself without end?`;
      this.runaways.set(object.file, new Failure('limit', message, step.site));
    }
    const runaway = this.runaways.get(object.file);
    if (runaway) throw runaway;
    const job = object.kind === 'job' ? object : at.frame.job;
    const runnable = runnableOf(launch.project, object, job === object ? undefined : job);
    const enter = async (path: string, args: RunStep['args']): Promise<Frame> => {
      const given = await typedValues(runnable, this.journal.earlier.valuesOf(path), RESTORED, at.frame, evaluator);
      at.frame.tick();
      for (const { variable, value, site } of args)
        if (!given.has(nameKey(variable)))
          given.set(nameKey(variable), await evaluator.evaluate(value, at.frame, site));
      const assignments = this.journal.assignmentsAt(path);
      const frame = at.frame.with(assignments).enter(runnable, job, runnable.kind === 'dataflow' ? undefined : path);
      await declareVariables(runnable.variables, given, frame, evaluator);
      assignments.write();
      return frame.with(at.frame.circumstances);
    };
    const perform = async (): Promise<Frame> => {
      const frame = await enter(at.path, step.args);
      await this.perform(runnable, { ...at, frame }, finished);
      return frame;
    };
    const frame = await (runnable.runOnce ? this.onlyOnce(step, at, perform, (path) => enter(path, [])) : perform());
    for (const { variable, value, site } of step.results)
      at.frame.assign(variable, await evaluator.evaluate(value, frame, site));
  }

  /** A later caller waits for the first, and shares its outcome. `reopen` gives the frame that an earlier run had. */
  private async onlyOnce(
    step: JobStep & RunStep,
    at: At,
    perform: () => Promise<Frame>,
    reopen: (path: string) => Promise<Frame>,
  ): Promise<Frame> {
    const { journal, once } = this;
    const object = nameKey(step.name);
    const earlier = journal.earlier.entries.find(
      (entry) => entry.kind === 'once' && entry.object === object && journal.earlier.hasFinished(entry.path),
    );
    const first = once.get(object) ?? (earlier && reopen(earlier.path));
    if (first) {
      const frame = await at.slots.aside(at.frame.depth, first);
      this.note(step, at.frame, 'has run once, and is skipped');
      return frame;
    }
    journal.write({ kind: 'once', path: at.path, object });
    const running = perform();
    once.set(object, running);
    return running.catch((error: unknown) => {
      once.delete(object);
      throw error;
    });
  }

  private note(step: JobStep, frame: Frame, what: string): void {
    const subject =
      step.kind === 'run'
        ? step.name
        : `The ${step.kind === 'script' ? 'script' : 'step'} at ${placeText(this.session.launch.project.positionOf(step.site))}`;
    this.session.say('note', frame, `${subject} ${what}.`);
  }
}
