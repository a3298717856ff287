import { TRUE } from './build';
import { Nulls, type Column } from './column';
import { branchesOf, isTwoValued, provenBy } from './proofs';
import type { Join, Mapping, Relation } from './relation';
import { operandsOf, type Composite, type Local, type Scalar } from './scalar';

/** Whether a column of these rows can be NULL. Conditions that the rows have passed count. */
export function nullsIn(rows: Relation, column: Column): Nulls {
  return knowledgeOf(rows).of(column);
}

/** The same for a value that is computed from them. */
export function nullsOfValue(rows: Relation, value: Scalar): Nulls {
  return nullsOf(value, knowledgeOf(rows));
}

export function most(...all: Nulls[]): Nulls {
  return all.reduce((a, b) => (b > a ? b : a), Nulls.Never);
}

function least(...all: Nulls[]): Nulls {
  return all.reduce((a, b) => (b < a ? b : a), Nulls.Made);
}

interface Knowledge {
  readonly of: (column: Column | Local) => Nulls;
  /** The sides of outer joins, each as it is where it has a row. */
  readonly sides: readonly Side[];
}

interface Side extends Pick<Knowledge, 'of'> {
  readonly columns: readonly (Column | Local)[];
}

/** A column is worked out when it is asked for. Every so many nodes all are, or a long dataflow would fill the stack. */
const MOST_DEFERRED = 50;
const NOTHING: Knowledge = { of: () => Nulls.Unproven, sides: [] };
let known = new WeakMap<Relation, Knowledge & { readonly deferred: number }>();

/** Saves time only. V8's quick collections keep all that a weak map's values refer to, which here is whole dataflows. */
export function forgetNulls(): void {
  known = new WeakMap();
}

function knowledgeOf(relation: Relation): Knowledge {
  const pending = known.has(relation) ? [] : [relation];
  for (let node = pending.at(-1); node; node = pending.at(-1)) {
    const inputs = node.inputs.map((input) => known.get(input));
    const missing = node.inputs[inputs.indexOf(undefined)];
    if (missing) pending.push(missing);
    else {
      const { of, sides } = derived(node, inputs as Knowledge[]);
      const deferred = 1 + Math.max(0, ...inputs.map((input) => input?.deferred ?? 0));
      const own = { of: remembering(of), sides, deferred: deferred % MOST_DEFERRED };
      if (own.deferred === 0) node.columns.forEach(own.of);
      known.set(node, own);
      pending.pop();
    }
  }
  return known.get(relation) ?? NOTHING;
}

function remembering(of: Knowledge['of']): Knowledge['of'] {
  let answers: Map<Column | Local, Nulls> | undefined;
  return (column) => {
    const nulls = answers?.get(column) ?? of(column);
    (answers ??= new Map()).set(column, nulls);
    return nulls;
  };
}

function derived(node: Relation, inputs: readonly Knowledge[]): Knowledge {
  const [input = NOTHING] = inputs;
  const mapped =
    (mappings: readonly Mapping[], made: (mapping: Mapping) => Nulls): Knowledge['of'] =>
    (column) => {
      const found = mappings.find((mapping) => mapping.column === column);
      return found ? made(found) : input.of(column);
    };
  switch (node.kind) {
    case 'table':
    case 'replay':
    case 'file':
    case 'sql':
    case 'refusals':
    case 'series':
      return { of: (column) => ('nulls' in column ? column.nulls : undefined) ?? Nulls.Never, sides: [] };
    case 'filter':
      return assuming(input, node.condition, true);
    case 'projection':
      return { of: mapped(node.mappings, (mapping) => projected(mapping, input)), sides: input.sides };
    case 'join':
      return joined(node, inputs);
    case 'aggregation': {
      const ofNoRows = (value: Scalar): Nulls =>
        node.keys.length > 0 || isCount(value) ? Nulls.Never : Nulls.Unproven;
      return {
        of: mapped([...node.keys, ...node.aggregates], ({ value }) => most(ofNoRows(value), nullsOf(value, input))),
        sides: [],
      };
    }
    case 'window':
      return { of: mapped(node.functions, ({ value }) => nullsOf(value, input)), sides: input.sides };
    case 'union': {
      const of: Knowledge['of'] = (column) => {
        const at = node.columns.findIndex((each) => each === column);
        return most(
          ...node.inputs.map(({ columns }, side) => (columns[at] && inputs[side]?.of(columns[at])) ?? Nulls.Unproven),
        );
      };
      return { of, sides: [] };
    }
    case 'recursion':
      return NOTHING;
    default: {
      const given: readonly (Column | Local)[] = node.inputs[0].columns;
      return { of: (column) => (given.includes(column) ? input.of(column) : Nulls.Unproven), sides: input.sides };
    }
  }
}

function projected({ column, value }: Mapping, input: Knowledge): Nulls {
  if (value.kind === 'column' && value.column === column) return input.of(column);
  const nulls = column.nulls ?? nullsOf(value, input);
  // A hidden column is NULL in the rows that do not read it.
  return column.name === '' ? least(nulls, Nulls.Unproven) : nulls;
}

function joined({ join: kind, inputs: relations, on }: Join, inputs: readonly Knowledge[]): Knowledge {
  const both = relations.map(({ columns }, at): Side => ({ columns, of: (inputs[at] ?? NOTHING).of }));
  const optional = both.filter((_, at) => kind === 'full' || kind === (at === 0 ? 'right' : 'left'));
  const of: Knowledge['of'] = (column) => {
    const side = both.find(({ columns }) => columns.includes(column));
    return side && optional.includes(side) ? Nulls.Made : (side ?? NOTHING).of(column);
  };
  const pairs = { of, sides: [...new Set(optional.concat(...inputs.map(({ sides }) => sides)))] };
  return kind === 'inner' && on ? assuming(pairs, on, true) : pairs;
}

/** What is known of the rows for which the condition is true, or false. A side of a join that has a value has a row. */
function assuming(knowledge: Knowledge, condition: Scalar, truth: boolean): Knowledge {
  let proven: readonly (Column | Local)[] | undefined;
  const of: Knowledge['of'] = (column) => {
    const nulls = knowledge.of(column);
    if (nulls === Nulls.Never) return nulls;
    const given = (proven ??= provenBy(condition, truth));
    if (given.includes(column)) return Nulls.Never;
    const present = knowledge.sides.filter(
      ({ columns }) => columns.includes(column) && given.some((each) => columns.includes(each)),
    );
    return least(nulls, ...present.map((side) => side.of(column)));
  };
  return { of, sides: knowledge.sides };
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
      return nullsOf(body, {
        of: (each) => (each === value.local ? nulls : knowledge.of(each)),
        sides: knowledge.sides,
      });
    }
    case 'call':
    case 'aggregate': {
      if (value.nulls === 'never' || value.nulls === 'tests' || isCount(value)) return Nulls.Never;
      if (value.nulls === 'means') return Nulls.Made;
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
