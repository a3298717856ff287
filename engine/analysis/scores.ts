import { BEST_SCORE } from '../project/definitions/scorecard';
import { DIMENSIONS } from '../project/definitions/rule';
import type { Scorecard, WeighedBinding } from '../project/scorecards';
import { findNamed } from '../syntax/names';

export type Rating = 'red' | 'yellow' | 'green';

/** Its score is rounded down to two decimals, so that only flawless rows have a 10. There is none where no row was checked. */
export interface Scored {
  readonly name: string;
  readonly weight: number;
  readonly score: number | null;
  readonly rating: Rating | null;
}

export interface Tally {
  /** How many rows the rule applies to. */
  readonly rows: number;
  readonly failed: number;
}

export interface BindingScore extends Scored, Tally {
  readonly rule: string;
}

export interface DimensionScore extends Scored {
  readonly bindings: readonly BindingScore[];
}

export interface DomainScore extends Scored {
  readonly dimensions: readonly DimensionScore[];
}

export interface Scores extends Scored {
  readonly domains: readonly DomainScore[];
}

/** The share of good rows. Fractions are exact, since a hair less than a threshold would have another colour. */
type Share = readonly [good: bigint, of: bigint] | undefined;
type Weighed<T> = { readonly scored: T & Scored; readonly share: Share };

export function weigh(card: Scorecard, tallyOf: (binding: WeighedBinding) => Tally): Scores {
  const made = <T>(name: string, weight: number, share: Share, more: T): Weighed<T> => {
    const score = scoreOf(share);
    const rating =
      score === null ? null : score < card.red_below ? 'red' : score < card.green_from ? 'yellow' : 'green';
    return { scored: { name, weight, score, rating, ...more }, share };
  };
  const plain = <T>(parts: readonly Weighed<T>[]): (T & Scored)[] => parts.map(({ scored }) => scored);
  const domains = card.domains.map((domain) => {
    const dimensions = DIMENSIONS.flatMap((dimension) => {
      const bindings = domain.bindings
        .filter((each) => each.dimension === dimension)
        .map((each) => {
          const { rows, failed } = tallyOf(each);
          return made(each.binding, each.weight, shareOf({ rows, failed }), { rule: each.rule.name, rows, failed });
        });
      const weight = findNamed(domain.dimensions, dimension)?.value ?? 1;
      return bindings.length > 0 ? [made(dimension, weight, meanOf(bindings), { bindings: plain(bindings) })] : [];
    });
    return made(domain.name, domain.weight, meanOf(dimensions), { dimensions: plain(dimensions) });
  });
  return made(card.name, 1, meanOf(domains), { domains: plain(domains) }).scored;
}

export function shareOf({ rows, failed }: Tally): Share {
  return rows > 0 ? [BigInt(rows - failed), BigInt(rows)] : undefined;
}

export function scoreOf(share: Share): number | null {
  return share ? Number((share[0] * BigInt(BEST_SCORE * 100)) / share[1]) / 100 : null;
}

function meanOf(parts: readonly Weighed<unknown>[]): Share {
  let [good, of, weights] = [0n, 1n, 0n];
  for (const { share, scored } of parts) {
    if (!share) continue;
    const weight = BigInt(Math.round(scored.weight * 100));
    [good, of, weights] = [good * share[1] + weight * share[0] * of, of * share[1], weights + weight];
  }
  return weights > 0n ? [good, of * weights] : undefined;
}
