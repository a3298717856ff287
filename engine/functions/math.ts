import { BIGINT, decimal, DOUBLE, isInteger, MAX_PRECISION, scaleOf, wholeDigitsOf, type Type } from '../algebra/types';
import type { Operand, Translation } from '../sql/dialect';
import { cast, checked, raise, share } from '../sql/duckdb/basics';
import { writeText } from '../sql/duckdb/write-text';
import { decline } from '../sql/servers/dialect';
import { as, rounded } from '../sql/servers/numbers';
import type { ServerTranslation } from '../sql/servers/operand';
import { arithmeticOf } from './arithmetic';
import { inGroup, refuse, sqlOr, takes, type Arguments } from './built-in';

function wholeType([{ type }]: Arguments): Type {
  return type.kind === 'decimal' ? decimal(wholeDigitsOf(type) + 1, 0) : type;
}

function toWhole(name: 'ceil' | 'floor'): Translation {
  return ([{ sql, type }], result) => (isInteger(type) ? sql : cast(`${name}(${sql})`, result));
}

function pushedToWhole(name: 'ceiling' | 'floor'): ServerTranslation {
  return ([value], result, dialect) => {
    if (value.type.kind === 'double') decline('servers differ on the type of a rounded double');
    return isInteger(value.type) ? value.sql : dialect.cast(`${name}(${value.sql})`, result);
  };
}

function pushedRounding(name: 'round' | 'trunc'): ServerTranslation {
  return (args, result, dialect) => {
    const places = args.length > 1 ? Number(args[1].value ?? decline('the number of places is no constant')) : 0;
    if (Math.max(places, 0) !== scaleOf(result)) decline('the number of places is no constant');
    return rounded(name, args[0], places, result, dialect);
  };
}

/** With a constant number of places that is the scale. Otherwise the value keeps its own. */
function roundedType(args: Arguments): Type {
  const [{ type }] = args;
  const places = args.at(1);
  if (type.kind === 'double') return type;
  const scale = !places ? 0 : places.kind === 'literal' && places.value !== null ? Number(places.value) : scaleOf(type);
  if (Math.abs(scale) >= MAX_PRECISION) refuse(`A number has fewer than ${MAX_PRECISION} places to round to.`);
  return isInteger(type) && scale <= 0 ? BIGINT : decimal(wholeDigitsOf(type) + 1, Math.max(scale, 0));
}

function rounding(name: 'round' | 'trunc'): Translation {
  return ([value, places], result) => {
    const count = sqlOr(places, '0');
    if (value.type.kind === 'double') return roundedDouble(name, value.sql, count);
    const exact = cast(value.sql, decimal(wholeDigitsOf(value.type) + 1, scaleOf(value.type)));
    const to = (digits: string): string => cast(`${name}(${exact}, ${cast(digits, { kind: 'int' })})`, result);
    if (count === '0' || places.value !== undefined) return places?.value === null ? cast('NULL', result) : to(count);
    // DuckDB rounds a decimal only to a constant number of places.
    const least = -wholeDigitsOf(value.type);
    const choices = Array.from({ length: scaleOf(value.type) - least }, (_, at) => least + at);
    const branches = choices.map((digits) => `WHEN ${count} = ${digits} THEN ${to(String(digits))}`);
    return `CASE ${branches.join(' ')} WHEN ${count} < 0 THEN ${cast(`${exact} * 0`, result)} WHEN ${count} >= 0 THEN ${cast(exact, result)} END`;
  };
}

/** Moves the point in the digits that the double shows, so that 1.005 rounds up and 0.29 is not cut to 0.28. */
function roundedDouble(name: 'round' | 'trunc', value: string, places: string): string {
  const shifted = (number: string, by: string): string =>
    share([`CAST(${number} AS VARCHAR)`], (digits) => {
      const exponent = `coalesce(TRY_CAST(split_part(${digits}, 'e', 2) AS INTEGER), 0) + ${by}`;
      return `CAST(split_part(${digits}, 'e', 1) || 'e' || (${exponent}) AS DOUBLE)`;
    });
  return share([shifted(value, places)], (moved) => {
    return `CASE WHEN abs(${moved}) >= 1e16 THEN ${value} ELSE ${shifted(`${name}(${moved})`, `(- ${places})`)} END`;
  });
}

function inDomain(name: string, sql: string, refused: string, wanted: string): Translation {
  return ([value]: readonly [Operand, ...Operand[]]) => {
    const problem = raise`${`'${name}'`} needs ${`'${wanted}'`}, not ${writeText(value.sql, value.type)}.`;
    return `CASE WHEN ${value.sql} ${refused} THEN ${problem} ELSE ${sql}(${cast(value.sql, DOUBLE)}) END`;
  };
}

