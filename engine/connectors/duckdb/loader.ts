import { storedColumnsOf, type TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { identifier } from '../../sql/dialect';
import { sqlType } from '../../sql/duckdb/basics';
import { tallyOf, type Intake, type Loader, type NoteKind, type Way } from '../database';
import { checkLoad, duplicateKey, sameKeys } from '../drift';
import { DuckDbFailure, type Connection } from './connection';
import type { DuckDbDatabase } from './database';
import { notesDefinition, noteWriting } from './notes';
import { DuckDbStagedLoad } from './staged-load';
import { canStore } from './stored-types';
import { comparable } from './table-reader';
import type { Workbench } from './workbench';

/** The transaction on one file, which the datastores that name that file share. */
export class FileTransaction {
  /** The tables that it has made or emptied. Each is cleared once, however many targets load it. */
  readonly cleared = new Set<string>();
  /** A connection of its own, because one transaction can write to one database only. */
  connection?: Connection;
}

export class DuckDbLoader implements Loader {
  constructor(
    readonly database: DuckDbDatabase,
    private readonly transaction: FileTransaction,
    private readonly bench: Workbench,
  ) {}

  get hasBegun(): boolean {
    return this.transaction.connection !== undefined;
  }

  async connection(): Promise<Connection> {
    return (this.transaction.connection ??= await this.database.begin());
  }

  check(load: TableLoad, stored: StoredTable | undefined): void {
    checkLoad(load, stored, (column, { type, isRounded }) => canStore(column.sqlType, type, isRounded));
  }

  /** The transactions of parallel loads could not both make the table. */
  async prepareNotes(kind: NoteKind): Promise<undefined> {
    await this.database.inParallel(
      async (connection) => void (await connection.run(notesDefinition(this.database, kind))),
    );
    return undefined;
  }

  async intake(load: TableLoad, stored: StoredTable | undefined, { mayBeDirect }: Way): Promise<Intake> {
    if (!mayBeDirect || load.changes || load.rejects || load.table.columns.some(({ isIdentity }) => isIdentity))
      return DuckDbStagedLoad.create(load, stored, this, this.bench);
    const columns = storedColumnsOf(load).map(({ name }) => identifier(name));
    return {
      statement: (rows) =>
        `INSERT INTO ${this.database.nameOf(load.table)} (${columns.join(', ')}) SELECT * FROM ${rows}`,
      connection: await this.connection(),
      commitsEarly: false,
      gather: () => Promise.resolve(),
      apply: (rows) => Promise.resolve(tallyOf(rows, rows)),
    };
  }

  async create(table: Table): Promise<void> {
    const { database } = this;
    if (!this.clearsFirst(table)) return;
    const connection = await this.connection();
    if (!(await database.hasSchema(table)))
      await connection.run(
        `CREATE SCHEMA IF NOT EXISTS ${identifier(database.alias)}.${identifier(database.schemaOf(table))}`,
      );
    await connection.run(`CREATE OR REPLACE TABLE ${database.nameOf(table)} ${definitionOf(table)}`);
  }

  async clear(load: TableLoad): Promise<number> {
    const { table, mode } = load;
    if (mode === 'recreate') await this.create(table);
    return mode === 'replace' && this.clearsFirst(table)
      ? this.change(load, `DELETE FROM ${this.database.nameOf(table)}`)
      : 0;
  }

  /** Runs a statement of the load, and gives the number of rows that it changed. */
  async change(load: TableLoad, sql: string): Promise<number> {
    try {
      return (await (await this.connection()).run(sql)).rowsChanged;
    } catch (error) {
      throw constraintFailure(error, load.table) ?? error;
    }
  }

  /** In a user's SQL, a name without a catalog means a table of this database. */
  async runAsUser(sql: string): Promise<void> {
    const connection = await this.connection();
    await connection.run(`USE ${identifier(this.database.alias)}`);
    await connection.runWithinTransaction(sql);
    await connection.run('USE memory');
  }

  async checkKeys({ table, mode }: TableLoad, stored: StoredTable | undefined): Promise<void> {
    const isEnforced = !stored || mode === 'recreate' || sameKeys(stored.keys, table.keys);
    if (isEnforced || table.keys.length === 0) return;
    const keys = table.keys.map((key) => comparable(key, stored));
    const shown = keys.map((key) => `coalesce(CAST(${key} AS VARCHAR), 'NULL')`).join(', ');
    const [values] = await (
      await this.connection()
    ).rows(
      `SELECT ${shown} FROM ${this.database.nameOf(table)} t GROUP BY ${keys.join(', ')} HAVING count(*) > 1 LIMIT 1`,
    );
    if (values) throw duplicateKey(table, table.keys.map((key, at) => `${key}: ${values[at]}`).join(', '));
  }

  async writeNote(kind: NoteKind, name: string, value: string): Promise<void> {
    await (await this.connection()).run(noteWriting(this.database, kind, name, value));
  }

  async settle(): Promise<void> {
    await this.commit();
  }

  async commit(): Promise<void> {
    if (!this.hasBegun) return;
    this.database.requireInPlace();
    await this.transaction.connection?.runToEnd('COMMIT');
    this.database.keep();
    this.end();
  }

  rollBack(): Promise<void> {
    this.end();
    this.transaction.cleared.clear();
    return Promise.resolve();
  }

  private end(): void {
    this.transaction.connection?.close();
    this.transaction.connection = undefined;
  }

  private clearsFirst(table: Table): boolean {
    const [{ cleared }, key] = [this.transaction, this.database.identityOf(table)];
    return !cleared.has(key) && cleared.add(key).has(key);
  }
}

/** A violated constraint in the user's words. DuckDB's message leaves out the table. */
export function constraintFailure(error: unknown, table: Table): Failure | undefined {
  if (!(error instanceof DuckDbFailure) || error.kind !== 'Constraint') return undefined;
  const [, key] = /duplicate key "(.*)"/is.exec(error.message) ?? [];
  if (key === undefined) return new Failure('database', `${tableName(table)} refuses a row. ${error.message}`);
  // DuckDB names the columns only where the other row was already stored.
  return duplicateKey(table, key.includes(': ') || table.keys.length === 0 ? key : `${table.keys.join(', ')}: ${key}`);
}

/** What follows its name in CREATE TABLE. */
export function definitionOf({ columns, keys }: Table): string {
  const parts = columns.map(
    (column) => `${identifier(column.name)} ${sqlType(column.type)}${column.nullable ? '' : ' NOT NULL'}`,
  );
  return `(${[...parts, ...(keys.length > 0 ? [`PRIMARY KEY (${keys.map(identifier).join(', ')})`] : [])].join(', ')})`;
}
