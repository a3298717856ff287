import type { Column } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { columnValue, type Scalar } from '../../algebra/scalar';
import { BIGINT, VARCHAR } from '../../algebra/types';
import { bindExpression } from '../../expressions/bind';
import type { Station } from '../../planner/stations';
import { bindTypedIn, orRefusal } from '../../project/typed-in';
import { counted } from '../../syntax/counted';
import type { Place } from '../../syntax/place';
import { dataColumnOf } from '../view-data/data-view';
import { shownAs, type Call, type Group, type Shown } from './inspection';
import { LinkRows } from './link-rows';
import type { ObjectCall } from './object-call';
import type { Recording } from './recording';
import { RowSet } from './row-set';
import type { Timeline, Turn } from './timeline';
import { scannerOf, type Tracer } from './trace';
import { rowText } from './trace-text';
import type { PassedRows, RowStopView, Trace } from './types';

const MOST_PARENTS = 100;
const PAGE_ROWS = 100;

export interface RowTools {
  readonly recording: Recording;
  readonly timeline: Timeline;
  readonly tracer: Tracer;
}

/** The top of the call stack, where a branch has stopped at a row. */
export class RowCall implements Call {
  constructor(
    private readonly link: LinkRows,
    private readonly turn: Turn,
    readonly place: Place,
    private readonly dataflow: ObjectCall,
    private readonly tools: RowTools,
  ) {}

  get name(): string {
    return `${this.link.tap.name}, row ${this.turn.row + 1}`;
  }

  groups(): Group[] {
    const { link, turn } = this;
    const group = (name: string, listed: readonly Column[]): Group[] => {
      const values = new Map(listed.map((column) => [column, columnValue(column)]));
      return listed.length > 0 ? [{ name, members: () => shown(values, link, turn.row) }] : [];
    };
    // A load has no use for the earlier values, so they are on the link that feeds it.
    const [changed] = link.tap.load ? linksBefore(turn.station) : [turn.station];
    const scans = scannerOf(turn.station) !== undefined;
    return [
      ...group('Row', link.tap.rows.columns),
      { name: 'Row Info', members: () => this.facts() },
      ...group('Stage Variables', turn.station.stageVariables),
      ...(changed?.tap?.rows.before.size ? [{ name: 'Before the Change', members: () => this.before(changed) }] : []),
      // To find its line, a large file is read again.
      ...(turn.station.feeds.length > 0
        ? [{ name: 'Came From', isSlow: scans, members: () => (scans ? this.source() : this.parents()) }]
        : []),
      ...this.dataflow.groups(),
    ];
  }

  /** What the row cannot answer is asked of the rows that it came from, since a mapping names those. */
  async evaluate(expression: string): Promise<Shown> {
    const on = async (link: LinkRows, row: number, scalar: Scalar): Promise<Shown> =>
      shownAs(expression, (await link.valuesOf([scalar], RowSet.of(row)))[0]?.[0] ?? null, scalar.type);
    const own = boundOn(this.link, expression);
    if (!(own instanceof Failure)) return on(this.link, this.turn.row, own);
    for (const [station, { first, count }] of await this.parentRows()) {
      const link = count === 1 && LinkRows.at(station, this.tools.recording);
      const scalar = link && boundOn(link, expression);
      if (link && scalar && !(scalar instanceof Failure)) return on(link, first[0] ?? 0, scalar);
    }
    throw own;
  }

  async view(): Promise<RowStopView> {
    const { link, turn, tools } = this;
    const counts = [...(await tools.timeline.countsAt(turn))].map(([{ tap }, rows]) => ({
      link: tap?.name ?? '',
      rows,
    }));
    const inputs = [...new Set(linksBefore(turn.station))].map(({ tap }) => tap?.name ?? '');
    return { dataflow: this.dataflow.name, link: link.tap.name, row: turn.row + 1, counts, inputs };
  }

