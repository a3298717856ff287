import { caseStep } from './case';
import { merge } from './merge';
import { query } from './query';
import { rowGeneration } from './row-generation';
import { source } from './source';
import type { StepType } from './step';
import { target } from './target';

export const STEP_TYPES: readonly StepType[] = [source, rowGeneration, query, caseStep, merge, target];
