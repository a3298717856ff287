import type { StoredColumn } from '../../../algebra/stored';
import * as types from '../../../algebra/types';
import type { Type, TypeKind } from '../../../algebra/types';
import { decline, type ColumnDefinition, type StoredType } from '../dialect';
import { baseOf, sizesOf, storedDecimal, storedFloat, storedMoment, varchar } from '../standard';

export const BINARY = 'Latin1_General_BIN2';
const [LONGEST_NVARCHAR, KEY_CHARACTERS] = [4000, 440];

const NAMES: Partial<Record<TypeKind, string>> = {
  int: 'int',
  bigint: 'bigint',
  double: 'float',
  date: 'date',
  time: 'time(6)',
  datetime: 'datetime2(6)',
  boolean: 'bit',
  blob: 'varbinary(max)',
  null: 'nvarchar(1)',
};

function nvarchar(units: number): string {
  return `nvarchar(${units > LONGEST_NVARCHAR ? 'max' : units})`;
}

/** A character may take two units, and one more is left for the mark that `key` adds. */
function nameOf(type: Type): string | undefined {
  if (type.kind === 'varchar') return nvarchar(2 * (type.length ?? Infinity) + 1);
  return type.kind === 'decimal' ? `decimal(${type.precision},${type.scale})` : NAMES[type.kind];
}

export function cast(sql: string, type: Type): string {
  return `CAST(${sql} AS ${nameOf(type) ?? decline(`SQL Server has no ${types.typeName(type)}`)})`;
}

/** Keys have a binary collation, so that `a` and `A` are two. */
export function columnType({ type, isKey, keyWidth = 1, isScratch }: ColumnDefinition): string | undefined {
  const room = isKey ? Math.floor(KEY_CHARACTERS / keyWidth) : Infinity;
  if (type.kind === 'blob' && isKey) return `varbinary(${room})`;
  if (type.kind !== 'varchar') return nameOf(type);
  if (isScratch) return `${nameOf(type)} COLLATE ${BINARY}`;
  return nvarchar(Math.min(type.length ?? Infinity, room)) + (isKey ? ` COLLATE ${BINARY}` : '');
}

export function storedType({ sqlType, collation }: StoredColumn, wanted?: Type): StoredType | undefined {
  const [size] = sizesOf(sqlType);
  const base = baseOf(sqlType);
  const write = (sql: string): string => `CAST(${sql} AS ${sqlType})`;
  const widened = (type: Type): StoredType => ({ type, read: (sql) => cast(sql, type), comparesAsStored: true });
  const text = varchar(size);
  switch (base) {
    case 'tinyint':
    case 'smallint':
      return widened(types.INT);
    case 'int':
      return { type: types.INT };
    case 'bigint':
      return { type: types.BIGINT };
    case 'bit':
      return { type: types.BOOLEAN };
    case 'decimal':
    case 'numeric':
      return storedDecimal(sqlType, wanted, cast);
    case 'money':
    case 'smallmoney':
      return widened(types.decimal(base === 'money' ? 15 : 6, 4));
    case 'float':
      return { type: types.DOUBLE };
    case 'real':
      return storedFloat('real', (sql) => `CAST(${sql} AS varchar(30))`, cast);
    case 'nvarchar':
    case 'sysname':
      return { type: text, kin: collation };
    case 'nchar':
      return { type: text, read: (sql) => `rtrim(${sql})`, kin: collation, isPadded: true };
    case 'varchar':
    case 'char':
    case 'text': {
      // A character that the column's code page lacks would be stored as `?`.
      const narrowed = (sql: string): string =>
        `CAST(${cast(sql, types.VARCHAR)}${collation ? ` COLLATE ${collation}` : ''} AS varchar(${size ?? 'max'}))`;
      const read = (sql: string): string => cast(base === 'char' ? `rtrim(${sql})` : sql, text);
      return {
        type: text,
        read,
        write: narrowed,
        mayRound: true,
        isPadded: base === 'char',
        kin: base === 'text' ? undefined : collation,
      };
    }
    case 'ntext':
    case 'xml':
    case 'json':
      return { type: text, read: (sql) => cast(sql, text) };
    case 'hierarchyid':
      return { type: text, read: (sql) => cast(sql, varchar(1999)), write };
    case 'uniqueidentifier':
      // A cast would cut longer text to 36 characters.
      return { type: varchar(36), read: (sql) => `lower(${cast(sql, varchar(36))})`, write, kin: base };
    case 'binary':
      return { type: types.BLOB, write, mayRound: true };
    case 'varbinary':
      return { type: types.BLOB };
    case 'image':
    case 'timestamp':
    case 'rowversion':
    case 'geometry':
    case 'geography':
      return { type: types.BLOB, read: (sql) => cast(sql, types.BLOB), write };
    case 'date':
      return { type: types.DATE };
    case 'time':
      return storedMoment(types.TIME, size ?? 7, (decimals) => `time(${decimals})`);
    case 'datetime2':
      return storedMoment(types.DATETIME, size ?? 7, (decimals) => `datetime2(${decimals})`);
    // It counts 300ths of a second, and shows them as milliseconds.
    case 'datetime':
    case 'smalldatetime':
      return { type: types.DATETIME, read: (sql) => `CAST(${sql} AS datetime2(3))`, write, mayRound: true };
    case 'datetimeoffset': {
      if (wanted?.kind !== 'datetime')
        return { type: varchar(34), read: (sql) => `CONVERT(nvarchar(34), ${sql}, 121)`, write };
      const inUtc = (sql: string, decimals: number): string =>
        `CAST(switchoffset(${sql}, '+00:00') AS datetime2(${decimals}))`;
      const misfit = (sql: string): string => `${inUtc(sql, 6)} <> ${inUtc(sql, 7)}`;
      const fine = (size ?? 7) > 6 ? { misfit, fetched: (sql: string) => inUtc(sql, 7) } : {};
      return { type: wanted, read: (sql) => inUtc(sql, 6), write, mayRound: (size ?? 7) < 6, ...fine };
    }
    default:
      return undefined;
  }
}
