import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryPath } from '../../workspace/temporaries';
import { ConnectionPool } from '../servers/pool';
import { Attachment, MemoryAttachment, type DatabaseFile } from './attachment';
import { Connection, type Supervision } from './connection';
import { Instance } from './instance';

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

/** What the engines of one process have in common. */
interface Shared {
  readonly instance: Instance;
  readonly attachments: Map<string, Attachment>;
  /** How many pieces of work are under way that may write while others read: `parallel` steps, and the jobs of a server. */
  parallelSteps: number;
}

/** The embedded DuckDB. It holds no database file by itself: a workbench attaches those for as long as it needs them. */
export class Engine {
  readonly shared: Shared;
  readonly pool: ConnectionPool;
  private readonly copies = temporaryPath();

  /** It has to be closed. */
  constructor(readonly options: EngineOptions = {}) {
    const { within, isInMemory, memory } = options;
    const instance = within?.shared.instance ?? new Instance(memory);
    this.shared = within && !isInMemory ? within.shared : { instance, attachments: new Map(), parallelSteps: 0 };
    this.pool = new ConnectionPool(options);
  }

  connect(): Connection {
    return new Connection(this.shared.instance, this.options);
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
    if (!within) await this.shared.instance.close();
    else if (isInMemory) {
      const connection = this.connect();
      for (const { alias, isOpen } of this.shared.attachments.values())
        if (isOpen) await connection.runToEnd(`DETACH ${alias}`);
      connection.close();
    }
    rmSync(this.copies, { recursive: true, force: true });
    await this.pool.close();
  }
}
