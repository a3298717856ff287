import { kept, project } from '../../algebra/relation';
import type { Feed } from '../../planner/provenance';
import { isRepeatable, type Station } from '../../planner/stations';
import { prepared } from '../../runtime/prepared';
import type { Recording } from './recording';
import { RowSet } from './row-set';

/** The rows that have been reached at each station, in the order of the way. */
export type Reached = ReadonlyMap<Station, RowSet>;

/** Which rows came from which. */
export class Lineage {
  private readonly groups = new Map<Feed<Station>, string>();

  constructor(private readonly recording: Recording) {}

  /** The rows that these came from. It does not look behind an end. */
  back(start: Station, rows: RowSet, isEnd: (station: Station) => boolean): Promise<Reached> {
    return this.walk(this.recording.stations.toReversed(), start, rows, isEnd, async (station, set, tell) => {
      for (const feed of station.feeds) {
        const pairs = await this.pairsOf(station, feed);
        if (pairs) tell(feed.from, `SELECT parent FROM (${pairs}) WHERE ${set.has('child')}`);
      }
    });
  }

  /** The rows that come of these. */
  forward(start: Station, rows: RowSet, isEnd: (station: Station) => boolean): Promise<Reached> {
    return this.walk(this.recording.stations, start, rows, isEnd, async (station, set, tell) => {
      for (const { reader, feed } of this.readersOf(station)) {
        await this.recording.through(reader.pipeline);
        const pairs = await this.pairsOf(reader, feed);
        if (pairs) tell(reader, `SELECT child FROM (${pairs}) WHERE ${set.has('parent')}`);
      }
    });
  }

  readersOf(station: Station): { reader: Station; feed: Feed<Station> }[] {
    return this.recording.stations.flatMap((reader) =>
      reader.feeds.filter(({ from }) => from === station).map((feed) => ({ reader, feed })),
    );
  }

  /** A query for the numbers `child` of the station's rows and `parent` of the feed's. A recursion has none. */
  async pairsOf(station: Station, feed: Feed<Station>): Promise<string | undefined> {
    const { recording, groups } = this;
    const { rows, node } = station;
    const recorded = recording.of(station);
    if (!recorded) return undefined;
    const parent = recorded.names.get(feed.number);
    if (parent) return `SELECT rowid AS child, ${parent} AS parent FROM ${recorded.table}`;
    if (rows.kind !== 'aggregation' || !rows.inputs[0].columns.includes(feed.number) || !isRepeatable(node))
      return undefined;

    // A list of its members would make each group as large as they are. So they are found by their keys when asked for.
    if (!groups.has(feed)) {
      const members = project(rows.inputs[0], [...rows.keys, kept(feed.number)], rows.site);
      const sql = await recording.sqlOver(members, 2, (from, nameOf) => {
        const same = rows.keys.map(
          ({ column }) => `m.${nameOf(column)} IS NOT DISTINCT FROM g.${prepared(recorded.names, column)}`,
        );
        const pairs = `${from} m JOIN ${recorded.table} g ON ${same.join(' AND ') || 'true'}`;
        return `SELECT g.rowid AS child, m.${nameOf(feed.number)} AS parent FROM ${pairs}`;
      });
      groups.set(feed, await recording.place.bench.scratchTable(`AS ${sql}`));
    }
    return `SELECT * FROM ${prepared(groups, feed)}`;
  }

  private async walk(
    stations: readonly Station[],
    start: Station,
    rows: RowSet,
    isEnd: (station: Station) => boolean,
    follow: (station: Station, set: RowSet, tell: (next: Station, query: string) => void) => Promise<void>,
  ): Promise<Reached> {
    const reached = new Map<Station, RowSet>();
    const told = new Map<Station, string[]>();
    for (const station of stations) {
      const queries = told.get(station);
      const set =
        station === start
          ? rows
          : queries && (await RowSet.from(queries.join(' UNION ALL '), this.recording.place.bench));
      if (!set?.count) continue;
      reached.set(station, set);
      if (station === start || !isEnd(station))
        await follow(station, set, (next, query) => told.set(next, [...(told.get(next) ?? []), query]));
    }
    return reached;
  }
}

export function isLink({ tap }: Station): boolean {
  return tap !== undefined;
}

/** The links among them, but for the one that the way starts at. */
export function linksIn(reached: Reached): [Station, RowSet][] {
  return [...reached].slice(1).filter(([station]) => isLink(station));
}
