import type { ReactNode } from 'react';
import type { RunSummary } from '../../engine/workspace/history';
import { momentText, timeText } from './calls';

interface Bar {
  readonly label: string;
  readonly title: string;
  /** From the bottom up. */
  readonly parts: readonly { readonly status: RunSummary['status']; readonly value: number }[];
  readonly run?: number;
}

const [WIDTH, HEIGHT, LEAST_BARS, MOST_DAYS] = [400, 100, 20, 60];
const STATUSES = ['succeeded', 'running', 'cancelled', 'killed', 'failed'] as const;

/** `runs` has the latest first. */
export function Charts({ runs, onPick }: { runs: readonly RunSummary[]; onPick: (run: number) => void }): ReactNode {
  const inOrder = runs.filter(({ started }) => started).toReversed();
  const number = (count: number): string => count.toLocaleString('en');
  const ofRuns = (valueOf: (run: RunSummary) => number, text: (value: number) => string): Bar[] =>
    inOrder.map((each) => ({
      label: momentText(each.started).slice(0, 16),
      title: `Run ${each.run} of ${each.object}, ${each.status}: ${text(valueOf(each))}`,
      parts: [{ status: each.status, value: valueOf(each) }],
      run: each.run,
    }));
  return (
    <div className="charts">
      <Chart title="Outcomes by day" bars={byDay(inOrder)} text={number} onPick={onPick} />
      <Chart title="Duration" bars={ofRuns(({ seconds }) => seconds, timeText)} text={timeText} onPick={onPick} />
      <Chart title="Rows loaded" bars={ofRuns(({ rows }) => rows, number)} text={number} onPick={onPick} />
    </div>
  );
}

/** A day without runs has its place too. */
function byDay(runs: readonly RunSummary[]): Bar[] {
  const dayOf = (iso: string): string => momentText(iso).slice(0, 10);
  const [first = '', last = ''] = [runs[0], runs.at(-1)].map((each) => dayOf(each?.started ?? ''));
  const days = Array.from({ length: last ? MOST_DAYS : 0 }, (_, back) =>
    new Date(Date.parse(last) - back * 86_400_000).toISOString().slice(0, 10),
  );
  const started = runs.map((each) => ({ day: dayOf(each.started), status: each.status }));
  return days
    .filter((day) => day >= first)
    .reverse()
    .map((day) => {
      const parts = STATUSES.map((status) => ({
        status,
        value: started.filter((each) => each.day === day && each.status === status).length,
      })).filter(({ value }) => value > 0);
      return {
        label: day,
        parts,
        title: `${day}: ${parts.map(({ status, value }) => `${value} ${status}`).join(', ')}`,
      };
    });
}

function Chart({
  title,
  bars,
  text,
  onPick,
}: {
  title: string;
  bars: readonly Bar[];
  text: (value: number) => string;
  onPick: (run: number) => void;
}): ReactNode {
  const sum = (parts: Bar['parts']): number => parts.reduce((total, { value }) => total + value, 0);
  const [most, room] = [Math.max(0, ...bars.map(({ parts }) => sum(parts))), WIDTH / Math.max(LEAST_BARS, bars.length)];
  const height = (value: number): number => (most > 0 ? (value / most) * HEIGHT : 0);
  return (
    <figure aria-label={title}>
      <figcaption>
        {title} <span className="muted">at most {text(most)}</span>
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT + 1}`} preserveAspectRatio="none">
        {bars.map(({ title: own, parts, run }, at) => (
          <g
            key={at}
            transform={`translate(${WIDTH - (bars.length - at) * room} 0)`}
            onClick={() => run && onPick(run)}
          >
            <title>{own}</title>
            <rect className="reach" width={room} height={HEIGHT} />
            {parts.map(({ status, value }, place) => (
              <rect
                key={status}
                className={status}
                y={HEIGHT - height(sum(parts.slice(0, place + 1)))}
                width={room * 0.8}
                height={height(value) + 1}
              />
            ))}
          </g>
        ))}
      </svg>
      <div className="muted">{[...new Set([bars[0]?.label, bars.at(-1)?.label])].join(' to ')}</div>
    </figure>
  );
}
