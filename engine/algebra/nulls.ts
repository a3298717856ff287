import { TRUE } from './build';
import { Nulls, type Column } from './column';
import type { Join, Mapping, Relation } from './relation';
import { operandsOf, type Composite, type Scalar } from './scalar';

/** Whether a column of these rows can be NULL. Conditions that the rows have passed count. */
export function nullsIn(rows: Relation, column: Column): Nulls {
  return knowledgeOf(rows).of(column);
}

/** The same for a value that is computed from them. */
export function nullsOfValue(rows: Relation, value: Scalar): Nulls {
  return nullsOf(value, knowledgeOf(rows));
}

interface Knowledge {
  of(column: Column | Scalar): Nulls;
  /** The sides of outer joins, each as it is where it has a row. */
  readonly sides: readonly ReadonlyMap<Column | Scalar, Nulls>[];
}

const known = new WeakMap<Relation, Knowledge>();
/** The values of the columns that a condition may stand in. */
const definitions = new WeakMap<Column, Scalar>();

function knowledgeOf(relation: Relation): Knowledge {
  // A long dataflow has more nodes than the stack has room for.
  const pending = [relation];
  for (let next = pending.at(-1); next; next = pending.at(-1)) {
    const missing = next.inputs.filter((input) => !known.has(input));
    if (missing.length > 0) pending.push(...missing);
    else if (known.has(next)) pending.pop();
    else known.set(next, derived(next));
  }
  return known.get(relation) ?? listing([], []);
}

function derived(node: Relation): Knowledge {
  const inputs = node.inputs.map((input) => known.get(input) ?? listing([], []));
  const [input = listing([], [])] = inputs;
  const passed = (from: Knowledge): Knowledge =>
    listing(
      node.columns.map((column) => [column, from.of(column)]),
      from.sides,
    );
  const computed = (mappings: readonly Mapping[], least: Nulls = Nulls.Never): [Column, Nulls][] =>
    mappings.map(({ column, value }) => [column, column.nulls ?? most(least, nullsOf(value, input))]);
  switch (node.kind) {
    case 'table':
    case 'file':
    case 'sql':
    case 'series':
      return listing(
        node.columns.map((column) => [column, column.nulls ?? Nulls.Never]),
        [],
      );
    case 'filter':
      return passed(assuming(input, node.condition, true));
    case 'projection': {
      const all = node.mappings.map(({ column, value }): [Column, Nulls] => {
        if (value.kind === 'column' && value.column === column) return [column, input.of(column)];
        definitions.set(column, value);
        const nulls = column.nulls ?? nullsOf(value, input);
        // A hidden column is NULL in the rows that do not read it.
        return [column, column.name === '' ? least(nulls, Nulls.Unproven) : nulls];
      });
      return listing(all, input.sides);
    }
    case 'join':
      return passed(joined(node, inputs));
    case 'aggregation': {
      const ofNoRows = node.keys.length === 0 ? Nulls.Unproven : Nulls.Never;
      const totals = node.aggregates.flatMap((each) => computed([each], isCount(each.value) ? Nulls.Never : ofNoRows));
      return listing([...computed(node.keys), ...totals], []);
    }
    case 'window': {
      const added = new Map<Column | Scalar, Nulls>(computed(node.functions));
      return passed({ ...input, of: (column) => added.get(column) ?? input.of(column) });
    }
    case 'union': {
      const at = (position: number): Nulls[] =>
        node.inputs.flatMap(({ columns }, side) => {
          const column = columns[position];
          return (column && inputs[side]?.of(column)) ?? [];
        });
      return listing(
        node.columns.map((column, position) => [column, most(...at(position))]),
        [],
      );
    }
    case 'recursion':
      return listing([], []);
    default:
      return input;
  }
}

function listing(columns: readonly (readonly [Column, Nulls])[], sides: Knowledge['sides']): Knowledge {
  const byColumn = new Map<Column | Scalar, Nulls>(columns);
  return { of: (column) => byColumn.get(column) ?? Nulls.Unproven, sides };
}

