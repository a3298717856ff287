import type { Flow } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';

/** What a target's database refuses is known only once that target is loaded. So whatever reads it comes in a later phase. */
export interface Phases {
  readonly count: number;
  /** From 0. */
  of(node: Relation): number;
  /** The nodes that a later phase reads too. They are kept, so that it sees the same rows. */
  readonly kept: ReadonlySet<Relation>;
}

export function phasesOf({ loads }: Flow, roots: readonly Relation[]): Phases {
  const refused = new Map<Relation, Relation>(
    loads.flatMap((load) => (load.kind === 'table' && load.rejects ? [[load.rejects.refusals, load.rows]] : [])),
  );
  if (refused.size === 0) return { count: 1, of: () => 0, kept: new Set() };
  const phases = new Map<Relation, number>();
  const of = (node: Relation): number => {
    const rows = refused.get(node);
    const phase = phases.get(node) ?? (rows ? of(rows) + 1 : Math.max(0, ...node.inputs.map(of)));
    phases.set(node, phase);
    return phase;
  };
  const nodes = nodesOf(roots);
  const kept = new Set(nodes.flatMap((node) => node.inputs.filter((input) => of(input) < of(node))));
  return { count: 1 + Math.max(...nodes.map(of)), of, kept };
}
