import type { Type } from '../../algebra/types';
import { decline, type ServerDialect } from './dialect';
import { keyOf, rankOf, type Operand } from './operand';

/** Whether the first equals one of the others. An index finds the candidates, and the exact test then decides. */
export function isAmong(value: Operand, list: readonly Operand[], dialect: ServerDialect): string {
  const key = (operand: Operand): string => operand.bare ?? keyOf(operand, dialect);
  const test = among(key(value), list.map(key));
  const hint = hintFor(value, list, dialect);
  return hint === undefined || hint === test ? test : `(${hint} AND ${test})`;
}

/** A condition on stored columns that holds at least where the first equals one of the others. */
export function hintFor(value: Operand, list: readonly Operand[], dialect: ServerDialect): string | undefined {
  const all = [value, ...list];
  const kin = all.find(({ stored }) => stored)?.stored?.kin;
  const [first, ...others] = all.flatMap(({ stored, value: known }) =>
    stored?.kin === kin && stored ? [stored.sql] : typeof known === 'string' ? [dialect.text.sought(known)] : [],
  );
  return kin !== undefined && first !== undefined && others.length === list.length ? among(first, others) : undefined;
}

function among(value: string, list: readonly string[]): string {
  return list.length === 1 ? `(${value} = ${list.join()})` : `(${value} IN (${list.join(', ')}))`;
}

export function ordered(operator: string, a: Operand, b: Operand, dialect: ServerDialect): string {
  return `(${a.bare ?? rankOf(a, dialect)} ${operator} ${b.bare ?? rankOf(b, dialect)})`;
}

/** NULL matches NULL. `isTerm` says that nobody could tell an unknown result from a false one. */
export function same(a: Operand, b: Operand, isTerm: boolean, dialect: ServerDialect): string {
  if (a.isGiven && b.isGiven) return isAmong(a, [b], dialect);
  if (a.isGiven || b.isGiven) {
    const equal = isAmong(a, [b], dialect);
    return isTerm ? equal : `(${(a.isGiven ? b : a).sql} IS NOT NULL AND ${equal})`;
  }
  const test = dialect.same(keyOf(a, dialect), keyOf(b, dialect), dialect.literal(fillerOf(a.type), a.type));
  return isTerm || !dialect.truth ? test : `(CASE WHEN ${test} THEN 1 ELSE 0 END = 1)`;
}

const FILLERS: Partial<Record<Type['kind'], string>> = {
  int: '0',
  bigint: '0',
  decimal: '0',
  double: '0',
  varchar: '',
  blob: '',
  boolean: 'false',
  date: '2000-01-01',
  datetime: '2000-01-01 00:00:00',
  time: '00:00:00',
  interval: '00:00:00',
};

function fillerOf({ kind }: Type): string {
  return FILLERS[kind] ?? decline('the values have no type');
}
