import { randomBytes } from 'node:crypto';
import { Failure } from '../../algebra/failure';
import type { Type } from '../../algebra/types';
import type { Host } from '../../planner/placement';
import type { ServerDialect } from '../../sql/servers/dialect';
import type { ServerConnection } from './connection';
import type { Path, ServerSettings } from './driver';
import type { ConnectionPool } from './pool';

const OF_A_CONNECTION = [
  'port',
  'instance',
  'connection',
  'user',
  'login',
  'domain',
  'tls',
  'keepsCollation',
  'queryTimeoutSeconds',
] as const;

/** Whose databases one connection can reach. In Azure, and on PostgreSQL, that is one database. */
export function serverKey(settings: ServerSettings): string {
  const { type, host, database } = settings;
  const isApart = type === 'postgres' || /\.(database\.[\w.]+|azuresynapse\.net|fabric\.microsoft\.com)$/i.test(host);
  return JSON.stringify([
    type,
    host.toLowerCase(),
    isApart && database,
    ...OF_A_CONNECTION.map((key) => settings[key]),
  ]);
}

/** One login on one server, as a workbench uses it: a connection, its transaction and its scratch tables. */
export class Server implements Host {
  readonly name: string;
  /** The tables that the transaction has made or emptied. Each is cleared once, however many targets load it. */
  readonly cleared = new Set<string>();
  /** Where scratch tables are ordinary ones: the schema for them. */
  scratchHome?: Omit<Path, 'name'>;
  /** Set once the connection's settings may be others than those that it began with. */
  isSpoilt = false;
  private opening?: Promise<ServerConnection>;
  private opened?: ServerConnection;
  private hasBegun = false;
  private scratch: string[] = [];
  /** What a rollback does not undo by itself, and what is left to do after a commit. */
  private undoing: string[][] = [];
  private tidying: string[] = [];

  constructor(
    readonly settings: ServerSettings,
    private readonly pool: ConnectionPool,
    private readonly warn: (message: string) => void,
  ) {
    this.name = settings.address.datastore;
  }

  async open(): Promise<ServerConnection> {
    try {
      return (this.opened = await (this.opening ??= this.pool.take(this.settings)));
    } catch (error) {
      this.opening = undefined;
      throw error;
    }
  }

  /** To be asked only once it is open. */
  get connection(): ServerConnection {
    if (!this.opened) throw new Error(`${this.name} is not open`);
    return this.opened;
  }

  get dialect(): ServerDialect {
    return this.connection.dialect;
  }

  nameOf(path: Path): string {
    return this.connection.wire.catalog
      .partsOf(path)
      .map((part) => this.dialect.identifier(part))
      .join('.');
  }

  /** The connection, within the transaction. All that it reads there is of one moment, if the server can do that. */
  async transaction(): Promise<ServerConnection> {
    const connection = await this.open();
    const { begin } = this.dialect.tables;
    if (!this.hasBegun && begin) await connection.run(begin);
    // What follows would otherwise be committed statement by statement.
    else if (begin && !(await connection.isInTransaction()))
      throw new Failure('database', `The transaction in ${this.name} has ended before its time.`);
    this.hasBegun = true;
    return connection;
  }

  /** Runs a statement that ends the transaction on some servers. */
  async define(sql: string): Promise<void> {
    if (!this.dialect.tables.undoesDefinitions) await this.settle();
    await (this.dialect.tables.undoesDefinitions ? await this.transaction() : await this.open()).run(sql);
  }

  scratchName(): string {
    const name = freeName('scratch');
    const { temporary } = this.dialect.tables;
    const { database } = this.settings;
    return (
      temporary?.name(name) ??
      this.nameOf({ ...(this.scratchHome ?? { database, schema: this.connection.wire.schema }), name })
    );
  }

  /** Runs the statement that makes a scratch table. */
  async hold(table: string, sql: string): Promise<void> {
    this.scratch.push(table);
    await (await this.transaction()).run(sql);
  }

  /** Makes a scratch table with a row's number `n`, and then `c0`, `c1` and so on. It is to be joined by the `keys`. */
  async createScratch(table: string, types: readonly Type[], keys?: readonly number[]): Promise<void> {
    const { tables } = this.dialect;
    const columns = types.map((type, at) => ({ name: `c${at}`, type }));
    const index = keys && tables.scratchIndex?.(keys.flatMap((at) => columns[at] ?? []));
    const parts = [
      'n bigint',
      ...columns.map(
        ({ name, type }) => `${name} ${tables.columnType({ type, isScratch: true })}${tables.saysNull ? ' NULL' : ''}`,
      ),
      ...(index ? [index] : []),
    ];
    await this.hold(table, `CREATE ${tables.temporary?.keyword ?? ''}TABLE ${table} (${parts.join(', ')})`);
  }

  onRollBack(...statements: string[]): void {
    this.undoing.unshift(statements);
  }

  afterCommit(sql: string): void {
    this.tidying.push(sql);
  }

  /** Commits, but keeps what is needed to take back tables that were made or renamed. */
  async settle(): Promise<void> {
    if (this.hasBegun && this.dialect.tables.begin) await (await this.transaction()).runToEnd('COMMIT');
    this.hasBegun = false;
  }

  /** Commits for good. Without an answer, a table that was made has to stay, since it may hold the rows. */
  async commit(): Promise<void> {
    await this.settle().catch((error: unknown) => {
      if (this.connection.isBroken) this.undoing = this.tidying.map((sql) => [sql]);
      throw error;
    });
    this.undoing = [];
    await this.atBest(this.tidying.splice(0).map((sql) => [sql]));
  }

  /** Drops what has not been committed, and the scratch tables. */
  async rollBack(): Promise<void> {
    const { opened: connection } = this;
    if (!connection) return;
    if (await connection.isInTransaction().catch(() => false))
      await connection.runToEnd('ROLLBACK').catch(() => connection.close());
    // Temporary tables go with their connection.
    const isGone = (connection.isBroken || this.isSpoilt) && this.dialect.tables.temporary !== undefined;
    const dropping = isGone ? [] : this.scratch.map((table) => [`DROP TABLE IF EXISTS ${table}`]);
    await this.atBest([...this.undoing, ...dropping]);
    [this.hasBegun, this.undoing, this.tidying, this.scratch] = [false, [], [], []];
    this.cleared.clear();
  }

  async close(): Promise<void> {
    await this.rollBack();
    const { opened: connection } = this;
    [this.opened, this.opening] = [undefined, undefined];
    if (connection && !connection.isBroken && !this.isSpoilt) this.pool.give(connection, this.settings);
    else await connection?.close();
    this.isSpoilt = false;
  }

  /** Tries each list of statements as far as it goes, on another connection if this one is lost. */
  private async atBest(lists: readonly string[][]): Promise<void> {
    if (lists.length === 0) return;
    const spare = this.connection.isBroken
      ? await this.pool.openToEnd(this.settings).catch(() => undefined)
      : undefined;
    for (const statements of lists) {
      const left = [...statements];
      try {
        for (; left[0] !== undefined; left.shift()) await (spare ?? this.connection).runToEnd(left[0]);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.warn(`${this.name} could not be tidied up. ${error.message} Run this there: ${left.join('; ')}`);
      }
    }
    await spare?.close();
  }
}

export function freeName(purpose: string): string {
  return `rowline_${purpose}_${randomBytes(6).toString('hex')}`;
}
