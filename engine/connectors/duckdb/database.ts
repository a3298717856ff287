import type { DuckDBResult } from '@duckdb/node-api';
import { accessSync, constants, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredColumn, StoredForeignKey, StoredTable, TableName } from '../../algebra/stored';
import type { Type } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { literal, text } from '../../sql/duckdb/basics';
import type { Spellings } from '../../sql/view-query';
import { nameKey, sameName } from '../../syntax/names';
import {
  schemaOf,
  type Access,
  type Database,
  type DatabaseAddress,
  type ListedTable,
  type Loader,
  type NoteKind,
  type Schemas,
  type UserResult,
} from '../database';
import type { Attachment } from './attachment';
import { DuckDbFailure, type Connection } from './connection';
import type { Engine } from './engine';
import { DuckDbLoader, type FileTransaction } from './loader';
import { NOTE_COLUMNS, notesTable } from './notes';
import { resultColumns, textBatches } from './result-text';
import { readTypeOf } from './stored-types';
import type { Workbench } from './workbench';

const CONFLICT_PAUSE_MILLISECONDS = 20;

export interface FileSettings extends Schemas {
  readonly type: 'duckdb';
  readonly address: DatabaseAddress & { readonly written: string };
}

/** A DuckDB file as one workbench uses it, from `open` until `close`. */
export class DuckDbDatabase implements Database {
  readonly alias: string;
  readonly address: DatabaseAddress;
  private readonly connection: Connection;

  constructor(
    private readonly settings: FileSettings,
    private readonly engine: Engine,
    private readonly bench: Workbench,
    private readonly attachment: Attachment,
    private readonly transaction: FileTransaction,
  ) {
    [this.alias, this.address, this.connection] = [attachment.alias, settings.address, bench.connection];
  }

  /** Readers can share a file. A file that is missing is made for a writer, and has no tables for a reader. */
  open(access: Access): Promise<void> {
    // Another branch may want to write while this one reads, and the file cannot be opened again then.
    const isShared = this.engine.shared.parallelSteps > 0 && isWritable(this.attachment.path);
    return this.attachment.open(this, isShared ? 'write' : access, this.connection);
  }

  requireInPlace(): void {
    this.attachment.requireInPlace();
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

  /** Does work that no other branch may do at the same time, if there are other branches. */
  async inParallel(work: (connection: Connection) => Promise<void>): Promise<void> {
    if (this.engine.shared.parallelSteps > 0) await this.attachment.turns.take(() => work(this.connection));
  }

  loader(): Loader {
    return new DuckDbLoader(this, this.transaction, this.bench);
  }

  async begin(): Promise<Connection> {
    const connection = this.engine.connect();
    await connection.runToEnd('BEGIN');
    return connection;
  }

  /** Gives the work a connection on which a name without a catalog means a table of this file. */
  async asUser<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = this.engine.connect();
    try {
      if (this.attachment.isOpen) await connection.run(`USE ${identifier(this.alias)}`);
      return await work(connection);
    } finally {
      connection.close();
    }
  }

  async runAsUser(sql: string, access: Access, most?: number): Promise<UserResult | undefined> {
    const result = await this.resultOf(sql, access);
    const { ResultReturnType } = await import('./library');
    if (!result || result.returnType === ResultReturnType.NOTHING) return undefined;
    return {
      columns: resultColumns(result),
      batches: textBatches(result, most),
      isQuery: result.returnType === ResultReturnType.QUERY_RESULT,
    };
  }

  /** Its query names no catalog, since each program calls the file by another name. */
  async makeView(view: TableName, _: boolean, query: (spellings: Spellings) => string): Promise<void> {
    const table = (own: TableName): string => [this.schemaOf(own), own.name].map(identifier).join('.');
    await this.makeSchema(view);
    await this.resultOf(
      `CREATE OR REPLACE VIEW ${this.nameOf(view)} AS ${query({ table, column: identifier, literal })}`,
      'write',
    );
  }

  async makeSchema(table: TableName): Promise<void> {
    if (!(await this.hasSchema(table)))
      await this.resultOf(
        `CREATE SCHEMA IF NOT EXISTS ${[this.alias, this.schemaOf(table)].map(identifier).join('.')}`,
        'write',
      );
  }

  async empty({ schema = 'main', name }: StoredTable): Promise<void> {
    await this.resultOf(`DELETE FROM ${[this.alias, schema, name].map(identifier).join('.')}`, 'write');
  }

  readNote(kind: NoteKind, name: string): Promise<string | undefined> {
    return this.noteWhere(kind, NOTE_COLUMNS[kind][0], name);
  }

