import { Engine, type EngineOptions } from '../../engine/connectors/duckdb/engine';

const idle: Engine[] = [];

/** Starting DuckDB takes longer than most tests do. So one is used again, by one piece of work at a time. */
export async function withEngine<Options extends EngineOptions, T>(
  options: Options,
  work: (own: Options) => Promise<T>,
) {
  if (options.memory ?? options.within) return work(options);
  const within = idle.pop() ?? new Engine();
  try {
    return await work({ ...options, within });
  } finally {
    const connection = within.connect();
    const [[left]] = await connection
      .rows("SELECT count(*) FROM duckdb_databases() WHERE NOT internal AND database_name <> 'memory'")
      .finally(() => connection.close());
    within.shared.attachments.clear();
    if (left === '0') idle.push(within);
    else await within.close();
  }
}
