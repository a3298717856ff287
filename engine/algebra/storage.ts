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
}

export interface Format {
  readonly type: 'delimited' | 'parquet';
  /** Left out for the format that a file target takes from its extension. */
  readonly origin?: Place;
  /** A format without columns can only be written, and then takes those of its input. */
  readonly columns: readonly DeclaredColumn[];
  readonly delimiter: string;
  /** Empty where nothing is ever quoted. */
  readonly quote: string;
  readonly header: boolean;
  readonly skipRows: number;
  readonly encoding: string;
  readonly nullText: string;
  readonly trim: boolean;
  readonly spelling: Spelling;
}

export const CSV: Format = {
  type: 'delimited',
  columns: [],
  delimiter: ',',
  quote: '"',
  header: true,
  skipRows: 0,
  encoding: 'utf-8',
  nullText: '',
  trim: false,
  spelling: {},
};

const BY_EXTENSION = new Map<string, Format>([
  ['.csv', CSV],
  ['.txt', CSV],
  ['.tsv', { ...CSV, delimiter: '\t' }],
  ['.parquet', { ...CSV, type: 'parquet' }],
]);

export const KNOWN_EXTENSIONS = [...BY_EXTENSION.keys()].join(', ');

export function formatOfExtension(path: string): Format | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf('.')).toLowerCase());
}
