import { sourceColumn, type Column } from '../../algebra/column';
import { failureOf, type Failure } from '../../algebra/failure';
import type { FileScan, Relation } from '../../algebra/relation';
import { BIGINT, VARCHAR, type Type } from '../../algebra/types';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import { layoutOf } from '../../planner/layout';
import type { Feed } from '../../planner/provenance';
import { isRepeatable, type Station } from '../../planner/stations';
import type { FlowInputs, Workplace } from '../../runtime/flow/inputs';
import { CallFailure } from '../../runtime/flow/row-calls';
import { prepared } from '../../runtime/prepared';
import { statement } from '../../sql/duckdb/statement';
import { culpritOf } from './culprit';
import { layoutOfTable, replayOf, sharing, type Range, type Recorded } from './recorded';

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
  private readonly recorded = new Map<Station, Recorded>();
  private readonly waiting: Station[];

  constructor(
    readonly stations: readonly Station[],
    readonly inputs: FlowInputs,
    readonly place: Workplace,
  ) {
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

  /** From now on the feed gives these of its rows. */
  narrow(feed: Feed<Station>, range?: Range): void {
    this.inputs.store(feed.leaf, replayOf(prepared(this.recorded, feed.from), feed.from.node.columns, range));
  }

  private async record(station: Station): Promise<void> {
    const parents = station.feeds.flatMap(({ from }) => this.recorded.get(from) ?? []);
    const isWhole = parents.every((parent) => parent.isWhole);
    // Calls for some of the rows would be made again by the dataflow's statement.
    if (parents.length < station.feeds.length || (!isWhole && station.node.kind === 'outside')) return;
    for (const feed of station.feeds) this.narrow(feed);
    try {
      this.keep((parents[0] && sharing(station, parents[0])) ?? (await this.compute(station, isWhole)));
    } catch (error) {
      const failure = failureOf(error);
      if (!failure || failure.failureClass === 'cancelled') throw error;
      const fault = await this.faultOf(station, failure);
      if (!this.fault || fault.moment < this.fault.moment) this.fault = fault;
    }
  }

  private keep(recorded: Recorded): void {
    const { station, names, table, isWhole } = recorded;
    this.recorded.set(station, recorded);
    const values = station.node.columns.map((column) => prepared(names, column));
    if (isWhole) this.inputs.store(station.node, `SELECT ${values.join(', ')} FROM ${table}`);
  }

  private async compute(station: Station, isWhole: boolean, rows = station.rows): Promise<Recorded> {
    const { bench } = this.place;
    const { values, order, ...layout } = layoutOfTable(station, (column) => this.inputs.printer.scalars.nameOf(column));
    const sql = await this.sqlOver(rows, values.length, (from) => `SELECT ${values.join(', ')} FROM ${from} ${order}`);
    const table = await bench.scratchTable(`AS ${sql}`);
    const [[count] = []] = await bench.connection.rows(`SELECT count(*) FROM ${table}`);
    return { ...layout, station, table, count: Number(count), isWhole, scan: rows.kind === 'file' ? rows : undefined };
  }

  /** It also records the rows that come before the culprit. */
  private async faultOf(at: Station, failure: Failure): Promise<Fault> {
    const { node, feeds, driver } = at;
    const bare = { failure, at, moment: -1, isCertain: true };
    const by = async ({ from }: Feed<Station>, row: number): Promise<Pick<Fault, 'culprit' | 'moment'>> => ({
      culprit: { station: from, row },
      moment: from === driver?.from ? await this.momentOf(from, row) : -1,
    });
    if (failure instanceof CallFailure && feeds[0]) return { ...bare, ...(await by(feeds[0], failure.row)) };
    if (node.kind === 'file' && failure.failureClass === 'file_format')
      return { ...bare, ...(await this.badRowOf(at, node)) };
    if (!(failure instanceof DuckDbFailure)) return bare;

    const found = await culpritOf(at, failure, this);
    const fault = { ...bare, failure: found.failure, isCertain: false };
    if (!found.feed) return fault;
    if (found.feed === driver) {
      this.narrow(driver, { start: 0, end: found.row });
      // Where a value is drawn by lot, another row may fail this time.
      await this.compute(at, false).then((recorded) => this.keep(recorded), unlessByDuckDb);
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
    const lenient = { ...scan, rejects, maxErrors: undefined, columns };
    // A file whose header is wrong has no rows at all.
    const all = await this.compute({ ...station, node: lenient }, false, lenient).catch(unlessBadFile);
    if (!all) return {};
    const bad = `${prepared(all.names, rejects.error)} IS NOT NULL`;
    const [[found] = []] = await this.place.bench.connection.rows(
      `SELECT rowid FROM ${all.table} WHERE ${bad} LIMIT 1 OFFSET ${scan.maxErrors ?? 0}`,
    );
    if (!found) return {};
    const row = Number(found);
    this.keep({ ...all, station });
    return { culprit: { station, row }, moment: row - 1 };
  }

  async momentOf(station: Station, row: number): Promise<number> {
    const { moment, table } = prepared(this.recorded, station);
    return Number(
      (await this.place.bench.connection.rows(`SELECT ${moment} FROM ${table} WHERE rowid = ${row}`))[0]?.[0],
    );
  }
}

function unlessByDuckDb(error: unknown): void {
  if (!(error instanceof DuckDbFailure)) throw error;
}

function unlessBadFile(error: unknown): undefined {
  if (failureOf(error)?.failureClass !== 'file_format') throw error;
}
