import type { Command } from 'commander';
import { Failure } from '../../engine/algebra/failure';
import { VARCHAR } from '../../engine/algebra/types';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Sources } from '../../engine/project/sources';
import { fileOf, tableFilesOf } from '../../engine/project/tables';
import { counted } from '../../engine/syntax/counted';
import { namesOf, suggestion } from '../../engine/syntax/names';
import type { Drift } from '../../engine/tools/tables/types';
import { FAILED } from '../exit-status';
import { openFolder, openProject, requireDatastore, supervise, writeChanges } from '../open-project';
import type { SharedOptions } from '../options';
import { printRows } from '../output/rows';

export function reconcile(program: Command): void {
  program
    .command('reconcile')
    .description('show how tables have drifted from their files; it exits with 1 if any has')
    .argument('[names...]', 'datastores or tables (default: all)')
    .option('--update', 'change the files to follow the database')
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { update?: boolean }>();
      const opened = options.update ? openFolder(options) : openProject(options);
      const { sources } = opened.project;
      const chosen = new Set(
        names.length > 0 ? names.flatMap((name) => tablesNamed(name, sources)) : sources.all('table'),
      );
      await supervise(opened, options, async (launch, progress) => {
        const tool = await import('../../engine/tools/tables/reconcile');
        const drifts: Drift[] = [];
        let isMended = options.update === true;
        for (const { name } of sources.all('datastore')) {
          const own = tableFilesOf(name, sources).filter((object) => chosen.has(object));
          if (own.length === 0) continue;
          requireDatastore(opened.project, name);
          const found = await tool.reconcile(launch, name, own);
          drifts.push(...found.drifts);
          isMended &&= found.texts.length === new Set(found.drifts.map(({ table }) => table)).size;
          if (options.update) writeChanges(opened, found, progress);
        }
        progress.stop();
        const columns = ['table', 'part', 'file', 'database'].map((name) => ({ name, type: VARCHAR }));
        await printRows(
          {
            columns,
            batches: [drifts.map(({ table, part, inFile, inDatabase }) => [table, part, inFile, inDatabase])],
          },
          options,
        );
        if (drifts.length === 0) console.error(`No drift in ${counted(chosen.size, 'table')}.`);
        else if (!isMended) process.exitCode = FAILED;
      });
    });
}

function tablesNamed(name: string, sources: Sources): ObjectFile[] {
  const table = fileOf(name, sources);
  if (table ?? sources.find('datastore', name)) return table ? [table] : tableFilesOf(name, sources);
  const known = namesOf([...sources.all('datastore'), ...sources.all('table')]);
  throw new Failure('execution', `There is no datastore or table file '${name}'.${suggestion(name, known)}`);
}
