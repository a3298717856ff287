import type { DeclaredColumn } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import type { Type } from '../../algebra/types';
import { trimmed } from './fields';

/** A value as a file has it. A nested row is the list of its columns' texts, in their order. */
export type Texts = string | null | readonly Texts[];

export interface ParsedRow {
  readonly line: number;
  /** One for each column of the format. They do not count where there is a problem. */
  readonly values: readonly Texts[];
  readonly problem?: string;
  /** As it was written. Only a reject needs it. */
  readonly text?: string;
}

export function itemsIn(texts: Texts | undefined): readonly Texts[] {
  return typeof texts === 'object' ? (texts ?? []) : [];
}

/** How OData 2 writes a time of day. */
const SINCE_MIDNIGHT = /^PT(?=\d)(?:(\d\d?)H)?(?:(\d\d?)M)?(?:(\d\d?)(\.\d+)?S)?$/;

/** What a text stands for in a column of this type, in a file that tells an empty text from none. */
export function givenText(text: string, { kind }: Type, { trim }: Format): string | null {
  if (kind === 'varchar') return trim ? text.trim() : text;
  const time = kind === 'time' && SINCE_MIDNIGHT.exec(text);
  if (time) return [1, 2, 3].map((at) => (time[at] ?? '').padStart(2, '0')).join(':') + (time[4] ?? '');
  return kind !== 'blob' && text.trim() === '' ? null : text;
}

/** The same in a file that does not. */
export function textUnlessNull(text: string, { kind }: Type, { trim, nullText }: Format): string | null {
  const own = trim || kind !== 'varchar' ? trimmed(text) : text;
  return own === nullText || (own === '' && kind !== 'varchar') ? null : own;
}

/** As `textsIn` reads it in SQL. */
export function textsJson(texts: Texts | undefined, type: Type): string {
  if (typeof texts !== 'object' || texts === null) return JSON.stringify(texts ?? null);
  if (type.kind === 'list') return `[${texts.map((item) => textsJson(item, type.of)).join()}]`;
  return rowJson(texts, type.kind === 'record' ? type.members : []);
}

export function rowJson(values: readonly Texts[], columns: readonly DeclaredColumn[]): string {
  return `{${columns.map(({ type }, at) => `"f${at}":${textsJson(values[at], type)}`).join()}}`;
}
