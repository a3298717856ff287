import { looseKey, namesOf, suggestion } from '../syntax/names';
import * as all from './all';
import type { StepType } from './step';

export const STEP_TYPES: readonly StepType[] = Object.values(all).sort((a, b) => (a.name < b.name ? -1 : 1));

/** The sentences that follow "there is no such step type". */
export function stepTypeAdvice(written: string): string {
  const meant = STEP_TYPES.find(({ alsoCalled }) => alsoCalled?.some((each) => looseKey(each) === looseKey(written)));
  return meant ? ` Did you mean '${meant.name}'? ${meant.help}` : suggestion(written, namesOf(STEP_TYPES));
}
