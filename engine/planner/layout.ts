import type { Column } from '../algebra/column';
import type { Load } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import { columnsIn } from '../algebra/scalar';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import type { Layout } from '../sql/relation-printer';

/** A relation that a statement reads, and how much of it: the number of its rows, their values, or also their order. */
export interface Root {
  readonly relation: Relation;
  readonly needs: 'count' | 'values' | 'order';
  /** Set where these are the rows of a load. */
  readonly load?: Load;
}

/** The problems that have to be looked for if these relations are read. */
export function checksOf(relations: readonly Relation[]): Relation[] {
  return nodesOf(relations).flatMap((node) => (node.kind === 'checked' ? [node.inputs[1]] : []));
}

/** The rows of the `fetched` nodes are in files. */
export function layoutOf(roots: readonly Root[], fetched: ReadonlySet<Relation> = new Set()): Layout {
  return {
    shared: sharedNodes(
      roots.map(({ relation }) => relation),
      fetched,
    ),
    idle: idleNodes(roots),
  };
}

const PASSING: readonly Relation['kind'][] = ['filter', 'projection', 'unnest', 'limit', 'checked', 'transfer'];

/** If none of these nodes has to hold rows: the most columns that a root has. */
export function streamedWidth(
  nodes: readonly Relation[],
  roots: readonly Relation[],
  { idle }: Layout,
): number | undefined {
  const isStreamed = nodes.every((node) => PASSING.includes(node.kind) || idle.has(node));
  return isStreamed ? Math.max(...roots.map(({ columns }) => columns.length)) : undefined;
}

/** The nodes that are read more than once. A table, a series or what is fetched is cheaper to read again than to hold. */
function sharedNodes(roots: readonly Relation[], fetched: ReadonlySet<Relation>): Set<Relation> {
  const reads = nodesOf(roots, (node) => fetched.has(node))
    .filter((node) => !fetched.has(node))
    .flatMap((node): readonly Relation[] =>
      node.kind === 'checked'
        ? [node.inputs[0]]
        : node.kind === 'recursion'
          ? [...node.inputs, node.inputs[1]]
          : node.inputs,
    );
  const seen = new Set<Relation>();
  const shared = new Set<Relation>();
  for (const node of [...roots, ...reads]) {
    if (seen.has(node) && !isCheap(node, fetched)) shared.add(node);
    seen.add(node);
  }
  return shared;
}

function isCheap(node: Relation, fetched: ReadonlySet<Relation>): boolean {
  if (fetched.has(node)) return true;
  if (node.kind === 'projection')
    return node.mappings.every(({ value }) => !('args' in value)) && isCheap(node.inputs[0], fetched);
  return node.kind === 'table' || node.kind === 'series' || node.kind === 'sql';
}

/** Steps number and sort rows just in case, to keep their order. Going upstream finds where nobody would notice. */
function idleNodes(roots: readonly Root[]): Set<Relation> {
  const read = new Set<Column>(roots.flatMap(({ relation, needs }) => (needs === 'count' ? [] : relation.columns)));
  const ordered = new Set(roots.flatMap(({ relation, needs }) => (needs === 'order' ? [relation] : [])));
  const idle = new Set<Relation>();
  for (const node of nodesOf(roots.map(({ relation }) => relation)).reverse()) {
    const isIdle =
      node.kind === 'window'
        ? !node.functions.some(({ column }) => read.has(column))
        : node.kind === 'sort' && node.incidental && !ordered.has(node);
    if (isIdle) idle.add(node);
    else for (const column of columnsReadBy(node, read)) read.add(column);
    const [input] = node.inputs;
    if (
      input &&
      node.kind !== 'sort' &&
      node.ordered &&
      (ordered.has(node) || (!isIdle && FOLLOW_ORDER.includes(node.kind)))
    )
      ordered.add(input);
  }
  return idle;
}

const FOLLOW_ORDER: readonly Relation['kind'][] = ['window', 'limit', 'fold', 'outside'];

function columnsReadBy(node: Relation, read: ReadonlySet<Column>): readonly Column[] {
  if (node.kind === 'projection')
    return node.mappings.flatMap(({ column, value }) => (read.has(column) ? columnsIn(value) : []));
  if (node.kind === 'union')
    return node.inputs.flatMap(({ columns }) =>
      columns.filter((_, at) => node.columns[at] && read.has(node.columns[at])),
    );
  return [...scalarsOf(node).flatMap(columnsIn), ...(node.kind === 'recursion' ? node.columns : [])];
}
