import type { DeclaredColumn } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { text } from '../../sql/duckdb/basics';
import { readText } from '../../sql/duckdb/read-text';
import type { Field } from '../files/connector';

/** Whether the blanks around a field are dropped before it is compared with `null_text`. */
export function isTrimmed({ type }: DeclaredColumn, format: Format): boolean {
  return format.trim || type.kind !== 'varchar';
}

export function trimmed(field: string): string {
  let [start, end] = [0, field.length];
  while (start < end && (field[start] === ' ' || field[start] === '\t')) start++;
  while (end > start && (field[end - 1] === ' ' || field[end - 1] === '\t')) end--;
  return field.slice(start, end);
}

export function trimmedSql(sql: string): string {
  return `trim(${sql}, ${text(' \t')})`;
}

/** Reads a field's text, which is already NULL where the file says so. */
export function fieldOf(sql: string, { type }: DeclaredColumn, format: Format): Field {
  if (type.kind === 'varchar') {
    const given = format.trim ? trimmedSql(sql) : sql;
    return { value: readText(given, type), isGiven: `${sql} IS NOT NULL`, text: given };
  }
  // Programs that quote every field write a missing number as "". No number is lost by reading that as NULL.
  const missing = [...new Set(['', format.nullText])].map(text).join(', ');
  return {
    value: readText(sql, type, { spelling: format.spelling, exponents: 'unrounded' }),
    isGiven: `${trimmedSql(sql)} NOT IN (${missing})`,
    text: sql,
  };
}
