import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import type { Type } from '../../algebra/types';
import type { ServerDialect } from '../../sql/servers/dialect';
import { withOwnCollation } from '../../sql/servers/operand';
import { concealed, keysIn } from '../concealed';
import { stopIfCancelled, type Supervision } from '../duckdb/connection';
import { Turns } from '../turns';
import type { BulkTarget, Driver, Receiver, ServerSettings, Spooled, Trouble, Wire } from './driver';
import { Spool, type Follower } from '../spool';

/** A request to stop may come just before its statement starts, so it is repeated. After so many, the connection is dropped. */
const [CANCEL_MILLISECONDS, MOST_CANCELS] = [500, 10];
const LONGEST_TIMER = 2 ** 31 - 1;

/** An error that a server has sent. */
export class ServerFailure extends Failure {
  constructor(
    readonly kind: Trouble['kind'],
    message: string,
  ) {
    super(kind === 'connection' ? 'connection' : 'database', message);
  }

  get isOfRow(): boolean {
    return this.kind === 'value' || this.kind === 'constraint';
  }
}

/** A connection whose statements can be cancelled, keep to the time limit, and fail in the user's words. */
export class ServerConnection {
  readonly dialect: ServerDialect;
  /** Set once it is of no more use. */
  isBroken = false;
  private readonly turns = new Turns();

  private constructor(
    readonly wire: Wire,
    readonly driver: Driver,
    private readonly settings: ServerSettings,
    private readonly supervision: Supervision,
  ) {
    this.dialect = settings.keepsCollation ? withOwnCollation(wire.dialect) : wire.dialect;
  }

  static async open(
    driver: Driver,
    settings: ServerSettings,
    purpose: 'flow' | 'user',
    supervision: Supervision,
  ): Promise<ServerConnection> {
    stopIfCancelled(supervision);
    const connecting = driver.connect(settings, purpose);
    const deadline = AbortSignal.timeout(Math.min(settings.timeoutSeconds * 1000 || Infinity, LONGEST_TIMER));
    const signals = [deadline, ...(supervision.signal ? [supervision.signal] : [])];
    let giveUp = (): void => undefined;
    try {
      const wire = await new Promise<Wire>((resolve, reject) => {
        giveUp = () =>
          reject(
            new Error(
              `No answer came within ${settings.timeoutSeconds} s. Check 'host' and 'port', or raise 'timeout'`,
            ),
          );
        for (const signal of signals) signal.addEventListener('abort', giveUp);
        connecting.then(resolve, reject);
      });
      return new ServerConnection(wire, driver, settings, supervision);
    } catch (error) {
      void connecting.then((wire) => wire.close()).catch(() => undefined);
      stopIfCancelled(supervision);
      if (error instanceof Failure) throw error;
      const message = sentence(driver.troubleOf(error as Error).message, settings);
      const advice = /certificate|\b(ssl|tls)\b/i.test(message) ? " See the datastore's 'tls' and 'certificate'." : '';
      throw new Failure(
        'connection',
        `The datastore ${settings.address.datastore} cannot connect to ${placeOf(settings)}. ${message}${advice}`,
      );
    } finally {
      for (const signal of signals) signal.removeEventListener('abort', giveUp);
    }
  }

  /** Gives the number of rows that the last statement changed. */
  run(sql: string, receiver?: Receiver): Promise<number> {
    return this.supervised(() => this.wire.send(sql, receiver));
  }

  runWith(
    sql: string,
    values: readonly { readonly value: Value; readonly type: Type }[],
    receiver?: Receiver,
  ): Promise<number> {
    return this.supervised(
      () => this.wire.sendWith?.(sql, values, receiver) ?? Promise.reject(new Error('The driver takes no values')),
    );
  }

  /** For SQL that a user wrote. */
  runAsUser(sql: string, receiver?: Receiver): Promise<number> {
    return this.supervised(
      () => this.wire.sendAsUser?.(sql, receiver) ?? this.wire.send(this.wire.asUser?.(sql) ?? sql, receiver),
    );
  }

  /** For a statement that must not be cancelled, such as a commit. */
  runToEnd(sql: string): Promise<number> {
    return this.turns.take(() => this.worded(() => this.wire.send(sql)));
  }

