import { failingAt } from '../../algebra/failure';
import type { FileScan, Outside, Relation, Site, SqlScan, TableScan } from '../../algebra/relation';
import type { Scalar, Value } from '../../algebra/scalar';
import type { Table } from '../../algebra/storage';
import { nodesOf, scalarsOf } from '../../algebra/traversal';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import type { Database, StoredTable } from '../../connectors/duckdb/database';
import { extractQuery } from '../../connectors/duckdb/query-reader';
import { extractTable } from '../../connectors/duckdb/table-reader';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { extractFiles, extractWithCare, type Extraction } from '../../connectors/files/file-source';
import { filesOf } from '../../connectors/files/mask';
import { statement } from '../../sql/duckdb/statement';
import { RelationPrinter, type Layout } from '../../sql/relation-printer';
import type { PrintContext } from '../../sql/scalar-printer';
import { nameKey } from '../../syntax/names';
import { printContext } from '../evaluator';
import { prepared } from '../prepared';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { blame } from '../statement-failure';
import { performRowCalls } from './row-calls';
import { Stopwatch } from './stopwatch';

/** Where one dataflow, preview or lookup works. */
export interface Workplace {
  readonly frame: Frame;
  readonly session: Session;
  readonly bench: Workbench;
  /** How many rows to read of the files that need not be read whole. */
  readonly heads?: ReadonlyMap<Relation, number>;
}

/** Where the sources of some relations get their rows in one run or preview. */
export class FlowInputs {
  /** The tables that were read as empty because they are missing, and may be made. */
  readonly missingTables: Table[] = [];
  /** The nodes whose rows have been put into tables by others. */
  readonly stored = new Set<Relation>();
  readonly printer: RelationPrinter;
  private readonly values = new Map<Scalar | string, Value>();
  private readonly context: PrintContext;
  private readonly tablesRead = new Map<string, StoredTable | undefined>();
  private readonly held = new Map<Relation, string>();
  private readonly files = new Map<FileScan, Extraction>();

  constructor(
    private readonly place: Workplace,
    private readonly stopwatch = new Stopwatch(),
  ) {
    this.context = printContext(this.values, place.frame);
    this.printer = new RelationPrinter({ ...this.context, heldRows: (node) => this.held.get(node) });
  }

  /** Opens the sources, and makes the calls that have to happen outside the statement. It does neither twice. */
  async open(roots: readonly Relation[], layout: Layout): Promise<void> {
    const { frame, session } = this.place;
    const nodes = this.printer.nodesOf(roots).filter((node) => !this.held.has(node));
    const scalars = nodes.flatMap((node) => scalarsOf(node).map((scalar): [Scalar, Site] => [scalar, node.site]));
    await session.evaluator.addConstants(scalars, frame, this.values);
    const timed = (node: Relation, name: string, work: () => Promise<void>): Promise<void> =>
      failingAt(node.site, () => this.stopwatch.timer(node.site.step)(name, work));
    for (const node of nodes) {
      if (node.kind === 'file') await timed(node, 'check', () => this.openFiles(node));
      if (node.kind === 'sql') await timed(node, 'sql', () => this.openQuery(node));
      if (node.kind === 'table') await failingAt(node.site, () => this.openTable(node));
    }
    for (const node of nodes) if (node.kind === 'outside') await timed(node, 'calls', () => this.call(node, layout));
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
      this.tablesRead.has(nameKey(database.nameOf(table))) || [...this.tablesRead.values()].some((each) => each?.isView)
    );
  }

  rowsOf(scan: FileScan): number {
    return prepared(this.files, scan).rows;
  }

  /** Whether some file may have more rows than were read. */
  get isCut(): boolean {
    return [...this.files].some(([scan, { rows }]) => rows === this.place.heads?.get(scan));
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
    const { bench, heads } = this.place;
    const [files, most] = [await filesOf(this.context.valueOf(node.path) ?? '', bench.projectFolder), heads?.get(node)];
    const extraction = await (most ? extractWithCare(node, files, bench, most) : extractFiles(node, files, bench));
    this.files.set(node, extraction);
    this.held.set(node, extraction.query);
  }

  private async openQuery(node: SqlScan): Promise<void> {
    const { frame, bench } = this.place;
    this.held.set(
      node,
      await extractQuery(
        frame.database(node.datastore, bench),
        this.context.valueOf(node.text) ?? '',
        node.declared,
        bench,
      ),
    );
  }

  private async openTable(node: TableScan): Promise<void> {
    const { table } = node;
    const database = this.place.frame.database(table.datastore, this.place.bench);
    const name = nameKey(database.nameOf(table));
    await database.open('read');
    const stored = this.tablesRead.get(name) ?? (await database.describe(table));
    this.held.set(node, extractTable(database, table, stored));
    this.tablesRead.set(name, stored);
    if (!stored) this.missingTables.push(table);
  }

  /** What other branches read too is computed first and once, so that all see the same rows, even after `rand()`. */
  private async call(node: Outside, layout: Layout): Promise<void> {
    const [input] = node.inputs;
    const upstream = nodesOf([input], (each) => this.held.has(each));
    for (const each of upstream) if (layout.shared.has(each) && !this.held.has(each)) await this.hold(each, layout);
    const rows = await this.hold(input, layout);
    this.held.set(node, await performRowCalls(node, rows, this.printer.scalars, this.place));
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
      return table;
    } catch (error) {
      throw await this.failureOf(error, [node]);
    }
  }
}
