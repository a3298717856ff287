import { useState, type ReactNode } from 'react';
import type { RunDetail, TimeSpan } from '../../engine/workspace/run-detail';
import type { RuleFailures } from '../../engine/workspace/run-events';
import { counted } from '../shared/widgets';
import { momentText, timeText, usePolled, type Calls } from './calls';

const MOST_SLOWEST = 5;

export function Run({ run, calls }: { run: number; calls: Calls }): ReactNode {
  const { value: detail, error } = usePolled(() => calls.detail(run), run);
  if (!detail)
    return (
      error && (
        <p role="alert" className="error">
          {error}
        </p>
      )
    );
  const { object, status, started, seconds, configuration, schedule, variables, messages, spans, dataflows } = detail;
  const audits = spans.flatMap((span) =>
    (span.audits ?? []).map(({ check, holds }) => [
      span.object,
      check,
      holds ? 'holds' : <span className="error">broken</span>,
      span.labels?.map(({ name, value }) => `${name} = ${value ?? 'NULL'}`).join(', '),
    ]),
  );
  const failures = spans.flatMap((span) => (span.failures ?? []).map((each) => ({ ...each, dataflow: span.object })));
  return (
    <section className="run" aria-label={`Run ${run}`}>
      <h2>
        Run {run} of {object} <span className={`status ${status}`}>{status}</span>
        {status === 'running' && <Abort key={run} onAbort={() => calls.abort(run)} />}
      </h2>
      <p className="muted">
        {[momentText(started), timeText(seconds), configuration, schedule && `schedule ${schedule}`]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {messages.map(({ kind, text }, at) => (
        <p key={at} className={`message ${kind === 'error' ? kind : 'warning'}`}>
          {text}
        </p>
      ))}
      <Timeline {...detail} />
      <Table
        title="Slowest dataflows"
        names={['Dataflow', 'Time', 'Times run']}
        rows={dataflows.slice(0, MOST_SLOWEST).map((each) => [each.object, timeText(each.seconds), each.times])}
      />
      {failures.length > 0 && <h3>Validation rules</h3>}
      {failures.map((each, at) => (
        <Rule key={at} {...each} />
      ))}
      <Table title="Audit rules" names={['Dataflow', 'Rule', 'Result', 'Labels']} rows={audits} />
      <Table
        title="Variables"
        names={['Name', 'At the start']}
        rows={variables.map(({ name, value }) => [
          name,
          value === undefined ? <i className="muted">not kept</i> : (value ?? 'NULL'),
        ])}
      />
    </section>
  );
}

function Abort({ onAbort }: { onAbort: () => Promise<void> }): ReactNode {
  const [said, say] = useState<string>();
  const abort = (): void =>
    void onAbort().then(
      () => say('Aborting…'),
      ({ message }: Error) => say(message),
    );
  if (said === undefined)
    return (
      <button className="button" onClick={() => say('')}>
        Abort…
      </button>
    );
  return (
    said || (
      <button className="button" onClick={abort}>
        Yes, abort this run
      </button>
    )
  );
}

function Timeline({ spans, seconds, omittedSpans }: RunDetail): ReactNode {
  const share = (time: number): string => `${Math.min(100, (100 * time) / (seconds || 1))}%`;
  return (
    <div aria-label="Timeline" role="group">
      {spans.length > 0 && (
        <h3>Timeline {omittedSpans > 0 && <span className="muted">without the first {omittedSpans}</span>}</h3>
      )}
      {spans.map((span, at) => (
        <details key={at} className={span.links ? undefined : 'plain'}>
          <summary className="span">
            <span className="name">{span.object}</span>
            <svg>
              <rect
                className={span.state}
                x={share(span.start)}
                width={share(Math.max(span.seconds, seconds / 300))}
                height="100%"
                rx={2}
              />
            </svg>
            <span>{timeText(span.seconds)}</span>
          </summary>
          <Links {...span} />
        </details>
      ))}
    </div>
  );
}

function Links({ links = [] }: TimeSpan): ReactNode {
  const rows = links.map(({ link, rows: count, target, inserts, updates, deletes }) => [
    link,
    count,
    target,
    inserts,
    updates,
    deletes,
  ]);
  return <Table names={['Link', 'Rows', 'Target', 'Inserts', 'Updates', 'Deletes']} rows={rows} />;
}

function Rule({ dataflow, step, rule, rows, columns, samples }: RuleFailures & { dataflow: string }): ReactNode {
  return (
    <details className={samples.length > 0 ? undefined : 'plain'}>
      <summary>
        {rule}{' '}
        <span className="muted">
          in {dataflow}.{step}
        </span>{' '}
        <span className={rows > 0 ? 'error' : 'muted'}>{counted(rows, 'row')} failed</span>
      </summary>
      <Table
        names={columns}
        rows={samples.map((values) => values.map((value) => value ?? <i className="muted">NULL</i>))}
      />
    </details>
  );
}

function Table({
  title,
  names,
  rows,
}: {
  title?: string;
  names: readonly string[];
  rows: readonly (readonly ReactNode[])[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div className="scrolled">
      {title && <h3>{title}</h3>}
      <table aria-label={title}>
        <thead>
          <tr>
            {names.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, at) => (
            <tr key={at}>
              {cells.map((cell, own) => (
                <td key={own}>{typeof cell === 'number' ? cell.toLocaleString('en') : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
