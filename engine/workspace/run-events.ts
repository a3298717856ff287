import type { FailureClass } from '../algebra/failure';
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
    }
  | { readonly kind: 'start'; readonly object: string }
  | {
      readonly kind: 'finish';
      readonly object: string;
      readonly seconds: number;
      readonly links?: readonly LinkCount[];
    }
  | { readonly kind: 'print' | 'warning'; readonly object: string; readonly message: string }
  | {
      readonly kind: 'error';
      readonly object: string;
      readonly class: FailureClass;
      readonly message: string;
      readonly position?: Position;
    }
  | { readonly kind: 'end'; readonly object: string; readonly status: RunStatus; readonly seconds: number };

export type RunStatus = 'succeeded' | 'failed' | 'cancelled';

export interface LinkCount {
  readonly link: string;
  readonly rows: number;
  /** The table or file, where the link is a target's. */
  readonly target?: string;
}

export const LOG_VERSION = 1;

export function placeText({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}

/** An event as a sentence of the trace. */
export function describeEvent(event: RunEvent): string {
  switch (event.kind) {
    case 'run':
      return `Run ${event.run} of ${event.object}${event.configuration ? `, with the configuration ${event.configuration}` : ''}.`;
    case 'start':
      return `${event.object} started.`;
    case 'finish': {
      const loads = (event.links ?? []).filter(({ target }) => target !== undefined);
      const written = loads.map(({ rows, target }) => `${counted(rows, 'row')} to ${target}`);
      return `${event.object} finished in ${event.seconds.toFixed(2)} s${written.length > 0 ? `: ${written.join(', ')}` : ''}.`;
    }
    case 'print':
    case 'warning':
      return event.message;
    case 'error':
      return event.position ? `${placeText(event.position)}: ${event.message}` : event.message;
    case 'end':
      return `${event.object} ${event.status === 'cancelled' ? 'was cancelled' : event.status} after ${event.seconds.toFixed(2)} s.`;
  }
}
