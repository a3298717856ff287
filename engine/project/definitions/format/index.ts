import type { DeclaredColumn } from '../../../algebra/column';
import { datePattern } from '../../../algebra/date-pattern';
import { problemsOfFormat } from '../../../algebra/format-problems';
import { CONTROL_FIELDS, CONTROL_RECORD } from '../../../algebra/idoc-control';
import { recordOf } from '../../../algebra/nested';
import { CSV, FORMAT_TYPES, type Format, type FormatType, type Spelling } from '../../../algebra/storage';
import type { Type } from '../../../algebra/types';
import type { Report } from '../../../syntax/diagnostics';
import { findNamed, suggestion } from '../../../syntax/names';
import type { Place } from '../../../syntax/place';
import { defaulted, mapOf, offeredIf, optional, type Values } from '../../../syntax/schema';
import { choice, description, flag, text, wholeNumber } from '../../../syntax/values';
import type { ObjectFile } from '../../object-files';
import { fileColumns, formatColumns } from './columns';
import { character, encoding, names, pattern, range, room, typeOfFormat } from './values';

const allKeys = {
  type: defaulted(choice(...FORMAT_TYPES), CSV.type, 'The kind of file.'),
  columns: defaulted(
    fileColumns,
    [],
    'The columns, each with its type. A format that is only written may leave them out.',
  ),
  delimiter: defaulted(
    character(/^[^\r\n\0]{1,16}$/, 'up to 16 characters, such as ";", "\\t" or "|~|"'),
    CSV.delimiter,
    'What separates the fields.',
  ),
  quote: defaulted(
    character(/^[!-~]?$/, 'one quote character, or "" for none'),
    CSV.quote,
    'What encloses a field. `""` if nothing does.',
  ),
  escape: optional(
    character(/^[!-~]$/, 'one character, such as \\'),
    'What stands before a delimiter, quote or line end that is part of a value.',
  ),
  comment: optional(character(/^[!-~]{1,16}$/, 'characters such as "#"'), 'What a line starts with that is no row.'),
  header: defaulted(flag, CSV.header, 'Whether a line names the columns.'),
  skip_rows: defaulted(
    wholeNumber,
    CSV.skipRows,
    'Lines to pass over at the top. Title lines above a header need no setting.',
  ),
  encoding: optional(
    encoding,
    'The character encoding, such as `windows-1252`. By default `utf-8`, and for COBOL `cp037`.',
  ),
  line_end: defaulted(
    choice('lf', 'crlf', 'none'),
    'lf',
    'What ends a line that is written. `none` is for fixed records that follow each other at once.',
  ),
  byte_order_mark: defaulted(flag, false, 'Whether a UTF-8 file is written with one, as Excel needs.'),
  guard_formulas: defaulted(
    flag,
    false,
    "Whether text that a spreadsheet would take for a formula is written with a `'` before it.",
  ),
  null_text: defaulted(text, CSV.nullText, 'A field that is equal to this, and not quoted, is NULL.'),
  trim: defaulted(flag, CSV.trim, 'Whether blanks around text are removed. Numbers and dates always ignore them.'),
  decimal: defaulted(character(/^[.,]$/, '"." or ","'), '.', 'The decimal point.'),
  thousands: optional(
    character(/^[.,' \u00a0\u202f\u2019]$/, '".", ",", "\'" or a blank'),
    'What groups the digits of a number.',
  ),
  date: optional(pattern('date'), 'The pattern of dates. By default `yyyy-mm-dd`, and for COBOL and IDocs `yyyymmdd`.'),
  time: optional(
    pattern('time'),
    'The pattern of times. By default `hh24:mi:ss` with any fraction, and for COBOL and IDocs `hh24miss`.',
  ),
  datetime: optional(
    pattern('datetime'),
    'The pattern of datetimes. By default those of `date` and `time`, with a blank between.',
  ),
  offsets: optional(
    choice('to_utc', 'drop'),
    'How `10:00+01:00` is read: as 09:00, or as 10:00. By default an offset other than zero is a bad value.',
  ),
  path: optional(names, 'JSON and XML: the keys or elements that lead to the rows, such as `orders/order`.'),
  namespace: optional(text, 'XML: the default namespace of what is written.'),
  namespaces: optional(mapOf(text), 'XML: the namespace of each prefix that `path` and the columns use.'),
  sheet: optional(text, 'Excel: the name of the sheet, or its number from 1. By default the first that is not hidden.'),
  range: optional(range, 'Excel: the cells with the header and the rows, such as `B3:F100` or `B3:F`.'),
  record_length: optional(room, 'Fixed and COBOL: the length of a record, if it ends in unused room.'),
  records: defaulted(
    choice('fixed', 'rdw', 'varying', 'lines'),
    CSV.records,
    'COBOL: whether each record has the full length, follows a record descriptor word, is as long as its lists make it, or is a line.',
  ),
  syntax: defaulted(choice('flat', 'xml'), CSV.syntax, 'IDoc: whether the file has fixed-width records or is XML.'),
  control: optional(
    mapOf(text),
    'IDoc: the values of the control record, where a row has none. `IDOCTYP` is required.',
  ),
  description,
};
export const formatKeys = offeredIf(allKeys, (key, _, root) => keysFor(typeOfFormat(root)).includes(key));
type Options = Values<typeof allKeys>;
type Key = keyof typeof allKeys;

const DATES = ['date', 'time', 'datetime'] as const;
const CELLS = ['header', 'skip_rows', 'null_text', 'trim', 'decimal', 'thousands', ...DATES, 'offsets'] as const;
const TEXT = ['encoding', 'line_end', 'byte_order_mark'] as const;
const OWN_KEYS: Readonly<Record<FormatType, readonly Key[]>> = {
  delimited: [...CELLS, ...TEXT, 'delimiter', 'quote', 'escape', 'comment', 'guard_formulas'],
  fixed: [...CELLS, ...TEXT, 'comment', 'record_length'],
  json: [...DATES, 'offsets', ...TEXT, 'trim', 'path'],
  jsonl: [...DATES, 'offsets', ...TEXT, 'trim'],
  xml: [...DATES, 'offsets', ...TEXT, 'trim', 'decimal', 'path', 'namespace', 'namespaces'],
  excel: [...CELLS, 'sheet', 'range'],
  parquet: [],
  cobol: [...DATES, 'encoding', 'line_end', 'record_length', 'records'],
  idoc: [...DATES, 'encoding', 'line_end', 'null_text', 'syntax', 'control'],
};

function keysFor(type: FormatType): readonly string[] {
  return ['type', 'columns', 'description', ...OWN_KEYS[type]];
}

const LINE_ENDS = { lf: '\n', crlf: '\r\n', none: '' } as const;

export function formatOf(options: Options, { file, name }: ObjectFile, report: Report): Format {
  const { type, delimiter, quote, header, trim, sheet, range, records, syntax, keySpans } = options;
  for (const [key, message] of conflictsIn(options)) report('conflicting-keys', keySpans[key] ?? options.span, message);
  const spelling = spellingIn(options);
  const place = { file, span: keySpans.control ?? keySpans.type ?? options.span };
  const declared = formatColumns(options.columns, { type, spelling, file, report });
  const namespaces = new Map(options.namespaces?.map(({ name: prefix, value }) => [prefix, value]));
  if (options.namespace !== undefined) namespaces.set('', options.namespace);
  const format: Format = {
    ...{ type, name, delimiter, quote, header, trim, spelling, namespaces, sheet, range, records, syntax },
    origin: { file, span: keySpans.encoding ?? options.span },
    columns: type === 'idoc' ? withControlRecord(declared, spelling, place, report) : declared,
    encoding: options.encoding ?? (type === 'cobol' ? 'cp037' : CSV.encoding),
    // To double a quote is to escape it by itself.
    escape: options.escape === quote ? '' : (options.escape ?? ''),
    comment: options.comment ?? '',
    skipRows: options.skip_rows,
    lineEnd: LINE_ENDS[options.line_end],
    byteOrderMark: options.byte_order_mark,
    guardsFormulas: options.guard_formulas,
    nullText: options.null_text,
    path: options.path ?? [],
    recordLength: options.record_length,
    control: controlIn(options, report),
  };
  for (const [message, { span } = place] of problemsOfFormat(format)) report('bad-value', span, message);
  return format;
}

function spellingIn({ type, decimal, thousands, date, time, datetime, offsets }: Options): Spelling {
  if (type !== 'cobol' && type !== 'idoc') return { decimal, thousands, date, time, datetime, offsets };
  return {
    date: date ?? datePattern('yyyymmdd'),
    time: time ?? datePattern('hh24miss'),
    datetime: datetime ?? ((date ?? time) ? undefined : datePattern('yyyymmddhh24miss')),
  };
}

function conflictsIn(options: Options): [Key, string][] {
  const { type, delimiter, quote, escape, thousands, decimal, null_text: nullText } = options;
  const own = keysFor(type);
  const foreign = (Object.keys(options.keySpans) as Key[]).filter((key) => !own.includes(key));
  const specials = type === 'delimited' ? [delimiter, quote, '\n', '\r'].filter(Boolean) : [];
  const rules: [Key, boolean, string][] = [
    ['delimiter', quote !== '' && delimiter.includes(quote), 'The delimiter and the quote have to differ.'],
    [
      'escape',
      escape !== undefined && delimiter.includes(escape),
      'The delimiter and the escape character have to differ.',
    ],
    ['comment', [delimiter[0], quote].includes(options.comment?.[0] ?? '\n'), 'A comment cannot start as a row may.'],
    ['thousands', thousands === decimal, "'thousands' is the same as the decimal point. Set 'decimal' too."],
    [
      'null_text',
      specials.some((special) => nullText.includes(special)),
      "'null_text' cannot hold the delimiter, the quote or a line end.",
    ],
    ['line_end', options.line_end === 'none' && type !== 'fixed', 'Only a fixed format can do without line ends.'],
  ];
  return [
    ...foreign.map((key): [Key, string] => [key, `'${key}' means nothing in a format of the type ${type}.`]),
    ...rules.flatMap(([key, isBroken, message]): [Key, string][] =>
      isBroken && !foreign.includes(key) ? [[key, message]] : [],
    ),
  ];
}

function controlIn({ control = [] }: Options, report: Report): Map<string, string> {
  const widths = new Map(CONTROL_FIELDS);
  for (const { name, span, value } of control) {
    const width = widths.get(name.toUpperCase());
    if (!width)
      report('unknown-column', span, `${CONTROL_RECORD} has no field '${name}'.${suggestion(name, widths.keys())}`);
    else if (value.length > width) report('bad-value', span, `${name} has room for ${width} characters.`);
  }
  return new Map(control.map(({ name, value }) => [name.toUpperCase(), value]));
}

function withControlRecord(
  segments: readonly DeclaredColumn[],
  spelling: Spelling,
  origin: Place,
  report: Report,
): DeclaredColumn[] {
  const own = findNamed(segments, CONTROL_RECORD);
  if (own)
    report('duplicate-name', own.origin.span, `Every IDoc format has ${CONTROL_RECORD} by itself. Leave it out.`);
  const fields = CONTROL_FIELDS.map(([name, width]): DeclaredColumn => {
    const type: Type =
      name === 'CREDAT' ? { kind: 'date' } : name === 'CRETIM' ? { kind: 'time' } : { kind: 'varchar', length: width };
    return { name, type, nullable: true, isImplied: true, spelling, layout: { width }, origin };
  });
  return [{ name: CONTROL_RECORD, type: recordOf(fields), nullable: true, isImplied: true, origin }, ...segments];
}
