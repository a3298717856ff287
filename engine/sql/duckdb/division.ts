import { isInteger, scaleOf, wholeDigitsOf, type Type } from '../../algebra/types';
import type { Operand } from '../dialect';
import { cast, share } from './basics';

/** Digits that the numerator and denominator may have, leaving room to double them, in 64 and in 128 bits. */
const SMALL = 17;
const LARGE = 37;

/**
 * Divides exact numbers as integers and rounds half away from zero. DuckDB's `/` gives a double, and its
 * `decimal_division` rounds half to even. The divisor must not be zero.
 */
export function exactDivision(dividend: Operand, divisor: Operand, result: Type): string {
  const scale = scaleOf(result);
  const shift = scale - scaleOf(dividend.type) + scaleOf(divisor.type);
  const digits = Math.max(digitsOf(dividend.type) + shift, digitsOf(divisor.type));
  const integer = digits <= SMALL ? 'BIGINT' : 'HUGEINT';
  const power = (exponent: number): string => `CAST('1${'0'.repeat(exponent)}' AS ${integer})`;
  const quotient = share([unscaled(dividend, integer), unscaled(divisor, integer)], (a, b) => {
    if (shift > LARGE) return longDivision(a, b, shift);
    const short = `((2 * ${a} * ${power(shift)} + sign(${a}) * abs(${b})) // (2 * ${b}))`;
    if (digits <= LARGE) return short;
    const fits = `abs(${a}) < ${power(LARGE - shift)} AND abs(${b}) < ${power(LARGE)}`;
    return `CASE WHEN ${fits} THEN ${short} ELSE ${longDivision(a, b, shift)} END`;
  });
  const unit = `CAST('0.${'1'.padStart(scale, '0')}' AS DECIMAL(${scale},${scale}))`;
  return cast(`CAST(${quotient} AS DECIMAL(${digits <= SMALL ? 18 : 38},0)) * ${unit}`, result);
}

function digitsOf(type: Type): number {
  return wholeDigitsOf(type) + scaleOf(type);
}

/** The number's digits without its point. */
function unscaled({ sql, type }: Operand, integer: string): string {
  const scale = scaleOf(type);
  if (isInteger(type) || scale === 0) return `CAST(${sql} AS ${integer})`;
  if (digitsOf(type) + scale <= SMALL)
    return `CAST(${sql} * CAST(${10 ** scale} AS DECIMAL(${scale + 1},0)) AS ${integer})`;
  return `CAST(replace(CAST(${sql} AS VARCHAR), '.', '') AS ${integer})`;
}

/** One digit at a time, for a dividend that would not fit 128 bits once it is shifted. */
function longDivision(a: string, b: string, shift: number): string {
  const start = `[abs(${a}) // abs(${b}), abs(${a}) % abs(${b})]`;
  const next = `[qr[1] * 10 + qr[2] * 10 // abs(${b}), qr[2] * 10 % abs(${b})]`;
  const steps = `list_resize(CAST([] AS HUGEINT[][]), ${shift})`;
  return share([`list_reduce(${steps}, lambda qr, digit: ${next}, ${start})`], (last) => {
    return `(sign(${a}) * sign(${b}) * (${last}[1] + CAST(${last}[2] >= abs(${b}) - ${last}[2] AS INTEGER)))`;
  });
}
