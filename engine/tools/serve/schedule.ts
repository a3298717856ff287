import { failureOf } from '../../algebra/failure';
import type { ScheduleOptions } from '../../project/definitions/schedules';
import type { ObjectFile } from '../../project/object-files';
import { Frame } from '../../runtime/frame';
import { Launched, type Launch } from '../../runtime/launch';
import { rivalsOf } from '../../runtime/overlap';
import { notify, notifyOfEnd, type News } from '../../runtime/reports/notices';
import { nameKey } from '../../syntax/names';
import { readSummary, recentRuns } from '../../workspace/history';
import type { ScheduleState } from '../../workspace/schedule-state';
import type { Host } from './host';
import { clockTrigger, fileTrigger, type Trigger } from './triggers';

type Active = NonNullable<ScheduleState['active']>;

/** One schedule of a job. It keeps nothing but what is in its state, so a restart changes nothing. */
export class Schedule {
  readonly key: string;
  readonly title: string;
  readonly trigger: Trigger;
  private isTelling = false;

  constructor(
    readonly job: ObjectFile,
    private readonly options: ScheduleOptions,
    private readonly launch: Launch & { readonly schedule: string },
    private readonly host: Host,
  ) {
    const frame = Frame.root(job.name, new Launched(launch, job).settings.environment, undefined);
    this.key = nameKey(`${job.name}.${launch.schedule}`);
    this.title = `${job.name} (${launch.schedule})`;
    this.trigger = options.file
      ? fileTrigger(frame.fill(options.file.value), options.settle, launch.folder)
      : clockTrigger(options);
  }

  private get isBusy(): boolean {
    return this.host.isRunning(this.job) || rivalsOf(this.launch, this.job).length > 0;
  }

  /** It starts nothing unless it `mayStart`. It calls `save` before it does, so that a crash cannot repeat a run. */
  async look(state: ScheduleState, now: number, mayStart: boolean, save: () => void): Promise<void> {
    if (state.active && !this.isTelling && !this.isBusy) this.conclude(state, state.active, now, save);
    if (this.isTelling) return;
    const { active } = state;
    const due = active ? undefined : await this.trigger.due(state, now);
    if (due?.isSkipped) {
      state.handled = now;
      return this.tell({
        occasion: 'late',
        cause: `Its run of ${new Date(due.since).toISOString()} was missed, and is skipped.`,
      });
    }
    this.watchTime(state, active?.due ?? due?.since, now);
    if (!mayStart || due?.isUnsettled || this.isBusy) return;
    if (due)
      Object.assign(state, {
        handled: now,
        files: due.files ?? {},
        active: { due: due.since, retries: this.options.retries },
      });
    else if (active && now >= (active.retryAt ?? Infinity))
      Object.assign(active, { retryAt: undefined, retries: active.retries - 1 });
    else return;
    save();
    await this.start(state, state.active as Active, !due);
  }

  private async start(state: ScheduleState, active: Active, recover: boolean): Promise<void> {
    try {
      active.run = await this.host.start(this.job, { ...this.launch, recover });
    } catch (error) {
      state.active = undefined;
      this.tell({
        occasion: 'failure',
        run: active.run,
        cause: `It could not be started. ${failureOf(error)?.message ?? String(error)}`,
      });
    }
  }

  /** The job is not running. */
  private conclude(state: ScheduleState, active: Active, now: number, save: () => void): void {
    const { job, launch, host } = this;
    const [latest] = recentRuns(launch.folder, { object: job.name, limit: 1 });
    // The server may have been killed before it had saved the number.
    if (latest?.schedule === launch.schedule && Date.parse(latest.started) >= state.handled) active.run = latest.run;
    const { run, retries } = active;
    const status = run === undefined ? undefined : readSummary(launch.folder, run)?.status;
    // A recovery goes on from the job's latest run, whoever has started that.
    const isRetried = retries > 0 && (status === 'failed' || status === 'killed') && latest?.run === run;
    if (isRetried && active.retryAt === undefined)
      host.say('note', `${this.title} is tried again in ${this.options.retry_after} s.`);
    if (isRetried) return void (active.retryAt ??= now + this.options.retry_after * 1000);
    const tellEnd = async (): Promise<void> => {
      if (run === undefined)
        return this.told({ occasion: 'failure', cause: 'The server ended while it was starting it.' });
      const isMadeGood = status !== 'succeeded' && latest?.status === 'succeeded';
      if (!isMadeGood) await notifyOfEnd(launch, job, run, host.onEvent);
    };
    // It stays active meanwhile, so that a crash cannot lose a notice.
    this.isTelling = true;
    host.seeThrough(
      tellEnd().finally(() => {
        [state.active, this.isTelling] = [undefined, false];
        save();
      }),
    );
  }

  private watchTime(state: ScheduleState, due: number | undefined, now: number): void {
    const { late_after: seconds = Infinity } = this.options;
    if (due === undefined || now <= due + seconds * 1000 || state.lateFor === due) return;
    state.lateFor = due;
    this.tell({
      occasion: 'late',
      run: state.active?.run,
      cause: `It was due at ${new Date(due).toISOString()}, and has not ended.`,
    });
  }

  private tell(news: News): void {
    this.host.seeThrough(this.told(news));
  }

  private told(news: News): Promise<void> {
    this.host.say('warning', `${this.title}: ${news.cause}`);
    return notify(this.launch, this.job, news, this.host.onEvent);
  }
}
