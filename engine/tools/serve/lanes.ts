import type { Value } from '../../algebra/scalar';
import { Workbench } from '../../connectors/duckdb/workbench';
import { Session } from '../../runtime/session';
import { counted } from '../../syntax/counted';

export const MOST_AT_ONCE = 8;
export const MOST_WAITING = 256;
/** After this long without a request, the database files are closed. */
const IDLE_MILLISECONDS = 250;

/** There are more requests than may wait. */
export class Overloaded extends Error {}

/** A request was cancelled because its time was up. */
export class Overdue extends Error {}

type Query = (parameter: string) => Promise<Value[][]>;

/** Where one request at a time is answered. It keeps its connection and what has been prepared on it. */
export class Lane {
  readonly session: Session;
  readonly bench: Workbench;
  private readonly overdue = new AbortController();
  private readonly queries = new Map<object, Query | undefined>();

  /** It has a session of its own, so that its request can be cancelled alone. */
  constructor({ launch, purpose, engine, turns }: Session) {
    const signal = AbortSignal.any(launch.signal ? [launch.signal, this.overdue.signal] : [this.overdue.signal]);
    this.session = Session.open({ ...launch, signal, within: engine }, purpose, turns);
    this.bench = new Workbench(this.session.engine, launch.folder);
  }

  /** Then it can do no more work. */
  get isCancelled(): boolean {
    return this.overdue.signal.aborted;
  }

  /** Work that succeeds although its time is up has committed, and so still counts. */
  async within<T>(seconds: number, work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.overdue.abort(), seconds * 1000);
    try {
      return await work();
    } catch (error) {
      throw this.isCancelled ? new Overdue(`The request was cancelled after ${counted(seconds, 'second')}.`) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.bench.close().finally(() => this.session.close());
  }

  /** `sql` is asked for once, and gives undefined where there is no such query. */
  async prepared(key: object, sql: () => Promise<string | undefined>): Promise<Query | undefined> {
    if (!this.queries.has(key)) {
      const text = await sql();
      this.queries.set(key, text === undefined ? undefined : await this.bench.connection.prepare(text));
    }
    return this.queries.get(key);
  }
}

/** Lets a few requests work side by side, and the others wait in their order. */
export class Lanes {
  private readonly free: Lane[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;
  /** A lane of an earlier generation is closed when its request has been answered. */
  private generation = 0;
  private isPaused = false;
  private pauses = Promise.resolve();
  private closing = Promise.resolve();
  private onEmpty?: () => void;
  private readonly idle = setTimeout(() => void (this.isIdle && this.emptied()), IDLE_MILLISECONDS).unref();

  constructor(private readonly session: Session) {}

  private get isIdle(): boolean {
    return this.busy + this.waiting.length === 0;
  }

  async use<T>(work: (lane: Lane) => Promise<T>): Promise<T> {
    if (this.waiting.length >= MOST_WAITING) throw new Overloaded();
    if (this.isPaused || this.busy >= MOST_AT_ONCE) await new Promise<void>((start) => this.waiting.push(start));
    else this.busy++;
    const { generation } = this;
    const lane = this.free.pop() ?? new Lane(this.session);
    try {
      return await work(lane);
    } finally {
      if (!lane.isCancelled && generation === this.generation) this.free.push(lane);
      else await this.close([lane]);
      if (--this.busy === 0) {
        this.idle.refresh();
        this.onEmpty?.();
      }
      this.admit();
    }
  }

  /** Later requests prepare their queries anew. None has to wait for that. */
  retire(): Promise<void> {
    this.generation++;
    return this.close(this.free.splice(0));
  }

  /** Waits for the requests in hand, closes all that they had open, and makes a change before any other starts. */
  emptied(change?: () => void): Promise<void> {
    const pause = async (): Promise<void> => {
      this.isPaused = true;
      if (this.busy > 0) await new Promise<void>((resolve) => (this.onEmpty = resolve));
      await this.retire();
      change?.();
      this.isPaused = false;
      this.admit();
    };
    return (this.pauses = this.pauses.then(pause));
  }

  private close(lanes: readonly Lane[]): Promise<void> {
    const warn = ({ message }: Error): void => this.session.purpose.emit({ kind: 'warning', object: '', message });
    return (this.closing = this.closing.then(async () => {
      for (const lane of lanes) await lane.close().catch(warn);
    }));
  }

  private admit(): void {
    for (; !this.isPaused && this.busy < MOST_AT_ONCE && this.waiting.length > 0; this.busy++) this.waiting.shift()?.();
  }
}
