import type { Command } from 'commander';
import { freeFileFor } from '../../engine/editor/actions/new-files';
import type { Reading } from '../../engine/tools/profile/subjects';
import { openFolder, supervise, writeChanges } from '../open-project';
import type { SharedOptions } from '../options';
import { onSubjects, SUBJECT_HELP, withReadingOptions } from '../subjects';

export function cleansing(program: Command): void {
  const group = program.command('cleansing').description('make cleansing files');
  withReadingOptions(group.command('draft'))
    .description("draft a cleansing file from a column's words")
    .argument('<rows>', SUBJECT_HELP)
    .argument('<column>')
    .requiredOption('--name <name>', 'the name of the new file')
    .action(async (rows: string, column: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { name: string } & Reading>();
      const opened = openFolder(options);
      const file = freeFileFor(opened.project, { name: options.name, kind: 'cleansing' });
      const { cleansingDraft } = await import('../../engine/tools/quality/cleansing-draft');
      await supervise(opened, options, async (launch, progress) => {
        const text = await onSubjects(launch, [rows], options, progress, async ([subject, other], open) =>
          subject && !other
            ? cleansingDraft(await open(subject), column)
            : command.error('error: name one file, and no folder'),
        );
        writeChanges(opened, { texts: [[file, text]], notes: [] }, progress);
      });
    });
}
