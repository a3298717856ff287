import type { Value } from '../../algebra/scalar';
import type { Stored } from '../../designer/diagram';
import type { Answers } from '../import-file/types';
import type { Figure } from '../profile/types';

/**
 * What View Data shows. `dataflow` is a file of the project. Unless `only` is set, a bad row in a file is an error.
 * A file without a format is read as text, unless it `isTyped`.
 */
export type Subject =
  | { readonly dataflow: string; readonly link: string }
  | (Stored & { readonly only?: 'good' | 'bad'; readonly isTyped?: boolean; readonly answers?: Answers });

/** Which of the rows are wanted, and in what order. */
export interface Choice {
  /** For each column, what is typed in its filter box. */
  readonly filters: readonly string[];
  readonly sort: readonly { readonly column: number; readonly isDescending: boolean }[];
  /** Just the rows behind a figure of the profile. */
  readonly figure?: Figure;
}

export interface DataColumn {
  readonly name: string;
  readonly type: string;
  readonly isNumber: boolean;
}

/** Each value is the text that the language shows it as, so that no digit is lost. */
export interface Page {
  readonly columns: readonly DataColumn[];
  readonly rows: readonly (readonly Value[])[];
  readonly offset: number;
  readonly size: number;
  /** How many rows the filters keep. Left out while only the first have been computed. */
  readonly total?: number;
  /** How many there are without the filters, if that is known. */
  readonly unfiltered?: number;
}

/** A spreadsheet would run text such as `=1+1`, so for one that is written after an apostrophe. */
export type ExportStyle = 'csv' | 'spreadsheet' | 'parquet';

/** A parameter or a global that the rows depend on. */
export interface Setting {
  readonly name: string;
  readonly type: string;
  /** Whether it has no default, and so has to be asked for. */
  readonly isNeeded: boolean;
}
