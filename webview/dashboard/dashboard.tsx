import { useRef, useState, type ReactNode } from 'react';
import type { RunSummary } from '../../engine/workspace/history';
import { counted } from '../shared/widgets';
import { momentText, timeText, usePolled, type Calls } from './calls';
import { Charts } from './charts';
import './dashboard.css';
import { Run } from './run';

/** The latest runs, and one of them in full. */
export function Dashboard({ calls }: { calls: Calls }): ReactNode {
  const [object, setObject] = useState('');
  const [picked, pick] = useState<number>();
  const { value: runs, error } = usePolled(() => calls.runs(object || null), object);
  const objects = useRef(new Set<string>()).current;
  for (const each of runs ?? []) if (each.object) objects.add(each.object);
  const shown = picked ?? runs?.[0]?.run;
  return (
    <main className="dashboard">
      <header>
        <h1>Runs</h1>
        <select aria-label="Job" value={object} onChange={({ target }) => [setObject(target.value), pick(undefined)]}>
          <option value="">All jobs</option>
          {[...objects].sort().map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {runs && (
          <span className="muted">
            {runs.length === 0 ? 'Nothing has been run yet.' : `The latest ${counted(runs.length, 'run')}`}
          </span>
        )}
        {error && (
          <span role="alert" className="error">
            {error}
          </span>
        )}
      </header>
      {runs && shown !== undefined && (
        <>
          <Charts runs={runs} onPick={pick} />
          <div className="both">
            <Runs runs={runs} shown={shown} onPick={pick} />
            <Run run={shown} calls={calls} />
          </div>
        </>
      )}
    </main>
  );
}

function Runs({
  runs,
  shown,
  onPick,
}: {
  runs: readonly RunSummary[];
  shown: number;
  onPick: (run: number) => void;
}): ReactNode {
  return (
    <table aria-label="Runs" className="runs">
      <thead>
        <tr>
          {['Run', 'Job', 'Started', 'Status', 'Time', 'Rows'].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {runs.map(({ run, object, started, status, seconds, rows, error }) => (
          <tr key={run} aria-current={run === shown} title={error} onClick={() => onPick(run)}>
            <td>
              <button className="link" aria-label={`Show run ${run}`}>
                {run}
              </button>
            </td>
            <td>{object}</td>
            <td>{momentText(started)}</td>
            <td>
              <span className={`status ${status}`}>{status}</span>
            </td>
            <td>{timeText(seconds)}</td>
            <td>{rows.toLocaleString('en')}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
