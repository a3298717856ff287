import type { Flow, Link, Load, Sample } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import { sampleOf } from '../idioms/samples';
import type { Layout } from '../sql/relation-printer';
import { checksOf, layoutOf, type Root } from './layout';

/** What one statement has to compute, so that every load gets its rows and every link its exact count. */
export interface Plan {
  readonly roots: readonly Relation[];
  readonly layout: Layout;
  /** The nodes whose rows are counted. A load counts its own rows anyway, and a file's were counted when they were checked. */
  readonly counted: readonly Relation[];
  /** Relations of one column, whose values the runtime wants: audit labels, samples and checks. */
  readonly probes: readonly Relation[];
  readonly samples: readonly Sample[];
  /** What has as many rows as the link. Left out where there is always exactly one row. */
  counterOf(link: Link): Load | Relation | undefined;
}

/** `traceRows` is the number of rows of each link to log. The rows of the `stored` nodes are in tables already. */
export function planFlow(
  { links, loads, samples: peeked, audit }: Flow,
  traceRows = 0,
  stored: ReadonlySet<Relation> = new Set(),
): Plan {
  // The nearest node, going upstream, that can change the number of rows, or that has to be computed for its own sake.
  const baseOf = (relation: Relation): Relation => {
    const [input] = relation.inputs;
    return input && KEEP_THE_COUNT.includes(relation.kind) && !stored.has(relation) ? baseOf(input) : relation;
  };
  const loadsByBase = new Map(loads.map((load) => [baseOf(load.rows), load]));
  const counterOf = ({ relation }: Link): Load | Relation | undefined => {
    const base = baseOf(relation);
    return base.kind === 'aggregation' && base.keys.length === 0 ? undefined : (loadsByBase.get(base) ?? base);
  };
  const counters = new Set(links.map(counterOf));
  const counted = [...counters].filter(
    (counter): counter is Relation => counter !== undefined && 'inputs' in counter && counter.kind !== 'file',
  );
  const traced = traceRows > 0 ? links.filter(({ name }) => !peeked.some(({ link }) => link === name)) : [];
  const samples = [
    ...peeked,
    ...traced.map(({ name, relation }) => ({ link: name, lines: sampleOf(relation, relation.columns, traceRows) })),
  ];
  const probes = [
    ...audit.labels.map(({ value }) => value),
    ...samples.map(({ lines }) => lines),
    ...checksOf(links.map(({ relation }) => relation)),
  ];
  const roots = [
    ...loads.map((load): Root => ({ relation: load.rows, needs: needsOrder(load) ? 'order' : 'values' })),
    ...counted.map((relation): Root => ({ relation, needs: 'count' })),
    ...probes.map((relation): Root => ({ relation, needs: 'order' })),
  ];
  const { shared, idle } = layoutOf(roots);
  const layout = { shared: new Set([...shared].filter((node) => !stored.has(node))), idle };
  return { roots: roots.map(({ relation }) => relation), layout, counted, probes, samples, counterOf };
}

/** Several operations on one key are applied in their order. */
function needsOrder(load: Load): boolean {
  return load.kind === 'file' || (load.mode === 'apply' && load.changes !== undefined);
}

const KEEP_THE_COUNT: readonly Relation['kind'][] = ['projection', 'sort', 'window', 'checked'];
