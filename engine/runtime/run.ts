import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { failingAt, Failure, failureOf } from '../algebra/failure';
import { SAMPLE_ROWS } from '../project/definitions/monitoring';
import { DEFAULT_PARALLEL } from '../project/definitions/runnables';
import type { ObjectFile } from '../project/object-files';
import { nameKey, sameName } from '../syntax/names';
import { abortPath, noteSuccess, prune, runningOf } from '../workspace/history';
import { Holding } from '../workspace/holding';
import { removeJournals, takeOverJournal } from '../workspace/journal-file';
import { LOG_VERSION, type Happening, type RunEvent, type RunStatus } from '../workspace/run-events';
import { isStarting, latestRun, RunLog, STATE_FOLDER } from '../workspace/run-log';
import { secondsSince } from './flow/stopwatch';
import { abandonAdditions } from './jobs/additions';
import { errorsIn } from './jobs/errors';
import { Journal } from './jobs/journal';
import { recoveryOf, type Recovery } from './jobs/recovery';
import { Runner } from './jobs/runner';
import { Slots } from './jobs/slots';
import { Launched, type Launch } from './launch';
import { refuseOverlap } from './overlap';
import { withoutSecretValues } from './reports/secrets';
import { failureEvent, Session } from './session';
import type { Watcher } from './watcher';

const LOOK_EVERY_MILLISECONDS = 500;

/** Runs a job, workflow or dataflow that has passed validation, and logs the run. Its failure is one of its events. */
export async function run(request: Launch, object: ObjectFile, onEvent: (event: RunEvent) => void): Promise<RunStatus> {
  const stamped = (happening: Happening): RunEvent => ({ time: new Date().toISOString(), ...happening });
  const latest = request.standIns ? 0 : latestRun(request.folder);
  const afresh = (): Promise<RunStatus> => sleep(100).then(() => run(request, object, onEvent));
  // The run that has just taken a number may be recovering the same one.
  if (request.recover && isStarting(request.folder, latest)) return afresh();
  const recovery = request.recover ? await recoveryOf(request, object) : undefined;
  if (recovery && 'succeeded' in recovery) {
    onEvent(
      stamped({
        kind: 'note',
        object: object.name,
        message: `Run ${recovery.succeeded} of ${object.name} succeeded, so there is nothing to recover.`,
      }),
    );
    return 'succeeded';
  }
  const aborted = new AbortController();
  const signal = request.signal ? AbortSignal.any([request.signal, aborted.signal]) : aborted.signal;
  const launch = { ...(recovery?.launch ?? request), signal };
  if (!launch.discardsChanges) refuseOverlap(launch, object);
  const launched = new Launched(launch, object);
  if (recovery && !beginning(() => takeOverJournal(launch.folder, object.name, recovery.run, recovery.entriesRead)))
    return afresh();
  // A run that keeps nothing must not pass for the latest one, which a recovery goes by.
  const log = launch.discardsChanges ? undefined : beginning(() => RunLog.after(latest, launch.folder));
  if (!log && !launch.discardsChanges) return afresh();
  const number = latest + 1;
  const emit = (happening: Happening): void => {
    const isOwn = 'message' in happening && happening.kind !== 'print';
    const { environment } = launched.settings;
    const event = stamped(
      isOwn ? { ...happening, message: withoutSecretValues(happening.message, environment) } : happening,
    );
    log?.write(event);
    onEvent(event);
  };
  const started = performance.now();
  let status: RunStatus = 'failed';
  const { configuration } = launched.settings.environment;
  // A run that is in the log has to have a journal, since a recovery goes by the latest.
  const journal = beginning(() => new Journal(launch, object, log, recovery), log);
  const head = { version: LOG_VERSION, run: number, object: object.name, configuration, recovers: recovery?.run };
  beginning(() => emit({ kind: 'run', ...head, schedule: launch.schedule }), log, journal);
  for (const message of launch.cautions ?? []) emit({ kind: 'warning', object: object.name, message });
  const { history } = launch.project.sources.settings.value ?? {};
  const lookout =
    log &&
    setInterval(() => existsSync(abortPath(launch.folder, number)) && aborted.abort(), LOOK_EVERY_MILLISECONDS).unref();
  const lineage =
    log &&
    launched.settings.environment.openLineage &&
    new (await import('./reports/open-lineage')).OpenLineage(launch, launched, emit);
  let holding: Holding | undefined;
  try {
    holding = log && Holding.ofTemporaries(launch.folder, number, object.name);
    await lineage?.start();
    if (recovery) takeOver(recovery, journal, object, emit);
    else
      for (const message of log ? abandonAdditions(launch.folder, object.name) : [])
        emit({ kind: 'warning', object: object.name, message });
    await Session.use(
      launch,
      {
        emit,
        run: number,
        countedLinks: () => launch.project.linksCountedBy(object),
        sampleRows: log && (history?.sample_rows ?? SAMPLE_ROWS),
        onDataflow: lineage?.onDataflow,
      },
      (session) => perform(launched, session, journal),
    );
    status = 'succeeded';
  } catch (error) {
    for (const each of errorsIn(error)) {
      const failure = failureOf(each);
      if (!failure) throw each;
      if (failure.failureClass === 'cancelled') status = 'cancelled';
      else emit(failureEvent('error', failure, object.name, launch.project));
    }
  } finally {
    clearInterval(lookout);
    holding?.release();
    await lineage?.end(status);
    emit({ kind: 'end', object: object.name, status, seconds: secondsSince(started) });
    log?.close();
    journal.close();
    const message = log?.problem
      ? `The log of this run is cut short. ${log.problem}`
      : log && tidyUp(launch, object, number, status);
    if (message) onEvent(stamped({ kind: 'warning', object: object.name, message }));
  }
  return status;
}

