import type { Column } from '../../algebra/column';
import { failingAt, Failure, failureOf } from '../../algebra/failure';
import type { FileScan, Outside, Refusals, Relation, Site, SqlScan, TableScan } from '../../algebra/relation';
import { someOf, type Scalar, type Value } from '../../algebra/scalar';
import type { Table } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { nodesOf, scalarsOf } from '../../algebra/traversal';
import { CLEANSED } from '../../cleansing/fields';
import type { Database } from '../../connectors/database';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import type { DuckDbDatabase } from '../../connectors/duckdb/database';
import { extractQuery } from '../../connectors/duckdb/query-reader';
import { extractTable } from '../../connectors/duckdb/table-reader';
import type { Workbench } from '../../connectors/duckdb/workbench';
import type { Extraction } from '../../connectors/files/file-source';
import { noChangeLog } from '../../connectors/servers/changes';
import { spooledQuery } from '../../connectors/servers/fetched';
import { Setback } from '../../connectors/servers/setback';
import { Spool } from '../../connectors/spool';
import { layoutOf, type Root } from '../../planner/layout';
import type { Placement, Pushing } from '../../planner/placement';
import { statement } from '../../sql/duckdb/statement';
import { RelationPrinter, type Layout } from '../../sql/relation-printer';
import type { PrintContext } from '../../sql/scalar-printer';
import { printContext } from '../evaluator';
import { prepared } from '../prepared';
import type { Holding } from '../../workspace/holding';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { blame } from '../statement-failure';
import { openScan } from './file-inputs';
import { performRowCalls } from './row-calls';
import { ServerInputs, type Following } from './server-inputs';
import { Stopwatch } from './stopwatch';
import type { Subscriptions } from './subscriptions';

/** Where one dataflow, preview or lookup works. */
export interface Workplace {
  readonly frame: Frame;
  readonly session: Session;
  readonly bench: Workbench;
  /** How many rows to read of the sources that need not be read whole. */
  readonly heads?: ReadonlyMap<Relation, number>;
  /** Left out where changes are read from as far back as their server has them. */
  readonly subscriptions?: Subscriptions;
  /** Left out where no run is loading targets. */
  readonly holding?: Holding;
}

/** How an attempt at some work goes about it. */
export interface Caution {
  readonly pushing: Pushing;
  /** Whether every load on a server goes through a scratch table, from which a refused row can be named. */
  readonly stages: boolean;
}

const NO_REFUSALS = "SELECT CAST(0 AS BIGINT), '' WHERE false";

/** Where the sources of some relations get their rows in one run or preview. */
export class FlowInputs {
  /** The tables that were read as empty because they are missing, and may be made. */
  readonly missingTables: Table[] = [];
  /** The nodes whose rows have been put into tables by others. */
  readonly stored = new Set<Relation>();
  readonly printer: RelationPrinter;
  readonly servers: ServerInputs;
  private readonly values = new Map<Scalar | string, Value>();
  private readonly context: PrintContext;
  private readonly tablesRead = new Map<string, StoredTable | undefined>();
  private readonly held = new Map<Relation, string>();
  /** The held nodes whose rows are in scratch tables. */
  private readonly kept = new Set<Relation>();
  private layout = layoutOf([]);
  private readonly files = new Map<FileScan, Extraction>();

  constructor(
    private readonly place: Workplace,
    private readonly stopwatch = new Stopwatch(),
  ) {
    this.context = printContext(this.values, place.frame);
    this.printer = new RelationPrinter({ ...this.context, heldRows: (node) => this.held.get(node) });
    this.servers = new ServerInputs(this, place, stopwatch);
  }

  /**
   * Does work that pushes as much as it may. Each time that a server refuses some, all that servers did is dropped, and the
   * work is done again with more caution.
   */
  async patiently<T>(work: (caution: Caution) => Promise<T>): Promise<T> {
    const { session, frame, bench } = this.place;
    let caution: Caution = { pushing: session.launch.pushdown === false ? 'nothing' : 'all', stages: false };
    let retreat: string | undefined;
    for (;;) {
      try {
        const result = await work(caution);
        if (retreat) session.say('note', frame, retreat);
        return result;
      } catch (error) {
        if (!(error instanceof Setback)) throw error;
        const pushing = error.of === 'work' && caution.pushing === 'all' ? 'comparisons' : caution.pushing;
        if (caution.stages && pushing === caution.pushing) throw error;
        caution = { pushing, stages: true };
        const cause =
          error.refusal.kind === 'value'
            ? 'met a value that it cannot compute as Rowline does'
            : `refused it. ${error.refusal.message.slice(0, -1)}`;
        if (error.of === 'work')
          retreat = `${error.site.label}: what leads to it ran in DuckDB, because the server ${cause}.`;
        await bench.rollBackServers();
        for (const node of this.servers.fetched.keys())
          if (!this.kept.has(node) && !this.stored.has(node)) this.held.delete(node);
      }
    }
  }

