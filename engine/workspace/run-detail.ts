import { Failure } from '../algebra/failure';
import { askToAbort, recentRuns, summaryOf, type RunSummary } from './history';
import { describeEvent, type FlowFigures, type KeptVariable, type RuleFailures, type RunEvent } from './run-events';
import { readRunLog } from './run-log';

const MOST_RUNS = 200;
const MOST_SPANS = 500;

/** One performance of a job, workflow or dataflow. Its times are in seconds, from the start of the run. */
export interface TimeSpan extends Partial<FlowFigures> {
  readonly object: string;
  readonly start: number;
  readonly seconds: number;
  readonly state: 'succeeded' | 'failed' | 'running';
  readonly audits?: readonly { readonly check: string; readonly holds: boolean }[];
  readonly failures?: readonly RuleFailures[];
}

export interface RunDetail extends RunSummary {
  readonly variables: readonly KeptVariable[];
  /** The latest, in the order of their starts. */
  readonly spans: readonly TimeSpan[];
  readonly omittedSpans: number;
  /** Of all performances of each dataflow, the slowest first. */
  readonly dataflows: readonly { readonly object: string; readonly seconds: number; readonly times: number }[];
  readonly messages: readonly { readonly kind: RunEvent['kind']; readonly text: string }[];
}

/** What the dashboard asks, in VS Code and in a browser. */
export interface HistoryCalls {
  runs(object: string | null): RunSummary[];
  detail(run: number): RunDetail;
  abort(run: number): void;
}

export function historyCalls(folder: string): HistoryCalls {
  return {
    runs: (object) => recentRuns(folder, { object: object ?? undefined, limit: MOST_RUNS }),
    detail: (run) => detailOf(folder, run),
    abort: (run) => askToAbort(folder, run),
  };
}

export function detailOf(folder: string, run: number): RunDetail {
  const events = readRunLog(folder, run);
  const summary = summaryOf(folder, events);
  if (!summary) throw new Failure('execution', `Run ${run} has logged nothing.`);
  const spans = spansOf(events, summary);
  const dataflows = new Map<string, RunDetail['dataflows'][number]>();
  for (const { object, seconds } of spans.filter(({ links }) => links)) {
    const earlier = dataflows.get(object) ?? { seconds: 0, times: 0 };
    dataflows.set(object, { object, seconds: earlier.seconds + seconds, times: earlier.times + 1 });
  }
  const messages = events
    .filter(({ kind }) => kind === 'error' || kind === 'caught' || kind === 'warning')
    .slice(-MOST_SPANS);
  return {
    ...summary,
    variables: events.find((event) => event.kind === 'start')?.variables ?? [],
    spans: spans.slice(-MOST_SPANS),
    omittedSpans: Math.max(0, spans.length - MOST_SPANS),
    dataflows: [...dataflows.values()].sort((a, b) => b.seconds - a.seconds),
    messages: messages.map((event) => ({ kind: event.kind, text: describeEvent(event) })),
  };
}

function spansOf(events: readonly RunEvent[], { started, seconds: whole, status }: RunSummary): TimeSpan[] {
  const [spans, open] = [[] as TimeSpan[], new Map<string, number[]>()];
  for (const event of events) {
    const [{ object }, now] = [event, (Date.parse(event.time) - Date.parse(started)) / 1000];
    if (event.kind === 'start') {
      open.set(object, [...(open.get(object) ?? []), spans.length]);
      spans.push({
        object,
        start: now,
        seconds: Math.max(0, whole - now),
        state: status === 'running' ? status : 'failed',
      });
    } else if (event.kind === 'finish' || event.kind === 'abort') {
      const { seconds, links, labels, audits, failures } = event;
      const state = event.kind === 'finish' ? 'succeeded' : 'failed';
      spans[open.get(object)?.pop() ?? spans.length] = {
        object,
        start: Math.max(0, now - seconds),
        seconds,
        state,
        links,
        labels,
        audits,
        failures,
      };
    }
  }
  return spans;
}
