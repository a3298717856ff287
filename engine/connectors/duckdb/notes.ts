import type { TableName } from '../../algebra/stored';
import { identifier } from '../../sql/dialect';
import { text } from '../../sql/duckdb/basics';
import type { NoteKind } from '../database';
import type { DuckDbDatabase } from './database';

/** The name carries the version of the table's format. */
export function notesTable(kind: NoteKind): TableName & { readonly schema: string } {
  return { schema: 'rowline_state', name: `${kind}_v1` };
}

export const NOTE_COLUMNS: Readonly<Record<NoteKind, readonly [name: string, value: string]>> = {
  commits: ['step', 'token'],
  positions: ['source', 'reached'],
};

export function notesDefinition(database: DuckDbDatabase, kind: NoteKind): string {
  const columns = NOTE_COLUMNS[kind].map((name) => `${name} VARCHAR`).join(', ');
  return `CREATE SCHEMA IF NOT EXISTS ${identifier(database.alias)}.${notesTable(kind).schema};
    CREATE TABLE IF NOT EXISTS ${database.nameOf(notesTable(kind))} (${columns})`;
}

export function noteWriting(database: DuckDbDatabase, kind: NoteKind, name: string, value: string): string {
  const table = database.nameOf(notesTable(kind));
  return `${notesDefinition(database, kind)};
    DELETE FROM ${table} WHERE ${NOTE_COLUMNS[kind][0]} = ${text(name)}; INSERT INTO ${table} VALUES (${text(name)}, ${text(value)})`;
}