  async hasMarker(token: string): Promise<boolean> {
    return (await this.noteWhere('commits', NOTE_COLUMNS.commits[1], token)) !== undefined;
  }

  private async noteWhere(kind: NoteKind, column: string, value: string): Promise<string | undefined> {
    await this.open('read');
    if (!(await this.describe(notesTable(kind)))) return undefined;
    const query = `SELECT ${NOTE_COLUMNS[kind][1]} FROM ${this.nameOf(notesTable(kind))} WHERE ${column} = ${text(value)}`;
    return (await this.connection.rows(query))[0]?.[0] ?? undefined;
  }

  /**
   * A lone statement that fails has done nothing, and so can be tried again: first without
   * shutting out other readers, and until no other branch is changing the same rows.
   */
  private async resultOf(sql: string, most: Access): Promise<DuckDBResult | undefined> {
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

  typeOf({ sqlType }: StoredColumn): Type | undefined {
    return readTypeOf(sqlType);
  }

  schemaOf(table: TableName): string {
    return schemaOf(table, this.settings) ?? 'main';
  }

  async hasSchema(table: TableName): Promise<boolean> {
    const schema = this.schemaOf(table);
    const where = `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)})`;
    return (
      schema === 'main' || (await this.connection.rows(`SELECT 1 FROM duckdb_schemas() WHERE ${where}`)).length > 0
    );
  }

  nameOf(table: TableName): string {
    return [this.alias, this.schemaOf(table), table.name].map(identifier).join('.');
  }

  identityOf(table: TableName): string {
    return nameKey(this.nameOf(table));
  }

  async tables(): Promise<ListedTable[]> {
    const own = `WHERE database_name = ${text(this.alias)} AND schema_name <> ${text(notesTable('commits').schema)}`;
    const rows = await this.connection.rows(
      `SELECT schema_name, table_name, false FROM duckdb_tables() ${own} UNION ALL SELECT schema_name, view_name, true FROM duckdb_views() ${own} ORDER BY ALL`,
    );
    return rows.map(([schema, name, isView]) => ({
      ...this.named(String(schema), String(name)),
      isView: isView === 'true',
    }));
  }

  async foreignKeysOf({ schema = 'main', name }: StoredTable): Promise<StoredForeignKey[]> {
    const where = `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)}) AND lower(table_name) = lower(${text(name)})`;
    const rows = await this.connection.rows(
      `SELECT to_json(constraint_column_names), referenced_table, to_json(referenced_column_names)
      FROM duckdb_constraints() WHERE ${where} AND constraint_type = 'FOREIGN KEY'`,
    );
    const list = (json: string | null | undefined): string[] => JSON.parse(json ?? '[]') as string[];
    return rows.map(([columns, other, keys]) => ({
      columns: list(columns),
      table: this.named(schema, String(other)),
      keys: list(keys),
    }));
  }

  /** A stored table as files name it. */
  private named(schema: string, name: string): TableName {
    const [renamed] = [...this.settings.schemas].find(([, stored]) => sameName(stored, schema)) ?? [];
    return { schema: renamed ?? (sameName(schema, this.schemaOf({ name })) ? undefined : schema), name };
  }

  async describe(table: TableName): Promise<StoredTable | undefined> {
    const [schema, { name }] = [this.schemaOf(table), table];
    if (!this.attachment.isOpen) return undefined;
    const named = (column: string): string =>
      `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)}) AND lower(${column}) = lower(${text(name)})`;
    const isIn = async (catalog: string, column: string): Promise<boolean> =>
      (await this.connection.rows(`SELECT 1 FROM ${catalog} WHERE ${named(column)}`)).length > 0;
    // The first look at the views takes ten times as long, since it makes all of DuckDB's own.
    const isTable = await isIn('duckdb_tables()', 'table_name');
    if (!isTable && !(await isIn('duckdb_views()', 'view_name'))) return undefined;
    const described = await this.connection.rows(`DESCRIBE ${[this.alias, schema, name].map(identifier).join('.')}`);
    const keys = described.flatMap(([column, , , key]) => (key === 'PRI' ? [column ?? ''] : []));
    return {
      schema,
      name,
      columns: described.map(([column, sqlType, nullable]) => ({
        name: column ?? '',
        sqlType: sqlType ?? '',
        isRequired: nullable === 'NO',
      })),
      keys: keys.length > 1 ? await this.keysInOrder(named('table_name')) : keys,
      isView: !isTable,
    };
  }

  private async keysInOrder(where: string): Promise<string[]> {
    const query = `SELECT unnest(constraint_column_names) FROM duckdb_constraints() WHERE ${where} AND constraint_type = 'PRIMARY KEY'`;
    return (await this.connection.rows(query)).map(String);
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
