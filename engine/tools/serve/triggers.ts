import { Cron } from 'croner';
import { statSync } from 'node:fs';
import { matchesOf } from '../../connectors/files/mask';
import type { ScheduleOptions } from '../../project/definitions/schedules';
import type { ScheduleState } from '../../workspace/schedule-state';

/** A run that cannot start within this time of being due has been missed. */
const GRACE_MILLISECONDS = 60_000;

export interface Due {
  /** The earliest time that has not been dealt with. */
  readonly since: number;
  /** Set where it is not to run. */
  readonly isSkipped?: boolean;
  /** Set while a file that has arrived is still changing. */
  readonly isUnsettled?: boolean;
  readonly files?: ScheduleState['files'];
}

/** What makes a schedule due. */
export interface Trigger {
  readonly text: string;
  due(state: ScheduleState, now: number): Promise<Due | undefined>;
}

export function clockTrigger({
  cron = '',
  time_zone: timezone,
  missed,
}: Pick<ScheduleOptions, 'cron' | 'time_zone' | 'missed'>): Trigger {
  const times = new Cron(cron, { timezone });
  const after = (moment: number): number => times.nextRun(new Date(moment))?.getTime() ?? Infinity;
  return {
    text: `at ${cron}${timezone ? ` in ${timezone}` : ''}`,
    due({ handled }, now) {
      const [since, recent] = [after(handled), after(Math.max(handled, now - GRACE_MILLISECONDS))];
      if (since > now) return Promise.resolve(undefined);
      return Promise.resolve(
        missed === 'run' ? { since } : recent > now ? { since, isSkipped: true } : { since: recent },
      );
    },
  };
}

export function fileTrigger(mask: string, settleSeconds: number, folder: string): Trigger {
  let seen = { listing: '', since: 0 };
  let arrived: number | undefined;
  return {
    text: `when ${mask} arrives`,
    async due(state, now) {
      const stamps = (await matchesOf(mask, folder)).flatMap(({ name, path }) => {
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats?.isFile() ? [[name, `${stats.size} ${stats.mtimeMs}`] as const] : [];
      });
      const listing = JSON.stringify(stamps);
      if (listing !== seen.listing) seen = { listing, since: now };
      const [files, since] = [Object.fromEntries(stamps), seen.since + settleSeconds * 1000];
      // One that has been taken away arrives anew, even if it is the same.
      for (const name of Object.keys(state.files)) if (!(name in files)) delete state.files[name];
      const hasNews = stamps.some(([name, stamp]) => state.files[name] !== stamp);
      arrived = hasNews && since > now ? (arrived ?? now) : undefined;
      if (arrived !== undefined) return { since: arrived + settleSeconds * 1000, isUnsettled: true };
      return hasNews ? { since, files } : undefined;
    },
  };
}
