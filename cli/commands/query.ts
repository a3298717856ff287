import type { Command } from 'commander';
import { openProject, requireDatastore, supervise } from '../open-project';
import { memoryOption, type SharedOptions } from '../options';
import { printRows } from '../output/rows';

export function query(program: Command): void {
  program
    .command('query')
    .description('run SQL in a datastore')
    .argument('<datastore>', "the datastore's name")
    .argument('<sql>', "SQL in that database's own dialect")
    .addOption(memoryOption())
    .action(async (datastore: string, sql: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openProject(options);
      requireDatastore(opened.project, datastore);
      await supervise(opened, options, async (launch, progress) => {
        const runtime = await import('../../engine/runtime/query');
        progress.begin(datastore);
        await runtime.query(launch, datastore, sql, (rows) => {
          progress.stop();
          return printRows(rows, options, launch.signal);
        });
      });
    });
}
