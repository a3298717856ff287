import { Failure } from '../../algebra/failure';
import type { Site } from '../../algebra/relation';
import { ServerFailure } from './connection';

/**
 * A server has refused work for which there is a more careful way. A `row` that broke a constraint can be named if the
 * rows are staged. Any other `work` can be done in DuckDB, which has the last word on whether it fails, and why.
 */
export class Setback extends Failure {
  constructor(
    readonly of: 'row' | 'work',
    readonly refusal: ServerFailure,
    readonly site: Site,
  ) {
    super('database', `${site.label}: ${refusal.message}`, site);
  }
}

/** `isPushed` says that the server computes something in the work, and does not merely store rows. */
export async function risking<T>(site: Site, isPushed: boolean, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ServerFailure) || error.kind === 'connection' || (!isPushed && !error.isOfRow)) throw error;
    throw new Setback(isPushed && error.kind !== 'constraint' ? 'work' : 'row', error, site);
  }
}