function joined({ join: kind, inputs: relations, on }: Join, inputs: readonly Knowledge[]): Knowledge {
  const both = listing(
    relations.flatMap(({ columns }, at) =>
      columns.map((each) => [each, inputs[at]?.of(each) ?? Nulls.Unproven] as const),
    ),
    inputs.flatMap(({ sides }) => sides),
  );
  if (kind === 'inner' || kind === 'cross') return on ? assuming(both, on, true) : both;
  const optional = relations.filter((_, at) => kind === 'full' || at === (kind === 'left' ? 1 : 0));
  const sides = optional.map(
    ({ columns }) => new Map<Column | Scalar, Nulls>(columns.map((each) => [each, both.of(each)])),
  );
  return {
    of: (column) => (sides.some((side) => side.has(column)) ? Nulls.Made : both.of(column)),
    sides: [...sides, ...both.sides],
  };
}

/** What is known of the rows for which the condition is true, or false. A side of a join that has a value has a row. */
function assuming(knowledge: Knowledge, condition: Scalar, truth: boolean): Knowledge {
  const given = new Set<Column | Scalar>(provenBy(condition, truth));
  if (given.size === 0) return knowledge;
  const present = knowledge.sides.filter((side) => [...given].some((column) => side.has(column)));
  return {
    of: (column) =>
      given.has(column)
        ? Nulls.Never
        : least(knowledge.of(column), ...present.flatMap((side) => side.get(column) ?? [])),
    sides: knowledge.sides,
  };
}

/** The columns that cannot be NULL where the condition has this value. */
function provenBy(condition: Scalar, truth: boolean): Column[] {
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
        : condition.args.flatMap(strictColumns);
    }
  }
}

/** What a hidden column stands for. */
function heldIn(value: Scalar): Scalar | undefined {
  return value.kind === 'column' && value.column.name === '' ? definitions.get(value.column) : undefined;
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

function branchesOf(args: readonly Scalar[]): (readonly [condition: Scalar, result: Scalar])[] {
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
function isTwoValued(condition: Scalar): boolean {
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

function nullsOf(value: Scalar, knowledge: Knowledge): Nulls {
  const ofArgs = (): Nulls[] => operandsOf(value).map((arg) => nullsOf(arg, knowledge));
  switch (value.kind) {
    case 'literal':
      return value.value !== null ? Nulls.Never : value.type.kind === 'unknown' ? Nulls.Unproven : Nulls.Made;
    case 'column':
      return knowledge.of(value.column);
    case 'local':
      return knowledge.of(value);
    case 'required':
    case 'raise':
      return Nulls.Never;
    case 'conversion':
    case 'constant':
    case 'sited':
      return most(...ofArgs());
    case 'operation':
      return ['||', 'is null', 'same'].includes(value.name) ? Nulls.Never : most(...ofArgs());
    case 'window':
      return value.name === 'row_number' || value.name.endsWith('count') ? Nulls.Never : Nulls.Unproven;
    case 'choice':
      return nullsOfChoice(value, knowledge);
    case 'let': {
      const [bound = TRUE, body = TRUE] = value.args;
      const nulls = nullsOf(bound, knowledge);
      return nullsOf(body, { ...knowledge, of: (each) => (each === value.local ? nulls : knowledge.of(each)) });
    }
    case 'call':
    case 'aggregate': {
      if (value.nulls === 'never' || isCount(value)) return Nulls.Never;
      if (value.name === 'coalesce' || value.name === 'some value') return least(...ofArgs());
      // A NULL that is written as a later argument asks for that argument's default.
      const args = ofArgs().map((nulls, at) =>
        at > 0 && value.args[at]?.kind === 'literal' ? least(nulls, Nulls.Unproven) : nulls,
      );
      return most(value.nulls === 'passes' ? Nulls.Never : Nulls.Unproven, ...args);
    }
    default:
      return Nulls.Unproven;
  }
}

function nullsOfChoice({ args }: Composite, knowledge: Knowledge): Nulls {
  let rest = knowledge;
  const results = branchesOf(args).map(([condition, result]) => {
    const nulls = nullsOf(result, assuming(rest, condition, true));
    if (isTwoValued(condition)) rest = assuming(rest, condition, false);
    return nulls;
  });
  return most(...results);
}

function isCount(value: Scalar): boolean {
  return value.kind === 'aggregate' && value.name.startsWith('count');
}

function common([first = [], ...others]: readonly Column[][]): Column[] {
  return first.filter((column) => others.every((each) => each.includes(column)));
}

export function most(...all: Nulls[]): Nulls {
  return all.reduce((a, b) => (b > a ? b : a), Nulls.Never);
}

function least(...all: Nulls[]): Nulls {
  return all.reduce((a, b) => (b < a ? b : a), Nulls.Made);
}
