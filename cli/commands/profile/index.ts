import { Option, type Command } from 'commander';
import type { Reading } from '../../../engine/tools/profile/subjects';
import { supervise } from '../../open-project';
import { memoryOption, pushdownOption, type SharedOptions } from '../../options';
import { onSubjects, projectOrNone, SUBJECT_HELP, withReadingOptions } from '../../subjects';

export interface Options extends SharedOptions, Reading {
  readonly basic?: boolean;
  readonly keep: boolean;
  readonly history?: boolean;
  readonly rows?: string;
  readonly keys?: readonly string[];
  readonly determines?: string;
  readonly overlap?: string;
  readonly otherKeys?: readonly string[];
}

const names = (text: string): string[] => text.split(/(?<!\\),/).map((name) => name.replaceAll('\\,', ',').trim());

export function profile(program: Command): void {
  withReadingOptions(program.command('profile'))
    .description('give exact figures about each column, and say what looks wrong')
    .argument('<rows...>', `${SUBJECT_HELP}; of several, or a folder, the keys are compared too`)
    .addOption(new Option('--basic', 'only the counts, min and max, in one query').conflicts(['keys', 'rows']))
    .option('--no-keep', 'do not keep this profile, nor compare it with the last')
    .addOption(new Option('--history', 'list the profiles that are kept').conflicts(['keys', 'rows', 'basic']))
    .option('--rows <figure>', 'show the rows behind a figure, such as email:nulls or "code:pattern=Xx 99"')
    .option('--keys <columns>', 'say whether these columns together are unique', names)
    .addOption(
      new Option('--determines <column>', 'say instead whether the keys determine this column').conflicts('overlap'),
    )
    .option('--overlap <rows>', 'say instead which keys these other rows have too')
    .option('--other-keys <columns>', 'their key columns, where those have other names', names)
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action(async (given: string[], _: unknown, command: Command) => {
      const opened = projectOrNone(command.optsWithGlobals());
      const options = command.optsWithGlobals<Options>();
      const { keys, determines, overlap, otherKeys, rows } = options;
      if (!keys && (determines ?? overlap) !== undefined)
        command.error('error: --determines and --overlap need --keys');
      if (otherKeys && overlap === undefined) command.error('error: --other-keys needs --overlap');
      const all = overlap === undefined ? given : [...given, overlap];
      await supervise(opened, options, (launch, progress) =>
        onSubjects(launch, all, options, progress, async (subjects, open) => {
          const { printHistory, printProfiles } = await import('./columns');
          if (options.history) return printHistory(launch, subjects, options);
          if (!keys && rows === undefined)
            return printProfiles(
              launch,
              subjects,
              open,
              { ...options, keep: options.keep && opened.isProject },
              progress,
            );
          const [subject] = subjects;
          if (!subject || subjects.length > (overlap === undefined ? 1 : 2))
            return command.error('error: --keys and --rows are about one table, step or file');
          const { printFigure, printStudy } = await import('./questions');
          const view = await open(subject);
          await (keys
            ? printStudy(view, subjects, options, progress)
            : printFigure(view, rows ?? '', options, progress));
        }),
      );
    });
}
