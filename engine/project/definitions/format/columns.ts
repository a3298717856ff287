import { nameInFile, type DeclaredColumn } from '../../../algebra/column';
import type { ColumnLayout } from '../../../algebra/column-layout';
import type { DatePattern } from '../../../algebra/date-pattern';
import { listOfType, recordOf } from '../../../algebra/nested';
import { parsePicture, SIGNS, typeOfPicture, USAGES, type Picture } from '../../../algebra/picture';
import type { FormatType, Spelling } from '../../../algebra/storage';
import { UNKNOWN, type Type } from '../../../algebra/types';
import { columnKeys, type } from '../../../expressions/declarations';
import type { Report } from '../../../syntax/diagnostics';
import { nameKey } from '../../../syntax/names';
import type { Span } from '../../../syntax/place';
import {
  again,
  listOf,
  mapOf,
  mapped,
  offeredIf,
  optional,
  record,
  shortOrLong,
  type Named,
  type Schema,
  type Values,
} from '../../../syntax/schema';
import { choice, flag, name, text } from '../../../syntax/values';
import { pattern, room, typeOfFormat, whyNoPatternFor } from './values';

const plainKeys = {
  ...columnKeys,
  type: optional(type, "The column's type. One with `columns` or a `picture` needs none."),
  header: optional(name, 'Its name in the file, if that is another.'),
  pattern: optional(pattern(), "For a date, time or datetime: its own pattern, in place of the format's."),
  list: optional(flag, 'Whether it is a list of such values or rows.'),
  xml: optional(
    choice('attribute', 'text'),
    "XML: whether it is an attribute, or its parent's own text. By default it is an element.",
  ),
  within: optional(text, 'XML: the element around the items of a list.'),
  width: optional(
    room,
    'Fixed and IDoc: how many characters it takes. COBOL: the bytes of a group, if it ends in filler.',
  ),
  skip: optional(room, 'Fixed, COBOL and IDoc: how much unused room stands before it.'),
  align: optional(
    choice('left', 'right', 'zeros'),
    'Fixed: how it fills its width. By default numbers stand right, and all else left.',
  ),
  picture: optional(text, 'COBOL: its PICTURE, such as `S9(7)V99`.'),
  usage: optional(choice(...USAGES), 'COBOL: its USAGE. By default `display`.'),
  sign: optional(choice(...SIGNS), 'COBOL: where the sign of a `display` number is. By default `trailing`.'),
  occurs: optional(room, 'COBOL: makes it a list of so many items.'),
  depending_on: optional(text, 'COBOL: the earlier column that says how many of them a record has.'),
  redefines: optional(text, 'COBOL: the column before it, whose bytes it shares.'),
  when: optional(
    mapOf(listOf(text)),
    'COBOL: it has a value only where these earlier columns have one of these values.',
  ),
  definition: optional(text, "IDoc: the segment's name in a flat file, such as `E2BATMAS001`."),
};

type Options = Partial<Values<typeof plainKeys>> & { readonly columns?: readonly Named<Options>[] };
type Key = keyof typeof plainKeys | 'columns';

export const fileColumns: Schema<Named<Options>[]> = mapOf(
  shortOrLong<Options>(
    mapped(type, (read) => ({ type: read })),
    record(
      offeredIf(
        {
          ...plainKeys,
          columns: optional(
            again('columns', () => fileColumns),
            'Makes it a nested row of these columns.',
          ),
        },
        (key, _, root) => keysFor(typeOfFormat(root)).includes(key),
      ),
    ),
  ),
);

const OWN_KEYS: Readonly<Record<FormatType, readonly Key[]>> = {
  delimited: ['header', 'pattern'],
  fixed: ['header', 'pattern', 'width', 'skip', 'align'],
  json: ['header', 'pattern', 'columns', 'list'],
  jsonl: ['header', 'pattern', 'columns', 'list'],
  xml: ['header', 'pattern', 'columns', 'list', 'xml', 'within'],
  excel: ['header', 'pattern'],
  parquet: ['header', 'columns', 'list'],
  cobol: [
    'pattern',
    'columns',
    'width',
    'skip',
    'picture',
    'usage',
    'sign',
    'occurs',
    'depending_on',
    'redefines',
    'when',
  ],
  idoc: ['header', 'pattern', 'columns', 'list', 'width', 'skip', 'definition'],
};

