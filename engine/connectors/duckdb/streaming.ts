import { availableParallelism } from 'node:os';
import type { Connection } from './connection';

/** DuckDB gives a COPY a quarter of the limit, and a thread only for each 4 MB a column of that. */
const MEGABYTES_A_COLUMN = 4 * 4;
const LEAST_MEGABYTES = 160;

/**
 * Runs a statement that only passes rows of so many columns on to files. To keep their order, DuckDB would otherwise let
 * those that wait to be written pile up to a quarter of the memory.
 */
export async function streaming<T>(connection: Connection, columns: number, work: () => Promise<T>): Promise<T> {
  const megabytes = Math.max(LEAST_MEGABYTES, MEGABYTES_A_COLUMN * (columns * (availableParallelism() - 1) + 1));
  await connection.run(`SET operator_memory_limit = '${megabytes}MiB'`);
  try {
    return await work();
  } finally {
    await connection.runToEnd('RESET operator_memory_limit');
  }
}
