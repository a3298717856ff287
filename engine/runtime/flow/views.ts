import type { Flow, TableLoad } from '../../algebra/dataflow';
import { failingAt, Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { nodesOf } from '../../algebra/traversal';
import { missingTable, storedColumn } from '../../connectors/drift';
import { ServerDatabase } from '../../connectors/servers/database';
import { viewQuery } from '../../sql/view-query';
import type { FlowFigures } from '../../workspace/run-events';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';

/** Runs a dataflow whose targets are views. It reads no row, and so counts none. */
export async function makeViews(flow: Flow, views: readonly TableLoad[], place: Workplace): Promise<FlowFigures> {
  for (const view of views) await failingAt(view.site, () => makeView(view, place));
  const targetOf = (link: string): string | undefined =>
    views.flatMap(({ step, table }) => (step === link ? tableName(table) : []))[0];
  return { links: flow.links.map(({ name }) => ({ link: name, target: targetOf(name) })), labels: [] };
}

async function makeView({ table: view, rows }: TableLoad, { frame, session, bench }: Workplace): Promise<void> {
  const database = frame.database(view.datastore, bench);
  if (database instanceof ServerDatabase && session.withholds(`making ${tableName(view)}`, frame)) return;
  await database.open('write');
  const stored = new Map<Table, StoredTable>();
  for (const { table } of nodesOf([rows]).filter((node) => node.kind === 'table')) {
    const found = await database.describe(table);
    if (!found)
      throw table.create
        ? new Failure('database', `${tableName(table)} has to be loaded before a view can read it.`)
        : missingTable(table);
    stored.set(table, found);
  }
  const earlier = await database.describe(view);
  if (earlier && !earlier.isView)
    throw new Failure('database', `${tableName(view)} is a table. Drop it, or give the view another name.`);
  await database.makeView(view, earlier !== undefined, (spellings) =>
    viewQuery(rows, {
      ...spellings,
      column: (name, table) =>
        spellings.column(table ? storedColumn(table, prepared(stored, table), { name }).name : name, table),
    }),
  );
}
