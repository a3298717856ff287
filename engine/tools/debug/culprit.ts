import type { Failure } from '../../algebra/failure';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import type { Feed } from '../../planner/provenance';
import type { Station } from '../../planner/stations';
import type { Range } from './recorded';
import type { Recording } from './recording';

export type Culprit = { readonly failure: Failure } & (
  { readonly feed: Feed<Station>; readonly row: number } | { readonly feed?: undefined }
);

/** The first row that makes a station fail, with the failure that this very row causes. It is found by halving. */
export async function culpritOf(station: Station, first: DuckDbFailure, recording: Recording): Promise<Culprit> {
  const { rows, feeds } = station;
  const worded = async (error: DuckDbFailure): Promise<Failure> =>
    (await recording.inputs.failureOf(error, [rows])) as Failure;
  const attempt = async (feed: Feed<Station>, range: Range): Promise<DuckDbFailure | undefined> => {
    recording.narrow(feed, range);
    const sql = await recording.sqlOver(
      rows,
      1,
      (from, nameOf) => `SELECT max(hash(${rows.columns.map(nameOf).join(', ')})) FROM ${from}`,
    );
    try {
      await recording.place.bench.connection.run(sql);
      return undefined;
    } catch (error) {
      if (error instanceof DuckDbFailure) return error;
      throw error;
    }
  };
  /** With `isAlone`, a row is tried without those before it, so that each round has half the work of the last. */
  const search = async (feed: Feed<Station>, isAlone: boolean): Promise<Culprit | undefined> => {
    let [start, end] = [0, recording.of(feed.from)?.count ?? 0];
    while (end - start > 1) {
      const middle = Math.floor((start + end) / 2);
      if (await attempt(feed, { start: isAlone ? start : 0, end: middle })) end = middle;
      else start = middle;
    }
    const error = await attempt(feed, { start: isAlone ? start : 0, end });
    return error && { feed, row: start, failure: await worded(error) };
  };

  for (const feed of first.kind === 'Out of Memory' ? [] : feeds) {
    const isInvolved = !(await attempt(feed, { start: 0, end: 0 }));
    const readsNeighbours = feed.path.some(({ kind }) => kind === 'window' || kind === 'fold' || kind === 'limit');
    const culprit = isInvolved && ((!readsNeighbours && (await search(feed, true))) || (await search(feed, false)));
    recording.narrow(feed);
    if (culprit) return culprit;
  }
  return { failure: await worded(first) };
}
