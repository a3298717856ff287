import type { Column } from '../../algebra/column';
import { CSV } from '../../algebra/storage';
import { FILE_CONNECTORS } from '../../connectors';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { PendingFile, removeTemporaries } from '../../connectors/files/pending-file';
import { text } from '../../sql/duckdb/basics';
import type { ExportStyle } from './types';

const FORMULA = /^[=+\-@\t\r]/;

/** Writes a table's rows as a file target would, so that a file that is there stays as it is unless all goes well. */
export async function exportRows(
  { table, names, columns }: { table: string; names: readonly string[]; columns: readonly Column[] },
  path: string,
  style: ExportStyle,
  bench: Workbench,
): Promise<void> {
  const isGuarded = style === 'spreadsheet';
  const format = { ...CSV, type: style === 'parquet' ? 'parquet' : 'delimited' } as const;
  const heads = columns.map((each) =>
    isGuarded && FORMULA.test(each.name) ? { ...each, name: `'${each.name}` } : each,
  );
  const values = names.map((name, at) =>
    isGuarded && columns[at]?.type.kind === 'varchar'
      ? `regexp_replace(${name}, ${text(FORMULA.source)}, ${text("'\\0")}) AS ${name}`
      : name,
  );
  const file = new PendingFile(path, path, 'replace');
  try {
    const writer = await FILE_CONNECTORS[format.type].write(format, heads, file, bench);
    const rows = await bench.scratchTable(`AS SELECT ${values.join(', ')} FROM ${table}`);
    await bench.connection.run(writer.statement(rows, names));
    await writer.finish();
    await file.publish();
  } catch (error) {
    file.undo();
    throw error;
  } finally {
    removeTemporaries(file);
  }
}
