import { failingAt } from '../algebra/failure';
import type { FileScan, Relation, Site } from '../algebra/relation';
import type { Scalar } from '../algebra/scalar';
import type { Table } from '../algebra/storage';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import type { Database } from '../connectors/duckdb/database';
import { extractTable } from '../connectors/duckdb/table-reader';
import type { Workbench } from '../connectors/duckdb/workbench';
import type { DataFile } from '../connectors/files/connector';
import { extractFiles, isGivingUp, type Extraction } from '../connectors/files/file-source';
import { filesOf } from '../connectors/files/mask';
import { RelationPrinter } from '../sql/relation-printer';
import type { PrintContext } from '../sql/scalar-printer';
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
  /** Whether a source may see the rows of a table other than its own. */
  readsViews = false;
  private readonly tables = new Map<Relation, string>();
  private readonly files = new Map<FileScan, { files: DataFile[]; extraction: Extraction }>();

  private constructor(
    private readonly context: PrintContext,
    private readonly bench: Workbench,
  ) {}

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

  get rejections(): { readonly scan: FileScan; readonly rows: number }[] {
    return [...this.files].flatMap(([scan, { extraction }]) =>
      extraction.rejected > 0 ? [{ scan, rows: extraction.rejected }] : [],
    );
  }

  /** Does the work, and does it again with the files read carefully if skimming them gives up. It must undo itself. */
  async attempt<T>(work: (printer: RelationPrinter) => Promise<T>): Promise<T> {
    const scan = (node: Relation): string =>
      (node.kind === 'file' ? this.files.get(node)?.extraction.query : this.tables.get(node)) ?? '';
    const printer = (): RelationPrinter => new RelationPrinter({ ...this.context, scan });
    const skimmed = [...this.files].filter(([, { extraction }]) => extraction.isSkimmed);
    try {
      return await work(printer());
    } catch (error) {
      if (skimmed.length === 0 || !isGivingUp(error)) throw error;
    }
    for (const [node, entry] of skimmed)
      entry.extraction = await failingAt(node.site, () => extractFiles(node, entry.files, this.bench, false));
    return work(printer());
  }

  private async openFiles(node: FileScan): Promise<void> {
    const files = await filesOf(this.context.valueOf(node.path) ?? '', this.bench);
    this.files.set(node, { files, extraction: await extractFiles(node, files, this.bench, true) });
  }

  private async openTable(node: Relation, table: Table, frame: Frame): Promise<void> {
    const database = databaseOf(table.datastore, frame, this.bench);
    await database.open('read');
    const stored = await database.describe(table);
    this.tables.set(node, extractTable(database, table, stored));
    if (!stored) this.missingTables.push(table);
    if (stored?.isView) this.readsViews = true;
  }
}
