import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { temporaryPath } from '../../workspace/temporaries';

const SETTINGS = {
  disabled_optimizers: [
    // With it, TRY_CAST over a CSV file throws or drops the row.
    'type_pushdown',
    // It makes a join of a long IN list, and a join loses the order of rows.
    'in_clause',
    // It takes a part that stands twice out of TRY, whose failure then stops the statement.
    'common_subexpressions',
    // Its time grows with the cube of the steps, and the planner has shared what is read twice already.
    'common_subplan',
  ].join(),
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  max_expression_depth: '10000',
};

/** DuckDB itself. It is loaded for its first statement, since work that stays on a server has none. */
export class Instance {
  private starting?: Promise<DuckDBInstance>;
  private lending?: Promise<void>;

  constructor(private readonly memory: string | undefined) {}

  /** Loads it, and leaves it starting on another thread. A failure of that shows at the first statement. */
  async startEarly(): Promise<void> {
    this.started().catch(() => undefined);
    await import('./library');
  }

  async connect(): Promise<DuckDBConnection> {
    return (await this.started()).connect();
  }

  /** To be awaited before a statement that cleanses. */
  withParsers(): Promise<void> {
    return (this.lending ??= import('./cleansing').then(async ({ lendParsers }) => lendParsers(await this.connect())));
  }

  async close(): Promise<void> {
    (await this.starting?.catch(() => undefined))?.closeSync();
  }

  private started(): Promise<DuckDBInstance> {
    return (this.starting ??= import('./library').then(({ DuckDBInstance }) =>
      DuckDBInstance.create(':memory:', {
        ...SETTINGS,
        temp_directory: temporaryPath(),
        ...(this.memory && { memory_limit: this.memory }),
      }),
    ));
  }
}
