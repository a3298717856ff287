import type { DuckDBResult } from '@duckdb/node-api';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../algebra/failure';
import type { Table } from '../../algebra/storage';
import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import { DuckDbFailure, type Connection } from './connection';
import type { Engine } from './engine';

export interface DatabaseFile {
  readonly datastore: string;
  readonly path: string;
  /** The path as the user wrote it. */
  readonly written: string;
}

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

const LOCK_WAIT_MILLISECONDS = 3000;
const LOCKED = /Could not set lock|used by another process|already open in/;
const HOLDER = /(?:lock is held in|already open in)\s+(.*?\(PID \d+\))/;
const RESERVED_ALIASES = ['memory', 'temp', 'system', 'main'];

/** A DuckDB file. It is locked for other processes from `open` until `close`. */
export class Database {
  /** DuckDB's own name for the file where that is free, since views may refer to it. */
  readonly alias: string;
  private access?: 'read' | 'write';
  private isNew = false;

  constructor(
    private readonly engine: Engine,
    private readonly connection: Connection,
    private readonly file: DatabaseFile,
    takenAliases: readonly string[],
  ) {
    const stem = parse(file.path).name.split('.')[0] ?? '';
    const isFree = stem !== '' && ![...RESERVED_ALIASES, ...takenAliases].map(nameKey).includes(nameKey(stem));
    this.alias = isFree ? stem : `${stem}_db${takenAliases.length + 1}`;
  }

  get isOpen(): boolean {
    return this.access !== undefined;
  }

  /** Readers can share a file. A file that is missing is made for a writer, and has no tables for a reader. */
  async open(access: 'read' | 'write'): Promise<void> {
    if (this.access === access || this.access === 'write') return;
    await this.close();
    const isNew = !existsSync(this.file.path);
    if (isNew && access === 'read') return;
    if (isNew) mkdirSync(dirname(this.file.path), { recursive: true });
    await this.attach(access);
    this.access = access;
    this.isNew = isNew;
  }

  /** Without this call, a file that was only just made is removed again on closing. */
  keep(): void {
    this.isNew = false;
  }

  /** A connection of its own, because one transaction can write to one database only. */
  async begin(): Promise<Connection> {
    const connection = await this.engine.connect();
    await connection.finish('BEGIN');
    return connection;
  }

  /** Runs SQL that a user wrote, in which a name without a catalog means a table of this file. */
  async runAsUser(sql: string, access: 'read' | 'write'): Promise<DuckDBResult> {
    await this.open(existsSync(this.file.path) ? access : 'write');
    const connection = await this.engine.connect();
    try {
      await connection.run(`USE ${identifier(this.alias)}`);
      const result = await connection.run(sql);
      this.keep();
      return result;
    } finally {
      connection.close();
    }
  }

  nameOf({ schema = 'main', name }: Table): string {
    return [this.alias, schema, name].map(identifier).join('.');
  }

  async describe({ schema = 'main', name }: Table): Promise<StoredTable | undefined> {
    if (!this.isOpen) return undefined;
    const named = (column: string): string =>
      `database_name = ${text(this.alias)} AND lower(schema_name) = lower(${text(schema)}) AND lower(${column}) = lower(${text(name)})`;
    const [[kind] = []] = await this.connection.rows(
      `SELECT 'table' FROM duckdb_tables() WHERE ${named('table_name')} UNION ALL SELECT 'view' FROM duckdb_views() WHERE ${named('view_name')}`,
    );
    if (!kind) return undefined;
    const described = await this.connection.rows(`DESCRIBE ${[this.alias, schema, name].map(identifier).join('.')}`);
    return {
      columns: described.map(([column, sqlType]) => ({ name: column ?? '', sqlType: sqlType ?? '' })),
      keys: described.flatMap(([column, , , key]) => (key === 'PRI' ? [column ?? ''] : [])),
      isView: kind === 'view',
    };
  }

  async close(): Promise<void> {
    if (!this.isOpen) return;
    this.access = undefined;
    await this.connection.finish(`DETACH ${identifier(this.alias)}`);
    if (this.isNew) rmSync(this.file.path, { force: true });
  }

  private async attach(access: 'read' | 'write'): Promise<void> {
    const { datastore, path, written } = this.file;
    const sql = `ATTACH ${text(path)} AS ${identifier(this.alias)} (TYPE DUCKDB${access === 'read' ? ', READ_ONLY' : ''})`;
    const deadline = Date.now() + LOCK_WAIT_MILLISECONDS;
    for (;;) {
      try {
        await this.connection.run(sql);
        return;
      } catch (error) {
        if (!(error instanceof DuckDbFailure)) throw error;
        if (!LOCKED.test(error.message))
          throw new Failure('connection', `The datastore ${datastore} cannot be opened. ${error.message}`);
        if (Date.now() > deadline) {
          const holder = HOLDER.exec(error.message)?.[1] ?? 'another process';
          throw new Failure(
            'connection',
            `The datastore ${datastore} is locked: ${holder} has ${written} open. Close it there, and try again.`,
          );
        }
        await sleep(200);
      }
    }
  }
}
