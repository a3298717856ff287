import type { Value } from '../../algebra/scalar';
import type { Position } from '../../syntax/place';
import type { LinkCount } from '../../workspace/run-events';
import type { DataColumn, Page } from '../view-data/types';

export interface Traces {
  readonly traces: readonly Trace[];
  /** How many rows match. */
  readonly count: number;
}

/** The way of some rows, from their sources to their ends. */
export interface Trace {
  readonly dataflow: string;
  readonly link: string;
  readonly entries: readonly (Passage | Outcome)[];
}

/** The rows of one link that are on the way. */
export interface Passage {
  readonly kind: 'origin' | 'subject' | 'descendant';
  readonly link: string;
  readonly position: Position;
  readonly count: number;
  readonly columns: readonly DataColumn[];
  /** The first few. */
  readonly rows: readonly TracedRow[];
}

export interface TracedRow {
  /** On its link, from 1. */
  readonly number: number;
  readonly values: readonly Value[];
  /** Left out where all rows of the link are alike in this. */
  readonly operation?: string;
  /** For a row of a file. The path is as the source names it. */
  readonly source?: { readonly file: string; readonly line: number };
}

/** What a step did with some of the rows. */
export interface Outcome {
  readonly kind: 'outcome';
  readonly step: string;
  readonly position: Position;
  readonly count: number;
  readonly reason: string;
}

/** Where a branch has stopped at a row, for a diagram and a grid to show. */
export interface RowStopView {
  readonly dataflow: string;
  readonly link: string;
  /** From 1. */
  readonly row: number;
  /** The rows that have passed each link so far. */
  readonly counts: readonly LinkCount[];
  /** The links that the step reads. */
  readonly inputs: readonly string[];
}

/** Some of the rows that have passed a link. The current row, or those that it came from, are marked. */
export interface PassedRows {
  readonly link: string;
  readonly page: Page;
  /** Their numbers, from 0. */
  readonly marked: readonly number[];
}
