import type { Value } from '../algebra/scalar';
import { CSV, type Format } from '../algebra/storage';
import { VARCHAR } from '../algebra/types';
import type { TextTable } from '../analysis/lineage/tables';
import { Engine } from '../connectors/duckdb/engine';
import { Workbench } from '../connectors/duckdb/workbench';
import { exactPath } from '../connectors/files/mask';
import { writeFile } from '../connectors/files/write-file';
import { flowText, keys } from '../editor/yaml-text';
import { NOWHERE } from '../expressions/notes';
import type { Launch } from '../runtime/launch';
import { text } from '../sql/duckdb/basics';
import { withViews } from './view-data/opener';
import { scratchFormat } from './view-data/subject';

/** Writes a workbook of one sheet, in which every cell is text. */
export async function writeSheet(path: string, sheet: string, { names, rows }: TextTable): Promise<void> {
  const columns = names.map((name) => ({ name, type: VARCHAR, nullable: true, origin: NOWHERE }));
  const format: Format = { ...CSV, type: 'excel', sheet, columns };
  const table = `(SELECT unnest(from_json(${text(JSON.stringify(rows))}, '[["VARCHAR"]]')) AS cells)`;
  const values = names.map((_, at) => `cells[${at + 1}]`);
  const engine = new Engine();
  await Workbench.use(engine, process.cwd(), (bench) => writeFile(path, format, table, values, bench)).finally(() =>
    engine.close(),
  );
}

/** These columns of a workbook's first sheet, as text. */
export function readSheet(launch: Launch, file: string, names: readonly string[]): Promise<(readonly Value[])[]> {
  const columns = new Map(names.map((name) => [name, 'varchar']));
  const format = scratchFormat(launch.project, flowText(keys({ type: 'excel', columns })));
  return withViews(
    launch,
    [],
    () => undefined,
    async (open) => {
      const rows: (readonly Value[])[] = [];
      for await (const batch of (await open({ file: exactPath(file), format })).batches({ filters: [], sort: [] }))
        rows.push(...batch);
      return rows;
    },
  );
}
