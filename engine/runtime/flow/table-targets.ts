import type { Load, TableLoad, UserSql } from '../../algebra/dataflow';
import { failingAt, type Failure } from '../../algebra/failure';
import type { Table } from '../../algebra/storage';
import type { Connection } from '../../connectors/duckdb/connection';
import type { Database, StoredTable } from '../../connectors/duckdb/database';
import { prepareMarkers, writeMarker, type Marker } from '../../connectors/duckdb/markers';
import { StagedLoad, type Tally } from '../../connectors/duckdb/staged-load';
import { checkLoad, constraintFailure, Transaction } from '../../connectors/duckdb/transaction';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';
import type { Stopwatch } from './stopwatch';

interface Target {
  readonly load: TableLoad;
  readonly database: Database;
  readonly stored: StoredTable | undefined;
  readonly texts: ReadonlyMap<UserSql, string>;
  /** Left out where the dataflow's statement inserts straight into the table. */
  staged?: StagedLoad;
  tally?: Tally;
  emptied: number;
}

/** The tables that one dataflow loads, with a transaction for each database. */
export class TableTargets {
  private readonly targets = new Map<Load, Target>();
  private readonly transactions = new Map<Database, Transaction>();

  constructor(
    private readonly place: Workplace,
    private readonly stopwatch: Stopwatch,
  ) {}

  /** The databases whose commit a marker will prove. */
  get loadedDatabases(): Database[] {
    return [...new Set([...this.targets.values()].map(({ database }) => database))];
  }

  /** Finds what can be found wrong with a target before any row is read. */
  async add(load: TableLoad): Promise<void> {
    const { frame, session, bench } = this.place;
    const database = frame.database(load.table.datastore, bench);
    await database.open('write');
    const stored = await database.describe(load.table);
    checkLoad(load, stored);
    if (session.engine.parallelSteps > 0 && !this.loadedDatabases.includes(database)) await prepareMarkers(database);
    const texts = new Map<UserSql, string>();
    for (const sql of [load.before, load.after])
      if (sql) texts.set(sql, (await session.evaluator.evaluate(sql.text, frame, sql.site)) ?? '');
    this.targets.set(load, { load, database, stored, texts, emptied: 0 });
  }

  /**
   * Gives the connection to run the dataflow's statement on. One statement can write to one database only, and sources have
   * to see the rows as they were. So only a lone table that gets plain inserts and is not read is loaded at once.
   */
  async begin(mayBeRead: (database: Database, table: Table) => boolean): Promise<Connection> {
    const { bench } = this.place;
    const [only, other] = this.targets.values();
    if (only && !other && !only.load.changes && !only.load.before && !mayBeRead(only.database, only.load.table)) {
      await this.prepare(only);
      return (await this.transactionOf(only.database)).connection;
    }
    for (const target of this.targets.values()) target.staged = await StagedLoad.create(target.load, bench);
    return bench.connection;
  }

  /** The start of the INSERT that takes the load's rows. */
  async insertFor(load: TableLoad): Promise<string> {
    const { staged, database } = prepared(this.targets, load);
    return staged ? `INSERT INTO ${staged.stage}` : (await this.transactionOf(database)).insertInto(load);
  }

  /** The failure of the load whose constraint the dataflow's statement has violated, if that is what it did. */
  violation(error: unknown): Failure | undefined {
    const load = [...this.targets.values()].find(({ staged }) => !staged)?.load;
    return load && constraintFailure(error, load.table)?.at(load.site);
  }

  /** Does all that is left but to commit. Tables are emptied before any is loaded, since two targets may share one. */
  async finish(tablesToMake: readonly Table[], marker: Marker): Promise<void> {
    const { frame, bench } = this.place;
    const targets = [...this.targets.values()];
    for (const { load, staged } of targets) {
      if (load.changes)
        await failingAt(load.site, () => this.stopwatch.timer(load.step)('keys', async () => staged?.examine(bench)));
    }
    for (const target of targets) if (target.staged) await this.prepare(target);
    for (const table of tablesToMake)
      await (await this.transactionOf(frame.database(table.datastore, bench))).create(table);
    for (const target of targets) {
      const { load, database, stored, staged } = target;
      const transaction = await this.transactionOf(database);
      target.tally = await failingAt(load.site, () =>
        staged?.applyIn(transaction, stored, this.stopwatch.timer(load.step)),
      );
      await this.runUserSql(target, 'after');
      await failingAt(load.site, () => transaction.checkKeys(load, stored));
    }
    for (const database of this.loadedDatabases)
      await writeMarker(database, (await this.transactionOf(database)).connection, marker);
  }

  /** `rows` is the number that went into the target. */
  tallyOf(load: TableLoad, rows: number): Tally {
    const { tally = { inserts: rows, updates: 0, deletes: 0, unmatched: 0 }, emptied } = prepared(this.targets, load);
    return { ...tally, deletes: tally.deletes + emptied };
  }

  async commit(): Promise<void> {
    for (const transaction of this.transactions.values())
      await this.stopwatch.timer()('commit', () => transaction.commit());
  }

  /** Drops what has not been committed. */
  rollBack(): void {
    for (const { connection } of this.transactions.values()) connection.close();
    this.transactions.clear();
  }

  private async prepare(target: Target): Promise<void> {
    const { load, database, stored } = target;
    const transaction = await this.transactionOf(database);
    if (!stored) await failingAt(load.site, () => transaction.create(load.table));
    await this.runUserSql(target, 'before');
    target.emptied = await failingAt(load.site, () => transaction.clear(load));
  }

  private async runUserSql({ load, database, texts }: Target, key: 'before' | 'after'): Promise<void> {
    const sql = load[key];
    const text = sql && this.place.session.permitted(prepared(texts, sql), this.place.frame);
    if (!sql || text === undefined) return;
    const transaction = await this.transactionOf(database);
    await failingAt(sql.site, () => this.stopwatch.timer(load.step)(key, () => transaction.runAsUser(text)));
  }

  private async transactionOf(database: Database): Promise<Transaction> {
    const transaction = this.transactions.get(database) ?? new Transaction(database, await database.begin());
    this.transactions.set(database, transaction);
    return transaction;
  }
}
