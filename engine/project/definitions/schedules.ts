import { Cron } from 'croner';
import type { Password } from '../../algebra/password';
import { keptSecret } from '../../expressions/password';
import type { TextPart } from '../../syntax/ast';
import type { Located } from '../../syntax/place';
import {
  defaulted,
  listOf,
  mapOf,
  mapped,
  optional,
  record,
  required,
  shortOrLong,
  type Values,
} from '../../syntax/schema';
import { choice, description, duration, flag, name, path, text, wholeNumber } from '../../syntax/values';

const MOST_RETRIES = 20;

const cron = mapped(text, (pattern, span, report) => {
  try {
    // The library takes a text with a colon for one moment.
    if (!pattern.includes(':') && new Cron(pattern).nextRun()) return pattern;
    report(
      'bad-value',
      span,
      `'${pattern}' is never due. Write minute, hour, day, month and weekday, as in '30 2 * * 1-5'.`,
    );
  } catch (error) {
    report(
      'bad-value',
      span,
      `This is no cron pattern, such as '30 2 * * 1-5'. ${(error as Error).message.replace(/^CronPattern: /, '')}`,
    );
  }
  return undefined;
});

const timeZone = mapped(text, (zone, span, report) => {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone;
  } catch {
    return void report('bad-value', span, `There is no time zone '${zone}'. Write one such as Europe/Berlin or UTC.`);
  }
});

const scheduleKeys = {
  cron: optional(cron, 'When it is due: minute, hour, day, month and weekday. A sixth field in front is the second.'),
  time_zone: optional(timeZone, "With `cron`: a zone such as `Europe/Berlin`. By default the server's."),
  missed: defaulted(
    choice('run', 'skip'),
    'run',
    'With `cron`: whether one run makes up for the times that were missed.',
  ),
  file: optional(path, 'A file or a mask. It is due when a file has arrived or changed. `[$$P]` is filled in.'),
  settle: defaulted(
    duration,
    10,
    'With `file`: how long the files have to stay as they are first, so that they are whole.',
  ),
  set: defaulted(mapOf(text, '$'), [], 'Texts for variables and substitution parameters, as for `--set`.'),
  configuration: optional(name, "The configuration to run with. By default the server's."),
  retries: defaulted(wholeNumber, 0, `How often a failed run is recovered, ${MOST_RETRIES} times at most.`),
  retry_after: defaulted(duration, 300, 'The wait before each retry.'),
  late_after: optional(duration, 'It is late if it has not ended so long after it was due.'),
  enabled: defaulted(flag, true, 'Whether it is in force.'),
  description,
};

export type ScheduleOptions = Values<typeof scheduleKeys>;

export const schedule = mapped(
  record(scheduleKeys, [
    ['cron', 'time_zone', 'missed'],
    ['file', 'settle'],
  ]),
  (options, span, report) => {
    const { keySpans } = options;
    if (!options.cron === !options.file)
      report(
        options.cron ? 'conflicting-keys' : 'missing-key',
        keySpans.file ?? span,
        "A schedule has either 'cron' or 'file'.",
      );
    for (const [key, at] of Object.entries(keySpans))
      if (options.cron ? key === 'settle' : key === 'time_zone' || key === 'missed')
        report('conflicting-keys', at, `'${key}' needs '${options.cron ? 'file' : 'cron'}'.`);
    if (options.retries > MOST_RETRIES)
      report('bad-value', keySpans.retries ?? span, `A run is retried at most ${MOST_RETRIES} times.`);
    return options;
  },
);

export const OCCASIONS = ['success', 'failure', 'late'] as const;
export type Occasion = (typeof OCCASIONS)[number];

/** One that has a key in it is kept like a password. */
export type Address = Located<TextPart[]> | Password;

export const address = shortOrLong<Address>(path, keptSecret);

const noticeKeys = {
  on: required(listOf(choice(...OCCASIONS)), 'When to send it.'),
  email: optional(path, 'The recipients, with commas between. `[$$P]` is filled in.'),
  webhook: optional(
    address,
    'An address to post JSON to, or `{ env: NAME }` for one that is secret. `[$$P]` is filled in.',
  ),
  description,
};

export const notice = mapped(record(noticeKeys), (options, span, report) => {
  if (!options.email && !options.webhook) report('missing-key', span, "Say whom to tell, with 'email' or 'webhook'.");
  return options;
});
