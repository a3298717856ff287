import type { Load, TableLoad, UserSql } from '../../algebra/dataflow';
import { failingAt, type Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { tallyOf, type Database, type Intake, type Loader, type NoteKind, type Tally } from '../../connectors/database';
import type { Connection } from '../../connectors/duckdb/connection';
import { constraintFailure } from '../../connectors/duckdb/loader';
import { ServerDatabase } from '../../connectors/servers/database';
import type { PushedLoad } from '../../planner/placement';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';
import type { Stopwatch } from './stopwatch';

interface Target {
  readonly load: TableLoad;
  readonly database: Database;
  readonly loader: Loader;
  readonly stored: StoredTable | undefined;
  readonly texts: ReadonlyMap<UserSql, string>;
  intake?: Intake;
  tally?: Tally;
  /** How many rows it has deleted to begin with. Left out until the table is ready for its rows. */
  emptied?: number;
}

export interface Surroundings {
  readonly pushed: ReadonlyMap<Load, PushedLoad>;
  /** Set where every load has to be staged. */
  readonly isCautious: boolean;
  /** Whether DuckDB's statement may see the rows of this table. */
  readonly mayBeRead: (database: Database, table: Table) => boolean;
}

/** The tables that one dataflow loads, with a transaction for each database. */
export class TableTargets {
  private readonly targets = new Map<Load, Target>();
  private readonly loaders = new Map<Database, Loader>();
  /** The databases in which no marker can prove a commit. */
  private readonly unmarked = new Set<Database>();

  constructor(
    private readonly place: Workplace,
    private readonly stopwatch: Stopwatch,
  ) {}

  get loadedDatabases(): { readonly database: Database; readonly isMarked: boolean }[] {
    const databases = new Set([...this.targets.values()].map(({ database }) => database));
    return [...databases].map((database) => ({ database, isMarked: !this.unmarked.has(database) }));
  }

  /** Finds what can be found wrong with a target before any row is read. */
  async add(load: TableLoad): Promise<void> {
    const { frame, session, bench } = this.place;
    const database = frame.database(load.table.datastore, bench);
    await database.open('write');
    const isFirst = !this.loaders.has(database);
    const [stored, loader] = [await database.describe(load.table), this.loaderOf(database)];
    loader.check(load, stored);
    if (isFirst && !this.isWithheld(database) && (await loader.prepareNotes('commits'))) this.unmarked.add(database);
    const texts = new Map<UserSql, string>();
    for (const sql of [load.before, load.after])
      if (sql) texts.set(sql, (await session.evaluator.evaluate(sql.text, frame, sql.site)) ?? '');
    this.targets.set(load, { load, database, loader, stored, texts });
  }

  /** Chooses each load's way, and gives the connection that DuckDB's statement has to run on. */
  async begin(surroundings: Surroundings): Promise<Connection> {
    let { connection } = this.place.bench;
    for (const target of this.targets.values()) {
      const { load, loader, stored } = target;
      const way = { pushed: surroundings.pushed.get(load), mayBeDirect: this.mayBeDirect(target, surroundings) };
      target.intake = await failingAt(load.site, () => loader.intake(load, stored, way));
      if (!target.intake.connection) continue;
      ({ connection } = target.intake);
      await this.makeTable(target);
      await this.prepare(target);
    }
    return connection;
  }

  /**
   * Sources have to see the rows as they were. One statement of DuckDB's can write to one database only. A load that a server
   * refuses is done again more carefully, so nothing before it may have an effect that outlasts the rollback.
   */
  private mayBeDirect({ load, database }: Target, { pushed, isCautious, mayBeRead }: Surroundings): boolean {
    const all = [...this.targets.values()];
    if (!(database instanceof ServerDatabase))
      return all.length === 1 && !load.before && !mayBeRead(database, load.table);
    const isLasting = all.some(
      (other) => other.load.commitEvery ?? other.load.rejects ?? (all.length > 1 && lacksTransactions(other.database)),
    );
    if (isCautious || isLasting || this.isWithheld(database)) return false;
    const reads = pushed.get(load)?.reads ?? [];
    const near = all.filter(
      (other) => other.database instanceof ServerDatabase && other.database.server === database.server,
    );
    const mayChange = (other: Target): boolean => {
      const isOwn = other.load === load;
      if (other.load.before ?? (!isOwn && other.load.after)) return reads.length > 0;
      const reachesOthers = other.stored !== undefined && !other.stored.isSelfContained && !lacksTransactions(database);
      const isRead = reads.some(
        (each) => reachesOthers || each === '*' || each === other.database.identityOf(other.load.table),
      );
      return isRead && (!isOwn || load.mode !== 'apply');
    };
    return !near.some(mayChange);
  }

  isOnServer(load: TableLoad): boolean {
    return prepared(this.targets, load).database instanceof ServerDatabase;
  }

  statementOf(load: TableLoad): Intake['statement'] {
    return prepared(this.targets, load).intake?.statement;
  }

  /** The failure of the load whose constraint the dataflow's statement has violated, if that is what it did. */
  violation(error: unknown): Failure | undefined {
    const load = [...this.targets.values()].find(({ intake }) => intake?.connection)?.load;
    return load && constraintFailure(error, load.table)?.at(load.site);
  }

  /** Has the rows of these loads ready, before any of their tables changes. `rows` are the numbers that DuckDB gave. */
  async gather(rows: ReadonlyMap<Load, number>): Promise<void> {
    for (const { load, intake, database } of this.among(rows)) {
      const timed = this.stopwatch.timer(load.step);
      if (!this.isWithheld(database)) await failingAt(load.site, () => intake?.gather(timed, prepared(rows, load)));
    }
  }

  /** Does all that is left of them but to commit. Tables are emptied before any is loaded, since two targets may share one. */
  async apply(rows: ReadonlyMap<Load, number>, tablesToMake: readonly Table[]): Promise<void> {
    const { frame, session, bench } = this.place;
    const targets = this.among(rows).filter((target) => {
      const isWithheld =
        this.isWithheld(target.database) && session.withholds(`loading ${tableName(target.load.table)}`, frame);
      if (isWithheld) target.tally = tallyOf(prepared(rows, target.load));
      return !isWithheld;
    });
    for (const target of targets) await this.makeTable(target);
    for (const table of tablesToMake) {
      const database = frame.database(table.datastore, bench);
      if (!this.isWithheld(database)) await this.loaderOf(database).create(table);
    }
    for (const commitsEarly of [true, false]) {
      const group = targets.filter(({ intake }) => intake?.commitsEarly === commitsEarly);
      for (const target of group) await this.prepare(target);
      for (const target of group) {
        const { load, intake } = target;
        target.tally = await failingAt(load.site, () =>
          intake?.apply(prepared(rows, load), this.stopwatch.timer(load.step)),
        );
        if (!commitsEarly) await this.complete(target);
      }
      for (const { loader, load } of commitsEarly ? group : []) await failingAt(load.site, () => loader.settle());
      for (const target of commitsEarly ? group : []) await this.complete(target);
      for (const { load, loader } of group) await failingAt(load.site, () => loader.checkDeferred?.());
    }
  }

  /** Writes a note in the transaction of each database that can take it. */
  async note(kind: NoteKind, name: string, value: string): Promise<void> {
    for (const { database, isMarked } of this.loadedDatabases)
      if (isMarked && !this.isWithheld(database)) await this.loaderOf(database).writeNote(kind, name, value);
  }

  tallyOf(load: TableLoad): Tally {
    const { tally = tallyOf(0), emptied = 0 } = prepared(this.targets, load);
    return { ...tally, deletes: tally.deletes + emptied };
  }

  async commit(): Promise<void> {
    for (const loader of this.loaders.values()) await this.stopwatch.timer()('commit', () => loader.commit());
  }

  /** Drops what has not been committed. */
  async rollBack(): Promise<void> {
    for (const loader of this.loaders.values()) await loader.rollBack();
  }

  /** A filtered run loads a copy of a DuckDB file. A server has none. */
  private isWithheld(database: Database): boolean {
    return this.place.session.launch.discardsChanges === true && database instanceof ServerDatabase;
  }

  private among(rows: ReadonlyMap<Load, number>): Target[] {
    return [...this.targets.values()].filter(({ load }) => rows.has(load));
  }

  private async makeTable({ load, loader, stored }: Target): Promise<void> {
    if (!stored && (load.mode !== 'recreate' || load.before))
      await failingAt(load.site, () => loader.create(load.table));
  }

  private async prepare(target: Target): Promise<void> {
    if (target.emptied !== undefined) return;
    await this.runUserSql(target, 'before');
    target.emptied = await failingAt(target.load.site, () => target.loader.clear(target.load));
  }

  private async complete(target: Target): Promise<void> {
    await this.runUserSql(target, 'after');
    await failingAt(target.load.site, () => target.loader.checkKeys(target.load, target.stored));
  }

  private async runUserSql({ load, loader, texts }: Target, key: 'before' | 'after'): Promise<void> {
    const sql = load[key];
    const text = sql && this.place.session.permitted(prepared(texts, sql), this.place.frame);
    if (sql && text !== undefined)
      await failingAt(sql.site, () => this.stopwatch.timer(load.step)(key, () => loader.runAsUser(text)));
  }

  private loaderOf(database: Database): Loader {
    const loader = this.loaders.get(database) ?? database.loader();
    this.loaders.set(database, loader);
    return loader;
  }
}

function lacksTransactions(database: Database): boolean {
  return database instanceof ServerDatabase && !database.server.dialect.tables.begin;
}
