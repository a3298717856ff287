import type { Arithmetic } from '../../algebra/type-rules';
import {
  BIGINT,
  decimal,
  isInteger,
  MAX_PRECISION,
  sameType,
  scaleOf,
  wholeDigitsOf,
  type Type,
} from '../../algebra/types';
import { decline, type ServerDialect } from './dialect';
import { guarded, type Operand } from './operand';

type Quantity = Pick<Operand, 'sql' | 'type' | 'value'>;

/** A product with no more decimals than this keeps them on every server, however long it is. */
const SAFE_SCALE = 6;
const RANGES = { int: ['-2147483648', '2147483647'], bigint: ['-9223372036854775808', '9223372036854775807'] } as const;

export function as({ sql, type }: Quantity, wanted: Type, dialect: ServerDialect): string {
  return sameType(type, wanted) ? sql : dialect.cast(sql, wanted);
}

export function numeric(
  operator: Arithmetic,
  left: Quantity,
  right: Quantity,
  result: Type,
  dialect: ServerDialect,
): string {
  const sql = computed(operator, left, right, result, dialect);
  const mayBeZero = (operator === '/' || operator === '%') && Number(right.value ?? 0) === 0;
  return mayBeZero && dialect.isLenient ? guarded(`${right.sql} = 0`, sql, dialect) : sql;
}

function computed(operator: Arithmetic, left: Quantity, right: Quantity, result: Type, dialect: ServerDialect): string {
  if (result.kind === 'double') {
    if (operator === '%') decline('servers differ on the remainder of a double');
    return dialect.finite(`(${asDouble(left, dialect)} ${operator} ${asDouble(right, dialect)})`);
  }
  if (operator === '/') return quotient(left, right, result, dialect);
  if (operator === '*' && result.kind === 'decimal') {
    // Where a product keeps all its digits, casts would only cost time.
    if (dialect.productDigits === Infinity && result.precision < MAX_PRECISION) return `(${left.sql} * ${right.sql})`;
    const sql = product(left, right, dialect);
    return result.precision < MAX_PRECISION ? dialect.cast(sql, result) : narrowed(sql, result, dialect);
  }
  const sql = `(${widened(left, result, dialect)} ${operator} ${widened(right, result, dialect)})`;
  return result.kind === 'decimal' && result.precision === MAX_PRECISION ? narrowed(sql, result, dialect) : sql;
}

/** A type of 38 digits may have given up whole digits for its decimals. */
function widened(value: Quantity, type: Type, dialect: ServerDialect): string {
  return wholeDigitsOf(value.type) > wholeDigitsOf(type)
    ? narrowed(value.sql, type, dialect)
    : as(value, type, dialect);
}

/** Up to 15 digits, every way to convert a decimal gives the nearest double. */
export function asDouble(value: Quantity, dialect: ServerDialect): string {
  if (value.type.kind === 'decimal' && value.type.precision > 15)
    decline('servers differ in the last bit when they make a double of a long decimal');
  return as(value, { kind: 'double' }, dialect);
}

function product(left: Quantity, right: Quantity, dialect: ServerDialect): string {
  const [a, b] = [left, right].map(({ type }) => decimal(wholeDigitsOf(type), scaleOf(type))) as [Type, Type];
  const scale = scaleOf(a) + scaleOf(b);
  if (wholeDigitsOf(a) + wholeDigitsOf(b) + scale + 1 > dialect.productDigits && scale > SAFE_SCALE)
    decline(`${dialect.title} would round a product of this many digits`);
  return `(${as(left, a, dialect)} * ${as(right, b, dialect)})`;
}

function powerOfTen(exponent: number, dialect: ServerDialect): Quantity {
  if (Math.abs(exponent) >= MAX_PRECISION) decline('the numbers have too many digits');
  const type = exponent < 0 ? decimal(0, -exponent) : decimal(exponent + 1, 0);
  const digits = exponent < 0 ? `0.${'1'.padStart(-exponent, '0')}` : '1'.padEnd(exponent + 1, '0');
  return { sql: dialect.literal(digits, type), type };
}

/** The number times a power of ten that leaves it whole. */
function shifted(value: Quantity, places: number, dialect: ServerDialect): string {
  const whole = decimal(wholeDigitsOf(value.type) + places, 0);
  if (places === 0) return as(value, whole, dialect);
  const sql = product(value, powerOfTen(places, dialect), dialect);
  return whole.precision < MAX_PRECISION ? dialect.cast(sql, whole) : narrowed(sql, whole, dialect);
}

/**
 * Each server rounds or cuts a quotient at a scale of its own. So this divides whole numbers that leave no remainder,
 * to one decimal more than is wanted, and rounds that.
 */
function quotient(dividend: Quantity, divisor: Quantity, result: Type, dialect: ServerDialect): string {
  const scale = scaleOf(result) + 1;
  const a = shifted(dividend, scale + scaleOf(divisor.type), dialect);
  const b = shifted(divisor, scaleOf(divisor.type), dialect);
  const type = decimal(Math.min(MAX_PRECISION, dialect.productDigits - 1 - scale), 0);
  const digits = { sql: narrowed(`(${a} - ${a} % ${b}) / ${b}`, type, dialect), type };
  return narrowed(product(digits, powerOfTen(-scale, dialect), dialect), result, dialect);
}

/** Rounds to the type's scale, half away from zero, and fails where the type is too short. An integer has to be whole. */
export function narrowed(sql: string, type: Type, dialect: ServerDialect): string {
  const cast = dialect.cast(sql, type);
  if (!dialect.isLenient) return cast;
  if (type.kind === 'int' || type.kind === 'bigint')
    return guarded(`${sql} NOT BETWEEN ${RANGES[type.kind].join(' AND ')}`, cast, dialect);
  const limit = `${'9'.repeat(wholeDigitsOf(type)) || '0'}.${'9'.repeat(scaleOf(type))}5`;
  return guarded(`abs(${sql}) >= ${limit}`, cast, dialect);
}

/** Cuts toward zero at this many decimals, which may be fewer than none. */
export function truncated(value: Quantity, places: number, dialect: ServerDialect): string {
  if (places >= scaleOf(value.type)) return value.sql;
  // The remainder needs room for the unit, and a server may give up decimals for that.
  if (-places >= MAX_PRECISION - scaleOf(value.type)) decline('the numbers have too many digits');
  const exactly = as(value, isInteger(value.type) ? decimal(wholeDigitsOf(BIGINT), 0) : value.type, dialect);
  return `(${exactly} - ${exactly} % ${powerOfTen(-places, dialect).sql})`;
}

/** `round` and `trunc` of an exact number to constant places. */
export function rounded(
  name: 'round' | 'trunc',
  value: Quantity,
  places: number,
  result: Type,
  dialect: ServerDialect,
): string {
  if (value.type.kind === 'double') decline('a double is rounded by the digits that it shows');
  if (name === 'round' && places < 0) decline('servers differ on rounding to tens');
  return narrowed(name === 'round' ? value.sql : truncated(value, places, dialect), result, dialect);
}
