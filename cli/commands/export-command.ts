import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { executionCommand, SHELLS, usualShell, type Shell } from '../../engine/workspace/execution-command';
import { openProject } from '../open-project';
import type { SharedOptions } from '../options';

export function exportCommand(program: Command): void {
  program
    .command('export-command')
    .description('print the line with which another scheduler runs a job, with this --config and --set')
    .argument('<name>', 'the job, workflow or dataflow')
    .addOption(new Option('--shell <shell>', 'the shell to quote for').choices(SHELLS).default(usualShell()))
    .action((given: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { shell: Shell }>();
      const { folder, project } = openProject(options);
      const [{ name }, { config: configuration, set, shell }] = [project.runnable(given), options];
      console.log(executionCommand({ name, project: resolve(options.project ?? folder), configuration, set }, shell));
    });
}
