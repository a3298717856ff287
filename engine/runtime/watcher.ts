import type { Flow } from '../algebra/dataflow';
import type { JobStep, Runnable } from '../algebra/program';
import type { Place } from '../syntax/place';
import type { FlowInputs, Workplace } from './flow/inputs';
import type { Frame } from './frame';

/** What a debugger is told by one branch of a run. The branch waits for each answer. */
export interface Watcher {
  /** Whether a custom function has to run statement by statement, even if it could be one expression. */
  readonly entersFunctions: boolean;
  /** Before a job step or a statement. */
  reach(place: Place, frame: Frame): Promise<void>;
  /** The error is told again at each step around the one that raised it. */
  fail(error: unknown, place: Place, frame: Frame): Promise<void>;
  branch(step: JobStep, work: (watcher: Watcher) => Promise<void>): Promise<void>;
  enterDataflow(dataflow: Runnable & { readonly kind: 'dataflow' }, frame: Frame): Promise<FlowWatcher>;
}

export interface FlowWatcher {
  /** What to run in the dataflow's place. */
  readonly flow: Flow;
  /** May compute links ahead of the dataflow's statement, which then loads just those rows. */
  rehearse(inputs: FlowInputs, place: Workplace): Promise<void>;
  /** The last moment at which a stop leaves the targets as they were. */
  beforeCommit(): Promise<void>;
  /** While the rehearsed rows are still there. */
  fail(error: unknown): Promise<void>;
}
