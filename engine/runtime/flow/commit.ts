import { Failure } from '../../algebra/failure';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import type { FlowFigures } from '../../workspace/run-events';
import type { Commitment } from '../jobs/commitment';
import type { FileTargets } from './file-targets';
import type { TableTargets } from './table-targets';

/** Files take their places first, because that can be undone if a database then refuses. */
export async function commit(
  tables: TableTargets,
  files: FileTargets,
  figures: FlowFigures,
  commitment: Commitment,
): Promise<void> {
  const databases = tables.loadedDatabases.map(({ database, isMarked }) => ({
    ...database.address,
    ...(!isMarked && { isUnmarked: true }),
  }));
  const settle = commitment.announce(figures, databases, files.changes);
  const { requireOwn = () => undefined } = commitment;
  files.isUnsettled = true;
  try {
    await files.publish(requireOwn);
    requireOwn();
    await tables.commit();
  } catch (error) {
    if (commitment.marker && leavesDoubt(error))
      throw new Failure(
        'unsettled',
        `${error.message} The rows may have been committed. Go on with --recover, which finds that out.`,
      );
    requireOwn();
    files.undo();
    files.isUnsettled = false;
    files.removeTemporaries();
    settle('failed');
    throw error;
  }
  settle('committed');
  files.isUnsettled = false;
}

/** A server's answer may be lost, and DuckDB may fail in the checkpoint that follows its commit. */
function leavesDoubt(error: unknown): error is Failure {
  if (error instanceof DuckDbFailure) return /^(FATAL|IO)$/i.test(error.kind) || /checkpoint/i.test(error.message);
  return error instanceof Failure && error.failureClass === 'connection';
}
