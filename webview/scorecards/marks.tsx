import type { ReactNode } from 'react';
import type { Scored } from '../../engine/analysis/scores';
import type { KeptScore } from '../../engine/workspace/kept-scores';
import { momentText } from '../dashboard/calls';

const [WIDTH, HEIGHT, EDGE] = [160, 40, 5];

export function nameOf({ label, time }: KeptScore): string {
  return label ? `${label} (${momentText(time)})` : momentText(time);
}

/** The shape says what the colour does. */
export function Score({ of: { score, rating } }: { of: Scored }): ReactNode {
  return (
    <span className={`score ${rating ?? 'muted'}`} title={rating ?? 'No row was checked'}>
      {score?.toFixed(2) ?? 'no rows'}
    </span>
  );
}

interface TrendProps {
  readonly scores: readonly KeptScore[];
  readonly shown: KeptScore;
  readonly partOf: (score: KeptScore) => Scored | undefined;
}

/** It spans at least one point of score, so that a hair's change does not look like a fall. */
export function TrendLine({ scores, shown, partOf }: TrendProps): ReactNode {
  const points = scores.flatMap((kept, at) => {
    const { score = null, rating } = partOf(kept) ?? {};
    return score === null ? [] : [{ kept, at, score, rating, said: `${nameOf(kept)}: ${score.toFixed(2)}` }];
  });
  const high = Math.max(1, ...points.map(({ score }) => score));
  const low = Math.min(high - 1, ...points.map(({ score }) => score));
  const x = (at: number): number => EDGE + (scores.length > 1 ? at / (scores.length - 1) : 1) * (WIDTH - 2 * EDGE);
  const y = (score: number): number => EDGE + ((high - score) / (high - low)) * (HEIGHT - 2 * EDGE);
  return (
    <svg
      className="trend"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={points.map(({ said }) => said).join(', ')}
    >
      <polyline points={points.map(({ at, score }) => `${x(at)},${y(score)}`).join(' ')} />
      {points.map(({ kept, at, score, rating, said }) => (
        <circle key={at} className={rating ?? ''} cx={x(at)} cy={y(score)} r={kept === shown ? 4 : 2.5}>
          <title>{said}</title>
        </circle>
      ))}
    </svg>
  );
}
