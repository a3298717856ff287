import type { Column } from '../../algebra/column';
import { withoutLayout } from '../../algebra/nested';
import { CSV, type Format } from '../../algebra/storage';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { writeFile } from '../../connectors/files/write-file';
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
  await writeFile(path, format, table, names, bench);
}
