import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf } from '../../algebra/failure';
import {
  claimSchedules,
  readScheduleStates,
  releaseSchedules,
  writeScheduleStates,
  type ScheduleStates,
} from '../../workspace/schedule-state';
import type { Host } from './host';
import { Schedule } from './schedule';

const LOOK_EVERY_MILLISECONDS = 500;

/** Runs the schedules of a project's jobs, while no other server does. */
export class Scheduler {
  /** Left out while another server has the schedules. */
  private states?: ScheduleStates;
  private saved = '';
  private readonly said = new Map<string, string>();

  private constructor(
    private readonly schedules: readonly Schedule[],
    private readonly host: Host,
  ) {}

  /** It fails where a schedule's values do not fit its job. */
  static async of(host: Host): Promise<Scheduler> {
    const schedules: Schedule[] = [];
    for (const job of host.jobs)
      for (const { name, value } of host.launch.project.sources.definition('job', job).value?.schedules ?? []) {
        if (!value.enabled) continue;
        const launch = await host.launchOf(
          job,
          value.set.map((each) => [each.name, each.value]),
          value.configuration?.value,
        );
        schedules.push(new Schedule(job, value, { ...launch, schedule: name }, host));
      }
    return new Scheduler(schedules, host);
  }

  /** Once it is stopped, it waits for the jobs that are running, and tells of their ends. */
  async run(stop: AbortSignal): Promise<void> {
    if (this.schedules.length === 0) return;
    for (const { title, trigger } of this.schedules) this.host.say('note', `${title} runs ${trigger.text}.`);
    while (!stop.aborted) {
      await this.guarded('The schedules', () => this.look(true));
      await sleep(LOOK_EVERY_MILLISECONDS, undefined, { signal: stop }).catch(() => undefined);
    }
    await this.host.jobsEnded();
    if (this.states) await this.guarded('The schedules', () => this.look(false));
    await this.host.jobsEnded();
    releaseSchedules(this.host.launch.folder);
  }

  private async look(mayStart: boolean): Promise<void> {
    const { folder } = this.host.launch;
    const claim = claimSchedules(folder);
    const other = typeof claim === 'string' ? undefined : claim;
    this.sayOnce(
      'holder',
      other && `The schedules are run by process ${other.pid} on ${other.host}. This server takes over when that ends.`,
    );
    // Another may have had them in between, or be taking them at this very moment.
    if (claim !== 'kept') return void (this.states = undefined);
    const states = (this.states ??= this.current(readScheduleStates(folder)));
    const save = (): void => {
      if (states !== this.states) return;
      if (JSON.stringify(states) !== this.saved) writeScheduleStates(folder, states);
      this.saved = JSON.stringify(states);
    };
    // The one that has waited longest goes first, so that a job's frequent schedule cannot starve its others.
    const handled = ({ key }: Schedule): number => states[key]?.handled ?? 0;
    for (const schedule of this.schedules.toSorted((a, b) => handled(a) - handled(b))) {
      const { key, job, title } = schedule;
      // A run of another schedule would take the place of the one that is to be recovered.
      const isHeld = this.schedules.some((each) => each !== schedule && each.job === job && states[each.key]?.active);
      const state = states[key];
      if (state) await this.guarded(title, () => schedule.look(state, Date.now(), mayStart && !isHeld, save));
      save();
    }
  }

  /** A schedule that is new, or was not in force, has missed nothing. */
  private current(stored: ScheduleStates): ScheduleStates {
    const entries = this.schedules.map(({ key, trigger }) => {
      const fresh = { trigger: trigger.text, handled: Date.now(), files: {}, active: stored[key]?.active };
      return [key, stored[key]?.trigger === trigger.text ? stored[key] : fresh] as const;
    });
    return Object.fromEntries(entries);
  }

  /** A folder that cannot be read just now must not end the server. */
  private async guarded(what: string, work: () => Promise<void>): Promise<void> {
    const problem = await work().then(
      () => undefined,
      (error: unknown) => `${what}: ${failureOf(error)?.message ?? String(error)}`,
    );
    this.sayOnce(what, problem);
  }

  private sayOnce(about: string, message = ''): void {
    if (message && this.said.get(about) !== message) this.host.say('warning', message);
    this.said.set(about, message);
  }
}
