import { setTimeout as sleep } from 'node:timers/promises';
import { failingAt, failureOf } from '../algebra/failure';
import { DEFAULT_PARALLEL } from '../project/definitions/runnables';
import type { ObjectFile } from '../project/object-files';
import { nameKey } from '../syntax/names';
import { removeJournals, takeOverJournal } from '../workspace/journal-file';
import { LOG_VERSION, type Happening, type RunEvent, type RunStatus } from '../workspace/run-events';
import { latestRun, RunLog } from '../workspace/run-log';
import { secondsSince } from './flow/stopwatch';
import { errorsIn } from './jobs/errors';
import { Journal } from './jobs/journal';
import { Progress } from './jobs/progress';
import { recoveryOf, type Recovery } from './jobs/recovery';
import { Runner } from './jobs/runner';
import { Slots } from './jobs/slots';
import { Launched, type Launch } from './launch';
import { failureEvent, Session } from './session';
import type { Watcher } from './watcher';

/** Runs a job, workflow or dataflow that has passed validation, and logs the run. Its failure is one of its events. */
export async function run(request: Launch, object: ObjectFile, onEvent: (event: RunEvent) => void): Promise<RunStatus> {
  const stamped = (happening: Happening): RunEvent => ({ time: new Date().toISOString(), ...happening });
  const latest = latestRun(request.folder);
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
  const launched = new Launched(launch, object);
  // A run that keeps nothing must not pass for the latest one, which a recovery goes by.
  const log = launch.discardsChanges ? undefined : RunLog.after(latest, launch.folder);
  // The run that took the number may be recovering the same one.
  if (!log && !launch.discardsChanges) return sleep(100).then(() => run(request, object, onEvent));
  const number = latest + 1;
  const emit = (happening: Happening): void => {
    const event = stamped(happening);
    log?.write(event);
    onEvent(event);
  };
  const started = performance.now();
  let status: RunStatus = 'failed';
  const { configuration } = launched.settings.environment;
  emit({
    kind: 'run',
    version: LOG_VERSION,
    run: number,
    object: object.name,
    configuration,
    recovers: recovery?.run,
  });
  for (const message of launch.cautions ?? []) emit({ kind: 'warning', object: object.name, message });
  const journal = new Journal(launch, object, number, recovery?.progress ?? new Progress());
  try {
    if (recovery) takeOver(recovery, journal, object, emit);
    await Session.use(
      launch,
      { emit, run: number, countedLinks: () => launch.project.linksCountedBy(object) },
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
    emit({ kind: 'end', object: object.name, status, seconds: secondsSince(started) });
    log?.close();
    journal.close();
    if (log) removeJournals(launch.folder, object.name, status === 'succeeded' ? number : number - 1);
  }
  return status;
}

function takeOver(
  { run: earlier, launch, undone, changed }: Recovery,
  journal: Journal,
  { name: object }: ObjectFile,
  emit: (happening: Happening) => void,
): void {
  takeOverJournal(launch.folder, object, earlier);
  journal.takeBack(undone);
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
  await (session.launch.watch?.(session, work) ?? work());
}
