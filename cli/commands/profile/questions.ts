import { Failure } from '../../../engine/algebra/failure';
import { BIGINT, VARCHAR } from '../../../engine/algebra/types';
import { findNamed, namesOf, sameName } from '../../../engine/syntax/names';
import { profileOfColumn } from '../../../engine/tools/profile/column';
import { figureOf } from '../../../engine/tools/profile/figure-text';
import { outcomeOf } from '../../../engine/tools/profile/studies';
import type { Study } from '../../../engine/tools/profile/types';
import type { DataView } from '../../../engine/tools/view-data/data-view';
import type { DataColumn, Subject } from '../../../engine/tools/view-data/types';
import type { Progress } from '../../output/progress';
import { printRecords } from '../../output/records';
import { printChosen } from '../../subjects';
import type { Options } from './index';

const EVERYTHING = { filters: [], sort: [] };

/** Prints the rows behind `COLUMN:FIGURE`. */
export async function printFigure(
  view: DataView,
  written: string,
  options: Options,
  progress: Progress,
): Promise<void> {
  // A name may hold a colon, and so may a pattern.
  const known = view.columns.findLast(({ name }) => sameName(written.slice(0, name.length + 1), `${name}:`));
  if (!written.includes(':')) throw new Failure('execution', 'Write --rows COLUMN:FIGURE, such as --rows email:nulls.');
  const at = view.find(known?.name ?? written.slice(0, written.indexOf(':')));
  const column = view.columns[at] as DataColumn;
  const profile = (): ReturnType<typeof profileOfColumn> =>
    view.counting([], [at], (counts) => profileOfColumn(column, counts));
  const figure = await figureOf(column.name, written.slice(column.name.length + 1), profile);
  await printChosen(view, { ...EVERYTHING, figure }, options, progress);
}

/** Prints what is asked of `--keys`, or the rows of one of its lines. */
export async function printStudy(
  view: DataView,
  [subject, other]: readonly Subject[],
  options: Options,
  progress: Progress,
): Promise<void> {
  const { keys: columns = [], determines: dependent, otherKeys = columns, rows } = options;
  const study: Study = other
    ? { kind: 'overlap', columns, other: { subject: other, columns: otherKeys } }
    : dependent === undefined
      ? { kind: 'unique', columns }
      : { kind: 'determines', columns, dependent };
  const { verdict, lines } = await outcomeOf(study, view);
  if (rows === undefined) {
    progress.stop();
    const records = lines.map((line) => ({ ...line, figure: line.name, examples: line.examples.join('; ') || null }));
    await printRecords({ figure: VARCHAR, keys: BIGINT, rows: BIGINT, examples: VARCHAR }, records, options);
    return console.error(verdict);
  }
  const line = findNamed(lines, rows);
  if (!line) throw new Failure('execution', `There is no figure '${rows}'. Choose from ${namesOf(lines).join(', ')}.`);
  if (line.figure?.kind !== 'other' || !subject || !other)
    return printChosen(view, { ...EVERYTHING, figure: line.figure }, options, progress);
  const figure = { kind: 'unmatched', columns: otherKeys, other: { subject, columns } } as const;
  await printChosen(await view.open(other), { ...EVERYTHING, figure }, options, progress);
}
