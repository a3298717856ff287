import type { ReactNode } from 'react';
import type { DomainScore } from '../../engine/analysis/scores';
import type { Drill } from '../../engine/tools/quality/types';
import type { KeptScore } from '../../engine/workspace/kept-scores';
import { Score, TrendLine } from './marks';

export interface Picked {
  readonly domain: string;
  readonly dimension?: string;
  readonly binding?: Pick<Drill, 'rule' | 'binding'>;
}

interface TileProps {
  readonly domain: DomainScore;
  readonly scores: readonly KeptScore[];
  readonly shown: KeptScore;
  readonly picked: Picked | undefined;
  readonly onPick: (picked: Picked) => void;
}

export function Tile({ domain, scores, shown, picked, onPick }: TileProps): ReactNode {
  const { name, rating, dimensions } = domain;
  return (
    <section className={`tile ${rating ?? ''}`} aria-label={name} aria-current={picked?.domain === name}>
      <button className="head" onClick={() => onPick({ domain: name })}>
        <strong>{name}</strong>
        <Score of={domain} />
        <TrendLine scores={scores} shown={shown} partOf={({ domains }) => domains.find((each) => each.name === name)} />
      </button>
      {dimensions.map((each) => (
        <button key={each.name} onClick={() => onPick({ domain: name, dimension: each.name })}>
          <span className="link">{each.name}</span>
          <meter min={0} max={10} value={each.score ?? 0} className={each.rating ?? ''} aria-hidden />
          <Score of={each} />
        </button>
      ))}
    </section>
  );
}
