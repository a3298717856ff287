import type { DatabaseFile } from '../../connectors/duckdb/attachment';
import type { Marker } from '../../connectors/duckdb/markers';
import type { FileChange } from '../../connectors/files/pending-file';
import type { FlowFigures } from '../../workspace/run-events';

/** How a dataflow lets a later recovery find out whether it committed, whenever its process may have died. */
export interface Commitment {
  readonly marker: Marker;
  /** To be called before the first target changes. What it gives is to be called as soon as the outcome is known. */
  announce(
    figures: FlowFigures,
    databases: readonly DatabaseFile[],
    files: readonly FileChange[],
  ): (outcome: 'committed' | 'failed') => void;
}
