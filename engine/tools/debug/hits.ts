import { choose, isGiven } from '../../algebra/build';
import { Failure } from '../../algebra/failure';
import { literal } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import type { Station } from '../../planner/stations';
import type { Breakpoint, Breakpoints } from './breakpoints';
import { LinkRows } from './link-rows';
import type { Recording } from './recording';
import { linkSpots, type Spot } from './spots';
import type { Marks } from './timeline';
import { hitCountOf, triggerOf, type Trigger } from './trigger';

/** The rows that one breakpoint is for in one pipeline. */
export interface Hits extends Marks {
  readonly breakpoint: Breakpoint;
}

/** Finds all rows of a breakpoint at once, so that going to the next one costs the same however far away it is. */
export class HitFinder {
  private readonly spots: readonly Spot[];
  /** By breakpoint and pipeline, with the number of rows that meet the condition. */
  private readonly found = new Map<Breakpoint, Map<number, { hits?: Hits; count: number }>>();

  constructor(
    private readonly recording: Recording,
    private readonly breakpoints: Breakpoints,
  ) {
    this.spots = linkSpots(recording.stations);
  }

  /** Those that have a breakpoint, in their order. */
  get pipelines(): number[] {
    const spots = this.spots.filter((spot) => this.breakpoints.at(spot).length > 0);
    return [...new Set(spots.flatMap(({ station }) => station?.pipeline ?? []))];
  }

  spotOf(breakpoint: Breakpoint, station: Station): Spot | undefined {
    return this.spots.find((spot) => spot.station === station && this.breakpoints.at(spot).includes(breakpoint));
  }

  async in(pipeline: number): Promise<Hits[]> {
    await this.recording.through(pipeline);
    const all: Hits[] = [];
    for (const breakpoint of this.breakpoints.all) {
      const { hits } = await this.of(breakpoint, pipeline);
      if (hits) all.push(hits);
    }
    return all;
  }

  private async of(breakpoint: Breakpoint, pipeline: number): Promise<{ hits?: Hits; count: number }> {
    const known = this.found.get(breakpoint) ?? new Map<number, { hits?: Hits; count: number }>();
    this.found.set(breakpoint, known);
    const found = known.get(pipeline) ?? (await this.find(breakpoint, pipeline));
    known.set(pipeline, found);
    return found;
  }

  private async find(breakpoint: Breakpoint, pipeline: number): Promise<{ hits?: Hits; count: number }> {
    const { bench } = this.recording.place;
    const spots = this.spots.filter((spot) => this.breakpoints.at(spot).includes(breakpoint));
    const stations = [...new Set(spots.flatMap(({ station }) => station ?? []))];
    const parts: { values: string; table: string }[] = [];
    for (const station of stations.filter((each) => each.pipeline === pipeline)) {
      const link = LinkRows.at(station, this.recording);
      const trigger = link && triggerOf(breakpoint, link.setting);
      if (link && trigger && !(trigger instanceof Failure)) parts.push(await meeting(trigger, link));
    }
    const [only, other] = parts;
    if (!only) return { count: 0 };
    const union = parts.map(({ values, table }) => `SELECT ${values} FROM ${table}`).join(' UNION ALL ');
    const { values, table } = other
      ? { values: '*', table: await bench.scratchTable(`AS ${union} ORDER BY moment, rank, n`) }
      : only;

    const wanted = hitCountOf(breakpoint);
    if (!wanted) return { hits: { breakpoint, pipeline, query: `SELECT ${values} FROM ${table}` }, count: 0 };
    let before = 0;
    for (const earlier of new Set(stations.map((each) => each.pipeline)))
      if (earlier < pipeline) before += (await this.of(breakpoint, earlier)).count;
    const bounds = `rowid BETWEEN ${wanted.least - before - 1} AND ${wanted.most - before - 1}`;
    const query = `SELECT ${values} FROM ${table} WHERE ${bounds} AND (rowid + ${before + 1}) % ${wanted.every} = 0`;
    const count = Number((await bench.connection.rows(`SELECT count(*) FROM ${table}`))[0]?.[0]);
    return { hits: { breakpoint, pipeline, query }, count };
  }
}

/** A row on which the condition fails is a hit too, since passing over it would hide just the odd one. */
async function meeting({ condition, message }: Trigger, link: LinkRows): Promise<{ values: string; table: string }> {
  const { station, moment, table } = link.recorded;
  if (!condition && !message)
    return { values: `${moment} AS moment, ${station.rank} AS rank, rowid AS n, NULL AS remark`, table };
  const sifted = await link.sift(
    condition && !message ? 'The condition' : 'The log point',
    true,
    (computation, site) => {
      if (condition) computation.keep(condition, site, () => '');
      const said = message ? computation.hold(message) : literal(null, VARCHAR);
      const { error } = computation;
      return error ? choose(isGiven(error), error, said) : said;
    },
  );
  return { values: `moment, ${station.rank} AS rank, n, remark`, table: sifted };
}
