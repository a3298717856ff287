import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { text } from '../../sql/duckdb/basics';
import { findNamed, namesOf, sameName } from '../../syntax/names';
import type { DuckDbDatabase } from './database';
import { declaredValue } from './table-reader';
import type { Workbench } from './workbench';

/** Runs a user's query, and gives one for the declared columns of its result. */
export async function extractQuery(
  database: DuckDbDatabase,
  sql: string,
  columns: readonly DeclaredColumn[],
  bench: Workbench,
): Promise<string> {
  const table = bench.scratchName();
  await database.open('read');
  // `query` refuses everything but one SELECT.
  await database
    .asUser((connection) => connection.run(`CREATE TABLE memory.main.${table} AS SELECT * FROM query(${text(sql)})`))
    .catch((error: unknown) => {
      if (!(error instanceof Failure) || !/query\(\) function|single SELECT/.test(error.message)) throw error;
      throw new Failure('database', `A source takes one SELECT whose columns are known beforehand. ${error.message}`);
    });
  const described = (await bench.connection.rows(`DESCRIBE ${table}`)).map(([name, sqlType]) => ({
    name: name ?? '',
    sqlType: sqlType ?? '',
  }));
  // The table has got other names for those that the query has twice.
  const written = await database.asUser((connection) => connection.rows(`DESCRIBE ${sql}`));
  const values = columns.map((column) => {
    if (written.filter(([name]) => sameName(name ?? '', column.name)).length > 1)
      throw new Failure('database', `The query has two columns '${column.name}'. Give one another name with AS.`);
    const found = findNamed(described, column.name);
    if (found) return declaredValue(found, column, `The query's column ${found.name}`, column.nullable);
    throw new Failure(
      'database',
      `The query has no column '${column.name}', only ${namesOf(described).join(', ')}. Name it with AS.`,
    );
  });
  return `SELECT ${values.join(', ')} FROM memory.main.${table}`;
}
