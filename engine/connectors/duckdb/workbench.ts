import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryPath } from '../../workspace/temporaries';
import type { Database } from '../database';
import { pathIn } from '../files/mask';
import { ServerDatabase } from '../servers/database';
import type { ServerSettings } from '../servers/driver';
import { Server, serverKey } from '../servers/server';
import { DuckDbFailure, type Connection } from './connection';
import { DuckDbDatabase, type FileSettings } from './database';
import type { Engine, EngineOptions } from './engine';
import { FileTransaction } from './loader';

let scratchTables = 0;

/** What one dataflow, preview or query holds while it works: a connection, scratch tables and databases. */
export class Workbench {
  readonly connection: Connection;
  /** Of what could not be cleared away in a database. */
  readonly warnings: string[] = [];
  private readonly scratch: string[] = [];
  private scratchFolder?: string;
  private readonly databases = new Map<string, Database>();
  private readonly transactions = new Map<string, FileTransaction>();
  private readonly servers = new Map<string, Server>();

  /** It has to be closed. */
  constructor(
    private readonly engine: Engine,
    readonly projectFolder: string,
  ) {
    this.connection = engine.connect();
  }

  /** Lets go of everything afterwards, however the work ends. */
  static async use<T>(engine: Engine, projectFolder: string, work: (bench: Workbench) => Promise<T>): Promise<T> {
    const bench = new Workbench(engine, projectFolder);
    try {
      return await work(bench);
    } finally {
      await bench.close();
    }
  }

  get options(): EngineOptions {
    return this.engine.options;
  }

  pathOf(written: string): string {
    return pathIn(this.projectFolder, written);
  }

  /** Makes a table that lasts as long as the workbench, and gives its name. `definition` follows the name. */
  async scratchTable(definition: string): Promise<string> {
    const name = this.scratchName();
    await this.connection.run(`CREATE TABLE ${name} ${definition}`);
    return name;
  }

  /** A free name, whose table is dropped with the workbench. */
  scratchName(): string {
    const name = `scratch_${++scratchTables}`;
    this.scratch.push(name);
    return name;
  }

  /** A free path, whose file is removed with the workbench. */
  scratchFile(): string {
    // Only its owner can look into such a folder.
    this.scratchFolder ??= mkdtempSync(temporaryPath());
    return join(this.scratchFolder, `${randomUUID()}.tmp`);
  }

  /** Two datastores that name one file, or one login on one server, share a transaction. */
  database(settings: FileSettings | ServerSettings): Database {
    const key = JSON.stringify(settings.address);
    let database = this.databases.get(key);
    if (!database)
      this.databases.set(
        key,
        (database = settings.type === 'duckdb' ? this.inFile(settings) : this.onServer(settings)),
      );
    return database;
  }

  private inFile(settings: FileSettings): Database {
    const { datastore, written } = settings.address;
    const path = this.pathOf(written);
    const transaction = this.transactions.get(path) ?? new FileTransaction();
    this.transactions.set(path, transaction);
    return new DuckDbDatabase(
      settings,
      this.engine,
      this,
      this.engine.attachment({ datastore, path, written }),
      transaction,
    );
  }

  private onServer(settings: ServerSettings): Database {
    const { pool } = this.engine;
    const server =
      this.servers.get(serverKey(settings)) ?? new Server(settings, pool, (message) => this.warnings.push(message));
    this.servers.set(serverKey(settings), server);
    return new ServerDatabase(settings, server, pool, this);
  }

  /** Drops all that has been done on servers and not committed. */
  async rollBackServers(): Promise<void> {
    for (const server of this.servers.values()) await server.rollBack();
  }

  /** Lets other processes have the databases. They can be opened again. */
  async releaseDatabases(): Promise<void> {
    for (const database of this.databases.values())
      await database.close().catch((error: unknown) => {
        // A load that is committed must not pass for one that failed.
        if (!(error instanceof DuckDbFailure && error.message.startsWith('Detached database'))) throw error;
        const cause = error.message.replace(/^.*Original error: /, '');
        this.warnings.push(
          `${database.address.datastore} has its latest rows in its .wal file, so keep that. ${cause}`,
        );
      });
  }

  /** Lets other processes read the database files, until `wake`. */
  async rest(): Promise<void> {
    for (const database of this.databases.values()) if (database instanceof DuckDbDatabase) await database.rest();
  }

  async wake(): Promise<void> {
    for (const database of this.databases.values()) if (database instanceof DuckDbDatabase) await database.wake();
  }

  async close(): Promise<void> {
    try {
      for (const name of this.scratch) await this.connection.runToEnd(`DROP TABLE IF EXISTS ${name}`);
      await this.releaseDatabases();
    } finally {
      this.connection.close();
      if (this.scratchFolder) rmSync(this.scratchFolder, { recursive: true, force: true });
    }
  }
}
