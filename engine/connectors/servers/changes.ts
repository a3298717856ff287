import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredColumn } from '../../algebra/stored';
import { BIGINT, VARCHAR, type Type } from '../../algebra/types';
import { missingTable, storedColumn } from '../drift';
import type { Workbench } from '../duckdb/workbench';
import type { ServerConnection } from './connection';
import type { ServerDatabase } from './database';
import type { Path } from './driver';
import { spooledQuery, type Arrival } from './fetched';
import { Spool } from '../spool';

/** A server's own record of a table's changes. Its positions are texts that sort in the order of time. */
export interface ChangeLog {
  /** Gives the position that it has read up to, if the server has one yet. */
  read(request: ChangeRequest, take: Take): Promise<string | undefined>;
  /** Tells the server that it need not keep what lies before the position. */
  release?(connection: ServerConnection, subscription: string, position: string): Promise<void>;
}

type Take = (operation: ChangeKind, values: readonly Value[]) => void;

/** An update's earlier values, if they are known, come as a B right before its U. */
export type ChangeKind = 'I' | 'B' | 'U' | 'D';

export interface ChangeRequest {
  readonly connection: ServerConnection;
  readonly path: Path;
  readonly columns: readonly { readonly stored: StoredColumn; readonly declared: DeclaredColumn }[];
  readonly subscription: string;
  /** Left out the first time. */
  readonly after?: string;
}

/** Gives DuckDB's query for a table's changes: its declared columns, their sequence and their operation. */
export async function readChanges(
  database: ServerDatabase,
  table: Table,
  subscription: string,
  after: string | undefined,
  bench: Workbench,
): Promise<{ query: string; rows: number; reached: string | undefined }> {
  const connection = await database.asUser();
  const { changes } = connection.driver;
  if (!changes) throw noChangeLog(table);
  const found = await database.describe(table);
  if (!found) throw missingTable({ ...table, create: false });
  const columns = table.columns.map((declared) => ({ declared, stored: storedColumn(table, found, declared) }));
  const spool = new Spool(() => bench.scratchFile());
  let sequence = 1;
  const add: Take = (operation, values) =>
    spool.add([String(operation === 'B' ? sequence : sequence++), operation, ...values]);
  const keys = columns.flatMap(({ declared, stored }, at) =>
    (declared.isKey ?? found.keys.includes(stored.name)) ? [at] : [],
  );
  const request = { connection, path: database.pathOf(table), columns, subscription, after };
  const reached = await changes.read(request, withMovedKeys(keys, add));
  const own = (at: number, type: Type): Arrival => ({ at, sent: type, declared: { type, nullable: true }, what: '' });
  const arrivals = columns.map(({ declared: { type }, stored }, at) => ({
    at: at + 2,
    declared: { type, nullable: true },
    what: `${tableName(table)}.${stored.name}`,
  }));
  const spooled = { path: spool.flush(), rows: spool.rows, longest: spool.longest };
  return {
    query: spooledQuery(spooled, columns.length + 2, [...arrivals, own(0, BIGINT), own(1, VARCHAR)]),
    rows: spool.rows,
    reached,
  };
}

/** An update that changes a key is a delete and an insert, also where the server gives its earlier values. */
function withMovedKeys(keys: readonly number[], take: Take): Take {
  let before: readonly Value[] | undefined;
  return (operation, values) => {
    const earlier = before;
    before = operation === 'B' ? values : undefined;
    if (before) return;
    const isMoved = earlier && keys.some((at) => earlier[at] !== values[at]);
    if (earlier) take(isMoved ? 'D' : 'B', earlier);
    take(isMoved ? 'I' : operation, values);
  };
}

export function noChangeLog({ datastore }: Table): Failure {
  return new Failure(
    'database',
    `Changes can be read from SQL Server and PostgreSQL, and ${datastore} is neither. Use a table_comparison.`,
  );
}
