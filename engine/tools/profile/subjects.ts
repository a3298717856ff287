import { readdirSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { Failure, failureOf } from '../../algebra/failure';
import { formatOfExtension } from '../../algebra/storage';
import { exactPath } from '../../connectors/files/mask';
import { formattedFiles } from '../../designer/formatted-files';
import type { Project } from '../../project/project';
import { fileOf, makersByTable, tableKey, withoutMain } from '../../project/tables';
import type { Launch } from '../../runtime/launch';
import { namesOf, suggestion } from '../../syntax/names';
import type { Answers } from '../import-file/types';
import { importTables } from '../tables/import';
import type { Open } from '../view-data/data-view';
import { withViews } from '../view-data/opener';
import type { Subject } from '../view-data/types';
import { fitted } from './fitting';

export function titleOf({ sources }: Project, subject: Subject): string {
  if ('link' in subject) return `${sources.objectIn(subject.dataflow)?.name}.${subject.link}`;
  return 'table' in subject ? withoutMain(subject.table) : subject.file;
}

/** How files are to be read. The answers are for one that has no format. */
export interface Reading extends Answers {
  readonly format?: string;
  readonly asText?: boolean;
}

/** What a user means by `DS.table`, `DATAFLOW.STEP`, a file or a mask. A folder stands for each of its data files. */
export async function subjectsNamed(
  launch: Launch,
  written: string,
  { format, asText, ...answers }: Reading,
): Promise<Subject[]> {
  const { project, folder } = launch;
  const { sources } = project;
  const [, owner = '', rest = ''] = /^([^.]+)\.(.+)$/s.exec(written) ?? [];
  const found = statSync(written, { throwIfNoEntry: false });
  const ofFile = (path: string): Subject => {
    const file = relative(folder, resolve(path)).replaceAll('\\', '/');
    const known = formattedFiles(sources).filter(({ pattern }) => new RegExp(pattern, 'i').test(file));
    const own = format ?? (new Set(known.map((each) => each.format)).size === 1 ? known[0]?.format : undefined);
    return { file: found ? exactPath(file) : file, format: asText ? undefined : own, isTyped: !asText, answers };
  };
  if (found?.isDirectory()) {
    const files = readdirSync(written).filter((name) => formatOfExtension(name) && !/^[.~]/.test(name));
    if (files.length === 0)
      throw new Failure('file_access', `${written} has no data files. Its folders are not looked into.`);
    return files.sort().map((name) => ofFile(join(written, name)));
  }
  const dataflow = found ? undefined : sources.find('runnable', owner);
  if (!found && sources.find('datastore', owner)) {
    // A table that has no file is taken as its database has it.
    if (!fileOf(written, sources) && !makersByTable(sources).has(tableKey(written)))
      for (const [file, text] of (await importTables(launch, owner, [rest])).texts) sources.set(file, text);
    return [{ table: written }];
  }
  if (dataflow) return [{ dataflow: dataflow.file, link: rest }];
  if (found ?? /[*?[]/.test(written)) return [ofFile(written)];
  const owners = namesOf([
    ...sources.all('datastore'),
    ...sources.all('runnable').filter(({ kind }) => kind === 'dataflow'),
  ]);
  const advice = formatOfExtension(written)
    ? ''
    : ` Write DATASTORE.TABLE, DATAFLOW.STEP or a path.${suggestion(owner, owners)}`;
  throw new Failure('file_access', `There is no file, table or step '${written}'.${advice}`);
}

/** Of more than two files, one that cannot be read is left out. */
export function withSubjects<T>(
  launch: Launch,
  given: readonly Subject[],
  onWarning: (message: string) => void,
  work: (subjects: readonly Subject[], open: Open) => Promise<T>,
): Promise<T> {
  return withViews(launch, given, onWarning, async (open) => {
    const subjects: Subject[] = [];
    for (const subject of given) {
      try {
        subjects.push(
          'file' in subject && subject.format === undefined ? await fitted(subject, open, onWarning) : subject,
        );
      } catch (error) {
        const failure = failureOf(error);
        if (failure?.failureClass !== 'file_format' || given.length < 3) throw error;
        onWarning(`${failure.reason} So that file is left out.`);
      }
    }
    return work(subjects, open);
  });
}
