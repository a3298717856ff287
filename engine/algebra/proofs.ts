import { TRUE } from './build';
import type { Column } from './column';
import { operandsOf, type Composite, type Scalar } from './scalar';

/** The columns that cannot be NULL where the condition has this value. */
export function provenBy(condition: Scalar, truth: boolean): Column[] {
  if (condition.kind === 'column') {
    const value = heldIn(condition);
    return [condition.column, ...(value ? provenBy(value, truth) : [])];
  }
  if (condition.kind === 'choice') return truth ? provenByResult(condition, isPossiblyTrue) : [];
  if (condition.kind !== 'operation') return [];
  const [first = TRUE, second = TRUE] = condition.args;
  switch (condition.name) {
    case 'not':
      return provenBy(first, !truth);
    case 'is null':
      return truth ? [] : strictColumns(first);
    case 'and':
    case 'or': {
      const each = condition.args.map((arg) => provenBy(arg, truth));
      return truth === (condition.name === 'and') ? each.flat() : common(each);
    }
    case 'same':
      return second === TRUE && (truth || isTwoValued(first)) ? provenBy(first, truth) : [];
    case 'in':
    case 'between':
      return strictColumns(first);
    default: {
      // A case step holds the number of a row's output, and each output asks for its own.
      const held = heldIn(first);
      const isRouting = truth && condition.name === '=' && held?.kind === 'choice' && second.kind === 'literal';
      return isRouting
        ? provenByResult(held, (result) => result.kind !== 'literal' || result.value === second.value)
        : [...condition.args.flatMap(strictColumns), ...provenByStandIn(condition, truth)];
    }
  }
}

/** `nvl(x, '') != ''` and `is_valid_int(x) = 1` rule out the very value that a NULL would give. */
function provenByStandIn({ name, args: [left, right] }: Composite & { kind: 'operation' }, truth: boolean): Column[] {
  const [call, constant] = [left, right].map((side) => (side?.kind === 'conversion' ? side.args[0] : side));
  if (call?.kind !== 'call' || constant?.kind !== 'literal' || (name !== '=' && name !== '!=')) return [];
  const [value = TRUE, given] = call.args;
  const standIn =
    call.nulls === 'tests' ? '0' : call.name === 'coalesce' && given?.kind === 'literal' ? given.value : null;
  // Other values may be equal although they are spelt differently.
  const isComparable = [call, constant].every(({ type }) => type.kind === 'varchar' || type.kind === 'int');
  const isRuledOut = (standIn === constant.value) !== (truth === (name === '='));
  return standIn !== null && isComparable && isRuledOut ? strictColumns(value) : [];
}

/** What a hidden column stands for. */
function heldIn(value: Scalar): Scalar | undefined {
  return value.kind === 'column' ? value.column.holds : undefined;
}

/** What all the branches prove whose result passes the test. */
function provenByResult({ args }: Composite, test: (result: Scalar) => boolean): Column[] {
  const before: Column[] = [];
  const proven: Column[][] = [];
  for (const [condition, result] of branchesOf(args)) {
    if (test(result)) proven.push([...before, ...provenBy(condition, true)]);
    if (isTwoValued(condition)) before.push(...provenBy(condition, false));
  }
  return common(proven);
}

/** A choice's conditions and results, as far as they can be reached. The default's condition is TRUE. */
export function branchesOf(args: readonly Scalar[]): (readonly [condition: Scalar, result: Scalar])[] {
  const all = args.flatMap((arg, at) => {
    const next = args[at + 1];
    return at % 2 === 1 ? [] : [next ? ([arg, next] as const) : ([TRUE, arg] as const)];
  });
  return all.slice(0, all.findIndex(([condition]) => condition === TRUE) + 1);
}

function isPossiblyTrue(result: Scalar): boolean {
  return result.kind !== 'raise' && (result.kind !== 'literal' || result.value === 'true');
}

/** Whether a condition is false wherever it is not true. */
export function isTwoValued(condition: Scalar): boolean {
  const held = heldIn(condition);
  if (held) return isTwoValued(held);
  if (condition.kind !== 'operation') return false;
  const { name, args } = condition;
  return name === 'is null' || name === 'same' || (['not', 'and', 'or'].includes(name) && args.every(isTwoValued));
}

/** The columns whose NULL would make the value NULL. */
function strictColumns(value: Scalar): Column[] {
  if (value.kind === 'column') return [value.column];
  const isStrict = value.kind === 'conversion' || (value.kind === 'call' && value.nulls === 'passes');
  return isStrict ? operandsOf(value).slice(0, 1).flatMap(strictColumns) : [];
}

function common([first = [], ...others]: readonly Column[][]): Column[] {
  return first.filter((column) => others.every((each) => each.includes(column)));
}
