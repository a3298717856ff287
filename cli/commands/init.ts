import type { Command } from 'commander';
import { dirname, resolve } from 'node:path';
import { createProject, EXAMPLE_JOB } from '../../engine/workspace/new-project';
import type { SharedOptions } from '../options';

export function init(program: Command): void {
  program
    .command('init')
    .description('make a project, with a small example that runs')
    .argument('[folder]', 'where to make it (default: the current folder)')
    .option('--empty', 'leave out the example')
    .action((given: string | undefined, _: unknown, command: Command) => {
      const { project, empty } = command.optsWithGlobals<SharedOptions & { empty?: boolean }>();
      const folder = given ?? project ?? '.';
      createProject(folder, empty ? undefined : dirname(__dirname));
      console.error(`Made a project in ${resolve(folder)}.${empty ? '' : ` There, try: rowline run ${EXAMPLE_JOB}`}`);
    });
}
