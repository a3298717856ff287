import type { DeclaredColumn } from '../../algebra/column';
import type { StoredColumn } from '../../algebra/stored';
import { holdsAll } from '../../algebra/type-rules';
import { isExact, sameType, typeName } from '../../algebra/types';
import { conversion } from './conversions';
import { decline, type ServerDialect, type StoredType } from './dialect';
import { guarded, type Operand } from './operand';

/** A column that is passed on as it is stored, and becomes a value of its declared type only where one is needed. */
export interface Reading {
  readonly column: StoredColumn;
  readonly stored: StoredType;
  readonly declared: DeclaredColumn;
  /** How a message names it. */
  readonly what: string;
}

/** The stored value as one of the stored column's type. */
export function ownValue(sql: string, { column, stored }: Pick<Reading, 'column' | 'stored'>): Operand {
  const { type, kin } = stored;
  const isLoose = type.kind === 'varchar' && column.collation !== undefined;
  const isBare = stored.comparesAsStored ?? (!stored.read && type.kind !== 'varchar');
  return {
    sql: stored.read?.(sql) ?? sql,
    type,
    isLoose,
    bare: isBare ? sql : undefined,
    stored: kin === undefined ? undefined : { sql, kin },
  };
}

/** The stored value as one of its declared type. It fails where that does not hold it exactly. */
export function declaredValue(sql: string, reading: Reading, dialect: ServerDialect): Operand {
  const { column, stored, declared, what } = reading;
  const own = ownValue(sql, reading);
  const misfit = declared.isRounded ? undefined : stored.misfit?.(sql);
  const value: Operand = {
    ...own,
    sql: misfit === undefined ? own.sql : guarded(misfit, own.sql, dialect),
    // A comparison has to see the rounded value.
    bare: declared.isRounded && stored.misfit ? undefined : own.bare,
  };
  if (sameType(own.type, declared.type)) return value;
  if (own.type.kind === 'varchar' && declared.type.kind === 'varchar') {
    const limited = conversion(value, declared.type, dialect);
    // Testing the length would hide the column from its index.
    const plain = limited.sql === value.sql || stored.read || own.isLoose ? undefined : { sql, kin: '' };
    return { ...limited, stored: own.stored ?? plain, bare: own.bare };
  }
  if (holdsAll(declared.type, own.type)) return conversion(value, declared.type, dialect);
  const narrows = isExact(own.type)
    ? isExact(declared.type)
    : own.type.kind === 'datetime' && declared.type.kind === 'date';
  if (!narrows) decline(`${what} is stored as ${column.sqlType}, but declared as ${typeName(declared.type)}`);
  const narrow = conversion(value, declared.type, dialect);
  return { ...narrow, sql: guarded(`${narrow.sql} <> ${value.sql}`, narrow.sql, dialect), bare: value.bare };
}
