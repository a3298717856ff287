import { spotKey } from './spots';
import type { Hop, Lineage, Spot } from './types';

/** Hops by the columns that they leave and reach. */
export class Graph {
  private readonly into = new Map<string, Hop[]>();
  private readonly outOf = new Map<string, Hop[]>();

  constructor(readonly hops: readonly Hop[]) {
    const add = (index: Map<string, Hop[]>, key: string, hop: Hop): unknown =>
      index.get(key)?.push(hop) ?? index.set(key, [hop]);
    for (const hop of hops) {
      add(this.into, spotKey(hop.to), hop);
      if (hop.from) add(this.outOf, spotKey(hop.from), hop);
    }
  }

  /** Each hop once, and each way to its end before the next. It goes on from a column only if that `isPassed`. */
  follow(start: readonly Spot[], isImpact: boolean, isPassed: (spot: Spot) => boolean = () => true): Lineage['hops'] {
    const [index, seen, found] = [
      isImpact ? this.outOf : this.into,
      new Set<string>(),
      [] as Lineage['hops'][number][],
    ];
    const waiting: Lineage['hops'][number][] = [];
    const leave = (spot: Spot, depth: number): void => {
      const key = spotKey(spot);
      if (!seen.has(key)) for (const hop of index.get(key)?.toReversed() ?? []) waiting.push({ ...hop, depth });
      seen.add(key);
    };
    for (const spot of start.toReversed()) leave(spot, 1);
    for (let hop; (hop = waiting.pop());) {
      const next = isImpact ? hop.to : hop.from;
      found.push(hop);
      if (next && isPassed(next)) leave(next, hop.depth + 1);
    }
    return found;
  }
}
