import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathIn } from '../files/mask';
import type { Connection } from './connection';
import { Database } from './database';
import type { Engine, EngineOptions } from './engine';

let scratchTables = 0;

/** What one dataflow, preview or query holds while it works: a connection, scratch tables and database files. */
export class Workbench {
  private readonly scratch: string[] = [];
  private readonly scratchFiles: string[] = [];
  private readonly databases = new Map<string, Database>();

  private constructor(
    private readonly engine: Engine,
    readonly connection: Connection,
    readonly projectFolder: string,
  ) {}

  /** Lets go of everything afterwards, however the work ends. */
  static async use<T>(engine: Engine, projectFolder: string, work: (bench: Workbench) => Promise<T>): Promise<T> {
    const bench = new Workbench(engine, await engine.connect(), projectFolder);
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
    const path = join(tmpdir(), `rowline-${randomUUID()}.tmp`);
    this.scratchFiles.push(path);
    return path;
  }

  /** Two datastores that name one file share one database, and so one transaction. */
  database(datastore: string, written: string): Database {
    const path = this.pathOf(written);
    let database = this.databases.get(path);
    if (!database) {
      database = new Database(this.engine, this.connection, this.engine.attachment({ datastore, path, written }));
      this.databases.set(path, database);
    }
    return database;
  }

  /** Lets other processes have the database files. They can be opened again. */
  async releaseDatabases(): Promise<void> {
    for (const database of this.databases.values()) await database.close();
  }

  /** Lets other processes read the database files, until `wake`. */
  async rest(): Promise<void> {
    for (const database of this.databases.values()) await database.rest();
  }

  async wake(): Promise<void> {
    for (const database of this.databases.values()) await database.wake();
  }

  private async close(): Promise<void> {
    try {
      for (const name of this.scratch) await this.connection.runToEnd(`DROP TABLE IF EXISTS ${name}`);
      await this.releaseDatabases();
    } finally {
      this.connection.close();
      for (const path of this.scratchFiles) rmSync(path, { force: true });
    }
  }
}
