import type { DuckDBAppender, DuckDBConnection, DuckDBMaterializedResult } from '@duckdb/node-api';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';

export interface Supervision {
  readonly signal?: AbortSignal;
  /** How far the current piece of work is, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

const POLL_MILLISECONDS = 100;

/** An error of DuckDB's. Its `kind` is what DuckDB calls it, such as `Constraint` or `Out of Range`. */
export class DuckDbFailure extends Failure {
  readonly kind: string;

  constructor(readonly original: string) {
    const [, kind = '', text = original] = /(\w[\w ]*?) Error: ([^]*)/.exec(original) ?? [];
    const [cause = ''] = text.split(/\n+(?:LINE \d+:|Possible solutions)/);
    const advice = kind === 'Out of Memory' ? ' Allow more with --memory.' : '';
    super(kind === 'IO' ? 'file_access' : 'database', cause.trim().replace(/\s*\n\s*/g, ' ') + advice);
    this.kind = kind;
  }
}

export function stopIfCancelled({ signal }: Supervision): void {
  if (signal?.aborted) throw new Failure('cancelled', 'Cancelled.');
}

/** Runs one statement at a time, which can be watched and cancelled. */
export class Connection {
  constructor(
    private readonly inner: DuckDBConnection,
    private readonly supervision: Supervision,
  ) {}

  async run(sql: string): Promise<DuckDBMaterializedResult> {
    stopIfCancelled(this.supervision);
    // An interrupt that comes just before the statement starts is lost, so it is repeated.
    const timer = setInterval(() => this.poll(), POLL_MILLISECONDS);
    try {
      return await this.finish(sql);
    } catch (error) {
      stopIfCancelled(this.supervision);
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  /** For a statement that must not be cancelled, such as a commit. */
  async finish(sql: string): Promise<DuckDBMaterializedResult> {
    try {
      return await this.inner.run(sql);
    } catch (error) {
      throw new DuckDbFailure((error as Error).message);
    }
  }

  /** For a small result of texts and counts. */
  async rows(sql: string): Promise<Value[][]> {
    const rows = await (await this.run(sql)).getRows();
    return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
  }

  appender(table: string): Promise<DuckDBAppender> {
    return this.inner.createAppender(table, 'main', 'memory');
  }

  /** Rolls back a transaction that is still open. */
  close(): void {
    this.inner.closeSync();
  }

  private poll(): void {
    const { signal, onProgress } = this.supervision;
    if (signal?.aborted) this.inner.interrupt();
    const percentage = onProgress ? this.inner.progress.percentage : -1;
    if (percentage >= 0) onProgress?.(percentage / 100);
  }
}
