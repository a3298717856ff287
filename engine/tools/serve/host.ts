import { failingAt, Failure } from '../../algebra/failure';
import type { ObjectFile } from '../../project/object-files';
import type { Service } from '../../project/services';
import { Frame } from '../../runtime/frame';
import { Launched, settingsKnownTo, typedValues, type Launch } from '../../runtime/launch';
import { notifyOfEnd } from '../../runtime/reports/notices';
import { run } from '../../runtime/run';
import { Session } from '../../runtime/session';
import { isError } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { problemsIn, problemText } from '../../workspace/problems';
import type { Happening, RunEvent } from '../../workspace/run-events';
import { Answerer } from './answerer';
import { Lanes } from './lanes';
import type { Protocol } from './protocols';
import { mayWrite } from './steady';

type Settings = NonNullable<Launch['set']>;

/** A project's services and jobs in one process, where both can use the same DuckDB files. */
export class Host {
  private readonly answerers = new Map<string, Answerer>();
  private readonly lanes: Lanes;
  /** By the job's name in lower case. */
  private readonly running = new Map<string, Promise<unknown>>();
  /** With those that have logged their end, and are tidying up. */
  private readonly unfinished = new Set<Promise<unknown>>();

  private constructor(
    private readonly session: Session,
    readonly onEvent: (event: Happening) => void,
  ) {
    this.lanes = new Lanes(session);
  }

  /** When the work is done, it waits for the jobs that are running. The launch's signal cancels those. */
  static use(launch: Launch, onEvent: (event: Happening) => void, work: (host: Host) => Promise<void>): Promise<void> {
    const emit = (event: Happening): void => void (event.kind !== 'finish' && event.kind !== 'abort' && onEvent(event));
    return Session.use(launch, { emit, run: 0 }, async (session) => {
      const host = new Host(session, onEvent);
      await host.compile();
      try {
        await work(host);
      } finally {
        await host.jobsEnded();
        await host.lanes.emptied();
      }
    });
  }

  get launch(): Launch {
    return this.session.launch;
  }

  get services(): Service[] {
    return [...this.answerers.values()].map(({ service }) => service);
  }

  get jobs(): ObjectFile[] {
    return this.launch.project.sources.all('runnable').filter(({ kind }) => kind === 'job');
  }

  /** Gives the text of the reply. A request whose sender has gone while it waited is not begun. */
  answer(protocol: Protocol, body: string, seconds: number, isWanted: () => boolean): Promise<string> {
    const [rows, answerer] = [protocol.rowsIn(body), this.answerers.get(nameKey(protocol.service.name)) as Answerer];
    return this.lanes.use((lane) =>
      isWanted() ? lane.within(seconds, () => answerer.answer(rows, protocol, lane)) : Promise.resolve(''),
    );
  }

  /** For work that only reads, such as scoring. It takes its turn among the requests. */
  look<T>(work: (launch: Launch) => Promise<T>): Promise<T> {
    return this.lanes.use(() => work({ ...this.launch, within: this.session.engine, onProgress: undefined }));
  }

  say(kind: 'note' | 'warning', message: string): void {
    this.onEvent({ kind, object: '', message });
  }

  /** The server does not end before this work. */
  seeThrough(work: Promise<unknown>): void {
    const own = work
      .catch((error: unknown) => this.say('warning', String(error)))
      .finally(() => this.unfinished.delete(own));
    this.unfinished.add(own);
  }

  async jobsEnded(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.allSettled(this.unfinished);
  }

  isRunning(job: ObjectFile): boolean {
    return this.running.has(nameKey(job.name));
  }

  /** What a job is to be started with. It fails where the job has errors, or `set` does not fit its variables. */
  async launchOf(job: ObjectFile, set: Settings, configuration = this.launch.configuration): Promise<Launch> {
    const { session, launch } = this;
    const [error] = problemsIn(launch.project, launch.project.filesNeededBy(job)).filter(isError);
    if (error) throw new Failure('execution', `${job.name} has errors, the first at ${problemText(error)}`);
    const own = {
      ...launch,
      configuration,
      set: [...settingsKnownTo(this.launch, job), ...set],
      within: session.engine,
    };
    const { runnable, settings } = new Launched(own, job);
    const frame = Frame.root(job.name, settings.environment, job, {}, 'globals');
    await typedValues(runnable, settings.texts, 'The text set for', frame, session.evaluator);
    return own;
  }

  /** Gives the number of the run as soon as it has started. A schedule sends its notices itself, after its last retry. */
  start(job: ObjectFile, own: Launch): Promise<number> {
    const { lanes } = this;
    const { shared } = this.session.engine;
    return new Promise((started, refused) => {
      let number: number | undefined;
      const onEvent = (event: RunEvent): void => {
        if (event.kind === 'run') started((number = event.run));
        // A prepared query knows the tables as they were.
        if (event.kind === 'finish') void lanes.retire();
        if (event.kind === 'end') this.running.delete(nameKey(job.name));
        this.onEvent(event);
      };
      // A file that is open for reading cannot be opened for writing while a statement runs on it.
      const perform = async (): Promise<void> => {
        if (shared.parallelSteps > 0) shared.parallelSteps++;
        else await lanes.emptied(() => shared.parallelSteps++);
        await run(own, job, onEvent).catch(refused);
        if (this.running.get(nameKey(job.name)) === performed) this.running.delete(nameKey(job.name));
        shared.parallelSteps--;
        await lanes.retire();
        if (number === undefined) refused(new Failure('execution', 'There was nothing to recover.'));
        else if (own.schedule === undefined) await notifyOfEnd(own, job, number, this.onEvent);
      };
      const performed = perform();
      this.seeThrough(performed);
      this.running.set(nameKey(job.name), performed);
    });
  }

  private async compile(): Promise<void> {
    const { session, launch } = this;
    const services = launch.project.sources
      .all('service')
      .flatMap((object) => launch.project.compile(object).service ?? []);
    const used = [...services.map(({ dataflow }) => dataflow), ...this.jobs].flatMap((object) =>
      settingsKnownTo(this.launch, object),
    );
    const [unknown] = launch.set?.find((each) => !used.includes(each)) ?? [];
    if (unknown !== undefined)
      throw new Failure('execution', `No service and no job has a variable or parameter '${unknown}' to set.`);
    for (const service of services) {
      const launched = new Launched(
        { ...launch, set: settingsKnownTo(this.launch, service.dataflow) },
        service.dataflow,
      );
      const frame = await launched.frame(session.evaluator);
      for (const { name, site } of launched.runnable.variables)
        await failingAt({ ...site, label: '' }, () => frame.valueOf(name));
      this.answerers.set(nameKey(service.name), new Answerer(service, launched));
    }
    if (services.some(mayWrite)) session.engine.shared.parallelSteps++;
  }
}
