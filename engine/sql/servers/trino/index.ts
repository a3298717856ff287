import type { StoredColumn } from '../../../algebra/stored';
import * as types from '../../../algebra/types';
import type { Type, TypeKind } from '../../../algebra/types';
import { decline, type ServerDialect, type StoredType } from '../dialect';
import * as standard from '../standard';
import { baseOf, quoted, sizesOf, STANDARD, storedMoment, varchar } from '../standard';

const NAMES: Partial<Record<TypeKind, string>> = {
  int: 'integer',
  bigint: 'bigint',
  double: 'double',
  varchar: 'varchar',
  date: 'date',
  time: 'time(6)',
  datetime: 'timestamp(6)',
  boolean: 'boolean',
  blob: 'varbinary',
  null: 'varchar',
};

function nameOf(type: Type): string | undefined {
  return type.kind === 'decimal' ? `decimal(${type.precision},${type.scale})` : NAMES[type.kind];
}

function cast(sql: string, type: Type): string {
  return `CAST(${sql} AS ${nameOf(type) ?? decline(`Trino has no ${types.typeName(type)}`)})`;
}

function storedType({ sqlType }: StoredColumn, wanted?: Type): StoredType | undefined {
  const [size] = sizesOf(sqlType);
  const write = (sql: string): string => `CAST(${sql} AS ${sqlType})`;
  const asText = (sql: string): string => cast(sql, types.VARCHAR);
  switch (baseOf(sqlType)) {
    case 'tinyint':
    case 'smallint':
      return { type: types.INT, read: (sql) => cast(sql, types.INT), comparesAsStored: true };
    case 'integer':
      return { type: types.INT };
    case 'bigint':
      return { type: types.BIGINT };
    case 'decimal':
      return standard.storedDecimal(sqlType, wanted, cast);
    case 'real':
      return standard.storedFloat('real', asText, cast);
    case 'double':
      return { type: types.DOUBLE };
    case 'boolean':
      return { type: types.BOOLEAN };
    case 'varchar':
      return { type: varchar(size) };
    case 'char':
      return { type: varchar(size), read: (sql) => `trim(TRAILING ' ' FROM ${asText(sql)})`, isPadded: true };
    case 'json':
      return { type: types.VARCHAR, read: (sql) => `json_format(${sql})`, write: (sql) => `json_parse(${sql})` };
    case 'uuid':
    case 'ipaddress':
    case 'time with time zone':
      return { type: types.VARCHAR, read: asText, write };
    case 'varbinary':
      return { type: types.BLOB };
    case 'date':
      return { type: types.DATE };
    case 'time':
      return storedMoment(types.TIME, size ?? 3, (decimals) => `time(${decimals})`);
    case 'timestamp':
      return storedMoment(types.DATETIME, size ?? 3, (decimals) => `timestamp(${decimals})`);
    case 'timestamp with time zone':
      if (wanted?.kind === 'varchar' || (size ?? 3) > 6) return { type: types.VARCHAR, read: asText, write };
      return {
        type: types.DATETIME,
        read: (sql) => cast(`${sql} AT TIME ZONE 'UTC'`, types.DATETIME),
        write,
        mayRound: size !== 6,
      };
    default:
      return undefined;
  }
}

const UNDONE = (): never => decline('Trino changes rows by MERGE alone');

export const trino: ServerDialect = {
  ...STANDARD,
  title: 'Trino',
  // It turns the count of a constant into count(*), and forgets the DISTINCT.
  unfolded: (sql) => `CASE WHEN rand() >= 0 THEN ${sql} END`,
  productDigits: types.MAX_PRECISION,
  cast,
  storedType,
  literal: (value, type) => standard.standardLiteral(value, type, cast),
  finite: (sql) => `CASE WHEN ${STANDARD.unless(`NOT is_finite(${sql})`)} THEN ${sql} END`,
  text: {
    ...standard.STANDARD_TEXT,
    length: (sql) => cast(`length(${sql})`, types.INT),
    concat: (parts) => `(${parts.map((part) => `coalesce(${part}, '')`).join(' || ')})`,
    cased: (name, sql) => ({
      sql: `${name}(${sql})`,
      doubt: `regexp_like(${sql}, ${quoted(`[^${standard.CASED_ALIKE}]`)})`,
    }),
  },
  dates: {
    part: (unit, sql) => cast(`${unit}(${sql})`, types.INT),
    days: (from, to) => cast(`date_diff('day', ${from}, ${to})`, types.INT),
    add: (unit, sql, count) => `date_add('${unit}', ${count}, ${sql})`,
  },
  tables: {
    ...standard.STANDARD_TABLES,
    // Not every connector keeps a length, and Rowline checks it anyway.
    columnType: ({ type }) => nameOf(type),
    newName: (name) => name.toLowerCase(),
    begin: undefined,
    savepoint: undefined,
    undoesDefinitions: false,
    hasConstraints: false,
    createSchema: (name, database) => `CREATE SCHEMA IF NOT EXISTS ${database}.${name}`,
    hold: (table, query) => `CREATE TABLE ${table} AS\n${query}`,
    update: UNDONE,
    delete: UNDONE,
    rename: (pairs) => pairs.map(([from, to]) => `ALTER TABLE ${from} RENAME TO ${to}`),
  },
};
