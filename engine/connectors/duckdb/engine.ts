import { DuckDBInstance } from '@duckdb/node-api';
import { textDecoder } from '@duckdb/node-api/lib/vectors/dataAccessors';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryPath } from '../../workspace/temporaries';
import { ConnectionPool } from '../servers/pool';
import { Attachment, MemoryAttachment, type DatabaseFile } from './attachment';
import { lendParsers } from './cleansing';
import { Connection, type Supervision } from './connection';

export interface EngineOptions extends Supervision {
  /** Such as `256MB`. Past it, rows spill to the temporary folder. */
  readonly memory?: string;
  /** Files of fewer bytes in all are not worth trying the quick way first. */
  readonly quickFrom?: number;
  /** Set where a database that is to be written is copied first, and the copy removed at the end. */
  readonly discardsChanges?: boolean;
  /** Set where each database is an empty one in memory, which lasts as long as the engine. */
  readonly isInMemory?: boolean;
  /** An engine whose DuckDB and open files to use, since a process can have a file open only once. */
  readonly within?: Engine;
}

const SETTINGS = {
  disabled_optimizers: [
    // With it, TRY_CAST over a CSV file throws or drops the row.
    'type_pushdown',
    // It makes a join of a long IN list, and a join loses the order of rows.
    'in_clause',
    // It takes a part that stands twice out of TRY, whose failure then stops the statement.
    'common_subexpressions',
  ].join(),
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  max_expression_depth: '10000',
};

// The driver's own decoder drops a U+FEFF from the start of every value.
const exactDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
textDecoder.decode = exactDecoder.decode.bind(exactDecoder);

const lent = new WeakMap<DuckDBInstance, Promise<void>>();

/** What the engines of one process have in common. */
interface Shared {
  readonly instance: DuckDBInstance;
  readonly attachments: Map<string, Attachment>;
  /** How many pieces of work are under way that may write while others read: `parallel` steps, and the jobs of a server. */
  parallelSteps: number;
}

/** The embedded DuckDB. It holds no database file by itself: a workbench attaches those for as long as it needs them. */
export class Engine {
  readonly pool: ConnectionPool;
  private readonly copies = temporaryPath();

  private constructor(
    readonly shared: Shared,
    readonly options: EngineOptions,
  ) {
    this.pool = new ConnectionPool(options);
  }

  static async start(options: EngineOptions = {}): Promise<Engine> {
    const { shared } = options.within ?? {};
    if (shared)
      return new Engine(options.isInMemory ? { ...shared, attachments: new Map(), parallelSteps: 0 } : shared, options);
    const instance = await DuckDBInstance.create(':memory:', {
      ...SETTINGS,
      temp_directory: temporaryPath(),
      ...(options.memory && { memory_limit: options.memory }),
    });
    return new Engine({ instance, attachments: new Map(), parallelSteps: 0 }, options);
  }

  async connect(): Promise<Connection> {
    const connection = new Connection(await this.shared.instance.connect(), this.options);
    if (this.options.onProgress) {
      await connection.run(
        'SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0',
      );
    }
    return connection;
  }

  /** To be awaited before a statement that cleanses. */
  async withParsers(): Promise<void> {
    const { instance } = this.shared;
    if (!lent.has(instance)) lent.set(instance, lendParsers(instance));
    await lent.get(instance);
  }

  /** Two datastores that name one file share it. */
  attachment(file: DatabaseFile): Attachment {
    const { attachments } = this.shared;
    const known =
      attachments.get(file.path) ??
      (this.options.isInMemory ? new MemoryAttachment(file) : undefined) ??
      new Attachment(
        file,
        [...attachments.values()].map(({ alias }) => alias),
        this.options.discardsChanges ? join(this.copies, `${attachments.size}.duckdb`) : undefined,
      );
    attachments.set(file.path, known);
    return known;
  }

  async close(): Promise<void> {
    const { within, isInMemory } = this.options;
    if (!within) this.shared.instance.closeSync();
    else if (isInMemory) {
      const connection = await this.connect();
      for (const { alias, isOpen } of this.shared.attachments.values())
        if (isOpen) await connection.runToEnd(`DETACH ${alias}`);
      connection.close();
    }
    rmSync(this.copies, { recursive: true, force: true });
    await this.pool.close();
  }
}
