import { setImmediate as nextTurn } from 'node:timers/promises';
import { failingAt, Failure, failureOf } from '../algebra/failure';
import type { JobStep, Runnable } from '../algebra/program';
import type { Value } from '../algebra/scalar';
import { stopIfCancelled } from '../connectors/duckdb/connection';
import type { Engine } from '../connectors/duckdb/engine';
import { Workbench } from '../connectors/duckdb/workbench';
import { START, type ObjectFile } from '../project/object-files';
import { nameKey } from '../syntax/names';
import { LOG_VERSION, type RunEvent, type Happening, type RunStatus } from '../workspace/run-events';
import { RunLog } from '../workspace/run-log';
import { runFlow } from './dataflow';
import type { Effects, Evaluator } from './evaluator';
import { Frame } from './frame';
import { declareVariables, Entry, runnableOf, withEngine, type Launch } from './launch';
import { runScript } from './script';

export const MAX_DEPTH = 100;

/** Runs a job, workflow or dataflow that has passed validation, and logs the run. Its failure is one of its events. */
export async function run(launch: Launch, object: ObjectFile, onEvent: (event: RunEvent) => void): Promise<RunStatus> {
  const entry = new Entry(launch, object);
  const log = RunLog.create(launch.folder);
  const emit = (happening: Happening): void => {
    const event = { time: new Date().toISOString(), ...happening };
    log.write(event);
    onEvent(event);
  };
  const print: Effects = (_, [text = null], frame) => {
    emit({ kind: 'print', object: frame.object.name, message: text ?? '' });
    return text;
  };
  const started = performance.now();
  let status: RunStatus = 'failed';
  emit({
    kind: 'run',
    version: LOG_VERSION,
    run: log.run,
    object: object.name,
    configuration: entry.settings.environment.configuration,
  });
  try {
    await withEngine(launch, print, async (engine, evaluator) => {
      const frame = await entry.frame(evaluator);
      for (const { name, site } of entry.runnable.variables)
        await failingAt({ ...site, label: '' }, () => frame.valueOf(name));
      for (const message of entry.warnings(frame)) emit({ kind: 'warning', object: object.name, message });
      await new Runner(launch, engine, evaluator, emit).perform(entry.runnable, frame);
    });
    status = 'succeeded';
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    const { failureClass, message, place } = failure;
    const failed = (place && launch.project.sources.index.byFile.get(place.file)) ?? object;
    if (failureClass === 'cancelled') status = 'cancelled';
    else
      emit({
        kind: 'error',
        object: failed.name,
        class: failureClass,
        message,
        position: place && launch.project.positionOf(place),
      });
  } finally {
    emit({ kind: 'end', object: object.name, status, seconds: secondsSince(started) });
    log.close();
  }
  return status;
}

class Runner {
  constructor(
    private readonly launch: Launch,
    private readonly engine: Engine,
    private readonly evaluator: Evaluator,
    private readonly emit: (happening: Happening) => void,
  ) {}

  async perform(runnable: Runnable, frame: Frame): Promise<void> {
    const { name: object, file } = runnable;
    const started = performance.now();
    this.emit({ kind: 'start', object });
    if (runnable.kind !== 'dataflow') {
      for (const step of runnable.steps) await this.step(step, frame);
      this.emit({ kind: 'finish', object, seconds: secondsSince(started) });
      return;
    }
    const { links, warnings } = await failingAt({ file, span: START }, () =>
      Workbench.use(this.engine, this.launch.folder, (bench) => runFlow(runnable.flow, frame, this.evaluator, bench)),
    );
    for (const message of warnings) this.emit({ kind: 'warning', object, message });
    this.emit({ kind: 'finish', object, seconds: secondsSince(started), links });
  }

  private async step(step: JobStep, frame: Frame): Promise<void> {
    await this.pause();
    if (step.kind === 'script') return runScript(step.body, frame, this.evaluator, () => this.pause());

    const { project } = this.launch;
    const object = project.runnable(step.name);
    if (frame.depth > MAX_DEPTH) {
      throw new Failure(
        'execution',
        `Objects run each other over ${MAX_DEPTH} levels deep. Does ${object.name} run itself?`,
        step.site,
      );
    }
    const given = new Map<string, Value>();
    frame.tick();
    for (const { variable, value, site } of step.args)
      given.set(nameKey(variable), await this.evaluator.evaluate(value, frame, site));
    const job = object.kind === 'job' ? object : frame.job;
    const runnable = runnableOf(project, object, job === object ? undefined : job);
    const inner = new Frame(runnable, frame.environment, job, frame);
    await declareVariables(runnable, given, inner, this.evaluator);
    await this.perform(runnable, inner);
  }

  private async pause(): Promise<void> {
    await nextTurn();
    stopIfCancelled(this.launch);
  }
}

function secondsSince(started: number): number {
  return Math.round(performance.now() - started) / 1000;
}
