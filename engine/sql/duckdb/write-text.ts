import { hasField, type DateField, type DatePattern } from '../../algebra/date-pattern';
import { isNested } from '../../algebra/nested';
import type { Spelling } from '../../algebra/storage';
import { isNumber, isTemporal, type Type } from '../../algebra/types';
import { raise, share, text } from './basics';
import { CENTURY_PIVOT } from './read-dates';
import { withTime } from './read-text';
import { writeJson } from './write-json';

/** A value as text: as the language shows it, or as a file's format spells it. */
export function writeText(value: string, type: Type, spelling: Spelling = {}): string {
  if (isNested(type)) return share([value], (own) => writeJson(own, type, { keyOf: ({ name }) => name }));
  if (isNumber(type)) return spelledNumber(plainText(value, type), spelling);
  const pattern = isTemporal(type) ? patternFor(type, spelling) : undefined;
  if (!pattern) return plainText(value, type);
  const written = writeByPattern(value, type, pattern, true);
  if (!hasField(pattern, 'YY')) return written;
  const misread = raise`${plainText(value, type)} would be read in another century by the pattern ${text(pattern.text)}.`;
  return `CASE WHEN year(${value}) NOT BETWEEN ${1900 + CENTURY_PIVOT} AND ${1999 + CENTURY_PIVOT} THEN ${misread} ELSE ${written} END`;
}

function patternFor(type: Type, spelling: Spelling): DatePattern | undefined {
  return type.kind === 'date'
    ? spelling.date
    : type.kind === 'time'
      ? spelling.time
      : (spelling.datetime ?? withTime(spelling));
}

function plainText(value: string, type: Type): string {
  const asText = `CAST(${value} AS VARCHAR)`;
  if (type.kind === 'varchar') return value;
  if (type.kind === 'blob') return `hex(${value})`;
  if (type.kind === 'double') return `regexp_replace(CAST(${value} + 0 AS VARCHAR), '\\.0$', '')`;
  // Writing 128 bits takes many times as long as writing 64, and most values need no more.
  if (type.kind === 'decimal' && type.precision > 18 && type.scale < 18) {
    return share(
      [value],
      (wide) => `coalesce(CAST(TRY_CAST(${wide} AS DECIMAL(18,${type.scale})) AS VARCHAR), CAST(${wide} AS VARCHAR))`,
    );
  }
  // DuckDB writes a decimal that has no room for a whole digit as `.50`.
  return type.kind === 'decimal' && type.precision === type.scale ? `replace(${asText}, '.', '0.')` : asText;
}

export function spelledNumber(plain: string, { decimal = '.', thousands }: Spelling): string {
  const pointed = (sql: string): string => (decimal === '.' ? sql : `replace(${sql}, '.', ${text(decimal)})`);
  if (!thousands) return pointed(plain);
  return share([plain], (number) => {
    const part = (group: number): string => `regexp_extract(${number}, '^(-?)(\\d*)(.*)$', ${group})`;
    const grouped = `ltrim(reverse(regexp_replace(reverse(${part(2)}), '(\\d{3})', '\\1_', 'g')), '_')`;
    return `(${part(1)} || replace(${grouped}, '_', ${text(thousands)}) || ${pointed(part(3))})`;
  });
}

const CODES: Record<DateField, string> = {
  YYYY: '%Y',
  YY: '%y',
  MM: '%m',
  MON: '%b',
  MONTH: '%B',
  DD: '%d',
  HH24: '%H',
  HH12: '%I',
  MI: '%M',
  SS: '%S',
  FF: '%f',
  AM: '%p',
};

/** With `keepFraction`, seconds that have a fraction show it even where the pattern has no FF. */
export function writeByPattern(value: string, type: Type, pattern: DatePattern, keepFraction = false): string {
  const stamp = type.kind === 'time' ? `(DATE '1900-01-01' + ${value})` : `CAST(${value} AS TIMESTAMP)`;
  return share([stamp], (moment) => {
    const format = (codes: string): string => `strftime(${moment}, ${text(codes)})`;
    const parts: string[] = [];
    let codes = '';
    const separately = (sql: string): void => {
      parts.push(...(codes ? [format(codes)] : []), sql);
      codes = '';
    };
    for (const piece of pattern.pieces) {
      if (!piece.field) codes += piece.text.replaceAll('%', '%%');
      else if (piece.field === 'FF') separately(`left(${format('%f')}, ${piece.written.charAt(2) || 6})`);
      else if (/^(MON|mon)/.test(piece.written)) {
        separately(`${piece.written.startsWith('M') ? 'upper' : 'lower'}(${format(CODES[piece.field])})`);
      } else codes += CODES[piece.field];
      if (piece.field === 'SS' && keepFraction && !hasField(pattern, 'FF')) {
        separately(`rtrim(rtrim(${format('.%f')}, '0'), '.')`);
      }
    }
    if (codes || parts.length === 0) parts.push(codes ? format(codes) : `left(${format('%Y')}, 0)`);
    return `(${parts.join(' || ')})`;
  });
}