function keysFor(type: FormatType): readonly string[] {
  return [...Object.keys(columnKeys), ...OWN_KEYS[type]];
}

export interface Declaring {
  readonly type: FormatType;
  readonly spelling: Spelling;
  readonly file: string;
  readonly report: Report;
}

export function formatColumns(read: readonly Named<Options>[], declaring: Declaring): DeclaredColumn[] {
  const columns = read.map((each) => columnOf(each, declaring));
  const taken = new Set<string>();
  for (const column of columns) {
    const { xml, within } = column.layout ?? {};
    const name = within ?? nameInFile(column);
    const key = xml === 'text' ? xml : `${xml} ${declaring.type.startsWith('json') ? name : nameKey(name)}`;
    const what = xml === 'text' ? "an element's text" : `'${name}'`;
    if (taken.has(key)) declaring.report('duplicate-name', column.origin.span, `The file would have ${what} twice.`);
    taken.add(key);
  }
  return columns;
}

function columnOf({ name, span, value: options }: Named<Options>, declaring: Declaring): DeclaredColumn {
  const { report, file } = declaring;
  const allowed = keysFor(declaring.type);
  for (const [key, at] of Object.entries(options.keySpans ?? {}))
    if (!allowed.includes(key))
      report('conflicting-keys', at, `'${key}' means nothing in a format of the type ${declaring.type}.`);
  const picture = pictureOf(options, span, report);
  const item = itemType(options, picture, span, declaring);
  const { xml, within, width, skip, align, occurs, redefines, definition } = options;
  const layout: ColumnLayout = {
    ...{ xml, within, skip, align, picture, occurs, redefines, definition },
    width: width ?? (declaring.type === 'idoc' ? idocWidth(item) : undefined),
    dependingOn: options.depending_on,
    when: options.when?.map(({ name: column, value: texts }) => ({ column, texts })),
  };
  return {
    name,
    type: (options.list && allowed.includes('list')) || occurs ? listOfType(item) : item,
    nullable: options.nullable ?? true,
    header: options.header?.value,
    spelling: withPattern(declaring.spelling, options.pattern, item, span, report),
    layout,
    origin: { file, span },
  };
}

function pictureOf({ picture, usage, sign, keySpans }: Options, span: Span, report: Report): Picture | undefined {
  const parsed = picture === undefined ? undefined : parsePicture(picture, usage, sign);
  if (typeof parsed !== 'string') return parsed;
  report('bad-value', keySpans?.picture ?? span, parsed);
  return { kind: 'text', bytes: 1 };
}

function itemType({ type, columns }: Options, picture: Picture | undefined, span: Span, declaring: Declaring): Type {
  if (columns && (type ?? picture))
    declaring.report('conflicting-keys', span, "A column with 'columns' has no type of its own.");
  if (columns?.length) return recordOf(formatColumns(columns, declaring));
  if (!type && !picture)
    declaring.report('missing-key', span, "'type' is missing. A nested row has 'columns' instead.");
  return type ?? (picture ? typeOfPicture(picture) : UNKNOWN);
}

function idocWidth(type: Type): number | undefined {
  return type.kind === 'varchar' ? type.length : type.kind === 'date' ? 8 : type.kind === 'time' ? 6 : undefined;
}

function withPattern(
  spelling: Spelling,
  own: DatePattern | undefined,
  { kind }: Type,
  span: Span,
  report: Report,
): Spelling {
  if (!own || kind === 'unknown') return spelling;
  const isMoment = kind === 'date' || kind === 'time' || kind === 'datetime';
  const problem = isMoment ? whyNoPatternFor(kind, own) : "'pattern' is for a date, a time or a datetime.";
  if (problem) report('bad-value', span, problem);
  return problem ? spelling : { ...spelling, [kind]: own };
}
