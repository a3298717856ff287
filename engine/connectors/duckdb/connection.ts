import type {
  DuckDBAppender,
  DuckDBConnection,
  DuckDBExtractedStatements,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
} from '@duckdb/node-api';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import type { Instance } from './instance';

export interface Supervision {
  readonly signal?: AbortSignal;
  /** How far the current piece of work is, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

const POLL_MILLISECONDS = 100;
const TRACK_PROGRESS =
  'SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0';
const CONFLICT_ADVICE =
  ' A parallel branch is changing the same rows. Run the two one after the other, or give the statement an sql() of its own.';

const ADVICE = [
  [/^Out of Memory.*max_temp_directory_size/s, ' Make room in the temporary folder.'],
  [/Out of Memory Error/, ' Allow more with --memory.'],
  [/No space left on device|not enough space on the disk/, ' Make room on that disk.'],
] as const;

/** An error of DuckDB's. Its `kind` is what DuckDB calls it, such as `Constraint` or `Out of Range`. */
export class DuckDbFailure extends Failure {
  readonly kind: string;
  /** Whether another transaction was changing the same rows. */
  readonly isConflict: boolean;

  constructor(readonly original: string) {
    const [, kind = '', text = original] = /(\w[\w ]*?) Error: ([^]*)/.exec(original) ?? [];
    const [cause = ''] = text.split(/\n+(?:LINE \d+:|Possible solutions)/);
    const isConflict = kind === 'TransactionContext' && /conflict/i.test(cause);
    const advice = isConflict ? CONFLICT_ADVICE : (ADVICE.find(([sign]) => sign.test(original))?.[1] ?? '');
    const line = cause.trim().replace(/\s*\n\s*/g, ' ');
    super(kind === 'IO' ? 'file_access' : 'database', advice ? line.replace(/\.?$/, '.') + advice : line);
    this.kind = kind;
    this.isConflict = isConflict;
  }
}

export function stopIfCancelled({ signal }: Supervision): void {
  if (signal?.aborted) throw new Failure('cancelled', 'Cancelled.');
}

/** Runs one statement at a time, which can be watched and cancelled. It connects for the first. */
export class Connection {
  private readonly statements: DuckDBPreparedStatement[] = [];
  private opening?: Promise<DuckDBConnection>;
  private inner?: DuckDBConnection;
  private isClosed = false;

  constructor(
    private readonly instance: Instance,
    private readonly supervision: Supervision,
  ) {}

  run(sql: string): Promise<DuckDBMaterializedResult> {
    return this.supervised((inner) => inner.run(sql));
  }

  statementsIn(sql: string): Promise<number> {
    return this.worded(async (inner) => (await extracted(inner, sql))?.count ?? 0);
  }

  /** Runs a user's statements, and refuses to drop in silence what they leave uncommitted. */
  async runAndCommit(sql: string): Promise<DuckDBMaterializedResult | undefined> {
    const result = await this.runEach(sql);
    // This fails within a transaction, and only there.
    await this.runToEnd('BEGIN').catch(() => {
      throw new Failure(
        'database',
        'This SQL begins a transaction and does not commit it, so it was rolled back. End it with COMMIT.',
      );
    });
    return result;
  }

  /** Runs a user's statements, and refuses one that would end the open transaction. */
  async runWithinTransaction(sql: string): Promise<void> {
    const { StatementType } = await import('./library');
    await this.runEach(sql, ({ statementType }) => {
      if (statementType === StatementType.TRANSACTION)
        throw new Failure(
          'database',
          "This SQL runs in the load's transaction, and cannot begin or end one. Leave that out.",
        );
    });
  }

  /** Gives the result of the last query, or else of the last statement. The driver's own `run` gives the first query's. */
  private runEach(
    sql: string,
    check?: (statement: DuckDBPreparedStatement) => void,
  ): Promise<DuckDBMaterializedResult | undefined> {
    return this.supervised(async (inner) => {
      const { ResultReturnType } = await import('./library');
      const statements = await extracted(inner, sql);
      let [query, last]: (DuckDBMaterializedResult | undefined)[] = [];
      for (let at = 0; statements && at < statements.count; at++) {
        stopIfCancelled(this.supervision);
        const statement = await statements.prepare(at);
        try {
          check?.(statement);
          last = await statement.run();
          if (last.returnType === ResultReturnType.QUERY_RESULT) query = last;
        } finally {
          statement.destroySync();
        }
      }
      return query ?? last;
    });
  }

  /** For a statement that must not be cancelled, such as a commit. */
  runToEnd(sql: string): Promise<DuckDBMaterializedResult> {
    return this.worded((inner) => inner.run(sql));
  }

  /** For a small result of texts and counts. */
  async rows(sql: string): Promise<Value[][]> {
    const rows = await (await this.run(sql)).getRows();
    return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
  }

  /** Prepares a query of one parameter, for a small result of texts. It lasts as long as the connection. */
  async prepare(sql: string): Promise<(parameter: string) => Promise<Value[][]>> {
    const statement = await this.worded((inner) => inner.prepare(sql));
    this.statements.push(statement);
    return (parameter) =>
      this.supervised(async () => {
        statement.bindVarchar(1, parameter);
        const result = await statement.run();
        // The result is whole, so asking for its chunks takes no turn of another thread.
        return Array.from({ length: result.chunkCount }, (_, at) => result.getChunk(at).getRows() as Value[][]).flat();
      });
  }

  appender(table: string): Promise<DuckDBAppender> {
    return this.worded((inner) => inner.createAppender(table, 'main', 'memory'));
  }

  /** Rolls back a transaction that is still open. */
  close(): void {
    for (const statement of this.statements.splice(0)) statement.destroySync();
    this.isClosed = true;
    this.inner?.closeSync();
  }

  private async supervised<T>(work: (inner: DuckDBConnection) => Promise<T>): Promise<T> {
    stopIfCancelled(this.supervision);
    // An interrupt that comes just before the statement starts is lost, so it is repeated.
    const timer = setInterval(() => this.poll(), POLL_MILLISECONDS);
    try {
      return await this.worded(work);
    } catch (error) {
      stopIfCancelled(this.supervision);
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  private poll(): void {
    const { signal, onProgress } = this.supervision;
    if (signal?.aborted) this.inner?.interrupt();
    const percentage = onProgress && this.inner ? this.inner.progress.percentage : -1;
    if (percentage >= 0) onProgress?.(percentage / 100);
  }

  private async worded<T>(work: (inner: DuckDBConnection) => Promise<T>): Promise<T> {
    try {
      return await work(await (this.opening ??= this.open()));
    } catch (error) {
      throw error instanceof Failure ? error : new DuckDbFailure((error as Error).message);
    }
  }

  private async open(): Promise<DuckDBConnection> {
    const inner = await this.instance.connect();
    if (this.supervision.onProgress) await inner.run(TRACK_PROGRESS);
    if (this.isClosed) inner.closeSync();
    return (this.inner = inner);
  }
}

/** Gives undefined for SQL that has no statement, such as a comment. The driver takes that for an error. */
async function extracted(inner: DuckDBConnection, sql: string): Promise<DuckDBExtractedStatements | undefined> {
  try {
    return await inner.extractStatements(sql);
  } catch (error) {
    const extended = await inner.extractStatements(`${sql}\n;SELECT 1`).catch(() => undefined);
    if (extended?.count !== 1) throw error;
    return undefined;
  }
}
