import type { DeclaredColumn } from '../../algebra/column';
import { asTexts, isNested } from '../../algebra/nested';
import { spellingOf, type Format } from '../../algebra/storage';
import { text } from '../../sql/duckdb/basics';
import { fitted } from '../../sql/duckdb/nested';
import { readText } from '../../sql/duckdb/read-text';
import type { Field } from './connector';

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

/** Reads a field's text, which is already NULL where the file says so. A nested one has a text for each value. */
export function fieldOf(sql: string, column: DeclaredColumn, format: Format): Field {
  const { type } = column;
  if (isNested(type)) {
    const fit = fitted(sql, asTexts(type), { ...column, nullable: true }, [text(column.name)]);
    return { ...fit, isGiven: 'false', text: "''" };
  }
  if (type.kind === 'varchar') {
    const given = format.trim ? trimmedSql(sql) : sql;
    return { value: readText(given, type), isGiven: `${sql} IS NOT NULL`, text: given };
  }
  // Programs that quote every field write a missing number as "". No number is lost by reading that as NULL.
  const missing = [...new Set(['', format.nullText])].map(text).join(', ');
  const exponents = format.type === 'delimited' || format.type === 'excel' ? 'unrounded' : 'any';
  return {
    value: readText(sql, type, { spelling: spellingOf(column, format), exponents }),
    isGiven: `${trimmedSql(sql)} NOT IN (${missing})`,
    text: sql,
  };
}
