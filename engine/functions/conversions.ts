import { hasDatePart, hasTimePart } from '../algebra/date-pattern';
import { converted, type Scalar } from '../algebra/scalar';
import { parseType } from '../algebra/type-names';
import { canConvert } from '../algebra/type-rules';
import {
  DATE,
  DATETIME,
  decimal,
  DOUBLE,
  INT,
  isNumber,
  isTemporal,
  MAX_PRECISION,
  TIME,
  typeName,
  VARCHAR,
  type Type,
} from '../algebra/types';
import type { Operand } from '../sql/dialect';
import { cast, raise, share, shown, text } from '../sql/duckdb/basics';
import { conversion } from '../sql/duckdb/conversion';
import { readByPattern } from '../sql/duckdb/read-dates';
import { readText } from '../sql/duckdb/read-text';
import { spelledNumber, writeByPattern, writeText } from '../sql/duckdb/write-text';
import { byPattern } from '../sql/servers/dates';
import { decline } from '../sql/servers/dialect';
import { inGroup, oneOrZero, patternOf, readablePatternOf, refuse, setting, takes, type BuiltIn } from './built-in';
import { numberPattern, type NumberPattern } from './number-pattern';

const TYPE = setting('type', (value) => {
  const type = parseType(value);
  return typeof type === 'string' ? refuse(type) : type;
});
const READ_PATTERN = setting('pattern', readablePatternOf);
const ANY_PATTERN = setting('pattern?', (value) => value);
const NUMBER_PATTERN = setting('pattern?', numberPattern);
const mark = (value: string): string =>
  /^[^\d+-]?$/u.test(value) ? value : refuse(`'${value}' is not one separator.`);
const POINT = setting('point?', mark);
const THOUSANDS = setting('thousands?', mark);

function explicitCast(value: Scalar, name: Scalar): Scalar {
  const type = TYPE.of(name) ?? refuse("The type has to be written out, as in cast(x, 'int').");
  if (!canConvert(value.type, type)) refuse(`A ${typeName(value.type)} cannot be cast to ${typeName(type)}.`);
  const result = converted(value, type);
  return result !== value && result.kind === 'conversion' ? { ...result, cast: true } : result;
}

function formatNumber(value: Operand, { wholeDigits, scale, spelling }: NumberPattern): string {
  const type = decimal(MAX_PRECISION - scale, scale);
  return share([writeText(conversion(value, type, true), type)], (plain) => {
    const size = `greatest(length(ltrim(${plain}, '-')), ${wholeDigits + (scale > 0 ? scale + 1 : 0)})`;
    const padded = `lpad(ltrim(${plain}, '-'), CAST(${size} AS INTEGER), '0')`;
    return spelledNumber(`(CASE WHEN starts_with(${plain}, '-') THEN '-' ELSE '' END || ${padded})`, spelling);
  });
}

function orFail(attempt: string, value: string, wanted: string): string {
  return `coalesce(${attempt}, CASE WHEN ${value} IS NOT NULL THEN ${raise`${shown(value)} is not ${text(wanted)}.`} END)`;
}

function validMoment(name: string, type: Type, examples: BuiltIn['examples']): BuiltIn {
  const pattern = { ...READ_PATTERN, optional: true };
  return {
    name,
    takes: takes('text: text', pattern),
    returns: INT,
    nulls: 'tests',
    help: `1 if the text is a real ${type.kind} in this pattern, or without one if \`cast\` takes it. Else 0, also for NULL.`,
    examples,
    duckdb: ([{ sql }, given]) => {
      const by = pattern.of(given);
      return oneOrZero(`${by ? readByPattern(sql, by, false) : readText(sql, type, { lossy: true })} IS NOT NULL`);
    },
  };
}

function validNumber(name: string, what: string, type: Type, examples: BuiltIn['examples']): BuiltIn {
  return {
    name,
    takes: takes('text: text', NUMBER_PATTERN),
    returns: INT,
    nulls: 'tests',
    help: `1 if the text is ${what}, else 0. The pattern, such as '#.###,##', only tells the separators.`,
    examples,
    duckdb: ([{ sql }, pattern]) =>
      oneOrZero(`${readText(sql, type, { spelling: NUMBER_PATTERN.of(pattern)?.spelling, lossy: true })} IS NOT NULL`),
  };
}

