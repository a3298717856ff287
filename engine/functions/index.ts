import type { Translation } from '../sql/dialect';
import { decline } from '../sql/servers/dialect';
import type { ServerTranslation } from '../sql/servers/operand';
import { nameKey } from '../syntax/names';
import * as all from './all';
import { GROUPS, type BuiltIn, type Group } from './built-in';
import { INTERNAL_FUNCTIONS } from './internal';

function functionsIn(group: Group): BuiltIn[] {
  const functions = Object.values(all).flatMap((set) => (set.group === group ? set.functions : []));
  return functions.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export const FUNCTION_GROUPS: Readonly<Record<string, readonly BuiltIn[]>> = Object.fromEntries(
  GROUPS.map((group) => [group, functionsIn(group)]),
);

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
