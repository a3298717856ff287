import type { Position } from '../../syntax/place';

/** What has columns: a table, a file or URL as it is written, or a link as `Dataflow.Step.output`. */
export interface Holder {
  readonly kind: 'table' | 'file' | 'link';
  readonly holder: string;
  /** That of a file. */
  readonly format?: string;
}

/** The glossary's terms, by `holder.column` in lower case. */
export type TermNames = Readonly<Record<string, readonly string[]>>;

/** The column `*` stands for which rows there are. */
export interface Spot extends Holder {
  readonly column: string;
}

/** One column takes its value from another, or its rows depend on it. */
export interface Hop {
  /** Left out where it comes from no column. */
  readonly from?: Spot;
  readonly to: Spot;
  readonly dataflow: string;
  readonly step: string;
  readonly stepType: string;
  /** As it is written. It is empty where the value is passed on, or made by the step's own logic. */
  readonly expression: string;
  readonly position: Position;
}

export interface Lineage {
  readonly start: readonly Spot[];
  readonly isImpact: boolean;
  /** `depth` counts from 1 at the start. */
  readonly hops: readonly (Hop & { readonly depth: number })[];
  /** The dataflows that have errors, and so were left out. */
  readonly skipped: readonly string[];
  readonly terms: TermNames;
}

/** How one dataflow fills a column of one of its targets. */
export interface TargetMapping {
  readonly dataflow: string;
  readonly step: string;
  readonly target: Spot;
  readonly sources: readonly Spot[];
  /** From the sources on, such as `Facts: amount = quantity * price`. */
  readonly rules: readonly string[];
}
