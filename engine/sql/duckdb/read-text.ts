import { datePattern, type DateField, type DatePattern } from '../../algebra/date-pattern';
import type { Spelling } from '../../algebra/storage';
import { DATETIME, isExact, scaleOf, type Type } from '../../algebra/types';
import { cast, inRange, regexText, share, sqlType, text } from './basics';
import { BLANKS, ISO_DATETIME, ISO_TIME, readByPattern, readWithOffset } from './read-dates';

export interface Reading {
  readonly spelling?: Spelling;
  /** Round surplus decimals and drop a date's time of day, instead of refusing the value. */
  readonly lossy?: boolean;
  /**
   * Take `1.5E-02` for an exact number too. If `unrounded`, every digit down to the units has to be written, since a
   * spreadsheet saves 123456789012 as 1.23457E+11.
   */
  readonly exponents?: 'any' | 'unrounded';
}

/**
 * Reads text as a value of the type, or as NULL where it is none. DuckDB's own casts cannot do this: they take `1.7`,
 * `0x10` and `1_000` for integers, and round decimals.
 */
export function readText(value: string, type: Type, reading: Reading = {}): string {
  return share([value], (input) => {
    const careful = carefulRead(input, type, reading);
    const quick = quickRead(input, type, reading.spelling ?? {});
    return quick
      ? share(
          [quick.guess],
          (guess) => `CASE WHEN ${quick.holds(guess)} THEN ${guess} WHEN ${input} <> '' THEN ${careful} END`,
        )
      : careful;
  });
}

interface QuickRead {
  readonly guess: string;
  holds(guess: string): string;
}

const FORMAT_CODES: Partial<Record<DateField, string>> = {
  YYYY: '%Y',
  MM: '%m',
  DD: '%d',
  HH24: '%H',
  MI: '%M',
  SS: '%S',
};

/** Most text is spelt just as it would be written. A round trip proves that far faster than a regular expression. */
function quickRead(value: string, type: Type, spelling: Spelling): QuickRead | undefined {
  const roundTrip = (plain: string, more = ''): QuickRead => ({
    guess: `TRY_CAST(${plain} AS ${sqlType(type)})`,
    holds: (guess) => `CAST(${guess} AS VARCHAR) = ${plain}${more}`,
  });
  if (isExact(type)) {
    const point = spelling.decimal ?? '.';
    if (point === '.' || scaleOf(type) === 0) return roundTrip(value);
    return roundTrip(`replace(${value}, ${text(point)}, '.')`, ` AND NOT contains(${value}, '.')`);
  }
  if (type.kind !== 'date' && type.kind !== 'datetime') return undefined;
  const pattern = type.kind === 'date' ? spelling.date : (spelling.datetime ?? withTime(spelling));
  // The tests on the length and the fifth byte keep out 'infinity' and the years before 1 and after 9999.
  if (!pattern) {
    return roundTrip(
      value,
      type.kind === 'date' ? ` AND strlen(${value}) = 10` : ` AND ${value} LIKE '____-__-__ __:%'`,
    );
  }
  const codes = formatCodes(pattern);
  if (codes === undefined) return undefined;
  const format = text(codes);
  return {
    guess: cast(`try_strptime(${value}, ${format})`, type),
    holds: (guess) => `strftime(${guess}, ${format}) = ${value} AND ${inRange(guess, type)}`,
  };
}

/** The pattern for `strptime`, if it has nothing but numbers of a fixed width. */
export function formatCodes({ pieces }: DatePattern): string | undefined {
  const codes = pieces.map((piece) => (piece.field ? FORMAT_CODES[piece.field] : piece.text.replaceAll('%', '%%')));
  return codes.includes(undefined) ? undefined : codes.join('');
}

/** A format that spells only its dates spells the date of a datetime in the same way. */
export function withTime({ date, time }: Spelling): DatePattern | undefined {
  return (date ?? time) && datePattern(`${date?.text ?? 'YYYY-MM-DD'} ${(time ?? ISO_TIME).text}`);
}

