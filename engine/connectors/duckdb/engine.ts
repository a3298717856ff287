import { DuckDBInstance } from '@duckdb/node-api';
import { textDecoder } from '@duckdb/node-api/lib/vectors/dataAccessors';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConnectionPool } from '../servers/pool';
import { Attachment, type DatabaseFile } from './attachment';
import { Connection, type Supervision } from './connection';

export interface EngineOptions extends Supervision {
  /** Such as `256MB`. Past it, rows spill to the temporary folder. */
  readonly memory?: string;
  /** Files of fewer bytes in all are not worth trying the quick way first. */
  readonly quickFrom?: number;
  /** Set where a database that is to be written is copied first, and the copy removed at the end. */
  readonly discardsChanges?: boolean;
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

/** The embedded DuckDB. It holds no database file by itself: a workbench attaches those for as long as it needs them. */
export class Engine {
  /** How many `parallel` steps are under way. */
  parallelSteps = 0;
  readonly pool: ConnectionPool;
  private readonly attachments = new Map<string, Attachment>();
  private readonly copies = join(tmpdir(), `rowline-${randomUUID()}`);

  private constructor(
    private readonly instance: DuckDBInstance,
    readonly options: EngineOptions,
  ) {
    this.pool = new ConnectionPool(options);
  }

  static async start(options: EngineOptions = {}): Promise<Engine> {
    const instance = await DuckDBInstance.create(':memory:', {
      ...SETTINGS,
      temp_directory: join(tmpdir(), `rowline-${randomUUID()}`),
      ...(options.memory && { memory_limit: options.memory }),
    });
    return new Engine(instance, options);
  }

  async connect(): Promise<Connection> {
    const connection = new Connection(await this.instance.connect(), this.options);
    if (this.options.onProgress) {
      await connection.run(
        'SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0',
      );
    }
    return connection;
  }

  /** Two datastores that name one file share it. */
  attachment(file: DatabaseFile): Attachment {
    const known =
      this.attachments.get(file.path) ??
      new Attachment(
        file,
        [...this.attachments.values()].map(({ alias }) => alias),
        this.options.discardsChanges ? join(this.copies, `${this.attachments.size}.duckdb`) : undefined,
      );
    this.attachments.set(file.path, known);
    return known;
  }

  async close(): Promise<void> {
    this.instance.closeSync();
    rmSync(this.copies, { recursive: true, force: true });
    await this.pool.close();
  }
}
