import type { FailureClass } from '../algebra/failure';
import type { Value } from '../algebra/scalar';
import { counted } from '../syntax/counted';
import type { Position } from '../syntax/place';

/** What happens in a run. A run's log is these, one on each line, so a change here needs a new `LOG_VERSION`. */
export type RunEvent = { readonly time: string } & Happening;

export type Happening =
  | {
      readonly kind: 'run';
      readonly version: number;
      readonly run: number;
      readonly object: string;
      readonly configuration?: string;
      /** The run that it goes on from. */
      readonly recovers?: number;
      readonly schedule?: string;
    }
  /** The object that the run is of has its `variables`. */
  | { readonly kind: 'start'; readonly object: string; readonly variables?: readonly KeptVariable[] }
  | ({ readonly kind: 'finish' } & Ending & Partial<FlowFigures>)
  /** The object has failed or was cancelled. A dataflow's links have their rows if it got as far as counting them. */
  | ({
      readonly kind: 'abort';
      readonly links?: readonly LinkCount[];
    } & Ending &
      Partial<Pick<FlowFigures, 'labels'>>)
  | { readonly kind: 'print' | 'warning' | 'note'; readonly object: string; readonly message: string }
  /** A row that a `peek` or `--trace-rows` shows. */
  | { readonly kind: 'row'; readonly object: string; readonly link: string; readonly message: string }
  | {
      readonly kind: 'error' | 'caught';
      readonly object: string;
      readonly class: FailureClass;
      readonly message: string;
      readonly position?: Position;
    }
  | { readonly kind: 'end'; readonly object: string; readonly status: RunStatus; readonly seconds: number };

export type RunStatus = 'succeeded' | 'failed' | 'cancelled';

/** What a run is doing just now, for a diagram to show. It is not logged. */
export type Activity = { readonly object: string } & (
  | { readonly kind: 'step'; readonly address: string; readonly state: StepState }
  /** The counts that are known before the dataflow has ended. */
  | { readonly kind: 'counts'; readonly links: readonly LinkCount[] }
);

export type StepState = RunStatus | 'running' | 'skipped';

export interface LinkCount {
  readonly link: string;
  /** Left out for a link inside a server's statement that nobody asked to count. */
  readonly rows?: number;
  /** The table or file, where the link is a target's. */
  readonly target?: string;
  /** The rows that the target changed. A log of version 1 lacks them. */
  readonly inserts?: number;
  readonly updates?: number;
  readonly deletes?: number;
}

export interface FlowFigures {
  readonly links: readonly LinkCount[];
  readonly labels: readonly { readonly name: string; readonly value: Value }[];
}

export interface Ending {
  readonly object: string;
  readonly seconds: number;
  readonly statements?: readonly StatementTime[];
  readonly audits?: readonly { readonly check: string; readonly holds: boolean }[];
  readonly failures?: readonly RuleFailures[];
}

export interface KeptVariable {
  readonly name: string;
  /** Left out where it may be a secret. */
  readonly value?: Value;
}

/** The rows that have failed one rule of a validation step. */
export interface RuleFailures {
  readonly step: string;
  readonly rule: string;
  readonly rows: number;
  readonly columns: readonly string[];
  readonly samples: readonly (readonly Value[])[];
}

export interface StatementTime {
  /** Left out for a statement that serves the whole dataflow. */
  readonly step?: string;
  readonly name: string;
  readonly seconds: number;
}

/** Versions 2 and 4 only add kinds and keys, and version 3 lets a link lack its rows. So an older log reads as it is. */
export const LOG_VERSION = 4;

/** A notice that could not be sent is logged after the end. */
export function endOf(events: readonly RunEvent[]): (RunEvent & { readonly kind: 'end' }) | undefined {
  return events.findLast((event) => event.kind === 'end');
}

export function placeText({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}

/** An event as a sentence of the trace. */
export function describeEvent(event: RunEvent): string {
  switch (event.kind) {
    case 'run': {
      const configuration = event.configuration ? `, with the configuration ${event.configuration}` : '';
      return `Run ${event.run} of ${event.object}${configuration}${event.schedule ? `, on the schedule ${event.schedule}` : ''}${event.recovers ? `, recovering run ${event.recovers}` : ''}.`;
    }
    case 'start':
      return `${event.object} started.`;
    case 'finish': {
      const loads = (event.links ?? []).filter(({ target }) => target !== undefined);
      const written = loads.map(describeLoad);
      return `${event.object} finished in ${event.seconds.toFixed(2)} s${written.length > 0 ? `: ${written.join(', ')}` : ''}.`;
    }
    case 'abort':
      return `${event.object} stopped after ${event.seconds.toFixed(2)} s.`;
    case 'row':
      return `${event.object}.${event.link}: ${event.message}`;
    case 'caught':
      return `Caught: ${describeEvent({ ...event, kind: 'error' })}`;
    case 'note':
    case 'print':
    case 'warning':
      return event.message;
    case 'error':
      return event.position ? `${placeText(event.position)}: ${event.message}` : event.message;
    case 'end':
      return `${event.object} ${event.status === 'cancelled' ? 'was cancelled' : event.status} after ${event.seconds.toFixed(2)} s.`;
  }
}

function describeLoad({ rows = 0, target, inserts = rows, updates = 0, deletes = 0 }: LinkCount): string {
  const changes = [counted(inserts, 'insert'), counted(updates, 'update'), counted(deletes, 'delete')];
  return `${counted(rows, 'row')} to ${target}${inserts === rows ? '' : ` (${changes.join(', ')})`}`;
}
