import { isExact, type Type } from '../../algebra/types';
import type { Connection } from '../../connectors/duckdb/connection';
import { literal, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import type { DataView } from '../view-data/data-view';
import { SYMPTOMS } from './symptoms';
import type { Figure } from './types';

/** A table with a row for each set of values. `c0` says how many rows have it, and the values are `c1`, `c2` and so on. */
export interface Counts {
  readonly table: string;
  readonly types: readonly Type[];
  readonly connection: Connection;
}

const LONGEST_PATTERN = 60;

export function isBlank(value: string): string {
  return String.raw`regexp_full_match(${value}, '[\s\pZ]*')`;
}

/** In the symbols of `match_pattern`. Replacing whole runs would be quicker, but would lose their lengths. */
export function patternOf(value: string): string {
  const digits = `regexp_replace(left(${value}, ${LONGEST_PATTERN}), '[0-8]', '9', 'g')`;
  const letters = String.raw`regexp_replace(regexp_replace(${digits}, '[^\PL\p{Lu}]', 'x', 'g'), '\p{Lu}', 'X', 'g')`;
  return `(${letters} || CASE WHEN length(${value}) > ${LONGEST_PATTERN} THEN '…' ELSE '' END)`;
}

export function wordsOf(value: string): string {
  return String.raw`list_distinct(regexp_extract_all(${value}, '[^\s\pZ,;:()"]+'))`;
}

/** Keys of different types are compared as they are shown. */
export function sameKeys(
  own: readonly (readonly [sql: string, type: Type])[],
  others: Pick<Counts, 'types'>,
  alias: string,
): string {
  const tests = own.map(([sql, type], at) => {
    const [other, otherType = type] = [`${alias}.c${at + 1}`, others.types[at]];
    const areAlike = type.kind === otherType.kind || (isExact(type) && isExact(otherType));
    return areAlike ? `${sql} = ${other}` : `${writeText(sql, type)} = ${writeText(other, otherType)}`;
  });
  return tests.join(' AND ');
}

/** Hands `use` the condition for a figure's rows. `rows` is a table expression for all, which the condition sees as `own`. */
export async function withCondition<T>(
  figure: Figure,
  view: DataView,
  rows: string,
  use: (condition: string) => Promise<T>,
): Promise<T> {
  const keys = figure.columns.map((name) => {
    const at = view.find(name);
    return [`own.c${at}`, view.relation.columns[at]?.type as Type] as const;
  });
  if (!('other' in figure)) return use(conditionOf(figure, keys, rows));
  const { subject, columns, filters = [] } = figure.other;
  const other = await view.open(subject);
  return other.counting(
    filters,
    columns.map((name) => other.find(name)),
    (counts) => {
      const isFound = `EXISTS (SELECT 1 FROM ${counts.table} other WHERE ${sameKeys(keys, counts, 'other')})`;
      return use(
        figure.kind === 'matched'
          ? isFound
          : [...keys.map(([sql]) => `${sql} IS NOT NULL`), `NOT ${isFound}`].join(' AND '),
      );
    },
  );
}

function conditionOf(
  figure: Exclude<Figure, { other: unknown }>,
  keys: readonly (readonly [sql: string, type: Type])[],
  rows: string,
): string {
  const [[value, type]] = keys as [readonly [string, Type]];
  const [names, shown] = [keys.map(([sql]) => sql), writeText(value, type)];
  const among = (test: string): string => `own.rowid IN (SELECT own.rowid FROM ${rows} own QUALIFY ${test})`;
  switch (figure.kind) {
    case 'nulls':
      return names.map((name) => `${name} IS NULL`).join(' OR ');
    case 'blanks':
      return isBlank(shown);
    case 'zeros':
      return `regexp_full_match(${shown}, '0([.]0*)?')`;
    case 'distinct':
      return `${value} IS NOT NULL AND ${among(`own.rowid = min(own.rowid) OVER (PARTITION BY ${value})`)}`;
    case 'repeated':
      return among(`count(*) OVER (PARTITION BY ${names.join(', ')}) > 1`);
    case 'contradicting': {
      const sizeOf = (own: readonly string[]): string => `count(*) OVER (PARTITION BY ${own.join(', ')})`;
      return among(`${sizeOf(names.slice(0, -1))} > ${sizeOf(names)}`);
    }
    case 'value':
      return `${shown} = ${text(figure.text)}`;
    case 'pattern':
      return `${patternOf(shown)} = ${text(figure.text)}`;
    case 'word':
      return `list_contains(${wordsOf(shown)}, ${text(figure.text)})`;
    case 'symptom':
      return SYMPTOMS.find(({ name }) => name === figure.text)?.test(shown) ?? 'false';
    case 'range':
      return `${value} BETWEEN ${literal(figure.from, type)} AND ${literal(figure.to, type)}`;
    case 'length':
      return `length(${shown}) BETWEEN ${Number(figure.from)} AND ${Number(figure.to)}`;
  }
}
