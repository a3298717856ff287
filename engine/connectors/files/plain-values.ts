import { datePattern, type DateField, type DatePattern } from '../../algebra/date-pattern';
import type { Spelling } from '../../algebra/storage';
import { isNumber, scaleOf, wholeDigitsOf, type Type } from '../../algebra/types';
import { regexText, sqlType, text } from '../../sql/duckdb/basics';
import { formatCodes, withTime } from '../../sql/duckdb/read-text';

// A plain value is one that is good, and that DuckDB's lenient casts convert exactly. A regular expression can tell.

/** The pattern that is declared for a date or a datetime, if it is not ISO's. */
export function declaredPattern({ kind }: Type, spelling: Spelling): DatePattern | undefined {
  return kind === 'date' ? spelling.date : kind === 'datetime' ? (spelling.datetime ?? withTime(spelling)) : undefined;
}

/** With an empty `decimal`, no number has a fraction. */
export function plainValue(type: Type, spelling: Spelling): string | undefined {
  const { decimal = '.' } = spelling;
  const digits = (most: number): string => (most > 0 ? `\\d${atMost(most - 1, '\\d')}` : '0');
  const number = (whole: number, scale: number): string =>
    `-?${digits(whole)}${scale > 0 && decimal ? `(?:${regexText(decimal)}${digits(scale)})?` : ''}`;
  const declared = declaredPattern(type, spelling);
  switch (type.kind) {
    case 'int':
    case 'bigint':
    case 'decimal':
      return number(plainDigitsOf(type), scaleOf(type));
    case 'double':
      return number(UNROLLED, UNROLLED);
    case 'date':
      return moment(declared ?? ISO_DATE);
    case 'datetime':
      return declared
        ? moment(declared)
        : `${moment(ISO_DATE)}[ T]${ANY_DAY.HH24}:${ANY_DAY.MI}:${ANY_DAY.SS}(?:\\.\\d{1,6})?`;
    case 'boolean':
      return '(?:true|false)';
    default:
      return undefined;
  }
}

/** With one digit fewer than the largest integer has, any number fits. */
export function plainDigitsOf(type: Type): number {
  return wholeDigitsOf(type) - (type.kind === 'decimal' ? 0 : 1);
}

/** Converts a text that is a plain value, or blank. */
export function plainReading(sql: string, type: Type, spelling: Spelling): string {
  const pattern = declaredPattern(type, spelling);
  const { decimal = '.' } = spelling;
  const value = pattern
    ? `try_strptime(${sql}, ${text(formatCodes(pattern) ?? '')})`
    : isNumber(type) && decimal !== '.'
      ? `replace(${sql}, ${text(decimal)}, '.')`
      : sql;
  return type.kind === 'varchar' ? sql : `TRY_CAST(${value} AS ${sqlType(type)})`;
}

const ISO_DATE = datePattern('YYYY-MM-DD');
const UNROLLED = 50;

/** What `{0,most}` means, where no more of the same can follow. V8 counts slowly, and is fast at this. */
export function atMost(most: number, character: string): string {
  const tooMany = character.repeat(Math.min(most, UNROLLED) + 1);
  const short = `(?!${tooMany})${character}*`;
  return most <= UNROLLED ? short : `(?:${short}|${character}{${UNROLLED + 1},${most}})`;
}

type Digits = Partial<Record<DateField, string>>;

// Ruling out the few bad values is faster than choosing between good ones, where the processor guesses wrong.
const ANY_DAY: Digits = {
  YYYY: '(?!0000)\\d\\d\\d\\d',
  MM: '(?!00|1[3-9])[01]\\d',
  HH24: '(?!2[4-9])[012]\\d',
  MI: '[0-5]\\d',
  SS: '[0-5]\\d',
};
const FOURS = '0[48]|[2468][048]|[13579][26]';
const CALENDAR: readonly Digits[] = [
  { DD: '(?!00|29)[012]\\d' },
  { DD: '29|30', MM: '0[13-9]|1[0-2]' },
  { DD: '31', MM: '0[13578]|1[02]' },
  { DD: '29', MM: '02', YYYY: `\\d\\d(?:${FOURS})|(?:${FOURS})00` },
];

function moment({ pieces }: DatePattern): string | undefined {
  const isPlain = pieces.every((piece) =>
    piece.field ? piece.field === 'DD' || piece.field in ANY_DAY : /^[-./: ]$/.test(piece.text),
  );
  const days = CALENDAR.map((day) =>
    pieces
      .map((piece) => (piece.field ? `(?:${day[piece.field] ?? ANY_DAY[piece.field]})` : regexText(piece.text)))
      .join(''),
  );
  return isPlain ? `(?:${days.join('|')})` : undefined;
}
