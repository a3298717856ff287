import { Option, type Command } from 'commander';
import { PROJECT_FILE } from '../engine/project/object-files';
import { Project } from '../engine/project/project';
import type { Launch } from '../engine/runtime/launch';
import type { Reading } from '../engine/tools/profile/subjects';
import type { DataView, Open } from '../engine/tools/view-data/data-view';
import type { Choice, Subject } from '../engine/tools/view-data/types';
import { findProjectFolder } from '../engine/workspace/project-folder';
import { openProject } from './open-project';
import type { SharedOptions } from './options';
import type { Progress } from './output/progress';
import { printRows } from './output/rows';

export const SUBJECT_HELP = 'DATASTORE.TABLE, DATAFLOW.STEP or a file';

/** Those that say how a file is read. */
export function withReadingOptions(command: Command): Command {
  return spellingOptions(command)
    .option('--format <name>', "a file's format (default: the one that a step gives it, or a proposed one)")
    .addOption(
      new Option('--as-text', "read all of a file's columns as text, whatever its format").conflicts('format'),
    );
}

/** What may have to be said of a file that has no format. */
export function spellingOptions(command: Command): Command {
  return command
    .option('--encoding <name>', 'such as windows-1252 or utf-16 (default: utf-8)')
    .option('--delimiter <character>', 'what separates the fields', (text) => (/^(\\t|tab)$/i.test(text) ? '\t' : text))
    .option('--header', 'the first row names the columns')
    .option('--no-header', 'the first row is data');
}

/** A file can be looked at without a project. */
export function projectOrNone(options: SharedOptions): { folder: string; project: Project; isProject: boolean } {
  const isProject = options.project !== undefined || findProjectFolder(process.cwd()) !== undefined;
  return {
    ...(isProject
      ? openProject(options)
      : { folder: process.cwd(), project: new Project([[PROJECT_FILE, 'version: 1']]) }),
    isProject,
  };
}

/** Does work on the rows that these names stand for. */
export async function onSubjects<T>(
  launch: Launch,
  names: readonly string[],
  { format, asText, encoding, delimiter, header }: Reading,
  progress: Progress,
  work: (subjects: readonly Subject[], open: Open) => Promise<T>,
): Promise<T> {
  const { subjectsNamed, withSubjects } = await import('../engine/tools/profile/subjects');
  const subjects: Subject[] = [];
  for (const name of names)
    subjects.push(...(await subjectsNamed(launch, name, { format, asText, encoding, delimiter, header })));
  progress.begin(names.join(', '));
  return withSubjects(launch, subjects, (message) => progress.say(`warning: ${message}`), work);
}

export async function printChosen(
  view: DataView,
  choice: Choice,
  options: SharedOptions,
  progress: Progress,
): Promise<void> {
  // A failure has to come before the header does.
  await view.page(choice, 0, true);
  progress.stop();
  await printRows({ columns: view.relation.columns, batches: view.batches(choice) }, options);
}
