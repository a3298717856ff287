import iconv from 'iconv-lite';
import { nameInFile } from '../../algebra/column';
import {
  hasDatePart,
  hasField,
  hasTimePart,
  parseDatePattern,
  whyUnreadable,
  type DatePattern,
} from '../../algebra/date-pattern';
import { CSV, type Format } from '../../algebra/storage';
import { declaredColumns, fileColumns } from '../../expressions/declarations';
import type { Report } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { defaulted, optional, type Schema, type Values } from '../../syntax/schema';
import { choice, description, flag, text, value, wholeNumber } from '../../syntax/values';
import type { ObjectFile } from '../object-files';

/** Text that has to pass a test, which gives a sentence where it fails. */
function checked<T>(label: string, read: (text: string) => { value: T } | string): Schema<T> {
  return value(label, (node, report) => {
    const result = read(node.value);
    if (typeof result !== 'string') return result.value;
    report('bad-value', node.span, result);
    return undefined;
  });
}

function character(pattern: RegExp, advice: string): Schema<string> {
  return checked('character', (written) => {
    const value = /^(\\t|tab)$/i.test(written) ? '\t' : written;
    return pattern.test(value) ? { value } : `Expected ${advice}, but found '${written}'.`;
  });
}

function pattern(wanted: string, fits: (pattern: DatePattern) => boolean): Schema<DatePattern> {
  return checked('date pattern', (written) => {
    const value = parseDatePattern(written);
    if (typeof value === 'string') return value;
    return whyUnreadable(value) ?? (fits(value) ? { value } : `The pattern '${written}' needs ${wanted}.`);
  });
}

const wholeDate = (read: DatePattern): boolean => hasField(read, 'MM', 'MON', 'MONTH') && hasField(read, 'DD');
const encoding = checked('encoding', (value) =>
  iconv.encodingExists(value)
    ? { value }
    : `There is no encoding '${String(value)}'. Common ones are utf-8, windows-1252 and utf-16.`,
);

export const formatKeys = {
  type: defaulted(choice('delimited', 'parquet'), CSV.type, 'The kind of file.'),
  columns: defaulted(
    fileColumns,
    [],
    'The columns, each with its type. A format that is only written may leave them out.',
  ),
  delimiter: defaulted(
    character(/^[^\r\n\0]$/, 'one character, such as ";" or "\\t"'),
    CSV.delimiter,
    'What separates the fields.',
  ),
  quote: defaulted(
    character(/^[!-~]?$/, 'one quote character, or "" for none'),
    CSV.quote,
    'What encloses a field. `""` if nothing does.',
  ),
  header: defaulted(flag, CSV.header, 'Whether a line names the columns.'),
  skip_rows: defaulted(
    wholeNumber,
    CSV.skipRows,
    'Lines to pass over at the top. Title lines above a header need no setting.',
  ),
  encoding: defaulted(encoding, CSV.encoding, 'The character encoding, such as `windows-1252` or `utf-16`.'),
  null_text: defaulted(text, CSV.nullText, 'A field that is equal to this, and not quoted, is NULL.'),
  trim: defaulted(flag, CSV.trim, 'Whether blanks around text are removed. Numbers and dates always ignore them.'),
  decimal: defaulted(character(/^[.,]$/, '"." or ","'), '.', 'The decimal point.'),
  thousands: optional(
    character(/^[.,' \u00a0\u202f\u2019]$/, '".", ",", "\'" or a blank'),
    'What groups the digits of a number.',
  ),
  date: optional(
    pattern('a year, a month and a day, and no time', (read) => wholeDate(read) && !hasTimePart(read)),
    'The pattern of dates. By default `yyyy-mm-dd`.',
  ),
  time: optional(
    pattern('a time and no date', (read) => !hasDatePart(read)),
    'The pattern of times. By default `hh24:mi:ss`, with any fraction.',
  ),
  datetime: optional(
    pattern('a whole date and a time', (read) => wholeDate(read) && hasTimePart(read)),
    'The pattern of datetimes. By default those of `date` and `time`, with a blank between.',
  ),
  description,
};

const FOR_EVERY_TYPE = ['type', 'columns', 'description'];

export function formatOf(options: Values<typeof formatKeys>, { file }: ObjectFile, report: Report): Format {
  const { type, delimiter, quote, header, encoding, trim, decimal, thousands, date, time, datetime, keySpans } =
    options;
  const conflict = (key: keyof typeof formatKeys, message: string): void => {
    report('conflicting-keys', keySpans[key] ?? options.span, message);
  };
  if (type === 'parquet') {
    const textKeys = (Object.keys(keySpans) as (keyof typeof formatKeys)[]).filter(
      (key) => !FOR_EVERY_TYPE.includes(key),
    );
    for (const key of textKeys) conflict(key, `'${key}' means nothing for a Parquet file.`);
  }
  if (quote === delimiter) conflict('delimiter', 'The delimiter and the quote have to differ.');
  if (thousands === decimal) conflict('thousands', "'thousands' is the same as the decimal point. Set 'decimal' too.");
  if ([delimiter, quote, '\n', '\r'].some((special) => special && options.null_text.includes(special))) {
    conflict('null_text', "'null_text' cannot hold the delimiter, the quote or a line end.");
  }
  const columns = declaredColumns(options.columns, file);
  const inFile = new Set<string>();
  for (const column of columns) {
    const key = nameKey(nameInFile(column));
    if (inFile.has(key))
      report('duplicate-name', column.origin.span, `The file would have '${nameInFile(column)}' twice.`);
    inFile.add(key);
  }
  return {
    type,
    delimiter,
    quote,
    header,
    encoding,
    trim,
    origin: { file, span: keySpans.encoding ?? options.span },
    columns,
    skipRows: options.skip_rows,
    nullText: options.null_text,
    spelling: { decimal, thousands, date, time, datetime },
  };
}
