import type { Flow } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';
import type { Host, Placement } from './placement';
import type { Needs } from './plan';

/** Where a step does its work. */
export interface StepPlace {
  readonly step: string;
  /** The datastore of its server. Left out for DuckDB. */
  readonly server?: string;
  /** Why it, or the rest of it, stays behind in DuckDB, as a clause. */
  readonly reason?: string;
}

/** In the order of the dataflow's links. A step counts as pushed if its rows leave it on the server. */
export function stepPlacesOf(
  { links, loads }: Flow,
  { roots }: Needs,
  { hosts, reasons, errands, loads: pushed }: Placement,
): StepPlace[] {
  const nodes = nodesOf(roots.map(({ relation }) => relation));
  // DuckDB words the errors of every step, which is no reason for a step to stay behind.
  const wording = new Set(nodes.flatMap((node) => (node.kind === 'checked' ? [node.inputs[1]] : [])));
  const working = nodes.filter((node) => !wording.has(node));
  const known = new Set(nodes);
  const sources = new Map<Relation, Host>(
    errands.flatMap(({ kind, node, host }) => (kind === 'query' ? [[node, host]] : [])),
  );
  // A link may only leave hidden columns out of the node that is computed.
  const computed = (node: Relation): Relation => (known.has(node) || !node.inputs[0] ? node : computed(node.inputs[0]));
  const steps = new Map<string, StepPlace>();
  for (const { name, relation } of links) {
    const step = name.replace(/\.[^./]*$/, '');
    const [load, node] = [loads.find((each) => each.step === name), computed(relation)];
    const server = (load ? pushed.get(load)?.host : (hosts.get(node) ?? sources.get(node)))?.name;
    const reason = [...working.filter(({ site }) => site.step === step), ...(load ? [load] : [])]
      .map((each) => reasons.get(each))
      .find(Boolean);
    if (!steps.has(step)) steps.set(step, { step, server, reason: server === undefined ? reason : undefined });
  }
  return [...steps.values()];
}
