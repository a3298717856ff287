import { Failure } from '../../../algebra/failure';
import type { Value } from '../../../algebra/scalar';
import { withoutZeros } from '../driver';
import type { OdbcColumn } from './library';

/** By the numbers that ODBC has for its types. */
const NAMES: Readonly<Record<string, readonly number[]>> = {
  char: [1, -8],
  varchar: [12, -9],
  text: [-1, -10, -11],
  decimal: [2, 3],
  integer: [4, 5, -6],
  bigint: [-5],
  real: [7],
  double: [6, 8],
  bit: [-7],
  binary: [-2, -3, -4],
  date: [9, 91],
  time: [10, 92, -154],
  timestamp: [11, 93],
};
const WIDE_TEXT = [-8, -9];
/** So many digits survive in a double. */
const DOUBLE_DIGITS = 15;

export function sqlTypeOf(
  { dataType, columnSize, decimalDigits }: Omit<OdbcColumn, 'name'>,
  ownName = `number ${dataType}`,
): string {
  const [name] = Object.entries(NAMES).find(([, numbers]) => numbers.includes(dataType)) ?? [];
  if (name === undefined) return `${ownName} of its driver`;
  if (name === 'text' || (name === 'varchar' && !(columnSize > 0))) return 'varchar';
  if (name === 'decimal')
    return columnSize > 0 && decimalDigits >= 0 ? `${name}(${columnSize},${decimalDigits})` : name;
  return name.endsWith('char')
    ? `${name}(${columnSize})`
    : name.startsWith('time')
      ? `${name}(${decimalDigits})`
      : name;
}

/** The package reads a decimal into a double, and each value into a buffer of the size that the driver names. */
export function textOf(value: unknown, column: OdbcColumn): Value {
  const { name, dataType, columnSize, decimalDigits } = column;
  const refuse = (problem: string): Failure => new Failure('database', `Through ODBC, the column ${name} ${problem}`);
  if (value === null || value === undefined) return null;
  // Its buffer has no room for an exponent, so 16777216 would arrive as 1.6777216.
  if (NAMES.real?.includes(dataType))
    throw refuse('is a REAL, whose digits cannot all be read. Cast it to DOUBLE PRECISION in the query.');
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString('hex').toUpperCase();
  if (typeof value === 'number' && NAMES.decimal?.includes(dataType)) {
    const text = value.toFixed(Math.max(0, decimalDigits));
    const isSure =
      columnSize <= DOUBLE_DIGITS
        ? text.length <= columnSize + 1
        : Number.isInteger(value) && Math.abs(value) < 10 ** DOUBLE_DIGITS;
    if (!isSure) throw refuse('has a number whose digits cannot all be read. Cast it to text in the query.');
    return columnSize <= DOUBLE_DIGITS ? text : String(value);
  }
  if (typeof value !== 'string') return (value as number | bigint).toString();
  if (WIDE_TEXT.includes(dataType) && columnSize > 0 && value.length > columnSize)
    throw refuse('has text that is longer than its driver says. Cast it to a longer type in a SQL source.');
  if (!WIDE_TEXT.includes(dataType) && dataType !== -10 && value.includes('\uFFFD'))
    throw refuse('has text that is not in UTF-8. Set the driver to Unicode.');
  if (NAMES.bit?.includes(dataType)) return String(value === '1');
  return NAMES.char?.includes(dataType)
    ? value.replace(/ +$/, '')
    : sqlTypeOf(column).startsWith('time')
      ? withoutZeros(value)
      : value;
}
