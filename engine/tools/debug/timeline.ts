import type { Value } from '../../algebra/scalar';
import { textBatches } from '../../connectors/duckdb/result-text';
import type { Station } from '../../planner/stations';
import type { Recording } from './recording';

/** A row on a link. Rows take their turns by pipeline, then by moment, then by the link's rank, then by number. */
export interface Turn {
  readonly station: Station;
  readonly row: number;
  readonly moment: number;
}

/** Some turns of one pipeline: a query for their `moment`, `rank`, `n` and `remark`, in that order. */
export interface Marks {
  readonly pipeline: number;
  readonly query: string;
}

export interface Marked<M extends Marks> extends Turn {
  readonly marks: M;
  readonly remark: Value;
}

export function compareTurns(a: Turn, b: Turn): number {
  return (
    a.station.pipeline - b.station.pipeline || a.moment - b.moment || a.station.rank - b.station.rank || a.row - b.row
  );
}

/**
 * Puts a recording's rows into the order in which they would pass if each went as far as it can before the next is read.
 * It ends at a fault.
 */
export class Timeline {
  constructor(private readonly recording: Recording) {}

  async turnOf(station: Station, row: number): Promise<Turn | undefined> {
    if (row < 0 || row >= (this.recording.of(station)?.count ?? 0)) return undefined;
    const turn = { station, row, moment: await this.recording.momentOf(station, row) };
    return turn.moment <= this.lastMoment(station.pipeline) ? turn : undefined;
  }

  async lastTurnOf(station: Station): Promise<Turn | undefined> {
    return (await this.nearest(this.linksIn(station.pipeline, station), -1))[0];
  }

  /** The next or the previous turn on any link. Without `from`, it is the first. */
  async neighbour(direction: 1 | -1, from?: Turn): Promise<Turn | undefined> {
    const last = this.recording.stations.at(-1)?.pipeline ?? -1;
    for (let pipeline = from?.station.pipeline ?? 0; pipeline >= 0 && pipeline <= last; pipeline += direction) {
      await this.recording.through(pipeline);
      const [turn] = await this.nearest(this.linksIn(pipeline), direction, from);
      if (turn) return turn;
    }
    return undefined;
  }

  /** The nearest marked turn after or before `from`, once for each of these that marks it. */
  async nearest<M extends Marks>(all: readonly M[], direction: 1 | -1, from?: Turn): Promise<Marked<M>[]> {
    const found = (await this.nearestOfEach(all, direction, from)).sort((a, b) => compareTurns(a, b) * direction);
    return found.filter((turn) => found[0] && compareTurns(turn, found[0]) === 0);
  }

  /** How many rows have passed each link when it is this turn, which counts. */
  async countsAt(turn: Turn): Promise<Map<Station, number>> {
    const { pipeline } = turn.station;
    const next = await this.nearestOfEach(this.linksIn(pipeline), 1, turn, Infinity);
    const countOf = (station: Station): number =>
      station.pipeline > pipeline
        ? 0
        : (next.find((each) => each.station === station)?.row ?? this.recording.of(station)?.count ?? 0);
    return new Map(this.recording.stations.filter(({ tap }) => tap).map((station) => [station, countOf(station)]));
  }

  /** The remarks of the turns after `from`, and up to `to`. All the marks are of one pipeline. */
  async *remarks(all: readonly Marks[], from?: Turn, to?: Turn): AsyncGenerator<string[]> {
    const { pipeline } = all[0] ?? {};
    if (pipeline === undefined) return;
    const between = `${this.beyond(pipeline, 1, from)} AND NOT (${to ? this.beyond(pipeline, 1, to) : 'false'})`;
    const union = all.map(({ query }) => `(${query})`).join(' UNION ALL ');
    const where = `${between} AND moment <= ${this.lastMoment(pipeline)}`;
    const result = await this.recording.place.bench.connection.run(
      `SELECT remark FROM (${union}) WHERE ${where} ORDER BY moment, rank, n`,
    );
    for await (const batch of textBatches(result)) yield batch.map(([remark]) => remark ?? '');
  }

  private async nearestOfEach<M extends Marks>(
    all: readonly M[],
    direction: 1 | -1,
    from?: Turn,
    end?: number,
  ): Promise<Marked<M>[]> {
    const { stations, place } = this.recording;
    const order = direction < 0 ? 'ORDER BY moment DESC, rank DESC, n DESC' : '';
    const queries = all.map(({ query, pipeline }, at) => {
      const where = `${this.beyond(pipeline, direction, from)} AND moment <= ${Math.min(end ?? this.lastMoment(pipeline), Number.MAX_SAFE_INTEGER)}`;
      return `(SELECT ${at}, moment, rank, n, CAST(remark AS VARCHAR) FROM (${query}) WHERE ${where} ${order} LIMIT 1)`;
    });
    const rows = all.length > 0 ? await place.bench.connection.rows(queries.join(' UNION ALL ')) : [];
    return rows.flatMap(([at, moment, rank, row, remark = null]) => {
      const [marks, station] = [all[Number(at)], stations.find((each) => each.rank === Number(rank))];
      return marks && station ? { marks, station, moment: Number(moment), row: Number(row), remark } : [];
    });
  }

  private beyond(pipeline: number, direction: 1 | -1, turn?: Turn): string {
    if (!turn) return 'true';
    const { station, moment, row } = turn;
    if (station.pipeline !== pipeline) return String(Math.sign(pipeline - station.pipeline) === direction);
    const sign = direction > 0 ? '>' : '<';
    const inTheMoment = `rank ${sign} ${station.rank} OR rank = ${station.rank} AND n ${sign} ${row}`;
    return `moment ${sign}= ${moment} AND (moment ${sign} ${moment} OR ${inTheMoment})`;
  }

  private lastMoment(pipeline: number): number {
    const { fault } = this.recording;
    if (!fault || pipeline < fault.at.pipeline) return Number.MAX_SAFE_INTEGER;
    return pipeline === fault.at.pipeline ? fault.moment : -1;
  }

  private linksIn(pipeline: number, only?: Station): Marks[] {
    return (only ? [only] : this.recording.stations).flatMap((station) => {
      const recorded = station.pipeline === pipeline && station.tap && this.recording.of(station);
      if (!recorded) return [];
      const values = `${recorded.moment} AS moment, ${station.rank} AS rank, rowid AS n, NULL AS remark`;
      return { pipeline, query: `SELECT ${values} FROM ${recorded.table}` };
    });
  }
}
