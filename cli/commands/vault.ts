import { Option, type Command } from 'commander';
import { Failure } from '../../engine/algebra/failure';
import { counted } from '../../engine/syntax/counted';
import { FAILED } from '../exit-status';
import { openFolder, requireValid, supervise, writeChanges } from '../open-project';
import { memoryOption, type SharedOptions } from '../options';
import { Progress } from '../output/progress';
import { onSubjects } from '../subjects';

export function vault(program: Command): void {
  const group = program.command('vault').description('draft a Data Vault, and generate its tables and loads');
  for (const add of [suggest, generate]) add(group);
}

function suggest(group: Command): void {
  group
    .command('suggest')
    .description('draft a vault file from keys and profiles')
    .argument('<rows...>', 'DATASTORE.TABLE, a file, or a folder of files')
    .option('--name <name>', 'the name of the new vault', 'Raw')
    .option('--datastore <name>', "the datastore for the vault's tables (default: the project's only one)")
    .addOption(memoryOption())
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { name: string; datastore?: string }>();
      const opened = openFolder(options);
      const { suggestVault } = await import('../../engine/tools/vault/suggest');
      await supervise(opened, options, async (launch, progress) => {
        const before = new Set(launch.project.sources.files);
        const changes = await onSubjects(launch, names, {}, progress, (subjects, open) =>
          suggestVault(launch, subjects, open, options, before),
        );
        progress.stop();
        writeChanges(openFolder(options), changes, progress);
      });
    });
}

function generate(group: Command): void {
  group
    .command('generate')
    .description("write a vault's tables, dataflows and job")
    .argument('[vaults...]', 'by default all')
    .option('--check', 'write nothing, and fail if something would change')
    .option('--keep-edits', 'leave files that were edited as they are, and write the others')
    .addOption(new Option('--force', 'replace files that were edited').conflicts('keepEdits'))
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<
        SharedOptions & { check?: boolean; keepEdits?: boolean; force?: boolean }
      >();
      const opened = openFolder(options);
      const [{ project }, progress] = [opened, new Progress(process.stderr)];
      const tools = await import('../../engine/tools/vault/generate');
      const vaults =
        names.length > 0 ? names.map((name) => project.object('vault', name)) : project.sources.all('vault');
      if (vaults.length === 0)
        throw new Failure('execution', 'The project has no vault. Draft one with `rowline vault suggest`.');
      for (const object of tools.usedFirst(project, vaults)) {
        requireValid(project, project.filesNeededBy(object));
        const changes = tools.generate(
          project,
          object,
          options.force ? 'replace' : options.keepEdits ? 'keep' : 'refuse',
        );
        const { texts, removed = [], edited } = changes;
        const outdated = [...texts.map(([file]) => file), ...removed, ...edited];
        if (outdated.length === 0) progress.say(`${object.name} is up to date.`);
        else if (options.check) {
          for (const file of outdated) progress.say(`error: ${file} is not as ${object.name} generates it.`);
          process.exitCode = FAILED;
          continue;
        } else if (edited.length > 0) {
          const advice = `Nothing of ${object.name} was written. Use --keep-edits to write the others, or --force to replace them.`;
          throw new Failure(
            'execution',
            [
              `${object.name} would change ${counted(edited.length, 'file')} that someone has edited:`,
              ...edited,
              advice,
            ].join('\n'),
          );
        }
        writeChanges(opened, changes, progress);
        for (const [file, text] of [...texts, ...removed.map((each) => [each, undefined] as const)])
          project.sources.set(file, text);
      }
    });
}
