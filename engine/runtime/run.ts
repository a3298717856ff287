import { failingAt, failureOf } from '../algebra/failure';
import { DEFAULT_PARALLEL } from '../project/definitions/runnables';
import type { ObjectFile } from '../project/object-files';
import { nameKey } from '../syntax/names';
import { removeJournals } from '../workspace/journal';
import { LOG_VERSION, type Happening, type RunEvent, type RunStatus } from '../workspace/run-events';
import { RunLog } from '../workspace/run-log';
import { secondsSince } from './flow/stopwatch';
import { Journal } from './jobs/journal';
import { Progress } from './jobs/progress';
import { recoveryOf } from './jobs/recovery';
import { Runner } from './jobs/runner';
import { Slots } from './jobs/slots';
import { Entry, type Launch } from './launch';
import { failureEvent, Session } from './session';

/** Runs a job, workflow or dataflow that has passed validation, and logs the run. Its failure is one of its events. */
export async function run(request: Launch, object: ObjectFile, onEvent: (event: RunEvent) => void): Promise<RunStatus> {
  const stamped = (happening: Happening): RunEvent => ({ time: new Date().toISOString(), ...happening });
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
  const launch = recovery?.launch ?? request;
  const entry = new Entry(launch, object);
  const log = RunLog.create(launch.folder);
  const journal = new Journal(launch, object, log.run, recovery?.progress ?? new Progress());
  const emit = (happening: Happening): void => {
    const event = stamped(happening);
    log.write(event);
    onEvent(event);
  };
  const started = performance.now();
  let status: RunStatus = 'failed';
  const { configuration } = entry.settings.environment;
  emit({
    kind: 'run',
    version: LOG_VERSION,
    run: log.run,
    object: object.name,
    configuration,
    recovers: recovery?.run,
  });
  try {
    await Session.use(launch, { emit, run: log.run }, (session) => perform(entry, session, journal));
    status = 'succeeded';
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    if (failure.failureClass === 'cancelled') status = 'cancelled';
    else emit(failureEvent('error', failure, object.name, launch.project));
  } finally {
    emit({ kind: 'end', object: object.name, status, seconds: secondsSince(started) });
    log.close();
    journal.close();
    removeJournals(launch.folder, object.name, status === 'succeeded' ? log.run : log.run - 1);
  }
  return status;
}

async function perform(entry: Entry, session: Session, journal: Journal): Promise<void> {
  const { runnable } = entry;
  const { earlier } = journal;
  for (const each of earlier.entries)
    if (each.kind === 'committing') session.figures.set(nameKey(each.object), each.figures);
  const assignments = journal.assignmentsAt('');
  const frame = await entry.frame(session.evaluator, { ...assignments, run: session.purpose.run }, earlier);
  assignments.write();
  for (const { name, site } of runnable.variables) await failingAt({ ...site, label: '' }, () => frame.valueOf(name));
  for (const message of entry.warnings(frame)) session.say('warning', frame, message);
  if (earlier.hasFinished('')) return session.say('note', frame, `${runnable.name} had finished, and is skipped.`);
  await new Runner(session, journal).perform(
    runnable,
    { frame, path: '', slots: new Slots(DEFAULT_PARALLEL) },
    journal.finished('', runnable.name, undefined),
  );
}