  /** Evaluates what printing these relations needs to know. If it `maySkip`, what cannot be evaluated stays unknown. */
  async addConstants(roots: readonly Relation[], maySkip = false): Promise<void> {
    const scalars = this.pending(roots).flatMap((node) =>
      scalarsOf(node).map((scalar): [Scalar, Site] => [scalar, node.site]),
    );
    if (scalars.some(([scalar]) => someOf(scalar, (part) => part.kind === 'call' && part.name === CLEANSED)))
      await this.place.session.engine.shared.instance.withParsers();
    for (const scalar of scalars) {
      await this.place.session.evaluator
        .addConstants([scalar], this.place.frame, this.values)
        .catch((error: unknown) => {
          if (!maySkip || !failureOf(error)?.isCaughtBy(['execution'])) throw error;
        });
    }
  }

  /** The nodes that have yet to be computed for these. */
  pending(roots: readonly Relation[]): Relation[] {
    return this.printer.nodesOf(roots).filter((node) => !this.held.has(node));
  }

  isHeld(node: Relation): boolean {
    return this.held.has(node);
  }

  valueOf(scalar: Scalar): Value {
    if (scalar.kind === 'constant' && !this.values.has(scalar))
      throw new Failure('execution', 'A value is not known. Give it with --set.');
    return this.context.valueOf(scalar);
  }

  /** Has the servers do their part. */
  async fetch({ errands }: Placement, layout: Layout, followerOf?: Following): Promise<void> {
    this.layout = layout;
    for (const errand of errands) {
      const query = await this.servers.perform(errand, followerOf);
      if (query !== undefined) this.held.set(errand.node, query);
    }
  }

  /** Opens the sources, and makes the calls that have to happen outside the statement. It does neither twice. */
  async open(roots: readonly Relation[], layout: Layout): Promise<void> {
    await this.addConstants(roots);
    // Whatever has not been placed by now is read whole.
    const scans = this.pending(roots).filter((node) => node.inputs.length === 0 && this.servers.isRemote(node));
    const whole = scans.map((relation): Root => ({ relation, needs: 'order' }));
    if (scans.length > 0)
      await this.fetch(await this.servers.placement(whole, { pushing: 'nothing', writes: false }), layout);
    const nodes = this.pending(roots);
    const timed = (node: Relation, name: string, work: () => Promise<void>): Promise<void> =>
      failingAt(node.site, () => this.stopwatch.timer(node.site.step)(name, work));
    for (const node of nodes) {
      const given = this.place.session.launch.standIns?.rowsOf(node, this.place.frame.object.name);
      if (node.kind === 'file') await timed(node, 'check', () => this.openFiles(node));
      else if (given) this.held.set(node, given.query);
      else if (node.kind === 'sql') await timed(node, 'sql', () => this.openQuery(node));
      else if (node.kind === 'table') await failingAt(node.site, () => this.openTable(node));
      else if (node.kind === 'refusals') this.held.set(node, NO_REFUSALS);
    }
    for (const node of nodes) if (node.kind === 'outside') await timed(node, 'calls', () => this.call(node, layout));
  }

  /** Runs a COPY of the node's rows, and gives their number. */
  async copy(node: Relation, copying: (rows: string, nameOf: (column: Column) => string) => string): Promise<number> {
    const { printer, layout } = this;
    await this.open([node], layout);
    await this.keepShared(node, layout);
    const body = printer.scalars.sited(
      copying(printer.nameOf(node), (column) => printer.scalars.nameOf(column)),
      node.site,
    );
    try {
      const sql = statement(
        [...printer.definitions([node], layout), `copied (n) AS (${body})`],
        ['SELECT n FROM copied'],
        1,
      );
      return Number((await this.place.bench.connection.rows(sql))[0]?.[0]);
    } catch (error) {
      throw await this.failureOf(error, [node]);
    }
  }

  /** Computes the node's rows now, for all that will read them. */
  async keep(node: Relation, layout: Layout): Promise<void> {
    await this.keepShared(node, layout);
    if (!this.kept.has(node)) await this.hold(node, layout);
  }