  /** Without an offset, it is the page of the first marked row, or else the last. */
  async passed(name: string, wanted?: number): Promise<PassedRows> {
    const { turn, tools } = this;
    const station = this.stationOf(name);
    const link = LinkRows.at(station, tools.recording);
    const marked = station === turn.station ? [turn.row] : (new Map(await this.parentRows()).get(station)?.first ?? []);
    // The row that fails has not passed, but is shown.
    const total = Math.max((await tools.timeline.countsAt(turn)).get(station) ?? 0, (marked.at(-1) ?? -1) + 1);
    const offset = Math.floor(Math.max(0, Math.min(wanted ?? marked[0] ?? total, total - 1)) / PAGE_ROWS) * PAGE_ROWS;
    const columns = (station.tap?.rows.columns ?? []).map((column) => ({ ...column, value: columnValue(column) }));
    const all = link?.operation ? [{ name: '(operation)', type: VARCHAR, value: link.operation }, ...columns] : columns;
    const range = { start: offset, end: Math.min(total, offset + PAGE_ROWS) };
    const rows =
      (await link?.valuesOf(
        all.map(({ value }) => value),
        range,
      )) ?? [];
    return { link: name, page: { columns: all.map(dataColumnOf), rows, offset, size: PAGE_ROWS, total }, marked };
  }

  /** By default of the current row. `row` counts from 0. */
  trace(link = this.link.tap.name, row = this.turn.row): Promise<Trace> {
    return this.tools.tracer.trace(this.stationOf(link), RowSet.of(row));
  }

  private stationOf(link: string): Station {
    const station = this.tools.recording.stations.find(({ tap }) => tap?.name === link);
    if (!station) throw new Failure('execution', `${this.dataflow.name} has no step or output '${link}'.`);
    return station;
  }

  private async before(station: Station): Promise<Shown[]> {
    const link = LinkRows.at(station, this.tools.recording);
    const row = station === this.turn.station ? this.turn.row : new Map(await this.parentRows()).get(station)?.first[0];
    if (!link || row === undefined) return [];
    const { columns, before, operation } = link.tap.rows;
    if ((await link.valuesOf([operation], RowSet.of(row)))[0]?.[0] === 'insert') return [];
    const known = [...before].filter(([column]) => columns.includes(column));
    return shown(new Map(known.sort(([a], [b]) => columns.indexOf(a) - columns.indexOf(b))), link, row);
  }

  private async facts(): Promise<Shown[]> {
    const { link, turn } = this;
    const [[operation] = []] = await link.valuesOf([link.tap.rows.operation], RowSet.of(turn.row));
    return [
      shownAs('number', String(turn.row + 1), BIGINT),
      { name: 'operation', value: operation ?? '' },
      { name: 'link', value: link.tap.name },
    ];
  }

  private async source(): Promise<Shown[]> {
    const source = await this.tools.tracer.sourceOf(this.turn.station, this.turn.row);
    return source ? [{ name: 'file', value: source.file }, shownAs('line', String(source.line), BIGINT)] : [];
  }

  private parentRows(): Promise<[Station, RowSet][]> {
    return this.tools.tracer.parents(this.turn.station, this.turn.row);
  }

  private async parents(): Promise<Shown[]> {
    const all: Shown[] = [];
    for (const [station, set] of await this.parentRows()) {
      const link = LinkRows.at(station, this.tools.recording);
      if (!link) continue;
      const { name, rows } = link.tap;
      const shown = set.head(MOST_PARENTS);
      for (const [at, values] of (
        await link.valuesOf(
          rows.columns.map((column) => columnValue(column)),
          shown,
        )
      ).entries()) {
        const members = rows.columns.map((column, place) => shownAs(column.name, values[place] ?? null, column.type));
        all.push({
          name: `${name}, row ${(shown.first[at] ?? 0) + 1}`,
          value: rowText(rows.columns.map(dataColumnOf), values),
          members,
        });
      }
      if (set.count > shown.count) all.push({ name, value: counted(set.count - shown.count, 'more row') });
    }
    return all;
  }
}

async function shown(scalars: ReadonlyMap<Column, Scalar>, link: LinkRows, row: number): Promise<Shown[]> {
  const [values = []] = await link.valuesOf([...scalars.values()], RowSet.of(row));
  return [...scalars.keys()].map(({ name, type }, at) => shownAs(name, values[at] ?? null, type));
}

function boundOn({ setting }: LinkRows, expression: string): Scalar | Failure {
  return orRefusal(() => bindTypedIn(expression, setting, bindExpression));
}

function linksBefore({ feeds }: Station): Station[] {
  return [...new Set(feeds.map(({ from }) => from))].flatMap((from) => (from.tap ? from : linksBefore(from)));
}
