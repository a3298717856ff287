import type { Relation } from '../algebra/relation';
import type { Datastore, Environment } from '../project/environment';
import { START } from '../project/object-files';
import type { Frame } from './frame';
import type { Session } from './session';

/** What a test puts in the place of the world. Its datastores are empty databases in memory. */
export interface StandIns {
  /** The time at which the clock stands. */
  readonly now?: string;
  /** A query for the rows of a source, if they are given. */
  rowsOf(scan: Relation, dataflow: string): { readonly query: string; readonly rows: number } | undefined;
  /** Does the work between filling the tables and looking at them. */
  around(session: Session, frame: Frame, work: () => Promise<void>): Promise<void>;
}

export function withStandIns(environment: Environment, { now }: StandIns): Environment {
  const datastore = (wanted: string): Datastore => {
    const { name } = environment.datastore(wanted);
    return { name, settings: { type: 'duckdb', path: { value: [name], span: START } } as Datastore['settings'] };
  };
  return { ...environment, now, datastore, openLineage: undefined };
}
