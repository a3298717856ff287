import type { Column } from '../algebra/column';
import type { Mapping, Relation } from '../algebra/relation';
import { canFail, columnsIn } from '../algebra/scalar';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import type { Demand } from '../sql/servers/relations';
import type { Root } from './layout';

/** One use of a node's rows: by another node, or by whoever asked for it as a root. */
export interface Use extends Demand {
  readonly reader: Relation | Root;
}

const FOLLOW_ORDER: readonly Relation['kind'][] = ['limit', 'fold', 'outside'];

/** Who reads each node, and what of it. It does not look behind an end. */
export function usesOf(roots: readonly Root[], isEnd: (node: Relation) => boolean): Map<Relation, Use[]> {
  const nodes = nodesOf(
    roots.map(({ relation }) => relation),
    isEnd,
  );
  const uses = new Map(nodes.map((node): [Relation, Use[]] => [node, []]));
  for (const root of roots) {
    const { relation, needs } = root;
    const columns = new Set(needs === 'count' ? [] : relation.columns);
    uses.get(relation)?.push({ reader: root, columns, order: needs === 'order' && relation.ordered });
  }
  for (const node of nodes.toReversed().filter((each) => !isEnd(each))) {
    const demand = together(uses.get(node) ?? []);
    rowInputsOf(node).forEach((input, at) => {
      const read = new Set(columnsRead(node, at, demand));
      const columns = new Set(input.columns.filter((column) => read.has(column)));
      uses.get(input)?.push({ reader: node, columns, order: input.ordered && followsOrder(node, demand) });
    });
  }
  return uses;
}

export function together(demands: readonly Demand[]): Demand {
  return {
    columns: new Set(demands.flatMap(({ columns }) => [...columns])),
    order: demands.some(({ order }) => order),
  };
}

/** The problems of a checked node are a root of their own. */
export function rowInputsOf(node: Relation): readonly Relation[] {
  return node.kind === 'checked' ? [node.inputs[0]] : node.inputs;
}

export function isIdle(node: Relation, demand: Demand): boolean {
  return node.kind === 'window' && !node.functions.some(({ column }) => demand.columns.has(column));
}

function followsOrder(node: Relation, demand: Demand): boolean {
  if (node.kind === 'sort' || node.kind === 'aggregation' || !node.ordered) return false;
  return demand.order || FOLLOW_ORDER.includes(node.kind) || (node.kind === 'window' && !isIdle(node, demand));
}

function columnsRead(node: Relation, input: number, { columns, order }: Demand): readonly Column[] {
  // DuckDB may compute a value that nothing reads, which must not fail for want of its columns.
  const readBy = (mappings: readonly Mapping[]): Column[] =>
    mappings.flatMap(({ column, value }) => (columns.has(column) || canFail(value) ? columnsIn(value) : []));
  const own = (): Column[] => scalarsOf(node).flatMap(columnsIn);
  switch (node.kind) {
    case 'projection':
      return readBy(node.mappings);
    case 'aggregation':
      return [...node.keys.flatMap(({ value }) => columnsIn(value)), ...readBy(node.aggregates)];
    case 'union':
      return node.inputs[input]?.columns.filter((_, at) => columns.has(node.columns[at] as Column)) ?? [];
    case 'recursion':
      return [...node.columns, ...own()];
    case 'sort':
      return [...columns, ...(order || scalarsOf(node).some(canFail) ? own() : [])];
    default:
      return [...columns, ...(isIdle(node, { columns, order }) && !scalarsOf(node).some(canFail) ? [] : own())];
  }
}
