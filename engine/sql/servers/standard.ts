import type { Value } from '../../algebra/scalar';
import { DOUBLE, decimal, isExact, MAX_PRECISION, type Type } from '../../algebra/types';
import { identifier } from '../dialect';
import { decline, type ServerDialect, type StoredType, type TableSql, type TextSql } from './dialect';

export function quoted(value: string): string {
  if (value.includes('\0')) decline('a text holds the character NUL');
  return `'${value.replaceAll("'", "''")}'`;
}

/** A constant in standard SQL. A dialect writes those itself that it spells otherwise. */
export function standardLiteral(value: Value, type: Type, cast: ServerDialect['cast']): string {
  if (value === null) return cast('NULL', type);
  if (type.kind === 'varchar') return quoted(value);
  if (type.kind === 'boolean') return value.toUpperCase();
  if (type.kind === 'blob') return `X${quoted(value)}`;
  const isPlain = type.kind === 'int' && /^\d+$/.test(value);
  return isPlain ? value : cast(isExact(type) && value.length < 19 ? value : quoted(value), type);
}

/** The numbers in brackets behind a type's name. */
export function sizesOf(sqlType: string): number[] {
  return (/\(([-\d, ]+)\)/.exec(sqlType)?.[1]?.split(',') ?? []).map(Number);
}

/** A type's name without them. */
export function baseOf(sqlType: string): string {
  return sqlType.replace(/\(.*\)/s, '').toLowerCase();
}

export function varchar(length: number | undefined): Type {
  return { kind: 'varchar', length };
}

/** A decimal of any size, as the type that is wanted or else as the nearest that the language has. */
export function storedDecimal(sqlType: string, wanted: Type | undefined, cast: ServerDialect['cast']): StoredType {
  const [precision = Infinity, scale = precision === Infinity ? 10 : 0] = sizesOf(sqlType);
  if (precision <= MAX_PRECISION && scale >= 0 && scale <= precision)
    return { type: decimal(precision - scale, scale) };
  const kept = Math.max(0, Math.min(scale, Math.max(MAX_PRECISION - (precision - scale), 10)));
  const type = wanted && isExact(wanted) ? wanted : decimal(MAX_PRECISION - kept, kept);
  const read = (sql: string): string => cast(sql, type);
  const write = (sql: string): string => `CAST(${sql} AS ${sqlType.replace(/\).*/, ')')})`;
  const rounding = precision === Infinity ? {} : { write, mayRound: true };
  return { type, read, misfit: (sql) => `${read(sql)} <> ${sql}`, comparesAsStored: true, ...rounding };
}

/** A float of four bytes, as the double with the digits that it shows. `shown` gives those as text, perhaps too few. */
export function storedFloat(name: string, shown: (sql: string) => string, cast: ServerDialect['cast']): StoredType {
  const write = (sql: string): string => `CAST(${sql} AS ${name})`;
  const short = (sql: string): string => cast(shown(sql), DOUBLE);
  const read = (sql: string): string =>
    `CASE WHEN ${write(short(sql))} = ${sql} THEN ${short(sql)} ELSE ${cast(sql, DOUBLE)} END`;
  return { type: DOUBLE, read, write, mayRound: true };
}

/** A time or a datetime with this many decimals. `name` spells its type with others. */
export function storedMoment(type: Type, decimals: number, name: (decimals: number) => string): StoredType {
  if (decimals <= 6) return { type, write: (sql) => `CAST(${sql} AS ${name(decimals)})`, mayRound: decimals < 6 };
  const read = (sql: string): string => `CAST(${sql} AS ${name(6)})`;
  return { type, read, misfit: (sql) => `${read(sql)} <> ${sql}`, comparesAsStored: true };
}

/** A LIKE pattern in which nothing but `%` and `_` is special, given that `!` escapes. */
export function escapedPattern(pattern: string, special = /!/g): string {
  return pattern.replace(special, '!$&');
}

/** The characters whose case every server agrees on: Latin-1, without µ and ÿ, whose capitals lie outside it. */
export const CASED_ALIKE = '\u0001-´¶-þ';

export const STANDARD: Omit<
  ServerDialect,
  'title' | 'text' | 'dates' | 'tables' | 'literal' | 'cast' | 'storedType' | 'productDigits'
> = {
  computes: true,
  identifier,
  unless: (problem) => `1 / CASE WHEN ${problem} THEN 0 ELSE 1 END = 1`,
  finite: (sql) => sql,
  same: (a, b, filler) => `(coalesce(${a}, ${filler}) = coalesce(${b}, ${filler}) AND (${a} IS NULL) = (${b} IS NULL))`,
  limited: (query, count) => `${query}\nLIMIT ${count}`,
  isLenient: false,
  anyOrder: '',
  hasNullsLast: true,
  hasFullJoin: true,
  count: 'count',
};

export const STANDARD_TEXT: Omit<TextSql, 'concat' | 'cased'> = {
  exact: (sql) => sql,
  collated: (sql) => sql,
  isLoose: false,
  key: (sql) => sql,
  ordered: (sql) => sql,
  longestKey: Infinity,
  sought: quoted,
  length: (sql) => `char_length(${sql})`,
  substring: (sql, start, count) => `substr(${sql}, ${start}, ${count})`,
  withoutBlanks: (side, sql) => `trim(${side === 'ltrim' ? 'LEADING' : 'TRAILING'} ' ' FROM ${sql})`,
  like: (sql, pattern) => `(${sql} LIKE ${quoted(escapedPattern(pattern))} ESCAPE '!')`,
};

export const STANDARD_TABLES: Omit<TableSql, 'columnType' | 'update' | 'delete'> = {
  newName: (name) => name,
  begin: 'START TRANSACTION',
  savepoint: { set: 'SAVEPOINT rowline', undo: 'ROLLBACK TO SAVEPOINT rowline', release: 'RELEASE SAVEPOINT rowline' },
  undoesDefinitions: true,
  hasConstraints: true,
  createSchema: (name) => `CREATE SCHEMA IF NOT EXISTS ${name}`,
  replaceView: 'CREATE OR REPLACE VIEW',
  rereadsScratch: true,
  hold: (table, query) => `CREATE TEMPORARY TABLE ${table} AS\n${query}`,
  tuning: () => [],
};

export function assignments(settings: readonly (readonly [column: string, value: string])[], prefix = ''): string {
  return settings.map(([column, value]) => `${prefix}${column} = ${value}`).join(', ');
}
