import type { Committing } from '../../workspace/journal-file';
import type { FlowFigures } from '../../workspace/run-events';

/** How a dataflow lets a later recovery find out whether it committed, whenever its process may have died. */
export interface Commitment {
  /** Proof of the commit, written in the load's own transaction. Each step keeps only its latest. A service needs none. */
  readonly marker?: { readonly step: string; readonly token: string };
  /** Fails in a process that was suspended and has been recovered meanwhile. Its targets are another's then. */
  readonly requireOwn?: () => void;
  /** To be called before the first target changes. What it gives is to be called as soon as the outcome is known. */
  announce(
    figures: FlowFigures,
    databases: Committing['databases'],
    files: Committing['files'],
  ): (outcome: 'committed' | 'failed') => void;
}
