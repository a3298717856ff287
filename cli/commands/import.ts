import type { Command } from 'commander';
import { Failure } from '../../engine/algebra/failure';
import { counted } from '../../engine/syntax/counted';
import { BOOLEAN, VARCHAR } from '../../engine/algebra/types';
import { FAILED } from '../exit-status';
import { openFolder, requireDatastore, supervise, writeChanges } from '../open-project';
import { linkName, type SharedOptions } from '../options';
import { printRows } from '../output/rows';
import { importBundle } from './bundle';
import { importFile } from './import-file';

export function importing(program: Command): void {
  const group = program.command('import').description('make objects from what you have');
  for (const add of [importFile, importTable, importColumns, importBundle, importDataStage]) add(group);
}

function importDataStage(group: Command): void {
  group
    .command('dsx')
    .description('make a project of exports from DataStage')
    .argument('<files...>', 'DSX exports; give jobs and the sequences that run them together')
    .requiredOption('--out <folder>', 'the folder of the new project')
    .option('--force', 'replace files that are there')
    .action(async (paths: string[], { out, force = false }: { out: string; force?: boolean }) => {
      const result = (await import('../../engine/tools/datastage')).importDsx(paths, out, force);
      if (result.kind === 'imported') return console.error(`${result.summary} See ${result.report}.`);
      const files = `${counted(result.files.length, 'file')} that this would replace, such as ${result.files[0]}`;
      throw new Failure('file_access', `${out} has ${files}. Choose another folder, or use --force.`);
    });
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
