import type { Column } from '../../algebra/column';
import { withoutLayout } from '../../algebra/nested';
import { CSV, type Format } from '../../algebra/storage';
import { writerOf } from '../../connectors';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { PendingFile, removeTemporaries } from '../../connectors/files/pending-file';
import type { ExportStyle } from './types';

/** Writes a table's rows as a file target would, so that a file that is there stays as it is unless all goes well. */
export async function exportRows(
  { table, names, columns }: { table: string; names: readonly string[]; columns: readonly Column[] },
  path: string,
  style: ExportStyle,
  bench: Workbench,
): Promise<void> {
  const format: Format = {
    ...CSV,
    type: style === 'parquet' ? 'parquet' : 'delimited',
    guardsFormulas: style === 'spreadsheet',
    columns: columns.map((column) => ({ ...column, type: withoutLayout(column.type), nullable: true })),
  };
  const file = new PendingFile(path, path, 'replace');
  try {
    const writer = await writerOf(format, file, bench);
    const [[rows] = []] = await bench.connection.rows(writer.statement(table, names));
    await writer.finish(Number(rows));
    await file.publish();
  } catch (error) {
    file.undo();
    throw error;
  } finally {
    removeTemporaries(file);
  }
}