  /** From now on the node has these rows. What the debugger has recorded from it without them counts no more. */
  refuse(node: Refusals, refusals: ReadonlyMap<number, string>): void {
    const spool = new Spool(() => this.place.bench.scratchFile());
    for (const [number, message] of refusals) spool.add([String(number), message]);
    const columns = node.columns.map(({ type }, at) => ({
      at,
      sent: type,
      declared: { type, nullable: true },
      what: '',
    }));
    this.held.set(node, spooledQuery({ path: spool.flush(), rows: spool.rows, longest: spool.longest }, 2, columns));
    for (const each of refusals.size > 0 ? this.held.keys() : [])
      if (each !== node && nodesOf([each]).includes(node)) this.held.delete(each);
  }

  /** From now on the node's rows are those of this query. */
  store(node: Relation, query: string): void {
    this.held.set(node, query);
    this.stored.add(node);
  }

  /** A query for the file and the line of a scan's row, whose number counts from 0. */
  placeOf(scan: FileScan, row: number): Promise<string> {
    return prepared(this.files, scan).placeOf(row);
  }

  /** Whether a source may see the rows of this table. A view may read any. */
  mayRead(database: Database, table: Table): boolean {
    return (
      this.tablesRead.has(database.identityOf(table)) || [...this.tablesRead.values()].some((each) => each?.isView)
    );
  }

  /** For a file, or for what was fetched. */
  rowsOf(node: Relation): number | undefined {
    return (node.kind === 'file' ? this.files.get(node) : this.servers.fetched.get(node))?.rows;
  }

  /** Whether some source may have more rows than were read. */
  get isCut(): boolean {
    const isFetchCut = [...this.servers.fetched.values()].some(({ rows, head }) => rows === head);
    return isFetchCut || [...this.files].some(([scan, { rows }]) => rows === this.place.heads?.get(scan));
  }

  /** To be called once the rows have been read. */
  confirm(): void {
    for (const extraction of this.files.values()) extraction.confirm();
  }

  /** What to throw for an error of a statement that read these relations. */
  async failureOf(error: unknown, roots: readonly Relation[]): Promise<unknown> {
    this.confirm();
    return error instanceof DuckDbFailure
      ? await blame(error, roots, this.printer, this.place.bench.connection)
      : error;
  }

  private async openFiles(node: FileScan): Promise<void> {
    const extraction = await openScan(node, this.context.valueOf(node.path) ?? '', this.place);
    this.files.set(node, extraction);
    this.held.set(node, extraction.query);
  }

  private async openQuery(node: SqlScan): Promise<void> {
    const { frame, bench } = this.place;
    this.held.set(
      node,
      await extractQuery(
        frame.database(node.datastore, bench) as DuckDbDatabase,
        this.context.valueOf(node.text) ?? '',
        node.declared,
        bench,
      ),
    );
  }

  private async openTable(node: TableScan): Promise<void> {
    const { table } = node;
    if (node.subscription !== undefined) throw noChangeLog(table);
    const database = this.place.frame.database(table.datastore, this.place.bench) as DuckDbDatabase;
    const name = database.identityOf(table);
    await database.open('read');
    const stored = this.tablesRead.get(name) ?? (await database.describe(table));
    this.held.set(node, extractTable(database, table, stored));
    this.tablesRead.set(name, stored);
    if (!stored) this.missingTables.push(table);
  }

  private async call(node: Outside, layout: Layout): Promise<void> {
    const [input] = node.inputs;
    await this.keepShared(input, layout);
    const rows = await this.hold(input, layout);
    this.held.set(node, await performRowCalls(node, rows, this.printer.scalars, this.place));
  }

  /** What other branches read too is computed first and once, so that all see the same rows, even after `rand()`. */
  private async keepShared(node: Relation, layout: Layout): Promise<void> {
    for (const each of this.pending([node])) if (layout.shared.has(each)) await this.hold(each, layout);
  }

  private async hold(node: Relation, layout: Layout): Promise<string> {
    const { printer } = this;
    const query = statement(
      printer.definitions([node], layout),
      [`SELECT * FROM ${printer.nameOf(node)}`],
      node.columns.length,
    );
    try {
      const table = await this.place.bench.scratchTable(`AS ${query}`);
      this.held.set(node, `SELECT * FROM ${table}`);
      this.kept.add(node);
      return table;
    } catch (error) {
      throw await this.failureOf(error, [node]);
    }
  }
}
