import { InvalidArgumentError, type Command } from 'commander';
import { relative, resolve } from 'node:path';
import { extensionOf } from '../../engine/algebra/storage';
import { openFolder, openProject, supervise, writeChanges } from '../open-project';
import type { SharedOptions } from '../options';

export function glossary(program: Command): void {
  const group = program.command('glossary').description('take a glossary to Excel and back');
  const sheets = (): Promise<typeof import('../../engine/tools/quality/glossary-sheet')> =>
    import('../../engine/tools/quality/glossary-sheet');
  group
    .command('export')
    .description('write a row for each term')
    .argument('<glossary>')
    .argument('<workbook>', 'an .xlsx file', workbook)
    .action(async (name: string, path: string, _: unknown, command: Command) => {
      const { project } = openProject(command.optsWithGlobals());
      await (await sheets()).exportGlossary(project, project.object('glossary', name), path);
    });
  group
    .command('import')
    .description("make a glossary have the workbook's terms, and no others")
    .argument('<glossary>', 'a new name makes a new file')
    .argument('<workbook>', 'an .xlsx file', workbook)
    .action(async (name: string, path: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openFolder(options);
      await supervise(opened, options, async (launch, progress) => {
        const changes = await (await sheets()).importGlossary(launch, name, relative(opened.folder, resolve(path)));
        if (changes.texts.length === 0) progress.say('Nothing differs.');
        writeChanges(opened, changes, progress);
      });
    });
}

function workbook(path: string): string {
  if (extensionOf(path) === '.xlsx') return path;
  throw new InvalidArgumentError('It has to end in .xlsx.');
}
