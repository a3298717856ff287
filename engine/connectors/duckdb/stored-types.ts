import { holdsAll } from '../../algebra/type-rules';
import { BIGINT, DATETIME, decimal, DOUBLE, INT, isInteger, isNumber, VARCHAR, type Type } from '../../algebra/types';
import { cast, sqlType as nameOf, typeOfSql } from '../../sql/duckdb/basics';
import { ifInRange, readText } from '../../sql/duckdb/read-text';
import { writeText } from '../../sql/duckdb/write-text';

/** Types that the language lacks, with one that it has for their values. Storing into one is exact, or fails. */
const RELATIVES = new Map<string, Type>([
  ['TINYINT', INT],
  ['SMALLINT', INT],
  ['UTINYINT', INT],
  ['USMALLINT', INT],
  ['UINTEGER', BIGINT],
  ['UBIGINT', decimal(20, 0)],
  ['HUGEINT', decimal(38, 0)],
  ['UUID', VARCHAR],
  ['JSON', VARCHAR],
  ['ENUM', VARCHAR],
]);

const ZONED = 'TIMESTAMP WITH TIME ZONE';

export function typeOf(sqlType: string): Type | undefined {
  return typeOfSql(sqlType) ?? RELATIVES.get(sqlType.replace(/\(.*\)$/s, ''));
}

/** The type to declare for a column. Whatever has no other is read as its text. */
export function readTypeOf(sqlType: string): Type {
  return (
    typeOf(sqlType) ??
    (sqlType === 'FLOAT' ? DOUBLE : sqlType.startsWith('TIMESTAMP') && !sqlType.endsWith(']') ? DATETIME : VARCHAR)
  );
}

/** Whether a column of DuckDB's type takes the values of this type without rounding or cutting them. */
export function canStore(sqlType: string, type: Type, isRounded = false): boolean {
  const stored = typeOf(sqlType);
  if (isRounded && isNumber(type) && (sqlType === 'FLOAT' || stored?.kind === 'decimal' || stored?.kind === 'double'))
    return true;
  return stored !== undefined && (holdsAll(stored, type) || (isInteger(stored) && isInteger(type)));
}

/** A stored column may have a collation, which would follow its values into every comparison. */
export function uncollated(sql: string, sqlType: string | undefined): string {
  return sqlType === 'VARCHAR' ? `(${sql} COLLATE "binary")` : sql;
}

export interface StoredValue {
  /** NULL where the stored value is not exactly one of the declared type. */
  readonly value: string;
  readonly text: string;
  readonly alwaysFits: boolean;
}

/** Reads a column of a table or a Parquet file as its declared type. */
export function storedValue(sql: string, sqlType: string, type: Type): StoredValue {
  const stored = sqlType === ZONED ? DATETIME : typeOf(sqlType);
  // An instant reads as UTC, so that the machine's time zone plays no part.
  const own = sqlType === ZONED ? `timezone('UTC', ${sql})` : cast(sql, stored ?? VARCHAR);
  const text = writeText(own, stored ?? VARCHAR);
  if (stored === undefined || !holdsAll(type, stored)) {
    return {
      value: readText(text, type, { exponents: stored?.kind === 'double' ? 'any' : undefined }),
      text,
      alwaysFits: false,
    };
  }
  // A stored value may still be NaN or infinite, or in a year that the language lacks.
  const typed = sqlType === nameOf(type) ? sql : cast(own, type);
  const value = ifInRange(typed, type);
  return { value, text, alwaysFits: value === typed };
}
