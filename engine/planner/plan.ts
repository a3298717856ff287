import { aggregateOf, held } from '../algebra/build';
import type { Flow, Link, Load, Sample } from '../algebra/dataflow';
import { aggregate, type Relation } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';
import { BIGINT } from '../algebra/types';
import { sampleOf } from '../idioms/samples';
import type { Layout } from '../sql/relation-printer';
import { checksOf, layoutOf, type Root } from './layout';
import { fetchedIn, NOTHING_PLACED, type Placement } from './placement';
import { talliesOf, type Tally } from './tallies';

/** What a dataflow has to compute, wherever that is done. */
export interface Needs {
  readonly roots: readonly Root[];
  /** Relations of one column, whose values the runtime wants: audit labels, samples, checks and `counts`. */
  readonly probes: readonly Relation[];
  readonly samples: readonly Sample[];
  readonly tallies: readonly Tally[];
  /** For each node that has to be counted even on a server: a relation with its count. */
  readonly counts: ReadonlyMap<Relation, Relation>;
}

export interface Wishes {
  /** The number of rows of each link to log. */
  readonly traceRows?: number;
  /** Set where the failures of validation rules are counted: the number of rows to keep of each. */
  readonly sampleRows?: number;
  /** Whether a source is on a server. Links behind one are counted only where that costs nothing, or `isWanted`. */
  isRemote?(node: Relation): boolean;
  isWanted?(link: Link): boolean;
}

/** What has as many rows as a link. */
export type Counter =
  | { readonly kind: 'one' | 'unknown' }
  | { readonly kind: 'load'; readonly load: Load }
  /** Its rows were counted as they were checked or fetched. */
  | { readonly kind: 'read'; readonly node: Relation }
  /** The statement answers for it. */
  | { readonly kind: 'counted' | 'probe'; readonly node: Relation };

/** What DuckDB's one statement has to compute, so that every load gets its rows and every link its exact count. */
export interface Plan extends Omit<Needs, 'roots'> {
  readonly roots: readonly Relation[];
  readonly layout: Layout;
  readonly counted: readonly Relation[];
  counterOf(link: Link): Counter;
}

export function needsOf({ links, loads, samples: peeked, validations, audit }: Flow, wishes: Wishes = {}): Needs {
  const { traceRows = 0 } = wishes;
  const traced = traceRows > 0 ? links.filter(({ name }) => !peeked.some(({ link }) => link === name)) : [];
  const samples = [
    ...peeked,
    ...traced.map(({ name, relation }) => ({ link: name, lines: sampleOf(relation, relation.columns, traceRows) })),
  ];
  const asked = [
    ...audit.labels.map(({ value }) => value),
    ...samples.map(({ lines }) => lines),
    ...checksOf(links.map(({ relation }) => relation)),
  ];
  const counts = new Map<Relation, Relation>();
  const remote = new Set<Relation>();
  for (const node of nodesOf(links.map(({ relation }) => relation)))
    if (wishes.isRemote?.(node) || node.inputs.some((input) => remote.has(input))) remote.add(node);
  if (remote.size > 0) {
    const loaded = new Set(loads.map(({ rows }) => baseOf(rows)));
    const reached = new Set(nodesOf([...loads.map(({ rows }) => rows), ...asked]));
    for (const link of links) {
      const base = baseOf(link.relation);
      if (loaded.has(base) || counts.has(base) || !remote.has(base)) continue;
      // Rows that are turned away are never left out of the summary.
      if (link.leak !== undefined || !reached.has(base) || wishes.isWanted?.(link))
        counts.set(base, aggregate(base, [], [held(aggregateOf('count', BIGINT), base.site)], base.site));
    }
  }
  const loaded = loads.map((load): Root => ({
    relation: load.rows,
    needs: needsOrder(load) ? 'order' : 'values',
    load,
  }));
  const tallies = wishes.sampleRows === undefined ? [] : talliesOf(validations, loaded, wishes.sampleRows);
  const probes = [...asked, ...counts.values(), ...tallies.flatMap((tally) => tally.probes)];
  const roots = [...loaded, ...probes.map((relation): Root => ({ relation, needs: 'order' }))];
  return { roots, probes, samples, tallies, counts };
}

/** The rows of the `stored` nodes are in tables already. */
export function planFlow(
  { links, loads }: Flow,
  needs: Needs,
  stored: ReadonlySet<Relation> = new Set(),
  placement: Placement = NOTHING_PLACED,
): Plan {
  const fetched = fetchedIn(placement);
  const isThinned = (node: Relation): boolean => placement.thinned.has(node);
  const loadsByBase = new Map(loads.map((load) => [baseOf(load.rows, stored), load]));
  const fetchedByBase = new Map(
    [...fetched].filter((node) => !isThinned(node)).map((node) => [baseOf(node, stored), node]),
  );
  const counterOf = ({ relation }: Link): Counter => {
    const base = baseOf(relation, stored);
    if (base.kind === 'aggregation' && base.keys.length === 0) return { kind: 'one' };
    const [load, read, probe] = [loadsByBase.get(base), fetchedByBase.get(base), needs.counts.get(base)];
    if (load) return { kind: 'load', load };
    if (probe) return { kind: 'probe', node: probe };
    if (read ?? base.kind === 'file') return { kind: 'read', node: read ?? base };
    return placement.hosts.has(base) || isThinned(base) ? { kind: 'unknown' } : { kind: 'counted', node: base };
  };
  const counted = [
    ...new Set(links.map(counterOf).flatMap((counter) => (counter.kind === 'counted' ? [counter.node] : []))),
  ];
  const roots = [
    ...needs.roots.filter(({ load }) => !load || !placement.loads.has(load)),
    ...counted.map((relation): Root => ({ relation, needs: 'count' })),
  ];
  const { shared, idle } = layoutOf(roots, fetched);
  const layout = { shared: new Set([...shared].filter((node) => !stored.has(node))), idle };
  return { ...needs, roots: roots.map(({ relation }) => relation), layout, counted, counterOf };
}

/** The nearest node, going upstream, that can change the number of rows, or that has to be computed for its own sake. */
function baseOf(relation: Relation, stored?: ReadonlySet<Relation>): Relation {
  const [input] = relation.inputs;
  return input && KEEP_THE_COUNT.includes(relation.kind) && !stored?.has(relation) ? baseOf(input, stored) : relation;
}

/** Several operations on one key are applied in their order, and so are rows numbered and refused. */
function needsOrder(load: Load): boolean {
  if (load.kind === 'file' || load.rejects) return true;
  return (
    (load.mode === 'apply' && load.changes !== undefined) || load.table.columns.some(({ isIdentity }) => isIdentity)
  );
}

const KEEP_THE_COUNT: readonly Relation['kind'][] = ['projection', 'sort', 'window', 'checked', 'transfer'];
