import { failureOf } from '../../algebra/failure';
import type { Address, Occasion } from '../../project/definitions/schedules';
import type { ObjectFile } from '../../project/object-files';
import { counted } from '../../syntax/counted';
import { namesOf } from '../../syntax/names';
import { readSummary } from '../../workspace/history';
import type { Happening } from '../../workspace/run-events';
import { addToLog } from '../../workspace/run-log';
import { sendMail } from '../effects/mail';
import { Frame } from '../frame';
import { settingsOf, type Launch } from '../launch';
import { passwordOf } from '../password';
import { post } from './post';

export interface News {
  readonly occasion: Occasion;
  /** Left out where none has started. */
  readonly run?: number;
  /** What the run's log does not say. */
  readonly cause?: string;
}

const VERBS = { success: 'has succeeded', failure: 'has failed', late: 'is late' };

/** Sends the job's notices for the occasion. One that fails is a warning, in the run's log too. */
export async function notify(
  launch: Launch,
  job: ObjectFile,
  news: News,
  emit: (happening: Happening) => void,
): Promise<void> {
  const { variables = [], notify: notices = [] } = launch.project.sources.definition('job', job).value ?? {};
  const attempt = (send: (frame: Frame) => Promise<void>): Promise<void> =>
    Promise.resolve()
      .then(() => send(Frame.root(job.name, settingsOf(launch, namesOf(variables)).environment, undefined)))
      .catch((error: unknown) => {
        const warning = {
          kind: 'warning',
          object: job.name,
          message: `A notice of ${news.occasion} was not sent. ${failureOf(error)?.message ?? String(error)}`,
        } as const;
        // A run that is late is still writing its log.
        if (news.run !== undefined && news.occasion !== 'late') addToLog(launch.folder, news.run, warning);
        emit(warning);
      });
  for (const { email, webhook } of notices.filter(({ on }) => on.includes(news.occasion))) {
    const facts = factsOf(launch, job, news);
    if (email)
      await attempt((frame) =>
        sendMail(
          { to: frame.fill(email.value), subject: `${job.name} ${VERBS[news.occasion]}`, text: facts.text },
          frame,
        ),
      );
    if (webhook) await attempt((frame) => post(addressOf(webhook, frame), facts));
  }
}

function addressOf(address: Address, frame: Frame): string {
  return 'span' in address ? frame.fill(address.value) : passwordOf(address, 'The address', frame.environment).trim();
}

/** Chat programs show the `text`. */
function factsOf(
  launch: Launch,
  job: ObjectFile,
  { occasion, run, cause }: News,
): Record<string, unknown> & { text: string } {
  const summary = run === undefined ? undefined : readSummary(launch.folder, run);
  const {
    started,
    seconds,
    rows,
    status,
    configuration = launch.configuration,
    schedule = launch.schedule,
  } = summary ?? {};
  const error = [summary?.error, cause].filter(Boolean).join(' ') || undefined;
  const lines = [
    `${job.name} ${VERBS[occasion]}.`,
    error,
    summary &&
      `Run ${run} started at ${started}, and has loaded ${counted(summary.rows, 'row')} in ${summary.seconds.toFixed(1)} s.`,
    configuration && `Configuration: ${configuration}`,
    schedule && `Schedule: ${schedule}`,
  ];
  return {
    event: occasion,
    job: job.name,
    run,
    status,
    started,
    seconds,
    rows,
    configuration,
    schedule,
    error,
    text: lines.filter(Boolean).join('\n'),
  };
}

/** After a run that nobody will try again. One that was cancelled is no news. */
export async function notifyOfEnd(
  launch: Launch,
  job: ObjectFile,
  run: number,
  emit: (happening: Happening) => void,
): Promise<void> {
  const { status } = readSummary(launch.folder, run) ?? {};
  const cause = status === 'killed' ? 'Its process has ended before it.' : undefined;
  if (job.kind === 'job' && status && status !== 'cancelled')
    await notify(launch, job, { occasion: status === 'succeeded' ? 'success' : 'failure', run, cause }, emit);
}
