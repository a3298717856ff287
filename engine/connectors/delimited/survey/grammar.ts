import type { DeclaredColumn } from '../../../algebra/column';
import { datePattern, type DateField, type DatePattern } from '../../../algebra/date-pattern';
import type { Format } from '../../../algebra/storage';
import { scaleOf, wholeDigitsOf, type Type } from '../../../algebra/types';
import { regexText } from '../../../sql/duckdb/basics';
import { ISO_DATETIME } from '../../../sql/duckdb/read-dates';
import { withTime } from '../../../sql/duckdb/read-text';
import type { Layout } from '../layout';

/**
 * Regular expressions over a file's bytes, as text so that they can be sent to a thread. No field matches in two ways,
 * or a row that does not match would take exponentially long to refuse.
 */
export interface Fields {
  /** A field that DuckDB splits off just as the careful reader does. */
  readonly anyField: string;
  /** The same without line ends inside quotes. */
  readonly oneLineField: string;
  /** For each field of a row, the values that are good, and that DuckDB converts exactly. Left out, none are plain. */
  readonly plainFields: readonly (string | undefined)[];
}

export interface Grammar extends Fields {
  readonly delimiter: string;
  readonly quote: string;
  /** The same for bytes among which there is no quote. These match faster. */
  readonly unquoted: Fields;
}

export function grammarOf(format: Format, layout: Layout): Grammar {
  const { delimiter, quote } = layout;
  return {
    ...fieldsOf(format, layout),
    delimiter: regexText(delimiter),
    quote,
    unquoted: fieldsOf(format, { ...layout, quote: '' }),
  };
}

function fieldsOf(format: Format, layout: Layout): Fields {
  const [delimiter, quote] = [regexText(layout.delimiter), layout.quote];
  const bare = `[^${delimiter}\\r\\n]`;
  // The careful reader takes a quote after blanks for an opening one.
  const field = (quoted: string, unquoted: string): string =>
    quote ? `(?:(?! *${quote})${unquoted}|${quote}${quoted}${quote})` : unquoted;
  const inQuotes = (barred: string): string => `[^${quote}${barred}]*(?:${quote}${quote}[^${quote}${barred}]*)*`;
  const oneLineField = field(inQuotes('\\r\\n'), `${bare}*`);
  const isNull = `${regexText(Buffer.from(format.nullText).toString('latin1'))}(?!${bare})`;

  const plain = ({ type, nullable }: DeclaredColumn): string | undefined => {
    if (type.kind === 'varchar') {
      // Counting bytes for characters only makes a text seem longer.
      const [length, inner] = [type.length ?? 0, `[^${quote}\\r\\n]`];
      const withDoubled = `(?=${inner}*${quote}${quote})(?:${inner}|${quote}${quote}){0,${length}}`;
      const limited = field(`(?:${atMost(length, inner)}|${withDoubled})`, atMost(length, bare));
      return format.trim
        ? undefined
        : `${nullable ? '' : `(?!${isNull})`}${type.length === undefined ? oneLineField : limited}`;
    }
    const value = plainValue(type, format, layout);
    const isNullAValue = value !== undefined && new RegExp(`^(?:${value})$`).test(format.nullText);
    const choices = [value, quote && `${quote}${value}${quote}`, nullable && !isNullAValue && isNull].filter(Boolean);
    return value && `${isNullAValue && !nullable ? `(?!${isNull})` : ''}(?:${choices.join('|')})`;
  };
  const plainFields = Array.from({ length: layout.width }, (_, position) => {
    const column = format.columns[layout.positions.indexOf(position)];
    return column ? plain(column) : oneLineField;
  });
  return { anyField: field(inQuotes(''), `${bare}*`), oneLineField, plainFields };
}

/** The pattern that a format declares for a date or a datetime, if it is not ISO's. */
export function declaredPattern({ kind }: Type, { spelling }: Format): DatePattern | undefined {
  return kind === 'date' ? spelling.date : kind === 'datetime' ? (spelling.datetime ?? withTime(spelling)) : undefined;
}

function plainValue(type: Type, format: Format, { delimiter }: Layout): string | undefined {
  const { decimal = '.' } = format.spelling;
  const digits = (most: number): string => (most > 0 ? `\\d${atMost(most - 1, '\\d')}` : '0');
  const number = (whole: number, scale: number): string =>
    `-?${digits(whole)}${scale > 0 && decimal !== delimiter ? `(?:${regexText(decimal)}${digits(scale)})?` : ''}`;
  const declared = declaredPattern(type, format);
  switch (type.kind) {
    case 'int':
    case 'bigint':
      // With one digit fewer than the largest value has, any number fits.
      return number(wholeDigitsOf(type) - 1, 0);
    case 'decimal':
      return number(wholeDigitsOf(type), scaleOf(type));
    case 'double':
      return number(UNROLLED, UNROLLED);
    case 'date':
      return moment(declared ?? datePattern('YYYY-MM-DD'));
    case 'datetime':
      return declared ? moment(declared) : `${moment(ISO_DATETIME)}(?:\\.\\d{1,6})?`;
    default:
      return undefined;
  }
}

const UNROLLED = 50;

/** What `{0,most}` means, where no more of the same can follow. V8 counts slowly, and is fast at this. */
function atMost(most: number, character: string): string {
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
