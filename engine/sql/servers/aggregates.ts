import { BIGINT, isInteger, wholeDigitsOf, type Type } from '../../algebra/types';
import { oneOrZero } from './conversions';
import { decline, type ServerDialect } from './dialect';
import { as, narrowed } from './numbers';
import { condition, rankOf, type Operand } from './operand';

export function sum(value: Operand, result: Type, dialect: ServerDialect): string {
  if (result.kind === 'double') decline('a sum of doubles depends on the order of adding');
  const sql = `sum(${isInteger(value.type) && dialect.sumsNarrowly ? as(value, result, dialect) : value.sql})`;
  // Where decimals keep all their digits, and no table has rows enough to overflow, a cast would only cost time.
  const hasRoom = wholeDigitsOf(result) - wholeDigitsOf(value.type) >= wholeDigitsOf(BIGINT);
  return dialect.productDigits === Infinity && value.type.kind === 'decimal' && hasRoom
    ? sql
    : narrowed(sql, result, dialect);
}

/** Where it need not be `inOrder`, any of the values will do. */
export function extreme(name: 'min' | 'max', value: Operand, inOrder: boolean, dialect: ServerDialect): string {
  if (value.type.kind === 'boolean') return condition(`(${name}(${oneOrZero(value, dialect)}) = 1)`, dialect).sql;
  return `${name}(${inOrder || value.type.kind === 'blob' ? rankOf(value, dialect) : value.sql})`;
}
