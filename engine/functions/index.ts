import type { Translation } from '../sql/dialect';
import { decline } from '../sql/servers/dialect';
import type { ServerTranslation } from '../sql/servers/operand';
import { nameKey } from '../syntax/names';
import { AGGREGATE_FUNCTIONS } from './aggregates';
import type { BuiltIn } from './built-in';
import { CHOICE_FUNCTIONS } from './choice';
import { CONVERSION_FUNCTIONS } from './conversions';
import { DATABASE_FUNCTIONS } from './database';
import { DATE_FUNCTIONS } from './dates';
import { ENCODING_FUNCTIONS } from './encoding';
import { INTERNAL_FUNCTIONS } from './internal';
import { INTERVAL_FUNCTIONS } from './intervals';
import { LOOKUP_FUNCTIONS } from './lookups';
import { MATCHING_FUNCTIONS } from './matching';
import { MATH_FUNCTIONS } from './math';
import { NESTED_FUNCTIONS } from './nested';
import { RESULT_FUNCTIONS } from './results';
import { ROW_FUNCTIONS } from './rows';
import { RUN_FUNCTIONS } from './run';
import { SIMILARITY } from './similarity';
import { SYSTEM_FUNCTIONS } from './system';
import { TEXT_FUNCTIONS } from './text';

export const FUNCTION_GROUPS: Readonly<Record<string, readonly BuiltIn[]>> = {
  Text: [...TEXT_FUNCTIONS, ...MATCHING_FUNCTIONS, SIMILARITY, ...ENCODING_FUNCTIONS],
  Date: [...DATE_FUNCTIONS, ...INTERVAL_FUNCTIONS],
  Conversion: CONVERSION_FUNCTIONS,
  Math: MATH_FUNCTIONS,
  Choice: CHOICE_FUNCTIONS,
  Aggregate: AGGREGATE_FUNCTIONS,
  Row: ROW_FUNCTIONS,
  Nested: NESTED_FUNCTIONS,
  Database: [...DATABASE_FUNCTIONS, ...LOOKUP_FUNCTIONS],
  Run: [...RUN_FUNCTIONS, ...RESULT_FUNCTIONS],
  System: SYSTEM_FUNCTIONS,
};

export const FUNCTIONS: readonly BuiltIn[] = Object.values(FUNCTION_GROUPS).flat();

const BY_NAME = new Map(FUNCTIONS.map((entry) => [entry.name, entry]));

export function findFunction(name: string): BuiltIn | undefined {
  return BY_NAME.get(nameKey(name));
}

export function translationOf(name: string): Translation {
  const entry = INTERNAL_FUNCTIONS[name] ?? findFunction(name);
  if (!entry || !('duckdb' in entry)) throw new Error(`${name} has no translation`);
  return entry.duckdb;
}

export function serverTranslationOf(name: string): ServerTranslation {
  const entry = INTERNAL_FUNCTIONS[name] ?? findFunction(name);
  return (
    (entry && 'server' in entry ? entry.server : undefined) ?? decline(`only DuckDB has ${name.replace('lower ', '')}`)
  );
}
