import { sourceColumn, type Column } from '../../algebra/column';
import type { Flow } from '../../algebra/dataflow';
import { failureOf, type Failure } from '../../algebra/failure';
import type { FileScan, Relation } from '../../algebra/relation';
import { BIGINT, VARCHAR, type Type } from '../../algebra/types';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import { layoutOf } from '../../planner/layout';
import { lenient, type Errors } from '../../planner/leniency';
import type { Feed } from '../../planner/provenance';
import { isRepeatable, type Station } from '../../planner/stations';
import type { FlowInputs, Workplace } from '../../runtime/flow/inputs';
import { CallFailure } from '../../runtime/flow/row-calls';
import { prepared } from '../../runtime/prepared';
import { statement } from '../../sql/duckdb/statement';
import { culpritOf } from './culprit';
import { layoutOfTable, replayOf, sharing, valuesIn, type Range, type Recorded } from './recorded';
import { Verdict } from './verdict';

/** Why a recording ends early. */
export interface Fault {
  readonly failure: Failure;
  /** Where rows could not be computed. */
  readonly at: Station;
  /** The row that caused it, if one did. */
  readonly culprit?: { readonly station: Station; readonly row: number };
  /** The last moment of the pipeline that is whole. */
  readonly moment: number;
  /** False where the dataflow's own statement may get by, because nothing reads the value. */
  readonly isCertain: boolean;
}

/**
 * Computes a dataflow's stations into tables, one pipeline after another and only as far as it is asked to. The
 * dataflow's own statement then starts from those tables, so what is shown is what is loaded.
 */
export class Recording {
  fault?: Fault;
  readonly verdict: Verdict;
  private readonly recorded = new Map<Station, Recorded>();
  private readonly waiting: Station[];

  constructor(
    flow: Flow,
    readonly stations: readonly Station[],
    readonly inputs: FlowInputs,
    readonly place: Workplace,
  ) {
    this.verdict = new Verdict(flow, inputs, place);
    this.waiting = [...stations];
  }

  /** The last pipeline that is still to be recorded and could not be computed a second time, or -1. */
  get lastUnrepeatable(): number {
    return this.waiting.findLast(({ node }) => !isRepeatable(node))?.pipeline ?? -1;
  }

  of(station: Station): Recorded | undefined {
    return this.recorded.get(station);
  }

  /** Records all pipelines up to this one. After a fault it goes no further than the end of its pipeline. */
  async through(pipeline: number): Promise<void> {
    for (
      let next;
      (next = this.waiting[0]) && next.pipeline <= Math.min(pipeline, this.fault?.at.pipeline ?? Infinity);
    ) {
      this.waiting.shift();
      await this.record(next);
    }
  }

  /** A statement that gives `select`, which is told the SQL names of the relation and of its columns. */
  async sqlOver(
    relation: Relation,
    width: number,
    select: (from: string, nameOf: (column: Column) => string) => string,
  ): Promise<string> {
    const { printer } = this.inputs;
    const layout = layoutOf([{ relation, needs: 'order' }]);
    await this.inputs.open([relation], layout);
    const query = select(printer.nameOf(relation), (column) => printer.scalars.nameOf(column));
    return statement(printer.definitions([relation], layout), [query], width);
  }

  /** From now on the feed gives these of its rows, to every statement. */
  narrow(feed: Feed<Station>, range?: Range): void {
    this.inputs.store(feed.leaf, replayOf(prepared(this.recorded, feed.from), feed.leaf.columns.slice(0, -2), range));
  }

  private async record(station: Station): Promise<void> {
    const parents = station.feeds.flatMap(({ from }) => this.recorded.get(from) ?? []);
    const isWhole = parents.every((parent) => parent.isWhole);
    if (parents.length < station.feeds.length || (!isWhole && !this.mayShowSome(station))) return;
    for (const feed of station.feeds) this.narrow(feed);
    const shared = parents[0] && sharing(station, parents[0]);
    if (shared) return this.keep(shared, station);

    const isSpoilt = parents.some(({ errors }) => errors.size > 0) && station.node.kind !== 'outside';
    let way = isSpoilt ? this.lenient(station) : station;
    let failure = await this.attempt(station, way, isWhole);
    if (way === station && failure instanceof DuckDbFailure && (await this.mayGetBy(station, failure)))
      failure = await this.attempt(station, (way = this.lenient(station)), isWhole);
    if (!failure) return;
    const fault = await this.faultOf(station, way, failure);
    if (!this.fault || fault.moment < this.fault.moment) this.fault = fault;
  }

  /** Rows that are cut short are computed again by the dataflow's statement, which would call and draw anew. */
  private mayShowSome({ node }: Station): boolean {
    return isRepeatable(node) || (node.kind !== 'outside' && this.verdict.failure !== undefined);
  }

  /** Whether it is known which values have to fail. No dry run can pass a call. */
  private async mayGetBy(station: Station, { kind }: DuckDbFailure): Promise<boolean> {
    const hasCalls = this.stations.some((each) => each.node.kind === 'outside' && !this.recorded.has(each));
    return kind !== 'Out of Memory' && !hasCalls && (await this.verdict.isFound()) && station.feeds.length > 0;
  }

