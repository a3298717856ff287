import type { DialectName, Translation } from '../sql/dialect';
import { nameKey } from '../syntax/names';
import { AGGREGATE_FUNCTIONS, LOWER_MEDIAN } from './aggregates';
import type { BuiltIn } from './built-in';
import { CHOICE_FUNCTIONS } from './choice';
import { CONVERSION_FUNCTIONS } from './conversions';
import { DATE_FUNCTIONS } from './dates';
import { ENCODING_FUNCTIONS } from './encoding';
import { INTERVAL_FUNCTIONS } from './intervals';
import { MATCHING_FUNCTIONS } from './matching';
import { MATH_FUNCTIONS } from './math';
import { RUN_FUNCTIONS } from './run';
import { TEXT_FUNCTIONS } from './text';

export const FUNCTION_GROUPS: Readonly<Record<string, readonly BuiltIn[]>> = {
  Text: [...TEXT_FUNCTIONS, ...MATCHING_FUNCTIONS, ...ENCODING_FUNCTIONS],
  Date: [...DATE_FUNCTIONS, ...INTERVAL_FUNCTIONS],
  Conversion: CONVERSION_FUNCTIONS,
  Math: MATH_FUNCTIONS,
  Choice: CHOICE_FUNCTIONS,
  Aggregate: AGGREGATE_FUNCTIONS,
  Run: RUN_FUNCTIONS,
};

export const FUNCTIONS: readonly BuiltIn[] = Object.values(FUNCTION_GROUPS).flat();

const BY_NAME = new Map([...FUNCTIONS, LOWER_MEDIAN].map((entry) => [entry.name, entry]));

export function findFunction(name: string): BuiltIn | undefined {
  return BY_NAME.get(nameKey(name));
}

export function translationOf(name: string, dialect: DialectName): Translation {
  const entry = findFunction(name);
  if (!entry || !(dialect in entry && 'duckdb' in entry)) throw new Error(`${name} has no translation for ${dialect}`);
  return entry[dialect];
}
