import type { Value } from '../../../algebra/scalar';
import type { StoredColumn } from '../../../algebra/stored';
import * as types from '../../../algebra/types';
import type { Type, TypeKind } from '../../../algebra/types';
import { decline, type ColumnDefinition, type ServerDialect, type StoredType } from '../dialect';
import { baseOf, quoted, sizesOf, STANDARD, STANDARD_TABLES, STANDARD_TEXT, varchar } from '../standard';

const UNKNOWN = (): never => decline('Rowline does not know the SQL of the database behind ODBC');

const NAMES: Partial<Record<TypeKind, string>> = {
  int: 'INTEGER',
  bigint: 'DECIMAL(19,0)',
  double: 'DOUBLE PRECISION',
  date: 'DATE',
  time: 'TIME(6)',
  datetime: 'TIMESTAMP(6)',
  boolean: 'BOOLEAN',
};
const LONGEST_VARCHAR = 4000;

function columnType({ type }: ColumnDefinition): string | undefined {
  if (type.kind === 'varchar') return `VARCHAR(${type.length ?? LONGEST_VARCHAR})`;
  return type.kind === 'decimal' ? `DECIMAL(${type.precision},${type.scale})` : NAMES[type.kind];
}

/** The driver turns ODBC's escapes into its database's own words. */
function literal(value: Value, type: Type): string {
  if (value === null) return 'NULL';
  if (types.isExact(type)) return `(${value})`;
  if (type.kind === 'date') return `{d ${quoted(value)}}`;
  if (type.kind === 'datetime') return `{ts ${quoted(value)}}`;
  return type.kind === 'varchar' ? quoted(value) : UNKNOWN();
}

/** The names are those of ODBC's own types, such as `DECIMAL(9,2)` for `SQL_DECIMAL`. */
function storedType({ sqlType }: StoredColumn, wanted?: Type): StoredType | undefined {
  const [size, scale = 0] = sizesOf(sqlType);
  // The driver package would pass the number through a double.
  const fetched = (sql: string): string => `CAST(${sql} AS VARCHAR(100))`;
  switch (baseOf(sqlType)) {
    case 'integer':
      return { type: types.INT };
    case 'bigint':
      return { type: types.BIGINT, fetched };
    case 'decimal':
      if (size !== undefined && size <= types.MAX_PRECISION)
        return { type: types.decimal(size - scale, scale), fetched };
      return { type: wanted && types.isExact(wanted) ? wanted : types.decimal(28, 10), fetched };
    case 'real':
      return { type: types.DOUBLE, fetched: (sql) => `(${sql} * 1E0)`, isFloat: true };
    case 'double':
      return { type: types.DOUBLE };
    case 'bit':
      return { type: types.BOOLEAN };
    case 'char':
      return { type: varchar(size), read: (sql) => `{fn RTRIM(${sql})}` };
    case 'varchar':
      return { type: varchar(size), kin: 'text' };
    case 'binary':
      return { type: types.BLOB };
    case 'date':
      return { type: types.DATE };
    case 'time':
      return { type: types.TIME, fetched };
    case 'timestamp':
      return { type: types.DATETIME };
    default:
      return undefined;
  }
}

export const odbc: ServerDialect = {
  ...STANDARD,
  title: 'The database behind ODBC',
  computes: false,
  productDigits: 0,
  literal,
  storedType,
  // Only a comparison casts, and that then takes the value as it is.
  cast: (sql) => sql,
  unless: UNKNOWN,
  same: UNKNOWN,
  limited: (query) => query,
  text: { ...STANDARD_TEXT, key: UNKNOWN, ordered: UNKNOWN, like: UNKNOWN, concat: UNKNOWN, cased: UNKNOWN },
  dates: { part: UNKNOWN, days: UNKNOWN, add: UNKNOWN },
  tables: {
    ...STANDARD_TABLES,
    replaceView: undefined,
    columnType,
    undoesDefinitions: false,
    createSchema: (name) => `CREATE SCHEMA ${name}`,
    update: UNKNOWN,
    delete: UNKNOWN,
  },
};