/** If the work fails, what is `open` is closed. */
function beginning<T>(work: () => T, ...open: ({ close(): void } | undefined)[]): T {
  try {
    return work();
  } catch (error) {
    for (const file of open) file?.close();
    const { reason } = failureOf(error) ?? {};
    if (!reason) throw error;
    throw new Failure('file_access', `The run has not begun, since ${STATE_FOLDER} cannot be written. ${reason}`);
  }
}

/** Nothing that fails here changes the outcome of the run. */
function tidyUp({ folder, project }: Launch, { name }: ObjectFile, run: number, status: RunStatus): string | undefined {
  try {
    if (status === 'succeeded') noteSuccess(folder, name, run);
    const running = runningOf(folder, (other) => sameName(other, name)).map((each) => each.run);
    removeJournals(folder, name, status === 'succeeded' ? run : run - 1, running);
    rmSync(abortPath(folder, run), { force: true });
    prune(folder, project.sources.settings.value?.history ?? {});
    return undefined;
  } catch (error) {
    return `The records of earlier runs could not be removed. ${failureOf(error)?.message ?? String(error)}`;
  }
}

function takeOver(
  { changed }: Recovery,
  journal: Journal,
  { name: object }: ObjectFile,
  emit: (happening: Happening) => void,
): void {
  journal.takeBack();
  for (const name of changed) {
    const message = `${name} is set anew, but variables and parameters keep what was computed from its earlier value.`;
    emit({ kind: 'warning', object, message });
  }
}

async function perform(launched: Launched, session: Session, journal: Journal): Promise<void> {
  const { runnable } = launched;
  const { earlier } = journal;
  for (const each of earlier.entries)
    if (each.kind === 'committing') session.figures.set(nameKey(each.object), each.figures);
  const assignments = journal.assignmentsAt('');
  const frame = await launched.frame(session.evaluator, { ...assignments, run: session.purpose.run }, earlier);
  assignments.write();
  for (const { name, site } of runnable.variables) await failingAt({ ...site, label: '' }, () => frame.valueOf(name));
  for (const message of launched.warnings(frame)) session.say('warning', frame, message);
  if (earlier.hasFinished('')) return session.say('note', frame, `${runnable.name} had finished, and is skipped.`);
  const work = (watcher?: Watcher): Promise<void> =>
    new Runner(session, journal).perform(
      runnable,
      { frame: frame.with({ watcher }), path: '', slots: new Slots(DEFAULT_PARALLEL) },
      journal.finished('', runnable.name, undefined),
    );
  const { watch, standIns } = session.launch;
  const watched = (): Promise<void> => watch?.(session, work) ?? work();
  await (standIns?.around(session, frame, watched) ?? watched());
}
