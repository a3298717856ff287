import type { DuckDBResult } from '@duckdb/node-api';
import { accessSync, constants, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Table } from '../../algebra/storage';
import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import type { Access, Attachment, DatabaseFile } from './attachment';
import { DuckDbFailure, type Connection } from './connection';
import type { Engine } from './engine';

const CONFLICT_PAUSE_MILLISECONDS = 20;

export type TableName = Pick<Table, 'schema' | 'name'>;

/** A table or view as the database has it, which need not be as its file declares it. */
export interface StoredTable {
  readonly columns: readonly StoredColumn[];
  readonly keys: readonly string[];
  readonly isView: boolean;
}

export interface StoredColumn {
  readonly name: string;
  readonly sqlType: string;
}

/** A DuckDB file as one workbench uses it, from `open` until `close`. */
export class Database {
  readonly alias: string;
  readonly file: DatabaseFile;

  constructor(
    private readonly engine: Engine,
    private readonly connection: Connection,
    private readonly attachment: Attachment,
  ) {
    this.alias = attachment.alias;
    this.file = attachment.file;
  }

  /** Readers can share a file. A file that is missing is made for a writer, and has no tables for a reader. */
  open(access: Access): Promise<void> {
    // Another branch may want to write while this one reads, and the file cannot be opened again then.
    const isShared = this.engine.parallelSteps > 0 && isWritable(this.attachment.path);
    return this.attachment.open(this, isShared ? 'write' : access, this.connection);
  }

  /** Without this call, a file that was only just made is removed again on closing. */
  keep(): void {
    this.attachment.keep();
  }

  rest(): Promise<void> {
    return this.attachment.rest(this, this.connection);
  }

  async wake(): Promise<void> {
    if (this.attachment.isResting(this)) await this.open('read');
  }

  /** Does work that no other branch may do at the same time. */
  alone(work: (connection: Connection) => Promise<void>): Promise<void> {
    return this.attachment.turns.take(() => work(this.connection));
  }

  /** A connection of its own, because one transaction can write to one database only. */
  async begin(): Promise<Connection> {
    const connection = await this.engine.connect();
    await connection.runToEnd('BEGIN');
    return connection;
  }

  /** Gives the work a connection on which a name without a catalog means a table of this file. */
  async asUser<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.engine.connect();
    try {
      if (this.attachment.isOpen) await connection.run(`USE ${identifier(this.alias)}`);
      return await work(connection);
    } finally {
      connection.close();
    }
  }

  /**
   * Runs SQL that a user wrote. A lone statement that fails has done nothing, and so can be tried again: first without
   * shutting out other readers, and until no other branch is changing the same rows.
   */
  async runAsUser(sql: string, most: Access): Promise<DuckDBResult> {
    const isLone = (await this.connection.statementsIn(sql)) === 1;
    for (let access = isLone && existsSync(this.attachment.path) ? 'read' : most; ;) {
      try {
        await this.open(access);
        const result = await this.asUser((connection) => connection.runAndCommit(sql));
        this.keep();
        return result;
      } catch (error) {
        if (!isLone || !(error instanceof DuckDbFailure)) throw error;
        if (access !== most && error.message.includes('read-only mode')) access = most;
        else if (error.isConflict) await sleep(CONFLICT_PAUSE_MILLISECONDS);
        else throw error;
      }
    }
  }

  /** DuckDB can serialise nothing but queries. SQL that it cannot parse counts as one, and fails when it is run. */
  async isQuery(sql: string): Promise<boolean> {
    const [[error] = []] = await this.connection.rows(`SELECT json_serialize_sql(${text(sql)}) ->> 'error_type'`);
    return error === null || error === 'parser';
  }

  async hasSchema({ schema = 'main' }: TableName): Promise<boolean> {
    const where = `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)})`;
    return (
      schema === 'main' || (await this.connection.rows(`SELECT 1 FROM duckdb_schemas() WHERE ${where}`)).length > 0
    );
  }

  nameOf({ schema = 'main', name }: TableName): string {
    return [this.alias, schema, name].map(identifier).join('.');
  }

  async describe({ schema = 'main', name }: TableName): Promise<StoredTable | undefined> {
    if (!this.attachment.isOpen) return undefined;
    const named = (column: string): string =>
      `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)}) AND lower(${column}) = lower(${text(name)})`;
    const isIn = async (catalog: string, column: string): Promise<boolean> =>
      (await this.connection.rows(`SELECT 1 FROM ${catalog} WHERE ${named(column)}`)).length > 0;
    // The first look at the views takes ten times as long, since it makes all of DuckDB's own.
    const isTable = await isIn('duckdb_tables()', 'table_name');
    if (!isTable && !(await isIn('duckdb_views()', 'view_name'))) return undefined;
    const described = await this.connection.rows(`DESCRIBE ${[this.alias, schema, name].map(identifier).join('.')}`);
    return {
      columns: described.map(([column, sqlType]) => ({ name: column ?? '', sqlType: sqlType ?? '' })),
      keys: described.flatMap(([column, , , key]) => (key === 'PRI' ? [column ?? ''] : [])),
      isView: !isTable,
    };
  }

  close(): Promise<void> {
    return this.attachment.close(this, this.connection);
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
