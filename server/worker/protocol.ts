import type { Problem } from '../../engine/workspace/problems';
import type { RunEvent } from '../../engine/workspace/run-events';

export interface RunRequest {
  readonly kind: 'run';
  readonly folder: string;
  readonly name: string;
  readonly configuration?: string;
  readonly set: readonly (readonly [name: string, text: string])[];
  readonly recover?: boolean;
}

/** Cancelling is a message, because Windows has no signal that a process could clean up after. */
export type ToWorker = RunRequest | { readonly kind: 'cancel' };

export type FromWorker =
  | { readonly kind: 'event'; readonly event: RunEvent }
  | { readonly kind: 'progress'; readonly fraction: number }
  | { readonly kind: 'problems'; readonly problems: readonly Problem[] }
  /** Why the run did not start. */
  | { readonly kind: 'refusal'; readonly message: string };
