import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { Source } from '../../planner/placement';
import { nested } from '../../sql/servers/block';
import { namesOf, sameName } from '../../syntax/names';
import type { Workbench } from '../duckdb/workbench';
import { ServerFailure } from './connection';
import type { ServerDatabase } from './database';
import type { ResultColumn } from './driver';
import { spooledQuery } from './fetched';
import { Spool } from '../spool';
import { isQuery, statementsIn } from './statements';

/** A user's query as a table that further work can be pushed onto. Undefined where it cannot stand in brackets. */
export async function describeQuery(
  { server, settings }: ServerDatabase,
  sql: string,
): Promise<Pick<Source, 'from' | 'stored'> | undefined> {
  if (!isQuery(sql))
    throw new Failure(
      'database',
      'A source takes one SELECT, which changes nothing. Run other SQL with sql() in a script.',
    );
  const { connection, dialect } = server;
  // Its names are those of its own datastore, which need not be the one that the connection was made for.
  const isAtHome = settings.database === server.settings.database && settings.schema === server.settings.schema;
  if (!dialect.computes || !isAtHome) return undefined;
  const from = nested(connection.wire.asUser?.(statementsIn(sql).join()) ?? statementsIn(sql).join());
  const { savepoint } = dialect.tables;
  const isGuarded = savepoint && (await connection.isInTransaction());
  let columns: readonly ResultColumn[] = [];
  if (isGuarded) await connection.run(savepoint.set);
  try {
    await connection.run(`SELECT * FROM ${from} q WHERE 1 = 0`, {
      columns: (found) => (columns = found),
      row: () => undefined,
    });
  } catch (error) {
    if (!(error instanceof ServerFailure) || error.kind === 'connection') throw error;
    if (isGuarded) await connection.run(savepoint.undo);
    return undefined;
  }
  if (columns.some(({ name }, at) => columns.findIndex((other) => sameName(other.name, name)) < at)) return undefined;
  const isText = (column: ResultColumn): boolean => dialect.storedType(column)?.type.kind === 'varchar';
  return {
    from,
    stored: { columns: columns.map((column) => ({ ...column, collation: isText(column) ? `of ${sql}` : undefined })) },
  };
}

/** Runs a user's query just as it is written, and gives DuckDB's query for the declared columns of its result. */
export async function runQuery(
  database: ServerDatabase,
  sql: string,
  declared: readonly DeclaredColumn[],
  bench: Workbench,
): Promise<{ query: string; rows: number }> {
  if (!isQuery(sql))
    throw new Failure(
      'database',
      'A source takes one SELECT, which changes nothing. Run other SQL with sql() in a script.',
    );
  const spool = new Spool(() => bench.scratchFile());
  let columns: readonly ResultColumn[] = [];
  await database.receive(sql, 'read', {
    columns: (found) => (columns = found),
    row: (values) => spool.add(['0', ...values]),
  });
  const arrivals = declared.map((column) => {
    const [found, other] = columns.filter(({ name }) => sameName(name, column.name));
    if (other)
      throw new Failure('database', `The query has two columns '${column.name}'. Give one another name with AS.`);
    if (!found)
      throw new Failure(
        'database',
        `The query has no column '${column.name}', only ${namesOf(columns).join(', ')}. Name it with AS.`,
      );
    return { at: columns.indexOf(found) + 1, declared: column, what: `The query's column ${found.name}` };
  });
  const { rows } = spool;
  return {
    rows,
    query: spooledQuery({ path: spool.flush(), rows, longest: spool.longest }, columns.length + 1, arrivals),
  };
}
