import type { Picture } from './picture';

/** How a file holds a column. Each type of file has a use for a few of these. */
export interface ColumnLayout {
  /** Left out, it is an element. */
  readonly xml?: 'attribute' | 'text';
  /** The element around the items of a list. */
  readonly within?: string;
  /** In characters, and in a COBOL record in bytes. For a list it is that of one item. */
  readonly width?: number;
  /** How much unused room stands before it. */
  readonly skip?: number;
  readonly align?: 'left' | 'right' | 'zeros';
  readonly picture?: Picture;
  /** The most items that a list has room for. */
  readonly occurs?: number;
  /** The earlier column that says how many there are. */
  readonly dependingOn?: string;
  /** The earlier column whose bytes it shares. */
  readonly redefines?: string;
  /** It has a value only where each of these earlier columns has one of its texts. */
  readonly when?: readonly { readonly column: string; readonly texts: readonly string[] }[];
  /** What a flat IDoc calls the segment. */
  readonly definition?: string;
}
