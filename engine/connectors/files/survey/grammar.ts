/**
 * Regular expressions over a file's bytes, one for each field of a row, as text so that they can be sent to a thread.
 * No field matches in two ways, or a row that does not match would take exponentially long to refuse.
 */
export interface Fields {
  /** A field that DuckDB splits off just as the careful reader does. */
  readonly anyFields: readonly string[];
  /** The same without line ends inside quotes. */
  readonly oneLineFields: readonly string[];
  /** The values that are good, and that DuckDB converts exactly. Left out, none are plain. */
  readonly plainFields: readonly (string | undefined)[];
}

export interface Grammar extends Fields {
  readonly delimiter: string;
  readonly quote: string;
  /** The same for bytes among which there is no quote. These match faster. */
  readonly unquoted: Fields;
  /** Texts that leave a file to the careful reader, wherever they stand in it. */
  readonly oddities: readonly string[];
  /** Left out where no `Sprinter` can help. */
  readonly shapes?: Shapes;
}

/** The commonest of a field's plain values. In JSON, the `lead` is all that stands before one. */
export type Shape = { readonly isNullable: boolean; readonly lead?: string } & (
  | { readonly kind: 'boolean' }
  | { readonly kind: 'text'; readonly most: number }
  | { readonly kind: 'number'; readonly most: number; readonly point: string; readonly scale: number }
  /** Each byte lies between those of two texts. The numbers say where the parts start, with -1 for no hour. */
  | ({ readonly kind: 'moment'; readonly lowest: string; readonly highest: string } & Record<MomentPart, number>)
);

export type MomentPart = 'year' | 'month' | 'day' | 'hour';

export interface Shapes {
  readonly loop: 'delimited' | 'json';
  readonly delimiter: string;
  readonly quote: string;
  readonly fields: readonly (Shape | undefined)[];
  /** What is left to ask of each, once it is known to have values that are not plain. */
  readonly doubtfulFields: readonly (Shape | undefined)[];
}

/** For rows that are one line each, and whose fields include all that stands between them. */
export function lineGrammar(plainFields: Fields['plainFields'], anyFields: readonly string[]): Grammar {
  const fields = { plainFields, anyFields, oneLineFields: anyFields };
  return { ...fields, delimiter: '', quote: '', unquoted: fields, oddities: [] };
}

/** What matches this text's bytes. */
export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}
