import type { Value } from '../../algebra/scalar';
import type { Dimension } from '../../project/definitions/rule';
import type { Trend } from '../../workspace/kept-scores';
import type { Page } from '../view-data/types';

/** A rule that is proposed. */
export interface Advice {
  readonly name: string;
  readonly column: string;
  readonly dimension: Dimension;
  readonly expression: string;
  readonly description: string;
  /** How many of the profiled rows would fail it, where the profile tells. */
  readonly failing?: number;
  readonly file: string;
  readonly text: string;
  /** False for a file that has no format. */
  readonly isBound: boolean;
}

export type TrialResult = 'passes' | 'fails' | 'filtered out';
export type TypedIn = readonly (readonly [parameter: string, value: Value])[];

/** A binding in a kept score. */
export interface Drill {
  readonly scorecard: string;
  readonly time: string;
  readonly rule: string;
  readonly binding: string;
}

export interface FailedRows {
  readonly page: Page;
  /** The table, file or link that they are from. */
  readonly source: string;
  readonly description?: string;
  readonly expression: string;
}

/** What the scorecard view asks of VS Code, or of the server. */
export interface ScorecardCalls {
  trends(): Promise<Trend[]>;
  score(scorecard: string): Promise<unknown>;
  failedRows(drill: Drill): Promise<FailedRows>;
  exportRows(drill: Drill): Promise<unknown>;
}
