/**
 * Each statement that DuckDB is working on takes one of Node's threads, and Node has four unless it is told otherwise
 * before it uses any. On Windows only the environment that the process starts with counts.
 */
export function threadsForBranches(): NodeJS.ProcessEnv {
  return { UV_THREADPOOL_SIZE: process.env.UV_THREADPOOL_SIZE ?? '32' };
}