export const MATH_FUNCTIONS = inGroup('Math', [
  {
    name: 'abs',
    takes: takes('number: number'),
    returns: ([{ type }]) => (isInteger(type) ? BIGINT : type),
    help: 'The number without its sign.',
    examples: [
      ['abs(-2.50)', '2.50'],
      ['abs(-2147483648)', '2147483648'],
    ],
    duckdb: ([value], type) => `abs(${cast(value.sql, type)})`,
    server: ([value], type, dialect) => `abs(${as(value, type, dialect)})`,
  },
  {
    name: 'ceil',
    takes: takes('number: number'),
    returns: wholeType,
    help: 'The smallest whole number that is not below it.',
    examples: [
      ['ceil(9.01)', '10'],
      ['ceil(-1.5)', '-1'],
    ],
    duckdb: toWhole('ceil'),
    server: pushedToWhole('ceiling'),
  },
  {
    name: 'floor',
    takes: takes('number: number'),
    returns: wholeType,
    help: 'The largest whole number that is not above it.',
    examples: [
      ['floor(-1.5)', '-2'],
      ['floor(9007199254740993)', '9007199254740993'],
    ],
    duckdb: toWhole('floor'),
    server: pushedToWhole('floor'),
  },
  {
    name: 'round',
    takes: takes('number: number', 'places?: integer'),
    returns: roundedType,
    help: 'Rounds half away from zero. A constant number of places is the scale of the result.',
    examples: [
      ['round(2.675, 2)', '2.68'],
      ['round(-2.5)', '-3'],
      ['round(1250, -2)', '1300'],
      ['round(7, 2)', '7.00'],
      ['round(1.005e0, 2)', '1.01'],
    ],
    duckdb: rounding('round'),
    server: pushedRounding('round'),
  },
  {
    name: 'trunc',
    takes: takes('number: number', 'places?: integer'),
    returns: roundedType,
    help: 'Cuts toward zero. A constant number of places is the scale of the result.',
    examples: [
      ['trunc(1.999, 2)', '1.99'],
      ['trunc(-1.9)', '-1'],
      ['trunc(1299, -2)', '1200'],
      ['trunc(0.29e0, 2)', '0.29'],
    ],
    duckdb: rounding('trunc'),
    server: pushedRounding('trunc'),
  },
  {
    name: 'mod',
    takes: takes('dividend: number', 'divisor: number'),
    help: 'The remainder, which has the sign of the dividend. The same as `%`.',
    examples: [
      ['mod(-7, 3)', '-1'],
      ['mod(7.5, 2)', '1.5'],
    ],
    expand: ([dividend, divisor]) => arithmeticOf('%', dividend, divisor),
  },
  {
    name: 'power',
    takes: takes('base: number', 'exponent: number'),
    returns: DOUBLE,
    help: 'The base raised to the exponent, as a double.',
    examples: [
      ['power(2, 10)', '1024'],
      ['power(4, -0.5)', '0.5'],
    ],
    duckdb: ([base, exponent]) => checked(`pow(${cast(base.sql, DOUBLE)}, ${cast(exponent.sql, DOUBLE)})`, DOUBLE),
  },
  {
    name: 'sqrt',
    takes: takes('number: number'),
    returns: DOUBLE,
    help: 'The square root, as a double.',
    examples: [['sqrt(6.25)', '2.5']],
    duckdb: inDomain('sqrt', 'sqrt', '< 0', '0 or more'),
  },
  {
    name: 'ln',
    takes: takes('number: number'),
    returns: DOUBLE,
    help: 'The natural logarithm, as a double.',
    examples: [['round(ln(10), 4)', '2.3026']],
    duckdb: inDomain('ln', 'ln', '<= 0', 'more than 0'),
  },
  {
    name: 'log',
    takes: takes('number: number'),
    returns: DOUBLE,
    help: 'The logarithm to base 10, as a double.',
    examples: [['log(1000)', '3']],
    duckdb: inDomain('log', 'log10', '<= 0', 'more than 0'),
  },
  {
    name: 'rand',
    takes: [],
    returns: DOUBLE,
    help: 'A random number from 0 up to 1, drawn again for each row.',
    examples: [['rand() between 0 and 1', 'true']],
    duckdb: () => 'random()',
  },
  {
    name: 'rand_ext',
    takes: takes('seed?: integer'),
    returns: DOUBLE,
    help: "Like `rand`. With a seed the number depends on the seed alone, so seed it with a row's key to repeat a sample.",
    // The first 13 hexadecimal digits of md5('1') are c4ca4238a0b92.
    examples: [
      ['round(rand_ext(1), 6)', '0.768711'],
      ['rand_ext() < 1', 'true'],
    ],
    duckdb: (args) => {
      const seed = args.at(0);
      return seed ? `(CAST('0x' || left(md5(CAST(${seed.sql} AS VARCHAR)), 13) AS BIGINT) / pow(16, 13))` : 'random()';
    },
  },
]);
