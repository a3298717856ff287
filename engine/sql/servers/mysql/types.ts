import type { StoredColumn } from '../../../algebra/stored';
import * as types from '../../../algebra/types';
import type { Type, TypeKind } from '../../../algebra/types';
import { decline, type ColumnDefinition, type StoredType } from '../dialect';
import { baseOf, sizesOf, storedDecimal, storedFloat, storedMoment, varchar } from '../standard';

const SHARED: Partial<Record<TypeKind, string>> = {
  double: 'DOUBLE',
  date: 'DATE',
  time: 'TIME(6)',
  datetime: 'DATETIME(6)',
};
const CASTS = {
  ...SHARED,
  int: 'SIGNED',
  bigint: 'SIGNED',
  boolean: 'SIGNED',
  varchar: 'CHAR',
  null: 'CHAR',
  blob: 'BINARY',
};
const COLUMNS = { ...SHARED, int: 'INT', bigint: 'BIGINT', boolean: 'BOOLEAN', blob: 'LONGBLOB' };

const MOST_DECIMALS = 30;
/** A row has room for 65,535 bytes beside its LONGTEXTs, and a key for 3,072. A character may take four. */
const [LONGEST_VARCHAR, KEY_CHARACTERS] = [255, 760];

function nameIn(names: Partial<Record<TypeKind, string>>, type: Type): string | undefined {
  if (type.kind !== 'decimal') return names[type.kind];
  return type.scale > MOST_DECIMALS ? undefined : `DECIMAL(${type.precision},${type.scale})`;
}

export function cast(sql: string, type: Type): string {
  return `CAST(${sql} AS ${nameIn(CASTS, type) ?? decline(`MySQL has no ${types.typeName(type)}`)})`;
}

/** Keys have the exact collation, so that `a` and `A` are two. */
export function columnType(
  { type, isKey, keyWidth = 1, isScratch }: ColumnDefinition,
  exact: string,
): string | undefined {
  const room = Math.floor(KEY_CHARACTERS / keyWidth);
  if (type.kind === 'blob' && isKey) return `VARBINARY(${room})`;
  if (type.kind !== 'varchar') return nameIn(COLUMNS, type);
  const length = type.length ?? Infinity;
  const name = isKey
    ? `VARCHAR(${Math.min(length, room)})`
    : length > LONGEST_VARCHAR
      ? 'LONGTEXT'
      : `VARCHAR(${length})`;
  return `${name} CHARACTER SET utf8mb4${isKey || isScratch ? ` COLLATE ${exact}` : ''}`;
}

/** The names are those of `information_schema.columns.column_type`. The session's time zone is UTC. */
export function storedType({ sqlType, collation }: StoredColumn, wanted?: Type): StoredType | undefined {
  const [size, scale] = sizesOf(sqlType);
  const [base, ...marks] = baseOf(sqlType.replace(/^(enum|set)\(.*/s, '$1')).split(' ');
  const isUnsigned = marks.includes('unsigned');
  // Arithmetic on an unsigned number cannot go below zero.
  const signed = (type: Type): StoredType =>
    isUnsigned || base === 'bit' || base === 'year'
      ? { type, read: (sql) => cast(`${sql} + 0`, type), comparesAsStored: true }
      : { type };
  const asText = (sql: string): string => cast(sql, types.VARCHAR);
  switch (base) {
    case 'tinyint':
    case 'bit':
      if (size !== 1 || (wanted && wanted.kind !== 'boolean'))
        return signed(base === 'bit' ? types.decimal(20, 0) : types.INT);
      return {
        type: types.BOOLEAN,
        read: (sql) => `(${sql} <> 0)`,
        misfit: (sql) => `${sql} NOT IN (0, 1)`,
        fetched: (sql) => `${sql} + 0`,
        comparesAsStored: true,
      };
    case 'smallint':
    case 'mediumint':
      return signed(types.INT);
    case 'year':
      return {
        ...signed(types.INT),
        comparesAsStored: false,
        write: (sql) => `CASE WHEN ${sql} NOT BETWEEN 1 AND 99 THEN ${sql} ELSE 0 END`,
        mayRound: true,
      };
    case 'int':
      return signed(isUnsigned ? types.BIGINT : types.INT);
    case 'bigint':
      return signed(isUnsigned ? types.decimal(20, 0) : types.BIGINT);
    case 'decimal':
      return storedDecimal(sqlType, wanted, cast);
    case 'float':
    case 'double':
      // One with a number of decimals rounds in a way of its own.
      if (scale !== undefined)
        return {
          type: types.DOUBLE,
          read: (sql) => cast(asText(sql), types.DOUBLE),
          write: (sql) => `round(${sql}, ${scale})`,
          mayRound: true,
        };
      return base === 'float' ? storedFloat('FLOAT', asText, cast) : { type: types.DOUBLE };
    case 'char':
    case 'varchar':
    case 'tinytext':
    case 'text':
    case 'mediumtext':
    case 'longtext':
      return { type: varchar(size), kin: collation, isPadded: base === 'char' };
    // They would take a number for a position, and another letter case or order for their own.
    case 'enum':
    case 'set': {
      const members = sqlType.match(/'(?:[^']|'')*'/g) ?? [];
      const own = (sql: string): string => {
        if (base === 'enum')
          return `CASE WHEN ${sql} IN (${members.join(', ')}) THEN ${sql} ELSE concat(${sql}, '?') END`;
        const chosen = members.map((member) => `CASE WHEN find_in_set(${member}, ${sql}) THEN ${member} END`);
        return `CASE WHEN ${sql} IS NOT NULL THEN concat_ws(',', ${chosen.join(', ')}) END`;
      };
      return { type: types.VARCHAR, read: asText, write: own, mayRound: true };
    }
    case 'json':
    case 'uuid':
    case 'inet4':
    case 'inet6':
      return { type: varchar(base === 'uuid' ? 36 : undefined), read: asText };
    case 'binary':
      return { type: types.BLOB, write: (sql) => `rpad(${sql}, ${size}, X'00')`, mayRound: true };
    case 'varbinary':
    case 'tinyblob':
    case 'blob':
    case 'mediumblob':
    case 'longblob':
      return { type: types.BLOB };
    case 'date':
      return { type: types.DATE, misfit: hasZero };
    case 'datetime':
    case 'timestamp':
      return { ...storedMoment(types.DATETIME, size ?? 0, (decimals) => `DATETIME(${decimals})`), misfit: hasZero };
    case 'time': {
      const stored = storedMoment(types.TIME, size ?? 0, (decimals) => `TIME(${decimals})`);
      return { ...stored, misfit: (sql) => `(${sql} < TIME '00:00:00' OR hour(${sql}) > 23)` };
    }
    default:
      return undefined;
  }
}

/** As in 0000-00-00, which older databases are full of. */
function hasZero(sql: string): string {
  return `(year(${sql}) = 0 OR month(${sql}) = 0 OR dayofmonth(${sql}) = 0)`;
}
