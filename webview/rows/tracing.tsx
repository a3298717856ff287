import { useEffect, useRef, type ReactNode } from 'react';
import type { Outcome, Passage } from '../../engine/tools/debug/types';
import type { RowsState } from '../messages';
import { classes, counted, Icon, Notice, Tool } from '../shared/widgets';
import { CellText } from '../view-data/cells';
import { client } from './passed';

const ICONS = { origin: 'circle', subject: 'circle-filled', descendant: 'arrow-down' };

/** The way of a row, from its sources at the top to its ends. */
export function Tracing({ tracing }: { tracing: NonNullable<RowsState['tracing']> }): ReactNode {
  const { isBusy, error, traces = [], count } = tracing;
  const ways = useRef<HTMLDivElement>(null);
  // What comes of the row follows it, and a long way to it would push that out of sight.
  useEffect(() => {
    ways.current?.scrollTo(0, ways.current.querySelector<HTMLElement>('.subject')?.offsetTop ?? 0);
  }, [isBusy]);
  return (
    <section className="pane tracing" aria-label="Trace" aria-busy={isBusy}>
      <div className="bar">
        <span className="muted">Trace</span>
        <strong className="clipped">{traces[0] && `${traces[0].dataflow}.${traces[0].link}`}</strong>
        <span className="spacer" />
        <Tool icon="close" label="Close the Trace" onClick={() => client.closeTrace()} />
      </div>
      {isBusy && <div className="busy" role="progressbar" />}
      {error && <Notice severity="error">{error}</Notice>}
      {count === 0 && (
        <Notice severity="info">
          No row has these values now. Its source has changed, or a value is drawn anew each time. The debugger can
          trace such a row.
        </Notice>
      )}
      {count !== undefined && count > 1 && (
        <Notice severity="info">
          {counted(count, 'row')} have these values. The ways of {traces.length} follow.
        </Notice>
      )}
      <div ref={ways} className="ways">
        {traces.map(({ entries }, at) => (
          <ol key={at}>
            {entries.map((entry, place) =>
              entry.kind === 'outcome' ? <Said key={place} outcome={entry} /> : <Rows key={place} passage={entry} />,
            )}
          </ol>
        ))}
      </div>
    </section>
  );
}

function Said({ outcome: { step, position, count, reason } }: { outcome: Outcome }): ReactNode {
  return (
    <li className="outcome">
      <Icon name="info" />
      <button className="link clipped" onClick={() => void client.goTo(position)}>
        {step}
      </button>
      <div>
        {reason.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
        {count > 1 && <span className="muted"> ({counted(count, 'row')})</span>}
      </div>
    </li>
  );
}

function Rows({ passage: { kind, link, position, count, columns, rows } }: { passage: Passage }): ReactNode {
  return (
    <li className={kind}>
      <Icon name={ICONS[kind]} />
      <button className="link clipped" title={link} onClick={() => void client.goTo(position)}>
        {link}
      </button>
      <table>
        <thead>
          <tr>
            <td />
            {columns.map(({ name, type, isNumber }, at) => (
              <th key={at} title={type} className={classes(isNumber && 'number')}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ number, operation, source, values }) => (
            <tr key={number}>
              <td className="muted">
                row {number.toLocaleString('en')}
                {operation && `, ${operation}`}
                {source && (
                  <button
                    className="link"
                    title={source.file}
                    onClick={() => void client.goTo({ ...source, column: 1 })}
                  >
                    {source.file.replace(/.*\//, '')}:{source.line}
                  </button>
                )}
              </td>
              {values.map((value, at) => (
                <td key={at} className={classes('value', columns[at]?.isNumber && 'number')}>
                  <CellText value={value} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
        {count > rows.length && <caption className="muted">and {counted(count - rows.length, 'more row')}</caption>}
      </table>
    </li>
  );
}
