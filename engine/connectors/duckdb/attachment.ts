import { constants, existsSync, mkdirSync, promises, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../algebra/failure';
import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import type { Access } from '../database';
import { Turns } from '../turns';
import { DuckDbFailure, type Connection } from './connection';

export interface DatabaseFile {
  readonly datastore: string;
  readonly path: string;
  /** The path as the user wrote it. */
  readonly written: string;
}

const LOCK_WAIT_MILLISECONDS = 3000;
const LOCKED = /Could not set lock|used by another process|already open in/;
const HOLDER = /(?:lock is held in|already open in)\s+(.*?\(PID \d+\))/;
/** A database and its write-ahead log. */
const ENDINGS = ['', '.wal'];
const HEADER_BYTES = 3 * 4096;
const RESERVED_ALIASES = ['memory', 'temp', 'system', 'main'];

/** A DuckDB file as the engine holds it, for all parallel branches. It is locked for other processes while one uses it. */
export class Attachment {
  /** DuckDB's own name for the file where that is free, since views may refer to it. */
  readonly alias: string;
  /** For what two branches must not do at once. */
  readonly turns = new Turns();
  /** The file's, or that of its copy. */
  path: string;
  private readonly users = new Set<object>();
  private readonly resting = new Set<object>();
  protected access?: Access;
  private isNew = false;
  private inode?: bigint;

  /** With `copy`, all writing goes to a file at that path. */
  constructor(
    readonly file: DatabaseFile,
    takenAliases: readonly string[],
    private readonly copy?: string,
  ) {
    this.path = file.path;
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
      this.resting.delete(user);
      if (this.access === access || this.access === 'write') return;
      if (access === 'write' && this.copy && this.path !== this.copy) await this.moveTo(this.copy, connection);
      await this.reopen(access, connection);
    });
  }

  /** While all its users rest, other processes can read the file, but not change it. A user wakes by opening it. */
  rest(user: object, connection: Connection): Promise<void> {
    return this.turns.take(async () => {
      if (this.users.has(user)) this.resting.add(user);
      await this.relax(connection);
    });
  }

  isResting(user: object): boolean {
    return this.resting.has(user);
  }

  /** Rows would be lost in a file that has been removed since it was opened, such as a new one whose maker has failed. */
  requireInPlace(): void {
    if (this.inode === undefined || inodeOf(this.path) === this.inode) return;
    const { datastore, written } = this.file;
    throw new Failure(
      'file_access',
      `${written} was removed while ${datastore} had it open, so nothing is loaded. Run again.`,
    );
  }

  /** Without this call, a file that was only just made is removed again on closing. */
  keep(): void {
    this.isNew = false;
  }

  close(user: object, connection: Connection): Promise<void> {
    return this.turns.take(async () => {
      this.resting.delete(user);
      if (this.users.delete(user)) await this.relax(connection);
    });
  }

  private async relax(connection: Connection): Promise<void> {
    if (this.users.size === 0) return this.detach(connection);
    if (this.access === 'write' && this.resting.size === this.users.size && !this.isNew)
      await this.reopen('read', connection);
  }

  private async reopen(access: Access, connection: Connection): Promise<void> {
    await this.detach(connection);
    this.isNew = !existsSync(this.path);
    if (this.isNew && access === 'read') return;
    if (this.isNew) mkdirSync(dirname(this.path), { recursive: true });
    if (await this.attach(access, connection)) this.access = access;
    // Windows removes no file that is open, and some of its file systems change a file's number.
    if (process.platform !== 'win32') this.inode = inodeOf(this.path) ?? -1n;
  }

  /** It is open meanwhile, so that no other process writes it. */
  private async moveTo(copy: string, connection: Connection): Promise<void> {
    await this.reopen('read', connection);
    mkdirSync(dirname(copy), { recursive: true });
    for (const ending of ENDINGS.filter((each) => existsSync(this.path + each)))
      await promises.copyFile(this.path + ending, copy + ending, constants.COPYFILE_FICLONE);
    this.path = copy;
  }

  private async detach(connection: Connection): Promise<void> {
    if (!this.isOpen) return;
    this.access = undefined;
    await connection.runToEnd(`DETACH ${identifier(this.alias)}`);
    if (this.isNew) for (const ending of ENDINGS) rmSync(this.path + ending, { force: true });
  }

  /** Gives false where there is no database to read. */
  private async attach(access: Access, connection: Connection): Promise<boolean> {
    const { datastore, written } = this.file;
    const sql = `ATTACH ${text(this.path)} AS ${identifier(this.alias)} (TYPE DUCKDB${access === 'read' ? ', READ_ONLY' : ''})`;
    const deadline = Date.now() + LOCK_WAIT_MILLISECONDS;
    for (let wasThere = existsSync(this.path); ;) {
      try {
        await connection.run(sql);
        return true;
      } catch (error) {
        if (!(error instanceof DuckDbFailure)) throw error;
        if (wasThere && !LOCKED.test(error.message) && isUnfinished(this.path)) {
          if (access === 'read') return false;
          rmSync(this.path);
          wasThere = false;
          continue;
        }
        if (!LOCKED.test(error.message))
          throw new Failure('connection', `The datastore ${datastore} cannot be opened. ${error.message}`);
        // If the file was missing, the holder has made it, and may commit rows to it.
        this.isNew = false;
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

function inodeOf(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** Whether a crash or a full disk has kept DuckDB from writing all headers of a new file. No row can be in it then. */
function isUnfinished(path: string): boolean {
  const { size = Infinity } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return size === 0 || (size < HEADER_BYTES && readFileSync(path).toString('latin1', 8, 12) === 'DUCK');
}

let inMemory = 0;

/** Stands for the file with an empty database, which stays until it is detached. */
export class MemoryAttachment extends Attachment {
  constructor(file: DatabaseFile) {
    super({ ...file, path: `memory_${++inMemory}` }, []);
  }

  override open(_user: object, _access: Access, connection: Connection): Promise<void> {
    return this.turns.take(async () => {
      if (!this.isOpen) await connection.run(`ATTACH ':memory:' AS ${this.alias}`);
      this.access = 'write';
    });
  }

  override rest(): Promise<void> {
    return Promise.resolve();
  }

  override close(): Promise<void> {
    return Promise.resolve();
  }
}