  private lenient(station: Station): Station {
    const way = lenient(
      station,
      (from) => prepared(this.recorded, from).errors,
      (site) => this.verdict.blames(site),
    );
    for (const feed of way.feeds) this.narrow(feed);
    return way;
  }

  /** `way` is the station, or its lenient twin. */
  private async attempt(station: Station, way: Station, isWhole: boolean): Promise<Failure | undefined> {
    try {
      return void this.keep(await this.compute(way, isWhole), station);
    } catch (error) {
      const failure = failureOf(error);
      if (!failure || failure.failureClass === 'cancelled') throw error;
      return failure;
    }
  }

  private keep(recorded: Recorded, station: Station): void {
    const { node } = station;
    this.recorded.set(station, { ...recorded, station });
    if (recorded.isWhole)
      this.inputs.store(node, `SELECT ${valuesIn(recorded, node.columns).join(', ')} FROM ${recorded.table}`);
  }

  private async compute(station: Station, isWhole: boolean, rows = station.rows): Promise<Recorded> {
    const { bench } = this.place;
    const { values, order, ...layout } = layoutOfTable(station, (column) => this.inputs.printer.scalars.nameOf(column));
    const sql = await this.sqlOver(rows, values.length, (from) => `SELECT ${values.join(', ')} FROM ${from} ${order}`);
    const table = await bench.scratchTable(`AS ${sql}`);
    const possible = [...(station.errors ?? [])];
    const counts = ['*', ...possible.map(([, message]) => prepared(layout.names, message))].map((of) => `count(${of})`);
    const [[count, ...failed] = []] = await bench.connection.rows(`SELECT ${counts.join(', ')} FROM ${table}`);
    const errors: Errors = new Map(possible.filter((_, at) => failed[at] !== '0'));
    const scan = rows.kind === 'file' ? rows : undefined;
    return { ...layout, station, table, count: Number(count), errors, isWhole, scan };
  }

  /** It also records the rows that come before the culprit. */
  private async faultOf(at: Station, way: Station, failure: Failure): Promise<Fault> {
    const { node, feeds, driver } = way;
    const bare = { failure, at, moment: -1, isCertain: true };
    const by = async ({ from }: Feed<Station>, row: number): Promise<Pick<Fault, 'culprit' | 'moment'>> => ({
      culprit: { station: from, row },
      moment: from === driver?.from ? await this.momentOf(from, row) : -1,
    });
    if (failure instanceof CallFailure && feeds[0]) return { ...bare, ...(await by(feeds[0], failure.row)) };
    if (node.kind === 'file' && failure.failureClass === 'file_format')
      return { ...bare, ...(await this.badRowOf(at, node)) };
    if (!(failure instanceof DuckDbFailure)) return bare;

    const found = await culpritOf(way, failure, this);
    const fault = { ...bare, failure: found.failure, isCertain: false };
    if (!found.feed) return fault;
    if (found.feed === driver && this.mayShowSome(at)) {
      for (const feed of [driver, at.driver ?? driver]) this.narrow(feed, { start: 0, end: found.row });
      // Where a value is drawn by lot, another row may fail this time.
      await this.attempt(at, way, false);
    }
    return { ...fault, ...(await by(found.feed, found.row)) };
  }

  /** Reads the files once more, and this time keeps their bad rows. */
  private async badRowOf(station: Station, scan: FileScan): Promise<Partial<Fault>> {
    const added = (type: Type): Column => sourceColumn({ name: '', type, origin: scan.site });
    const rejects = scan.rejects ?? {
      file: added(VARCHAR),
      line: added(BIGINT),
      error: added(VARCHAR),
      text: added(VARCHAR),
    };
    const columns = [...new Set([...scan.columns, ...Object.values(rejects)])];
    const keeping = { ...scan, rejects, maxErrors: undefined, columns };
    // A file whose header is wrong has no rows at all.
    const all = await this.compute({ ...station, node: keeping }, false, keeping).catch(unlessBadFile);
    if (!all) return {};
    const bad = `${prepared(all.names, rejects.error)} IS NOT NULL`;
    const [[found] = []] = await this.place.bench.connection.rows(
      `SELECT rowid FROM ${all.table} WHERE ${bad} LIMIT 1 OFFSET ${scan.maxErrors ?? 0}`,
    );
    if (!found) return {};
    const row = Number(found);
    this.keep(all, station);
    return { culprit: { station, row }, moment: row - 1 };
  }

  async momentOf(station: Station, row: number): Promise<number> {
    const { moment, table } = prepared(this.recorded, station);
    return Number(
      (await this.place.bench.connection.rows(`SELECT ${moment} FROM ${table} WHERE rowid = ${row}`))[0]?.[0],
    );
  }
}

function unlessBadFile(error: unknown): undefined {
  if (failureOf(error)?.failureClass !== 'file_format') throw error;
}