function carefulRead(value: string, type: Type, { spelling = {}, lossy = false, exponents }: Reading): string {
  const matching = (regex: string, result: string): string =>
    `CASE WHEN regexp_full_match(${value}, ${text(BLANKS + regex + BLANKS)}) THEN ${result} END`;
  const byPatterns = (...patterns: (DatePattern | undefined)[]): string => {
    const read = (local: string): string =>
      `coalesce(${patterns.flatMap((pattern) => (pattern ? readByPattern(local, pattern, true) : [])).join(', ')})`;
    const toUtc = spelling.offsets === 'to_utc' && type.kind !== 'date';
    return spelling.offsets ? ifInRange(readWithOffset(value, toUtc, read), DATETIME) : read(value);
  };
  const bare = `trim(${value}, ${text(' \t\r\n')})`;
  switch (type.kind) {
    case 'int':
    case 'bigint':
    case 'decimal':
    case 'double': {
      const number = `TRY_CAST(${plainNumber(value, spelling)} AS ${sqlType(type)})`;
      const plain = matching(numberRegex(type, spelling, lossy), ifInRange(number, type));
      return exponents && isExact(type)
        ? `coalesce(${plain}, ${scientific(value, type, spelling, exponents === 'unrounded')})`
        : plain;
    }
    case 'date': {
      const moment = byPatterns(withTime({ date: spelling.date }), ISO_DATETIME);
      if (lossy) return cast(moment, type);
      return share([moment], (read) => `CASE WHEN CAST(${read} AS DATE) = ${read} THEN CAST(${read} AS DATE) END`);
    }
    case 'datetime':
      return byPatterns(spelling.datetime ?? withTime(spelling), ISO_DATETIME);
    case 'time':
      return cast(byPatterns(spelling.time, ISO_TIME), type);
    case 'interval':
      return matching(String.raw`-?\d{1,9}:[0-5]\d:[0-5]\d(?:\.\d{1,6})?`, `TRY_CAST(${bare} AS INTERVAL)`);
    case 'boolean': {
      const word = `lower(${bare})`;
      return `CASE WHEN ${word} IN ('true', 't', 'yes', 'y', '1') THEN true WHEN ${word} IN ('false', 'f', 'no', 'n', '0') THEN false END`;
    }
    case 'blob':
      return matching(
        '(?:0[xX])?(?:[[:xdigit:]]{2})*',
        `from_hex(regexp_extract(${value}, '([[:xdigit:]]*)[^[:alnum:]]*$', 1))`,
      );
    default:
      return ifInRange(value, type);
  }
}

export function ifInRange(sql: string, type: Type): string {
  return inRange('', type) ? share([sql], (value) => `CASE WHEN ${inRange(value, type)} THEN ${value} END`) : sql;
}

/** A sign may also trail, as SAP systems write it. Thousands have to be whole groups, so `1,5` is never 15. */
function numberRegex(type: Type, { decimal = '.', thousands }: Spelling, lossy: boolean): string {
  const whole = thousands ? String.raw`(?:\d+|[1-9]\d{0,2}(?:${groupMark(thousands)}\d{3})+)` : String.raw`\d+`;
  const anyDecimals = type.kind === 'double' || (lossy && type.kind === 'decimal');
  const scale = scaleOf(type);
  const fraction =
    regexText(decimal) + (anyDecimals ? String.raw`\d+` : scale > 0 ? String.raw`\d{1,${scale}}0*` : '0+');
  const number = `(?:${whole}(?:${fraction}|${regexText(decimal)})?|${fraction})`;
  return `(?:[+-]?${number}${type.kind === 'double' ? String.raw`(?:[eE][+-]?\d+)?` : ''}|${number}-)`;
}

function scientific(value: string, type: Type, { decimal = '.' }: Spelling, unrounded: boolean): string {
  const regex = String.raw`^\s*([+-]?)(\d)(?:${regexText(decimal)}(\d+))?[eE]([+-]?\d{1,3})\s*$`;
  return share([`regexp_extract(${value}, ${text(regex)}, ['sign', 'first', 'rest', 'power'])`], (found) => {
    const part = (name: string): string => `struct_extract(${found}, '${name}')`;
    const [rest, power] = [part('rest'), `TRY_CAST(${part('power')} AS INTEGER)`];
    const up = `concat(${part('first')}, rpad(${rest}, ${power}, '0'), '.', substr(${rest}, ${power} + 1))`;
    const down = `concat('0.', repeat('0', -1 - ${power}), ${part('first')}, ${rest})`;
    const number = `concat(${part('sign')}, CASE WHEN ${power} < 0 THEN ${down} ELSE ${up} END)`;
    const fits = `length(rtrim(${rest}, '0')) - ${power} <= ${scaleOf(type)}`;
    const isWhole = unrounded ? ` AND length(${rest}) >= ${power}` : '';
    return `CASE WHEN ${fits}${isWhole} THEN TRY_CAST(${number} AS ${sqlType(type)}) END`;
  });
}

/** Nobody can see which kind of blank groups the digits. */
function groupMark(thousands: string): string {
  return /\s/.test(thousands) ? String.raw`\p{Zs}` : regexText(thousands);
}

function plainNumber(value: string, { decimal = '.', thousands }: Spelling): string {
  const ungrouped = thousands ? `regexp_replace(${value}, ${text(groupMark(thousands))}, '', 'g')` : value;
  const pointed = decimal === '.' ? ungrouped : `replace(${ungrouped}, ${text(decimal)}, '.')`;
  return share([`trim(${pointed})`], (number) => {
    return `CASE WHEN ends_with(${number}, '-') THEN concat('-', rtrim(${number}, '-')) ELSE ${number} END`;
  });
}
