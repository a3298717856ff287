import type { StoredColumn } from '../../../algebra/stored';
import * as types from '../../../algebra/types';
import type { Type, TypeKind } from '../../../algebra/types';
import { decline, type StoredType } from '../dialect';
import { baseOf, sizesOf, storedDecimal, storedMoment, varchar } from '../standard';

const NAMES: Partial<Record<TypeKind, string>> = {
  int: 'integer',
  bigint: 'bigint',
  double: 'double precision',
  varchar: 'text',
  date: 'date',
  time: 'time',
  datetime: 'timestamp',
  interval: 'interval',
  boolean: 'boolean',
  blob: 'bytea',
  null: 'text',
};
const LONGEST_VARCHAR = 10_485_760;

export function cast(sql: string, type: Type): string {
  return `CAST(${sql} AS ${nameOf(type) ?? decline('a value has no type')})`;
}

function nameOf(type: Type): string | undefined {
  return type.kind === 'decimal' ? `numeric(${type.precision},${type.scale})` : NAMES[type.kind];
}

export function columnType({ type }: { readonly type: Type }): string | undefined {
  return type.kind === 'varchar' && (type.length ?? Infinity) <= LONGEST_VARCHAR
    ? `varchar(${type.length})`
    : nameOf(type);
}

const asText = (sql: string): string => `CAST(${sql} AS text)`;

/** The names are those that `format_type` gives. The session's time zone is UTC. */
export function storedType({ sqlType, collation }: StoredColumn, wanted?: Type): StoredType {
  const [size] = sizesOf(sqlType);
  const base = sqlType.endsWith('[]') ? 'array' : baseOf(sqlType).replace(/^interval .*/, 'interval of parts');
  const write = (sql: string): string => `CAST(${sql} AS ${sqlType})`;
  switch (base) {
    case 'smallint':
    case 'integer':
      return { type: types.INT, ...(base === 'smallint' && widening(types.INT)) };
    case 'bigint':
      return { type: types.BIGINT };
    case 'numeric':
      return storedDecimal(sqlType, wanted, cast);
    case 'money':
      return { type: types.decimal(17, 2), read: (sql) => `CAST(${sql} AS numeric)`, write, mayRound: true };
    case 'real':
      return { type: types.DOUBLE, read: (sql) => cast(asText(sql), types.DOUBLE), write, mayRound: true };
    case 'double precision':
      return { type: types.DOUBLE };
    case 'text':
    case 'character varying':
      return { type: varchar(size), kin: collation };
    case 'character':
      return { type: varchar(size), read: asText, kin: `padded ${collation}`, isPadded: true };
    case 'boolean':
      return { type: types.BOOLEAN };
    case 'bytea':
      return { type: types.BLOB };
    case 'date':
      return { type: types.DATE };
    case 'time without time zone':
      return storedMoment(types.TIME, size ?? 6, (decimals) => `time(${decimals})`);
    case 'timestamp without time zone':
      return storedMoment(types.DATETIME, size ?? 6, (decimals) => `timestamp(${decimals})`);
    case 'timestamp with time zone':
      return { ...widening(types.DATETIME), type: types.DATETIME, write, mayRound: (size ?? 6) < 6 };
    case 'interval':
    case 'interval of parts':
      if (wanted?.kind === 'varchar') break;
      return {
        type: types.INTERVAL,
        read: inHours,
        misfit: hasMonths,
        fetched: inHours,
        write,
        mayRound: sqlType !== 'interval',
      };
  }
  // Every type has a text that it reads back. A cast cuts that to a type's size, where it has one.
  const kin = base === 'uuid' || base.endsWith('citext') ? base : undefined;
  return {
    type: varchar(base === 'uuid' ? 36 : undefined),
    read: asText,
    write,
    mayRound: size !== undefined || base === 'name' || base === '"char"',
    kin,
  };
}

function widening(type: Type): Pick<StoredType, 'read' | 'comparesAsStored'> {
  return { read: (sql) => cast(sql, type), comparesAsStored: true };
}

function inHours(sql: string): string {
  const days = `CAST(extract(day FROM ${sql}) AS integer)`;
  return `(${sql} - make_interval(days => ${days}) + make_interval(hours => 24 * ${days}))`;
}

function hasMonths(sql: string): string {
  return `date_trunc('month', ${sql}) <> interval '0'`;
}
