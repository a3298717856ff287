import type { DeclaredColumn } from '../../algebra/column';
import { holdsAll } from '../../algebra/type-rules';
import type { Type } from '../../algebra/types';
import type { Field } from '../../planner/placement';
import { literal, sqlType } from '../../sql/duckdb/basics';
import { declaredValue } from '../duckdb/table-reader';
import type { Spooled } from './driver';
import { spoolTable, unescaped } from '../spool';

/** DuckDB reads these exactly, and every other type by rules of its own. */
const READ_AS_THEY_ARE: readonly Type['kind'][] = ['int', 'bigint', 'double', 'boolean'];

/** A field of a spool file, and what it is to become. */
export interface Arrival {
  /** Its position in a line. */
  readonly at: number;
  /** The type that its text is sure to be of, if any. */
  readonly sent?: Type;
  /** Set for a double that stands for a float of four bytes. */
  readonly isFloat?: boolean;
  readonly declared: Pick<DeclaredColumn, 'type' | 'nullable'>;
  readonly what: string;
  readonly advice?: string;
}

export function arrivalOf({ column, reading }: Field, at: number, label: string): Arrival {
  const declared = { type: column.type, nullable: true };
  if (!reading) return { at, sent: column.type, declared, what: `${label}, column ${column.name}` };
  const { stored, what } = reading;
  const isRaw = stored.misfit !== undefined && !reading.declared.isRounded;
  const advice =
    isRaw && stored.read && stored.type.kind !== 'boolean'
      ? ' If it may be rounded, declare the column `rounded: true`.'
      : undefined;
  return { at, sent: isRaw ? undefined : stored.type, isFloat: stored.isFloat, declared, what, advice };
}

/** Whether the column is fetched, and of a type whose values are all of its declared one. */
export function needsNoConversion(column: Arrival | Type): boolean {
  return 'at' in column && column.sent !== undefined && holdsAll(column.declared.type, column.sent);
}

/** DuckDB's query for the rows of a spool file whose lines have `width` fields. A column that was not fetched is NULL. */
export function spooledQuery(
  { path, longest, rows }: Spooled,
  width: number,
  columns: readonly (Arrival | Type)[],
): string {
  const sqlTypes = Array<string>(width).fill('VARCHAR');
  const fields = columns.flatMap((column, place) => {
    if (!('at' in column)) return [];
    const { at, sent, isFloat, declared } = column;
    const isTyped = sent !== undefined && READ_AS_THEY_ARE.includes(sent.kind);
    if (isTyped) sqlTypes[at] = isFloat ? 'FLOAT' : sqlType(sent);
    const isBlob = sent?.kind === 'blob';
    const mayEscape = !sent || sent.kind === 'varchar' || !holdsAll(declared.type, sent);
    const value = isBlob ? `from_hex(ltrim(f${at}, '\\x'))` : !isTyped && mayEscape ? unescaped(`f${at}`) : `f${at}`;
    return [{ place, sql: `${value} AS c${place}`, sqlType: isBlob ? 'BLOB' : (sqlTypes[at] ?? '') }];
  });
  const values = columns.map((column, place) => {
    if (!('at' in column)) return literal(null, column);
    const own = { name: `c${place}`, sqlType: fields.find((field) => field.place === place)?.sqlType ?? '' };
    return rows > 0
      ? declaredValue(own, column.declared, column.what, column.declared.nullable, column.advice)
      : literal(null, column.declared.type);
  });
  if (rows === 0) return `SELECT ${values.join(', ')} WHERE false`;
  return `SELECT ${values.join(', ')} FROM (SELECT ${['0', ...fields.map(({ sql }) => sql)].join(', ')} FROM ${spoolTable(path, sqlTypes, longest)})`;
}
