/**
 * The rows of these queries, which have `width` columns, one after another.
 *
 * DuckDB streams a shared table expression to its readers through a small buffer, and deadlocks if one of them has to
 * wait for another: a LIMIT beside a COPY is enough. It does not stream in a statement that recurses, so each one does.
 */
export function statement(definitions: readonly string[], queries: readonly string[], width: number): string {
  const recursion = 'WITH RECURSIVE once (n) AS (SELECT 0 UNION ALL SELECT n FROM once WHERE n > 0)';
  const noRows = `${recursion} SELECT ${Array(width).fill('NULL').join(', ')} FROM once WHERE n > 0`;
  return `WITH ${definitions.join(',\n')}\n${[...queries, noRows].map((query) => `(${query})`).join('\nUNION ALL ')}`;
}
