import type { Command } from 'commander';
import { basename, join } from 'node:path';
import { counted } from '../../engine/syntax/counted';
import { openProject } from '../open-project';
import type { SharedOptions } from '../options';

export function docs(program: Command): void {
  program
    .command('docs')
    .description("write a site about the project's objects, mappings and lineage")
    .requiredOption('--out <folder>', 'a new folder, or one that this command has written before')
    .action(async (_: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { out: string }>();
      const { folder, project } = openProject(options);
      const { writeSite } = await import('../../engine/tools/site');
      const { objects, skipped } = await writeSite(project, basename(folder), options.out, join(__dirname, 'pages'));
      for (const name of skipped) console.error(`warning: ${name} has errors, so its mappings are left out.`);
      console.error(`Described ${counted(objects, 'object')}. Open ${join(options.out, 'index.html')}.`);
    });
}
