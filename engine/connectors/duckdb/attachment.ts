import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../algebra/failure';
import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import { Turns } from '../turns';
import { DuckDbFailure, type Connection } from './connection';

export interface DatabaseFile {
  readonly datastore: string;
  readonly path: string;
  /** The path as the user wrote it. */
  readonly written: string;
}

export type Access = 'read' | 'write';

const LOCK_WAIT_MILLISECONDS = 3000;
const LOCKED = /Could not set lock|used by another process|already open in/;
const HOLDER = /(?:lock is held in|already open in)\s+(.*?\(PID \d+\))/;
const RESERVED_ALIASES = ['memory', 'temp', 'system', 'main'];

/** A DuckDB file as the engine holds it, for all parallel branches. It is locked for other processes while one uses it. */
export class Attachment {
  /** DuckDB's own name for the file where that is free, since views may refer to it. */
  readonly alias: string;
  /** For what two branches must not do at once. */
  readonly turns = new Turns();
  private readonly users = new Set<object>();
  private access?: Access;
  private isNew = false;

  constructor(
    readonly file: DatabaseFile,
    takenAliases: readonly string[],
  ) {
    const stem = parse(file.path).name.split('.')[0] ?? '';
    const isFree = stem !== '' && ![...RESERVED_ALIASES, ...takenAliases].map(nameKey).includes(nameKey(stem));
    this.alias = isFree ? stem : `${stem}_db${takenAliases.length + 1}`;
  }

  get isOpen(): boolean {
    return this.access !== undefined;
  }

  /** To go from reading to writing the file is closed, so no statement may be running on it then. */
  open(user: object, access: Access, connection: Connection): Promise<void> {
    return this.turns.take(async () => {
      this.users.add(user);
      if (this.access === access || this.access === 'write') return;
      await this.detach(connection);
      const isNew = !existsSync(this.file.path);
      if (isNew && access === 'read') return;
      if (isNew) mkdirSync(dirname(this.file.path), { recursive: true });
      await this.attach(access, connection);
      this.access = access;
      this.isNew = isNew;
    });
  }

  /** Without this call, a file that was only just made is removed again on closing. */
  keep(): void {
    this.isNew = false;
  }

  close(user: object, connection: Connection): Promise<void> {
    return this.turns.take(async () => {
      if (this.users.delete(user) && this.users.size === 0) await this.detach(connection);
    });
  }

  private async detach(connection: Connection): Promise<void> {
    if (!this.isOpen) return;
    this.access = undefined;
    await connection.runToEnd(`DETACH ${identifier(this.alias)}`);
    if (this.isNew) for (const ending of ['', '.wal']) rmSync(this.file.path + ending, { force: true });
  }

  private async attach(access: Access, connection: Connection): Promise<void> {
    const { datastore, path, written } = this.file;
    const sql = `ATTACH ${text(path)} AS ${identifier(this.alias)} (TYPE DUCKDB${access === 'read' ? ', READ_ONLY' : ''})`;
    const deadline = Date.now() + LOCK_WAIT_MILLISECONDS;
    for (;;) {
      try {
        await connection.run(sql);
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
