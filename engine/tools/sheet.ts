import { CSV, type Format } from '../algebra/storage';
import { VARCHAR } from '../algebra/types';
import type { TextTable } from '../analysis/lineage/tables';
import { Engine } from '../connectors/duckdb/engine';
import { Workbench } from '../connectors/duckdb/workbench';
import { writeFile } from '../connectors/files/write-file';
import { NOWHERE } from '../expressions/notes';
import { text } from '../sql/duckdb/basics';

/** Writes a workbook of one sheet, in which every cell is text. */
export async function writeSheet(path: string, sheet: string, { names, rows }: TextTable): Promise<void> {
  const columns = names.map((name) => ({ name, type: VARCHAR, nullable: true, origin: NOWHERE }));
  const format: Format = { ...CSV, type: 'excel', sheet, columns };
  const table = `(SELECT unnest(from_json(${text(JSON.stringify(rows))}, '[["VARCHAR"]]')) AS cells)`;
  const values = names.map((_, at) => `cells[${at + 1}]`);
  const engine = await Engine.start();
  await Workbench.use(engine, process.cwd(), (bench) => writeFile(path, format, table, values, bench)).finally(() =>
    engine.close(),
  );
}
