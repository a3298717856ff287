import type { Type } from '../../../algebra/types';
import { refuse } from '../findings';
import type { HelperName } from './helpers';
import type { Term } from './terms';

export interface Surroundings {
  readonly isParallel: boolean;
  /** Calls a function that the project gets a file for. */
  readonly helper: (name: HelperName, ...args: readonly Term[]) => Term;
  /** Tells the report of something that may not mean just the same. */
  readonly check: (message: string) => void;
  /** The type of the column that the expression is for. */
  readonly target?: Type;
  /** Set where that is a link's, whose type may be widened. */
  readonly isOnLink?: boolean;
}

/** By signatures, in which a parameter is text, an integer, a number, a date or anything. One with `?` may be missing. */
export type Translations = Readonly<
  Record<string, (args: readonly [Term, Term, Term, Term], around: Surroundings) => Term>
>;

/** A setting, which has to be written out. */
export function word(term: Term | undefined, fallback?: string): string {
  return (term ? term.value : fallback) ?? refuse('One of its settings is no constant.');
}
