import * as all from './all';
import type { StepType } from './step';

export const STEP_TYPES: readonly StepType[] = Object.values(all).sort((a, b) => (a.name < b.name ? -1 : 1));
