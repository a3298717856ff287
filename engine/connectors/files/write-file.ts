import { writerOf } from '..';
import type { Format } from '../../algebra/storage';
import { MESSAGE_END, SITE } from '../../sql/dialect';
import type { Workbench } from '../duckdb/workbench';
import { PendingFile, removeTemporaries } from './pending-file';

/** Writes these values of a table expression's rows, outside any dataflow. A failure leaves the file as it was. */
export async function writeFile(
  path: string,
  format: Format,
  table: string,
  values: readonly string[],
  bench: Workbench,
): Promise<void> {
  const file = new PendingFile(path, path, 'replace');
  try {
    const writer = await writerOf(format, file, bench);
    const [[rows] = []] = await bench.connection.rows(
      writer.statement(table, values).replaceAll(SITE, "''").replaceAll(MESSAGE_END, ''),
    );
    await writer.finish(Number(rows));
    await file.publish();
  } catch (error) {
    file.undo();
    throw error;
  } finally {
    removeTemporaries(file);
  }
}
