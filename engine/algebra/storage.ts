import type { Place } from '../syntax/place';
import type { DeclaredColumn } from './column';
import type { DatePattern } from './date-pattern';

export const SERVER_TYPES = ['sqlserver', 'postgres', 'mysql', 'trino', 'odbc'] as const;
export type ServerType = (typeof SERVER_TYPES)[number];

export interface Table {
  readonly datastore: string;
  readonly schema?: string;
  readonly name: string;
  readonly columns: readonly DeclaredColumn[];
  readonly keys: readonly string[];
  readonly foreignKeys?: readonly ForeignKey[];
  /** Whether a dataflow that finds it missing makes it. */
  readonly create: boolean;
  /** A template table has no file: its columns are the input of the target that recreates it. */
  readonly template: boolean;
}

export interface ForeignKey {
  readonly columns: readonly string[];
  readonly table: string;
  readonly keys: readonly string[];
}

export function tableName({ datastore, schema, name }: Pick<Table, 'datastore' | 'schema' | 'name'>): string {
  return schema === undefined ? `${datastore}.${name}` : `${datastore}.${schema}.${name}`;
}

/** How numbers and dates are written as text. What is left out is spelt as the language spells it. */
export interface Spelling {
  readonly decimal?: string;
  readonly thousands?: string;
  readonly date?: DatePattern;
  readonly time?: DatePattern;
  readonly datetime?: DatePattern;
  /** What becomes of an offset from UTC. Left out, any but zero makes a bad value. */
  readonly offsets?: 'to_utc' | 'drop';
}

export const FORMAT_TYPES = [
  'delimited',
  'fixed',
  'json',
  'jsonl',
  'xml',
  'excel',
  'parquet',
  'cobol',
  'idoc',
] as const;
export type FormatType = (typeof FORMAT_TYPES)[number];

/** Each type of file has a use for some of these, and leaves the others at their defaults. */
export interface Format {
  readonly type: FormatType;
  /** Both are left out for the format that a file target takes from its extension. */
  readonly name?: string;
  readonly origin?: Place;
  /** A format without columns can only be written, and then takes those of its input. */
  readonly columns: readonly DeclaredColumn[];
  readonly delimiter: string;
  /** Each of these three is empty where the file has none. */
  readonly quote: string;
  readonly escape: string;
  readonly comment: string;
  readonly header: boolean;
  readonly skipRows: number;
  readonly encoding: string;
  /** What is written. Any is read, unless this is empty. */
  readonly lineEnd: '\n' | '\r\n' | '';
  readonly byteOrderMark: boolean;
  readonly guardsFormulas: boolean;
  readonly nullText: string;
  readonly trim: boolean;
  readonly spelling: Spelling;
  /** The keys or elements that lead to the rows. */
  readonly path: readonly string[];
  /** By their prefixes. That of the default one is empty. */
  readonly namespaces: ReadonlyMap<string, string>;
  readonly sheet?: string;
  readonly range?: CellRange;
  /** With the unused room at its end. */
  readonly recordLength?: number;
  readonly records: 'fixed' | 'rdw' | 'varying' | 'lines';
  readonly syntax: 'flat' | 'xml';
  /** What an IDoc's control record has where a row gives no value. */
  readonly control: ReadonlyMap<string, string>;
}

/** Columns count from 0, and rows from 1. An open end is infinite. */
export interface CellRange {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export const CSV: Format = {
  type: 'delimited',
  columns: [],
  delimiter: ',',
  quote: '"',
  escape: '',
  comment: '',
  header: true,
  skipRows: 0,
  encoding: 'utf-8',
  lineEnd: '\n',
  byteOrderMark: false,
  guardsFormulas: false,
  nullText: '',
  trim: false,
  spelling: {},
  path: [],
  namespaces: new Map(),
  records: 'fixed',
  syntax: 'flat',
  control: new Map(),
};

const BY_EXTENSION = new Map<string, Format>([
  ['.csv', CSV],
  ['.txt', CSV],
  ['.tsv', { ...CSV, delimiter: '\t' }],
  ['.json', { ...CSV, type: 'json' }],
  ['.jsonl', { ...CSV, type: 'jsonl' }],
  ['.ndjson', { ...CSV, type: 'jsonl' }],
  ['.xml', { ...CSV, type: 'xml' }],
  ['.xlsx', { ...CSV, type: 'excel' }],
  ['.parquet', { ...CSV, type: 'parquet' }],
]);

export const KNOWN_EXTENSIONS = [...BY_EXTENSION.keys()].join(', ');

export function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** In lower case, and without a `.gz` behind it. */
export function extensionOf(path: string): string {
  return /(\.[^./\\]*?)?(?:\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '';
}

export function formatOfExtension(path: string): Format | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

export function spellingOf(column: DeclaredColumn, format: Format): Spelling {
  return column.spelling ?? format.spelling;
}

/** Whether a file is one document, which has an end that nothing can follow. */
export function isDocument({ type, syntax }: Format): boolean {
  return type === 'json' || type === 'xml' || type === 'excel' || (type === 'idoc' && syntax === 'xml');
}

export function holdsNested(type: FormatType): boolean {
  return type !== 'delimited' && type !== 'fixed' && type !== 'excel';
}
