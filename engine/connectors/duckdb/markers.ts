import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import type { Connection } from './connection';
import type { Database } from './database';

/** Proof that a load was committed, written in the load's own transaction. Each step keeps only its latest. */
export interface Marker {
  readonly step: string;
  readonly token: string;
}

/** Its name carries the version of its format. */
const MARKERS = { schema: 'rowline_state', name: 'commits_v1' };

function tableDefinition(database: Database): string {
  return `CREATE SCHEMA IF NOT EXISTS ${identifier(database.alias)}.${MARKERS.schema};
    CREATE TABLE IF NOT EXISTS ${database.nameOf(MARKERS)} (step VARCHAR, token VARCHAR)`;
}

/** For parallel loads, to be called before their transactions begin, which could not both make the table. */
export function prepareMarkers(database: Database): Promise<void> {
  return database.alone(async (connection) => void (await connection.run(tableDefinition(database))));
}

export async function writeMarker(database: Database, transaction: Connection, { step, token }: Marker): Promise<void> {
  const table = database.nameOf(MARKERS);
  await transaction.run(`${tableDefinition(database)};
    DELETE FROM ${table} WHERE step = ${text(step)}; INSERT INTO ${table} VALUES (${text(step)}, ${text(token)})`);
}

export async function hasMarker(database: Database, connection: Connection, token: string): Promise<boolean> {
  await database.open('read');
  if (!(await database.describe(MARKERS))) return false;
  return (await connection.rows(`SELECT 1 FROM ${database.nameOf(MARKERS)} WHERE token = ${text(token)}`)).length > 0;
}