export const CONVERSION_FUNCTIONS = inGroup('Conversion', [
  {
    name: 'cast',
    takes: takes('value: any', TYPE),
    help: 'Converts a value. A narrower decimal rounds, an integer drops the fraction, and what does not fit is an error.',
    examples: [
      ["cast(-1.7, 'int')", '-1'],
      ["cast('2.345', 'decimal(5,2)')", '2.35'],
      ["cast('2015.05.05', 'date')", '2015-05-05'],
    ],
    expand: ([value, type]) => explicitCast(value, type),
  },
  {
    name: 'to_char',
    takes: takes('value: any', ANY_PATTERN),
    returns: ([value, pattern]) => {
      const written = ANY_PATTERN.of(pattern);
      if (written === undefined || value.type.kind === 'null') return VARCHAR;
      if (isNumber(value.type)) numberPattern(written);
      else if (isTemporal(value.type)) patternOf(written);
      else refuse(`Only a date or a number can be written by a pattern. Convert this ${typeName(value.type)} first.`);
      return VARCHAR;
    },
    help:
      'A date or a number as text, by a pattern. For a number, `0` is a digit that always shows and `9` one that shows ' +
      'if needed; it is rounded to the decimals of the pattern, and never cut.',
    examples: [
      ["to_char(cast('2015-05-07', 'date'), 'DD Month YYYY')", '07 May 2015'],
      ["to_char(cast('2015-05-07 18:04:09.25', 'datetime'), 'HH12:MI:SS.FF3 AM')", '06:04:09.250 PM'],
      ["to_char(-1234.565, '9,999.99')", '-1,234.57'],
      ["to_char(1234.5, '9.999,00')", '1.234,50'],
      ["to_char(7, '000')", '007'],
    ],
    duckdb: ([value, pattern]) => {
      const written = ANY_PATTERN.of(pattern);
      if (written === undefined || !(isNumber(value.type) || isTemporal(value.type)))
        return writeText(value.sql, value.type);
      return isNumber(value.type)
        ? formatNumber(value, numberPattern(written))
        : writeByPattern(value.sql, value.type, patternOf(written));
    },
    server([value, pattern], _, dialect) {
      const written = ANY_PATTERN.of(pattern);
      if (written === undefined || !isTemporal(value.type))
        decline('servers agree on to_char only for a date and a pattern');
      return byPattern(value, patternOf(written), dialect);
    },
  },
  {
    name: 'to_date',
    takes: takes('text: text', READ_PATTERN),
    returns: ([, given]) => {
      const pattern = READ_PATTERN.of(given);
      return pattern && !hasTimePart(pattern) ? DATE : pattern && !hasDatePart(pattern) ? TIME : DATETIME;
    },
    help: 'Reads text by a pattern. It gives a date, a time, or a datetime if the pattern has both or is not a constant.',
    examples: [
      ["to_date('1/5/2015', 'DD/MM/YYYY')", '2015-05-01'],
      ["to_date('20150501 1804', 'YYYYMMDD HH24MI')", '2015-05-01 18:04:00'],
      ["to_date('07-may-49', 'DD-MON-YY')", '2049-05-07'],
      ["to_date('12:30 am', 'HH12:MI AM')", '00:30:00'],
    ],
    duckdb: ([{ sql }, given], type) => {
      const pattern = READ_PATTERN.needed(given);
      return orFail(cast(readByPattern(sql, pattern, false), type), sql, `a date in the pattern ${pattern.text}`);
    },
  },
  {
    name: 'to_decimal',
    takes: takes('text: text', POINT, THOUSANDS, 'scale?: integer'),
    returns: (args) => {
      const [, point, thousands, given] = args;
      if ((POINT.of(point) ?? '.') === THOUSANDS.of(thousands)) refuse('The two separators have to differ.');
      const scale = !given ? 6 : given.kind === 'literal' ? Number(given.value ?? NaN) : NaN;
      return scale >= 0 && scale <= 28 ? decimal(28, scale) : refuse('The scale has to be written out, from 0 to 28.');
    },
    help: 'Reads a number with these separators, and rounds it to `scale` decimals, by default 6.',
    examples: [
      ["to_decimal('1.234,567', ',', '.', 2)", '1234.57'],
      ["to_decimal('12.50-', '.', null, 1)", '-12.5'],
    ],
    duckdb: ([{ sql }, point, thousands], type) => {
      const spelling = { decimal: POINT.of(point) || '.', thousands: THOUSANDS.of(thousands) };
      return orFail(
        readText(sql, type, { spelling, lossy: true }),
        sql,
        `a number with '${spelling.decimal}' as its point`,
      );
    },
  },
  validMoment('is_valid_date', DATE, [
    ["is_valid_date('29.02.2024', 'DD.MM.YYYY')", '1'],
    ["is_valid_date('29.02.2023', 'DD.MM.YYYY')", '0'],
  ]),
  validMoment('is_valid_datetime', DATETIME, [
    ["is_valid_datetime('2024-01-01 23:59:60', 'YYYY-MM-DD HH24:MI:SS')", '0'],
    ["is_valid_datetime('2024-01-01T23:59:59')", '1'],
  ]),
  validMoment('is_valid_time', TIME, [
    ["is_valid_time('23:59', 'HH24:MI')", '1'],
    ["is_valid_time('24:00', 'HH24:MI')", '0'],
  ]),
  validNumber('is_valid_int', 'a whole number that fits an int', INT, [
    ["is_valid_int('1,000', '#,###')", '1'],
    ["is_valid_int('1.7')", '0'],
    ["is_valid_int('3000000000')", '0'],
  ]),
  validNumber('is_valid_decimal', 'a number of up to 28 whole digits', decimal(28, 10), [
    ["is_valid_decimal('1.234,5', '#.###,##')", '1'],
    ["is_valid_decimal('1,5')", '0'],
  ]),
  validNumber('is_valid_double', 'a number, with or without an exponent', DOUBLE, [
    ["is_valid_double('1.5e10')", '1'],
    ["is_valid_double('NaN')", '0'],
  ]),
]);
