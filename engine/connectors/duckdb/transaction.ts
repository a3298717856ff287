import { storedColumnsOf, type TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import { typeName } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { sqlType } from '../../sql/duckdb/basics';
import { findNamed, nameKey } from '../../syntax/names';
import { DuckDbFailure, type Connection } from './connection';
import type { Database, StoredTable } from './database';
import { canStore } from './stored-types';
import { driftAdvice, missingTable, storedColumn, comparable } from './table-reader';

/** All that one dataflow does to one database. Nobody else sees any of it before `commit`. */
export class Transaction {
  /** The tables that it has made or emptied. Each is cleared once, however many targets load it. */
  private readonly cleared = new Set<string>();

  constructor(
    readonly database: Database,
    readonly connection: Connection,
  ) {}

  async create(table: Table): Promise<void> {
    const name = this.database.nameOf(table);
    if (!this.clearsFirst(table)) return;
    const parts = table.columns.map(
      (column) => `${identifier(column.name)} ${sqlType(column.type)}${column.nullable ? '' : ' NOT NULL'}`,
    );
    if (table.keys.length > 0) parts.push(`PRIMARY KEY (${table.keys.map(identifier).join(', ')})`);
    if (table.schema && !(await this.database.hasSchema(table)))
      await this.connection.run(
        `CREATE SCHEMA IF NOT EXISTS ${identifier(this.database.alias)}.${identifier(table.schema)}`,
      );
    await this.connection.run(`CREATE OR REPLACE TABLE ${name} (${parts.join(', ')})`);
  }

  /** Drops or empties the table as the load's mode says, and gives the number of rows that it deleted. */
  async clear({ table, mode }: TableLoad): Promise<number> {
    if (mode === 'recreate') await this.create(table);
    if (mode !== 'replace' || !this.clearsFirst(table)) return 0;
    return (await this.connection.run(`DELETE FROM ${this.nameOf(table)}`)).rowsChanged;
  }

  nameOf(table: Table): string {
    return this.database.nameOf(table);
  }

  /** The start of an INSERT, which a query has to follow. */
  insertInto(load: TableLoad): string {
    return `INSERT INTO ${this.nameOf(load.table)} (${storedColumnsOf(load)
      .map(({ name }) => identifier(name))
      .join(', ')})`;
  }

  /** Runs a statement of the load, and gives the number of rows that it changed. */
  async change(load: TableLoad, sql: string): Promise<number> {
    try {
      return (await this.connection.run(sql)).rowsChanged;
    } catch (error) {
      throw constraintFailure(error, load.table) ?? error;
    }
  }

  /** Runs SQL that a user wrote, in which a name without a catalog means a table of this database. */
  async runAsUser(sql: string): Promise<void> {
    await this.connection.run(`USE ${identifier(this.database.alias)}`);
    await this.connection.runWithinTransaction(sql);
    await this.connection.run('USE memory');
  }

  /** The declared key holds even where the database was not told of it. */
  async checkKeys({ table, mode }: TableLoad, stored: StoredTable | undefined): Promise<void> {
    const isEnforced = !stored || mode === 'recreate' || sameKeys(stored.keys, table.keys);
    if (isEnforced || table.keys.length === 0) return;
    const keys = table.keys.map((key) => comparable(key, stored));
    const shown = keys.map((key) => `coalesce(CAST(${key} AS VARCHAR), 'NULL')`).join(', ');
    const [values] = await this.connection.rows(
      `SELECT ${shown} FROM ${this.database.nameOf(table)} t GROUP BY ${keys.join(', ')} HAVING count(*) > 1 LIMIT 1`,
    );
    if (values) throw duplicateKey(table, table.keys.map((key, at) => `${key}: ${values[at]}`).join(', '));
  }

  async commit(): Promise<void> {
    await this.connection.runToEnd('COMMIT');
    this.database.keep();
  }

  private clearsFirst(table: Table): boolean {
    const key = nameKey(this.database.nameOf(table));
    return !this.cleared.has(key) && this.cleared.add(key).has(key);
  }
}

/** Refuses a load that the stored table would round or cut, before any row is read. */
export function checkLoad(load: TableLoad, stored: StoredTable | undefined): void {
  const { table, mode } = load;
  if (stored?.isView) throw new Failure('database', `${tableName(table)} is a view, which cannot be loaded.`);
  if (mode === 'recreate' || (!stored && table.create)) return;
  if (!stored) throw missingTable(table);
  for (const column of storedColumnsOf(load)) {
    const found = storedColumn(table, stored, column);
    const declared = findNamed(table.columns, column.name)?.type ?? column.type;
    if (canStore(found.sqlType, declared)) continue;
    const problem = `${tableName(table)}.${found.name} is ${found.sqlType}, which cannot hold every ${typeName(declared)}`;
    throw new Failure('database', `In the database, ${problem}. ${driftAdvice(table)}`);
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

function duplicateKey(table: Table, key: string): Failure {
  return new Failure('database', `${tableName(table)} would have two rows with the key (${key}).`);
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  return a.map(nameKey).sort().join('\0') === b.map(nameKey).sort().join('\0');
}
