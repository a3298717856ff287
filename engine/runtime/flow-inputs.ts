import { failingAt } from '../algebra/failure';
import type { FileScan, Relation, Site } from '../algebra/relation';
import type { Scalar } from '../algebra/scalar';
import type { Table } from '../algebra/storage';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import type { Database } from '../connectors/duckdb/database';
import { extractTable } from '../connectors/duckdb/table-reader';
import type { Workbench } from '../connectors/duckdb/workbench';
import { extractFiles, type Extraction } from '../connectors/files/file-source';
import { filesOf } from '../connectors/files/mask';
import { RelationPrinter } from '../sql/relation-printer';
import type { PrintContext } from '../sql/scalar-printer';
import { counted } from '../syntax/counted';
import { nameKey } from '../syntax/names';
import { entryOf } from './entry-of';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';

export function databaseOf(name: string, frame: Frame, bench: Workbench): Database {
  const datastore = frame.environment.datastore(name);
  const path = datastore.path.map((part) => (typeof part === 'string' ? part : frame.requiredValueOf(part.name)));
  return bench.database(datastore.name, path.join(''));
}

/** Where the sources of some relations get their rows in one run or preview. */
export class FlowInputs {
  /** The tables that were read as empty because they are missing, and may be made. */
  readonly missingTables: Table[] = [];
  readonly printer: RelationPrinter;
  private readsViews = false;
  private readonly namesRead = new Set<string>();
  private readonly tables = new Map<Relation, string>();
  private readonly files = new Map<FileScan, Extraction>();

  private constructor(
    private readonly context: PrintContext,
    private readonly bench: Workbench,
  ) {
    const scan = (node: Relation): string =>
      node.kind === 'file' ? entryOf(this.files, node).query : entryOf(this.tables, node);
    this.printer = new RelationPrinter({ ...context, scan });
  }

  static async open(
    roots: readonly Relation[],
    frame: Frame,
    evaluator: Evaluator,
    bench: Workbench,
  ): Promise<FlowInputs> {
    const nodes = nodesOf(roots);
    const scalars = nodes.flatMap((node) => scalarsOf(node).map((scalar): [Scalar, Site] => [scalar, node.site]));
    const inputs = new FlowInputs(await evaluator.printContext(scalars, frame), bench);
    for (const node of nodes) {
      if (node.kind === 'file') await failingAt(node.site, () => inputs.openFiles(node));
      if (node.kind === 'table') await failingAt(node.site, () => inputs.openTable(node, node.table, frame));
    }
    return inputs;
  }

  get warnings(): string[] {
    return [...this.files].flatMap(([{ site }, { rejected }]) =>
      rejected > 0 ? [`${site.label}: ${counted(rejected, 'bad row')} went to the output 'rejects'.`] : [],
    );
  }

  /** Whether a source may see the rows of this table. A view may read any. */
  mayRead(database: Database, table: Table): boolean {
    return this.readsViews || this.namesRead.has(nameKey(database.nameOf(table)));
  }

  rowsOf(scan: FileScan): number {
    return entryOf(this.files, scan).rows;
  }

  /** To be called once the rows have been read. */
  confirm(): void {
    for (const extraction of this.files.values()) extraction.confirm();
  }

  private async openFiles(node: FileScan): Promise<void> {
    const files = await filesOf(this.context.valueOf(node.path) ?? '', this.bench);
    this.files.set(node, await extractFiles(node, files, this.bench));
  }

  private async openTable(node: Relation, table: Table, frame: Frame): Promise<void> {
    const database = databaseOf(table.datastore, frame, this.bench);
    await database.open('read');
    const stored = await database.describe(table);
    this.tables.set(node, extractTable(database, table, stored));
    this.namesRead.add(nameKey(database.nameOf(table)));
    if (!stored) this.missingTables.push(table);
    if (stored?.isView) this.readsViews = true;
  }
}
