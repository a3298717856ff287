import type { Arithmetic } from '../../algebra/type-rules';
import {
  decimal,
  hasDate,
  isInteger,
  isNumber,
  sameType,
  scaleOf,
  wholeDigitsOf,
  type Type,
} from '../../algebra/types';
import type { Operand, Translation } from '../dialect';
import { cast, checked, raise } from './basics';
import { exactDivision } from './division';
import { writeText } from './write-text';

export function arithmetic(operator: Arithmetic): Translation {
  return ([left, right], result) => {
    if (!isNumber(left.type) || !isNumber(right.type)) return temporal(operator, left, right, result);
    const sql = numeric(operator, left, right, result);
    if ((operator !== '/' && operator !== '%') || Number(right.value ?? 0) !== 0) return sql;
    const problem = raise`Division by zero: ${writeText(left.sql, left.type)} ${`'${operator}'`} 0.`;
    return `CASE WHEN ${right.sql} = 0 AND ${left.sql} IS NOT NULL THEN ${problem} ELSE ${sql} END`;
  };
}

function as({ sql, type }: Operand, wanted: Type): string {
  return sameType(type, wanted) ? sql : cast(sql, wanted);
}

function numeric(operator: Arithmetic, left: Operand, right: Operand, result: Type): string {
  const plain = `(${as(left, result)} ${operator} ${as(right, result)})`;
  if (result.kind === 'double') return checked(plain, result);
  if (result.kind !== 'decimal') return plain;
  if (operator === '/') return exactDivision(left, right, result);
  if (operator !== '*') return cast(plain, result);
  // DuckDB keeps the product of two narrow decimals in 18 digits, and overflows there. Wide factors lift that.
  const digits = result.precision > 18 ? 19 : 0;
  const factor = (operand: Operand): string => {
    const scale = scaleOf(operand.type);
    return as(operand, decimal(Math.max(wholeDigitsOf(operand.type), digits - scale), scale));
  };
  return cast(`${factor(left)} * ${factor(right)}`, result);
}

function temporal(operator: Arithmetic, left: Operand, right: Operand, result: Type): string {
  if (result.kind === 'int') return cast(`${left.sql} - ${right.sql}`, result);
  // An interval is kept as microseconds alone, so that equal lengths of time look equal.
  if (result.kind === 'interval') return `to_microseconds(epoch_us(${left.sql}) ${operator} epoch_us(${right.sql}))`;
  const shift = ({ sql, type }: Operand): string => (isInteger(type) ? `to_days(CAST(${sql} AS INTEGER))` : sql);
  const sql = cast(`${shift(left)} ${operator} ${shift(right)}`, result);
  return hasDate(result) ? checked(sql, result) : sql;
}
