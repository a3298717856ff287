import type { Command } from 'commander';
import { BOOLEAN, VARCHAR } from '../../engine/algebra/types';
import { FAILED } from '../exit-status';
import { openFolder, requireDatastore, supervise, writeChanges } from '../open-project';
import { linkName, type SharedOptions } from '../options';
import { printRows } from '../output/rows';
import { importBundle } from './bundle';
import { importFile } from './import-file';

export function importing(program: Command): void {
  const group = program.command('import').description('make objects from what you have');
  for (const add of [importFile, importTable, importColumns, importBundle]) add(group);
}

function importTable(group: Command): void {
  group
    .command('table')
    .description("write the files of a datastore's tables and views, or list them")
    .argument('<datastore>', 'a datastore, or DATASTORE.TABLE')
    .argument('[tables...]', "names such as customer or sales.order, or masks such as 'sales.*'")
    .action(async (first: string, more: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openFolder(options);
      const [, datastore = first, table] = /^([^.]+)\.(.+)$/s.exec(first) ?? [];
      const own = (name: string): string =>
        name.toLowerCase().startsWith(`${datastore.toLowerCase()}.`) && table ? name.slice(datastore.length + 1) : name;
      const masks = [table ?? [], more.map(own)].flat();
      requireDatastore(opened.project, datastore);
      await supervise(opened, options, async (launch, progress) => {
        const { importTables, listTables } = await import('../../engine/tools/tables/import');
        if (masks.length > 0) {
          const changes = await importTables(launch, datastore, masks);
          writeChanges(opened, changes, progress);
          if (changes.texts.length === 0) process.exitCode = FAILED;
          return;
        }
        const rows = (await listTables(launch, datastore)).map(({ name, isView, hasFile }) => [
          name,
          isView ? 'view' : 'table',
          String(hasFile),
        ]);
        progress.stop();
        const columns = [
          { name: 'name', type: VARCHAR },
          { name: 'kind', type: VARCHAR },
          { name: 'imported', type: BOOLEAN },
        ];
        await printRows({ columns, batches: [rows] }, options);
      });
    });
}

function importColumns(group: Command): void {
  group
    .command('columns')
    .description("fill a SQL source's columns from its query")
    .argument('<step>', 'DATAFLOW.STEP', linkName)
    .action(async ([name, step]: [string, string], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openFolder(options);
      const object = opened.project.sources.find('container', name) ?? opened.project.runnable(name);
      await supervise(opened, options, async (launch, progress) => {
        const { withQueryColumns } = await import('../../engine/tools/tables/query-columns');
        const changes = await withQueryColumns(launch, object, step);
        writeChanges(opened, changes, progress);
        if (changes.texts.length === 0) progress.say(`${step} has the query's columns already.`);
      });
    });
}
