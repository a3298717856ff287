import type { DeclaredColumn } from '../../algebra/column';
import { isNumber, type Type } from '../../algebra/types';
import type { Spelling } from '../../algebra/storage';
import { text } from './basics';
import { writeText } from './write-text';

export interface JsonStyle {
  readonly keyOf: (member: DeclaredColumn, at: number) => string;
  /** Set where dates are to have the patterns of their columns. */
  readonly isSpelt?: boolean;
  /** Set where each value is to be a string. */
  readonly isQuoted?: boolean;
}

/** A value as JSON text, with every digit of its numbers. NULL stays NULL. `sql` is repeated. */
export function writeJson(sql: string, type: Type, style: JsonStyle, spelling?: Spelling, depth = 0): string {
  if (type.kind === 'list') {
    const item = `json${depth}`;
    const items = `list_transform(${sql}, lambda ${item}: coalesce(${writeJson(item, type.of, style, spelling, depth + 1)}, 'null'))`;
    return `CASE WHEN ${sql} IS NOT NULL THEN concat('[', array_to_string(${items}, ','), ']') END`;
  }
  if (type.kind === 'record') {
    const values = type.members.map((_, at) => `struct_extract(${sql}, 'f${at}')`);
    return `CASE WHEN ${sql} IS NOT NULL THEN ${jsonObject(values, type.members, style, depth)} END`;
  }
  const written = style.isQuoted
    ? writeText(sql, type, spelling)
    : exchanged(sql, type, style.isSpelt ? spelling : undefined);
  if (!style.isQuoted && (isNumber(type) || type.kind === 'boolean')) return written;
  return `CASE WHEN ${sql} IS NOT NULL THEN CAST(to_json(${written}) AS VARCHAR) END`;
}

export function jsonObject(
  values: readonly string[],
  columns: readonly DeclaredColumn[],
  style: JsonStyle,
  depth = 0,
): string {
  const members = columns.map((column, at) => {
    const key = `${at > 0 ? ',' : '{'}${JSON.stringify(style.keyOf(column, at))}:`;
    return `${text(key)}, coalesce(${writeJson(values[at] ?? '', column.type, style, column.spelling, depth)}, 'null')`;
  });
  return `concat(${members.join(', ')}, '}')`;
}

/** A plain value as JSON and XML have it: a datetime has ISO 8601's `T`, unless it has a pattern. */
export function exchanged(sql: string, type: Type, spelling: Spelling = {}): string {
  const written = writeText(sql, type, spelling);
  return type.kind === 'datetime' && written === writeText(sql, type) ? `replace(${written}, ' ', 'T')` : written;
}