  async isInTransaction(): Promise<boolean> {
    return this.turns.take(() => this.worded(async () => this.wire.isInTransaction()));
  }

  /** For a small result. */
  readonly rows = async (sql: string): Promise<Value[][]> => {
    let rows: Value[][] = [];
    await this.run(sql, { columns: () => (rows = []), row: (values) => rows.push([...values]) });
    return rows;
  };

  async extract(sql: string, path: string, follow?: Follower): Promise<Spooled> {
    const { wire } = this;
    if (wire.extract) return this.supervised(wire.extract.bind(wire, sql, path, follow));
    const spool = new Spool(() => path);
    await this.run(sql, { columns: () => undefined, row: (values) => spool.add(values) });
    return { path: spool.flush(), rows: spool.rows, longest: spool.longest };
  }

  async load(target: BulkTarget, path: string, rows: number): Promise<void> {
    const loaded = rows > 0 ? await this.supervised(() => this.wire.load?.(target, path) ?? Promise.resolve(0)) : 0;
    if (loaded !== rows)
      throw new ServerFailure(
        'other',
        `${rows} rows were sent to ${this.settings.address.datastore}, but it took ${loaded}.`,
      );
  }

  async close(): Promise<void> {
    this.isBroken = true;
    await this.wire.close().catch(() => undefined);
  }

  private supervised<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.take(async () => {
      const { supervision, settings } = this;
      stopIfCancelled(supervision);
      const seconds = settings.queryTimeoutSeconds;
      let [isLate, cancels] = [false, 0];
      let repeating: NodeJS.Timeout | undefined;
      let requests: Promise<unknown> = Promise.resolve();
      const cancel = (): void => {
        const request = ++cancels > MOST_CANCELS ? this.close() : this.wire.cancel();
        requests = Promise.allSettled([requests, request]);
      };
      const stop = (): void => {
        if (!repeating) cancel();
        repeating ??= setInterval(cancel, CANCEL_MILLISECONDS);
      };
      const timer = seconds
        ? setTimeout(() => ((isLate = true), stop()), Math.min(seconds * 1000, LONGEST_TIMER))
        : undefined;
      supervision.signal?.addEventListener('abort', stop);
      const outcome = this.worded(work);
      await outcome.catch(() => undefined);
      clearTimeout(timer);
      clearInterval(repeating);
      supervision.signal?.removeEventListener('abort', stop);
      // A late request must not stop the rollback. A statement that is stopped may also end as if it had succeeded.
      if (cancels > 0 && !this.isBroken) await requests;
      stopIfCancelled(supervision);
      if (!isLate) return outcome;
      throw new Failure(
        'database',
        `A statement in ${settings.address.datastore} was stopped after ${seconds} s, the datastore's 'query_timeout'.`,
      );
    });
  }

  private async worded<T>(work: () => Promise<T>): Promise<T> {
    const lost = `The connection to ${this.settings.address.datastore} was lost.`;
    if (this.isBroken) throw new ServerFailure('connection', lost);
    try {
      return await work();
    } catch (error) {
      // Our own files have a path, and a socket has none.
      if (error instanceof Failure || (error as NodeJS.ErrnoException).path !== undefined) throw error;
      const { kind, message } = this.driver.troubleOf(error as Error);
      if (kind === 'connection') await this.close();
      throw new ServerFailure(kind, `${kind === 'connection' ? `${lost} ` : ''}${sentence(message, this.settings)}`);
    }
  }
}

function placeOf({ type, host, instance, port }: ServerSettings): string {
  return type === 'odbc'
    ? 'its ODBC source'
    : `${host}${instance ? `\\${instance}` : ''}${port === undefined ? '' : `:${port}`}`;
}

/** A server may quote what it was sent. */
function sentence(message: string, settings: ServerSettings): string {
  const secrets = [settings.password(), ...keysIn(settings.connection ?? '', ';')];
  const line = concealed(message, secrets)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return line.replace(/^\p{Ll}/u, (first) => first.toUpperCase()).replace(/(?<![.!?])$/, '.');
}
