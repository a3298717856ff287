import type { Position } from '../../syntax/place';

export interface TestResult {
  readonly name: string;
  readonly file: string;
  /** One that is `broken` could not be carried out. */
  readonly outcome: 'passed' | 'failed' | 'broken';
  readonly seconds: number;
  readonly problems: readonly TestProblem[];
  /** What it has printed, and its warnings. */
  readonly output: readonly string[];
}

export interface TestProblem {
  readonly message: string;
  readonly position: Position;
  /** All rows as text, to be shown side by side. */
  readonly expected?: string;
  readonly actual?: string;
}
