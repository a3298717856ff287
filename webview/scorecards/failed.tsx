import { useEffect, useState, type ReactNode } from 'react';
import type { Drill, FailedRows, ScorecardCalls } from '../../engine/tools/quality/types';
import type { KeptScore } from '../../engine/workspace/kept-scores';
import { counted } from '../shared/widgets';
import { CellText } from '../view-data/cells';

const MOST_SHOWN = 200;

export function Failed({ drill, shown, calls }: { drill: Drill; shown: KeptScore; calls: ScorecardCalls }): ReactNode {
  const about = JSON.stringify(drill);
  const [answer, setAnswer] = useState<{ about: string; rows?: FailedRows; error?: string }>();
  useEffect(() => {
    let isCurrent = true;
    calls.failedRows(drill).then(
      (rows) => isCurrent && setAnswer({ about, rows }),
      ({ message }: Error) => isCurrent && setAnswer({ about, error: message }),
    );
    return () => void (isCurrent = false);
  }, [about]);
  const { rows, error } = (answer?.about === about && answer) || {};
  const scored = shown.domains
    .flatMap(({ dimensions }) => dimensions.flatMap(({ bindings }) => bindings))
    .find(({ rule, name }) => rule === drill.rule && name === drill.binding);
  const { total = 0, columns = [], rows: values = [] } = rows?.page ?? {};
  const exportRows = (): void =>
    void calls.exportRows(drill).catch(({ message }: Error) => setAnswer({ about, rows, error: message }));
  return (
    <section aria-label="Failed rows">
      <header>
        <h2>{drill.rule}</h2>
        <span className="muted">
          {rows ? `${counted(total, 'failed row')} of ${rows.source}` : !error && 'Reading…'}
        </span>
        {total > 0 && (
          <button className="button" onClick={exportRows}>
            Export
          </button>
        )}
      </header>
      {error && (
        <p role="alert" className="error message">
          {error}
        </p>
      )}
      {rows && (
        <p className="message">
          {rows.description} <code>{rows.expression}</code>
        </p>
      )}
      {rows && scored && scored.failed !== total && (
        <p role="status" className="warning">
          These are the rows that fail now. The score counted {scored.failed.toLocaleString('en')}, so the data or the
          rule has changed since.
        </p>
      )}
      {total > MOST_SHOWN && <p className="muted">These are the first {MOST_SHOWN}. The export has all.</p>}
      {total > 0 && (
        <div className="scrolled">
          <table>
            <thead>
              <tr>
                {columns.map(({ name }) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {values.slice(0, MOST_SHOWN).map((row, at) => (
                <tr key={at}>
                  {row.map((value, column) => (
                    <td key={column}>
                      <CellText value={value} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
