import { datePattern, hasDatePart, hasField, type DateField, type DatePattern } from '../../algebra/date-pattern';
import { regexText, share, text } from './basics';

export const ISO_DATETIME = datePattern('YYYY-MM-DD HH24:MI:SS');
export const ISO_TIME = datePattern('HH24:MI:SS');

/** A two-digit year below this is in the 2000s, any other in the 1900s. */
export const CENTURY_PIVOT = 50;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH_NAME = MONTHS.map((month) => `${month.slice(0, 3)}(?:${month.slice(3)})?`).join('|');
export const BLANKS = String.raw`[\s\p{Zs}]*`;

/**
 * Reads text by a pattern into a timestamp, or NULL where it does not match. A pattern with no date gives 1900-01-01.
 * `lenient` is for files: any separator will do, and the time or its seconds may be missing.
 */
export function readByPattern(value: string, pattern: DatePattern, lenient: boolean): string {
  const regex = `(?i)^${BLANKS}(?P<hit>${patternRegex(pattern, lenient)})${BLANKS}$`;
  const groups = [...regex.matchAll(/\(\?P<(\w+)>/g)].map((match) => match[1] ?? '');
  const extracted = `regexp_extract(${value}, ${text(regex)}, [${groups.map(text).join(', ')}])`;
  return share([extracted], (found) => {
    const group = (name: string): string => `struct_extract(${found}, '${name}')`;
    const part = (name: string, missing: string): string =>
      groups.includes(name) ? `coalesce(nullif(${group(name)}, ''), '${missing}')` : `'${missing}'`;
    const number = (name: string): string => `TRY_CAST(${group(name)} AS INTEGER)`;
    const year = groups.includes('YY')
      ? `(${number('YY')} + CASE WHEN ${number('YY')} < ${CENTURY_PIVOT} THEN 2000 ELSE 1900 END)`
      : part('YYYY', '1900');
    const names = MONTHS.map((month) => text(month.slice(0, 3))).join(', ');
    const month = groups.includes('MM')
      ? `coalesce(${number('MM')}, list_position([${names}], lower(left(${group('MM')}, 3))))`
      : '1';
    const hour = groups.includes('HH12')
      ? `coalesce(${number('HH12')} % 12 + CASE WHEN upper(${group('AM')}) = 'PM' THEN 12 ELSE 0 END, 0)`
      : part('HH24', '0');
    const time = `${hour}, ':', lpad(${part('MI', '0')}, 2, '0'), ':', lpad(${part('SS', '0')}, 2, '0'), '.', ${part('FF', '0')}`;
    const iso = `concat(${year}, '-', ${month}, '-', ${part('DD', '1')}, ' ', ${time})`;
    return `CASE WHEN ${group('hit')} <> '' AND ${part('YYYY', '1900')} <> '0000' THEN TRY_CAST(${iso} AS TIMESTAMP) END`;
  });
}

const WITH_OFFSET = String.raw`^(?:(.*\d:\d\d(?:[.,]\d+)?) ?(?:Z|([+-])([01]\d)(?::?([0-5]\d))?)|(\s*\d{4}-\d\d-\d\d)(?:Z|[+-][01]\d:[0-5]\d))\s*$`;

/** Reads the timestamp that stands before an offset from UTC, if there is one. A day alone is never moved. */
export function readWithOffset(value: string, toUtc: boolean, read: (local: string) => string): string {
  const extracted = `regexp_extract(${value}, ${text(WITH_OFFSET)}, ['moment', 'sign', 'hours', 'minutes', 'day'])`;
  return share([extracted], (found) => {
    const part = (name: string): string => `nullif(struct_extract(${found}, '${name}'), '')`;
    const signed = (name: string): string => `coalesce(TRY_CAST(${part('sign')} || ${part(name)} AS INTEGER), 0)`;
    const local = share([`coalesce(${part('moment')}, ${part('day')}, ${value})`], read);
    return toUtc ? `(${local} - to_minutes(60 * ${signed('hours')} + ${signed('minutes')}))` : local;
  });
}

interface Segment {
  readonly before: string;
  readonly field: DateField;
}

const DATE_FIELDS: readonly DateField[] = ['YYYY', 'YY', 'MM', 'MON', 'MONTH', 'DD'];

function patternRegex(pattern: DatePattern, lenient: boolean): string {
  const segments: Segment[] = [];
  let before = '';
  for (const piece of pattern.pieces) {
    if (piece.field) segments.push({ before, field: piece.field });
    before = piece.field ? '' : before + piece.text;
  }
  const regexes = segments.map((segment, at) => {
    // In 20150505 only their width tells the fields apart.
    const packed = (at > 0 && segment.before === '') || segments[at + 1]?.before === '';
    const separator = lenient && at > 0 ? anySeparator(segment) : regexText(segment.before);
    const regex = separator + fieldRegex(segment.field, packed, lenient);
    if (segment.field === 'FF') return segments[at - 1]?.field === 'SS' ? `(?:${regex})?` : regex;
    if (segment.field !== 'SS' || !lenient) return regex;
    const seconds = hasField(pattern, 'FF') ? regex : `${regex}(?:[.,]${fieldRegex('FF', false, true)})?`;
    return packed || hasField(pattern, 'FF') ? seconds : `(?:${seconds})?`;
  });
  const timeAt = segments.findLastIndex(({ field }) => DATE_FIELDS.includes(field)) + 1;
  const time = regexes.slice(timeAt).join('') + regexText(before);
  return regexes.slice(0, timeAt).join('') + (lenient && hasDatePart(pattern) ? `(?:${time})?(?:Z|[+]00:00)?` : time);
}

function anySeparator({ before, field }: Segment): string {
  if (field === 'AM') return String.raw`[\s\p{Zs}]*`;
  if (!/^[-./:,_ T]+$/.test(before)) return regexText(before);
  if (DATE_FIELDS.includes(field)) return '[-./,_ ]+';
  return field === 'HH24' || field === 'HH12' ? '[-.:,_ T]+' : field === 'FF' ? '[.,:]' : '[-.:]';
}

function fieldRegex(field: DateField, packed: boolean, lenient: boolean): string {
  const optional = packed ? '' : '?';
  switch (field) {
    case 'YYYY':
      return String.raw`(?P<YYYY>\d{4})`;
    case 'YY':
      return String.raw`(?P<YY>\d\d)`;
    case 'MM':
      return String.raw`(?P<MM>\d\d${optional}${lenient ? `|${MONTH_NAME}` : ''})`;
    case 'MON':
    case 'MONTH':
      return `(?P<MM>${MONTH_NAME})`;
    case 'DD':
      return String.raw`(?P<DD>\d\d${optional})`;
    case 'HH24':
      return String.raw`(?P<HH24>2[0-3]|[01]${optional}\d)`;
    case 'HH12':
      return `(?P<HH12>1[0-2]|0${optional}[1-9])`;
    case 'MI':
    case 'SS':
      return String.raw`(?P<${field}>[0-5]${optional}\d)`;
    case 'FF':
      return String.raw`(?P<FF>\d{1,6})0*`;
    case 'AM':
      return '(?P<AM>[AP]M)';
  }
}
