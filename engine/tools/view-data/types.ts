import type { Value } from '../../algebra/scalar';
import type { Stored } from '../../designer/diagram';

/** What View Data shows. `dataflow` is a file of the project. Unless `only` is set, a bad row in a file is an error. */
export type Subject =
  { readonly dataflow: string; readonly link: string } | (Stored & { readonly only?: 'good' | 'bad' });

/** Which of the rows are wanted, and in what order. */
export interface Choice {
  /** For each column, what is typed in its filter box. */
  readonly filters: readonly string[];
  readonly sort: readonly { readonly column: number; readonly isDescending: boolean }[];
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

export interface Profile {
  readonly rows: number;
  readonly columns: readonly ColumnProfile[];
}

export interface ColumnProfile extends DataColumn {
  readonly nulls: number;
  readonly distinct: number;
  readonly smallest: Value;
  readonly largest: Value;
  readonly commonest: readonly { readonly value: string; readonly count: number }[];
  /** For text it is one of lengths. Each bar has the range of what is really in it. */
  readonly histogram: readonly { readonly range: string; readonly count: number }[];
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
