import type { Scores } from '../analysis/scores';
import { Series } from './series';

export interface KeptScore extends Scores {
  readonly time: string;
  readonly label?: string;
  /** What was set, but for secrets. Its failed rows are looked for with the same. */
  readonly set: readonly (readonly [name: string, text: string])[];
}

export interface Trend {
  readonly name: string;
  /** The earliest first. */
  readonly scores: readonly KeptScore[];
}

const MOST_SHOWN = 60;

export function scoresOf(folder: string, scorecard: string, configuration: string | undefined): Series<KeptScore> {
  return new Series(folder, 'scores_v1', scorecard, configuration);
}

export function trendsOf(folder: string, scorecards: readonly string[], configuration: string | undefined): Trend[] {
  return scorecards.map((name) => ({ name, scores: scoresOf(folder, name, configuration).all().slice(-MOST_SHOWN) }));
}
