import { sourceColumn, type Column } from '../algebra/column';
import { kept, project, replay, type Relation } from '../algebra/relation';
import { literal } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';

/** One reading of recorded rows. */
export interface Feed<From> {
  readonly from: From;
  /** Stands for them. It has their columns, and then the next two. */
  readonly leaf: Relation;
  /** The row's number, from 0. */
  readonly number: Column;
  /** The number of the row that set it going, at the start of its pipeline. */
  readonly moment: Column;
  /** The nodes that its rows pass. A grouping and a recursion lose the numbers. */
  readonly path: Relation[];
}

/** The node once more, but computed from the nearest recorded ones, whose rows' numbers it carries along. */
export function withProvenance(
  top: Relation,
  recorded: ReadonlySet<Relation>,
): { rows: Relation; feeds: Feed<Relation>[] } {
  const feeds: Feed<Relation>[] = [];
  const numbers = new Set<Column>();
  const isCarried = (column: Column): boolean => numbers.has(column) || column.name.startsWith('$');

  const visit = (node: Relation): Relation => {
    if (node !== top && recorded.has(node)) {
      const [number, moment] = [counter(node), counter(node)];
      const leaf = replay([...node.columns, number, moment], node.site);
      feeds.push({ from: node, leaf, number, moment, path: [] });
      numbers.add(number).add(moment);
      return leaf;
    }
    if (node.inputs.length === 0) return node;
    // The dataflow's own statement looks for the problems.
    if (node.kind === 'checked') return visit(node.inputs[0]);
    const before = feeds.length;
    const rows = rebuilt(node, node.inputs.map(visit), isCarried);
    for (const { path } of feeds.slice(before)) path.push(rows);
    return rows;
  };
  return { rows: visit(top), feeds };
}

export function counter({ site }: Relation): Column {
  return sourceColumn({ name: '', type: BIGINT, origin: site });
}

/** The node over other inputs, which passes the carried ones of their further columns on if it can. */
export function rebuilt(node: Relation, inputs: readonly Relation[], isCarried: (column: Column) => boolean): Relation {
  const all = inputs.flatMap(({ columns }) => columns);
  const carried = [...new Set(all)].filter((column) => isCarried(column) && !node.columns.includes(column));
  const withInputs = (given: readonly Relation[], columns: readonly Column[]): Relation =>
    ({ ...node, inputs: given, columns }) as Relation;
  const narrowed = (more: readonly Column[]): Relation[] =>
    inputs.map((input, at) => {
      const padding = more.map((column) =>
        input.columns.includes(column) ? kept(column) : { column, value: literal(null, column.type) },
      );
      return project(input, [...(node.inputs[at]?.columns ?? []).map(kept), ...padding], node.site);
    });
  switch (node.kind) {
    case 'projection':
      return project(inputs[0] ?? node, [...node.mappings, ...carried.map(kept)], node.site);
    case 'union':
      return withInputs(narrowed(carried), [...node.columns, ...carried]);
    case 'recursion':
      return withInputs(narrowed([]), node.columns);
    case 'aggregation':
      return withInputs(inputs, node.columns);
    default:
      return withInputs(inputs, [...all, ...node.columns.slice(node.inputs.flatMap(({ columns }) => columns).length)]);
  }
}
