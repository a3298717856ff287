import type { Flow, Link, Load } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';

/** What one statement has to compute, so that every load gets its rows and every link its exact count. */
export interface Plan {
  readonly roots: readonly Relation[];
  /** The nodes that are computed once and handed to several readers. */
  readonly shared: ReadonlySet<Relation>;
  /** The nodes whose rows are counted. A load counts its own rows anyway, and a file's were counted when they were checked. */
  readonly counted: readonly Relation[];
  /** What has as many rows as the link. Left out where there is always exactly one row. */
  counterOf(link: Link): Load | Relation | undefined;
}

export function planFlow({ links, loads }: Flow): Plan {
  const loadsByBase = new Map(loads.map((load) => [baseOf(load.rows), load]));
  const counterOf = ({ relation }: Link): Load | Relation | undefined => {
    const base = baseOf(relation);
    return base.kind === 'aggregation' && base.keys.length === 0 ? undefined : (loadsByBase.get(base) ?? base);
  };
  const counters = new Set(links.map(counterOf));
  const counted = [...counters].filter(
    (counter): counter is Relation => counter !== undefined && 'inputs' in counter && counter.kind !== 'file',
  );
  const roots = [...loads.map(({ rows }) => rows), ...counted];
  return { roots, shared: sharedNodes(roots), counted, counterOf };
}

/** The nodes that are read more than once. A table or a series is cheaper to read again than to hold. */
export function sharedNodes(roots: readonly Relation[]): Set<Relation> {
  const seen = new Set<Relation>();
  const shared = new Set<Relation>();
  for (const node of [...roots, ...nodesOf(roots).flatMap(({ inputs }) => inputs)]) {
    if (seen.has(node) && node.kind !== 'table' && node.kind !== 'series') shared.add(node);
    seen.add(node);
  }
  return shared;
}

/** The nearest node, going upstream, that can change the number of rows. */
function baseOf(relation: Relation): Relation {
  return relation.kind === 'projection' || relation.kind === 'sort' ? baseOf(relation.inputs[0]) : relation;
}
