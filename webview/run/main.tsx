import { useEffect, useState, type ReactNode } from 'react';
import type { DataflowCounts, LogLine, RunCalls, RunState } from '../messages';
import { clientOf, showPage } from '../shared/page';
import { counted, Tabs } from '../shared/widgets';
import './run.css';

const client = clientOf<RunCalls>();
const TITLES = { trace: 'Trace', monitor: 'Monitor', errors: 'Errors' } as const;

showPage<RunState>((state) => state.status !== undefined && <Run {...(state as RunState)} />);

function Run({ status, tab: wanted, dataflows, trace, errors, omitted }: RunState): ReactNode {
  const [tab, setTab] = useState(TITLES[wanted.name]);
  useEffect(() => setTab(TITLES[wanted.name]), [wanted]);
  return (
    <main>
      <div className="bar">
        <Tabs tabs={Object.values(TITLES)} current={tab} onChoose={setTab} />
      </div>
      <div className="log" tabIndex={0}>
        <p>{status}</p>
        {tab === 'Monitor' && dataflows.map((each) => <Counts key={each.name} {...each} />)}
        {tab === 'Trace' && omitted > 0 && (
          <p className="muted">`rowline log` also shows the {counted(omitted, 'line')} before these.</p>
        )}
        {tab === 'Trace' && <Lines lines={trace} />}
        {tab === 'Errors' &&
          (errors.length > 0 ? <Lines lines={errors} /> : <p className="muted">There are no errors.</p>)}
      </div>
    </main>
  );
}

function Lines({ lines }: { lines: readonly LogLine[] }): ReactNode {
  return (
    <table>
      <tbody>
        {lines.map(({ time, kind, object, text, position }, at) => (
          <tr key={at}>
            <td className="muted tight">{new Date(time).toLocaleTimeString('en-GB')}</td>
            <td className="muted tight">{object}</td>
            <td className={`message ${kind}`}>
              {text}{' '}
              {position && (
                <button className="link" onClick={() => void client.goTo(position)}>
                  {position.file}:{position.line}
                </button>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Counts({ name, times, seconds, isUndone, links }: DataflowCounts): ReactNode {
  const cells = (...values: (string | number | undefined)[]): ReactNode =>
    values.map((value, at) => <td key={at}>{value?.toLocaleString('en')}</td>);
  return (
    <table className="counts">
      <caption>
        {name}
        <span className="muted">
          {seconds.toFixed(2)} s{times > 1 && `, the last of ${times} times`}
        </span>
        {isUndone && <span className="error">Stopped, and changed nothing</span>}
      </caption>
      <tbody>
        <tr>
          {['Link', 'Rows', 'Target', 'Inserts', 'Updates', 'Deletes'].map((head) => (
            <th key={head}>{head}</th>
          ))}
        </tr>
        {links.map(({ link, rows, target, inserts, updates, deletes }) => (
          <tr key={link}>{cells(link, rows, target, inserts, updates, deletes)}</tr>
        ))}
      </tbody>
    </table>
  );
}
