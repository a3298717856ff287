import type { Column } from '../algebra/column';
import type { Relation } from '../algebra/relation';
import { someOf } from '../algebra/scalar';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import { isVolatile } from '../idioms/attempt';
import type { Tap } from '../project/taps';
import type { Errors } from './leniency';
import { withProvenance, type Feed } from './provenance';

/**
 * A node whose rows are recorded, each with the numbers of the rows that it came from. Every link is one, and so is
 * whatever must not be computed twice.
 */
export interface Station {
  readonly node: Relation;
  readonly tap?: Tap;
  /** Its rows, computed from its feeds. They have the node's columns, the feeds' numbers and the stage variables. */
  readonly rows: Relation;
  readonly feeds: readonly Feed<Station>[];
  readonly stageVariables: readonly Column[];
  /** Set where `rows` keep the failures of their values. */
  readonly errors?: Errors;
  /** The feed whose rows pass through it one after another. Without one, it begins a pipeline. */
  readonly driver?: Feed<Station>;
  /** Stations that a row passes in one go share a number. A pipeline is done before the next begins. */
  readonly pipeline: number;
  /** It is higher than that of all that it reads. */
  readonly rank: number;
}

/** In the order of their pipelines, and within one by rank. */
export function stationsOf(taps: readonly Tap[]): Station[] {
  const tapped = new Map(taps.map((each) => [each.rows.relation, each]));
  const nodes = nodesOf([...tapped.keys()]);
  const recorded = recordedAmong(nodes, new Set(tapped.keys()));
  const stations = new Map<Relation, Station>();
  let pipelines = 0;

  const stationAt = (node: Relation): Station => {
    const known = stations.get(node);
    if (known) return known;
    const { rows, feeds: sources } = withProvenance(node, recorded);
    // What is joined or looked up comes first, so that the main rows can then pass without waiting.
    const feeds = sources
      .toReversed()
      .map((feed) => ({ ...feed, from: stationAt(feed.from) }))
      .reverse();
    const [first, ...others] = feeds;
    const isDriven =
      first &&
      first.path.every(streams) &&
      isMain(first) &&
      others.every(({ from }) => from.pipeline < first.from.pipeline);
    const driver = isDriven ? first : undefined;
    const stageVariables = rows.columns.filter(
      ({ name }, at) => name.startsWith('$') && rows.columns.findIndex((other) => other.name === name) === at,
    );
    const pipeline = driver?.from.pipeline ?? pipelines++;
    const station = { node, tap: tapped.get(node), rows, feeds, stageVariables, driver, pipeline, rank: stations.size };
    stations.set(node, station);
    return station;
  };
  const read = new Set(nodes.flatMap(({ inputs }) => inputs));
  for (const node of tapped.keys()) if (!read.has(node)) stationAt(node);
  return [...stations.values()].sort((a, b) => a.pipeline - b.pipeline);
}

function recordedAmong(nodes: readonly Relation[], links: ReadonlySet<Relation>): Set<Relation> {
  const recorded = new Set(links);
  const seen = new Set<Relation>();
  for (const node of nodes) {
    for (const input of node.inputs) {
      if ((seen.has(input) && input.inputs.length > 0) || node.kind === 'outside') recorded.add(input);
      seen.add(input);
    }
    if (!isRepeatable(node) || node.kind === 'file' || node.kind === 'aggregation') recorded.add(node);
  }
  return recorded;
}

/** Whether computing it again gives the same rows, and has no effect. */
export function isRepeatable(node: Relation): boolean {
  return node.kind !== 'outside' && !scalarsOf(node).some((scalar) => someOf(scalar, isVolatile));
}

function streams(node: Relation): boolean {
  return node.kind === 'sort' ? node.incidental === true : !['aggregation', 'union', 'recursion'].includes(node.kind);
}

/** Whether it enters each join from the left. */
function isMain({ leaf, path }: Feed<Station>): boolean {
  return path.every((node, at) => node.inputs[0] === (path[at - 1] ?? leaf));
}
