import { useState, type ReactNode } from 'react';
import type { BindingScore } from '../../engine/analysis/scores';
import type { ScorecardCalls } from '../../engine/tools/quality/types';
import type { KeptScore, Trend } from '../../engine/workspace/kept-scores';
import { usePolled } from '../dashboard/calls';
import '../dashboard/dashboard.css';
import { counted } from '../shared/widgets';
import { Failed } from './failed';
import { nameOf, Score, TrendLine } from './marks';
import './scorecards.css';
import { Tile, type Picked } from './tile';

/** From a scorecard's tiles to its rules, and on to their failed rows. */
export function Scorecards({ calls, first }: { calls: ScorecardCalls; first?: string }): ReactNode {
  const [name, setName] = useState(first);
  const [scoring, setScoring] = useState<{ isBusy?: boolean; error?: string }>({});
  const { value: trends, error = scoring.error } = usePolled(() => calls.trends(), '');
  const trend = trends?.find((each) => each.name === name) ?? trends?.[0];
  const scoreNow = (own: string): void => {
    setScoring({ isBusy: true });
    calls.score(own).then(
      () => setScoring({}),
      ({ message }: Error) => setScoring({ error: message }),
    );
  };
  return (
    <main className="dashboard scorecards">
      <header>
        <h1>{trend?.name ?? 'Scorecards'}</h1>
        {trends && trends.length > 1 && (
          <select aria-label="Scorecard" value={trend?.name} onChange={({ target }) => setName(target.value)}>
            {trends.map((each) => (
              <option key={each.name}>{each.name}</option>
            ))}
          </select>
        )}
        {trend && (
          <button className="button" disabled={scoring.isBusy} onClick={() => scoreNow(trend.name)}>
            {scoring.isBusy ? 'Scoring…' : 'Score Now'}
          </button>
        )}
        {trends?.length === 0 && <span className="muted">The project has no scorecard.</span>}
        {trend?.scores.length === 0 && <span className="muted">It has not been scored yet.</span>}
      </header>
      {error && (
        <p role="alert" className="error message">
          {error}
        </p>
      )}
      {trend && <Card key={`${trend.name} ${trend.scores.at(-1)?.time}`} trend={trend} calls={calls} />}
    </main>
  );
}

function Card({ trend: { name, scores }, calls }: { trend: Trend; calls: ScorecardCalls }): ReactNode {
  const [time, setTime] = useState<string>();
  const [picked, pick] = useState<Picked>();
  const shown = scores.find((each) => each.time === time) ?? scores.at(-1);
  if (!shown) return null;
  return (
    <>
      <section className="total" aria-label="Total">
        <Score of={shown} />
        <TrendLine scores={scores} shown={shown} partOf={(each) => each} />
        <select aria-label="Score of" value={shown.time} onChange={({ target }) => setTime(target.value)}>
          {scores.toReversed().map((each) => (
            <option key={each.time} value={each.time}>
              {nameOf(each)}
            </option>
          ))}
        </select>
      </section>
      <div className="tiles">
        {shown.domains.map((domain) => (
          <Tile key={domain.name} domain={domain} scores={scores} shown={shown} picked={picked} onPick={pick} />
        ))}
      </div>
      {picked && <Rules scores={scores} shown={shown} picked={picked} onPick={pick} />}
      {picked?.binding && (
        <Failed drill={{ scorecard: name, time: shown.time, ...picked.binding }} shown={shown} calls={calls} />
      )}
    </>
  );
}

interface RulesProps {
  readonly scores: readonly KeptScore[];
  readonly shown: KeptScore;
  readonly picked: Picked;
  readonly onPick: (picked: Picked) => void;
}

function Rules({ scores, shown, picked, onPick }: RulesProps): ReactNode {
  const bindingsIn = ({ domains }: KeptScore): (BindingScore & { dimension: string })[] =>
    (domains.find(({ name }) => name === picked.domain)?.dimensions ?? [])
      .filter(({ name }) => name === (picked.dimension ?? name))
      .flatMap(({ name, bindings }) => bindings.map((each) => ({ ...each, dimension: name })));
  const title = [picked.domain, picked.dimension].filter(Boolean).join(', ');
  return (
    <section aria-label={`Rules of ${title}`}>
      <h2>{title}</h2>
      <table>
        <thead>
          <tr>
            {['Rule', 'Binding', 'Dimension', 'Weight', 'Score', 'Trend', 'Failed'].map((head) => (
              <th key={head}>{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {bindingsIn(shown).map((own) => {
            const { rule, name: binding, dimension, weight, rows, failed } = own;
            const isOwn = (each: BindingScore): boolean => each.rule === rule && each.name === binding;
            return (
              <tr
                key={`${rule} ${binding}`}
                aria-current={picked.binding?.rule === rule && picked.binding.binding === binding}
              >
                <td>
                  <button className="link" onClick={() => onPick({ ...picked, binding: { rule, binding } })}>
                    {rule}
                  </button>
                </td>
                <td>{binding}</td>
                <td>{dimension}</td>
                <td>{weight}</td>
                <td>
                  <Score of={own} />
                </td>
                <td>
                  <TrendLine scores={scores} shown={shown} partOf={(each) => bindingsIn(each).find(isOwn)} />
                </td>
                <td>
                  {failed.toLocaleString('en')} of {counted(rows, 'row')}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
