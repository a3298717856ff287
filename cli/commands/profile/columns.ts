import { BIGINT, decimal, VARCHAR } from '../../../engine/algebra/types';
import type { Launch } from '../../../engine/runtime/launch';
import { counted } from '../../../engine/syntax/counted';
import { findNamed } from '../../../engine/syntax/names';
import { basicsOf, profileOf } from '../../../engine/tools/profile';
import { figureText } from '../../../engine/tools/profile/figure-text';
import { keep, profilesOf } from '../../../engine/tools/profile/kept';
import { referencesAmong, type Profiled, type Reference } from '../../../engine/tools/profile/references';
import { titleOf } from '../../../engine/tools/profile/subjects';
import type { Basics, ColumnProfile, Common } from '../../../engine/tools/profile/types';
import type { Open } from '../../../engine/tools/view-data/data-view';
import type { Subject } from '../../../engine/tools/view-data/types';
import type { Progress } from '../../output/progress';
import { printRecords } from '../../output/records';
import type { Options } from './index';

const BASICS = {
  column: VARCHAR,
  rows: BIGINT,
  nulls: BIGINT,
  distinct: BIGINT,
  min: VARCHAR,
  max: VARCHAR,
  type: VARCHAR,
};
const MORE = {
  ...{
    blanks: BIGINT,
    zeros: BIGINT,
    median: VARCHAR,
    min_length: BIGINT,
    max_length: BIGINT,
    mean_length: decimal(12, 1),
  },
  ...{ values: VARCHAR, patterns: VARCHAR, words: VARCHAR },
};
const LAST = { findings: VARCHAR, changes: VARCHAR, source: VARCHAR };
const MOST_LISTED = 5;

type Figures = Basics & Partial<ColumnProfile>;

export async function printProfiles(
  launch: Launch,
  subjects: readonly Subject[],
  open: Open,
  options: Options,
  progress: Progress,
): Promise<void> {
  const all: Profiled<Figures>[] = [];
  for (const subject of subjects) {
    const [view, title] = [await open(subject), titleOf(launch.project, subject)];
    const figures: readonly Figures[] = options.basic ? await basicsOf(view) : (await profileOf(view)).columns;
    const { columns, earlier } = options.keep
      ? keep(profilesOf(launch, subject), figures)
      : { columns: figures, earlier: undefined };
    for (const { name } of earlier?.columns.filter((each) => !findNamed(columns, each.name)) ?? [])
      progress.say(`${title} had a column ${name} on ${earlier?.time.slice(0, 10)}.`);
    all.push({ subject, title, columns });
  }
  const references = await referencesAmong(all, open);
  const found = all.flatMap(({ title, columns }) =>
    columns.map((column) => ({
      title,
      column,
      findings: [
        ...(column.findings ?? []).map(({ message, figure }) => ({ message, flags: `--rows "${figureText(figure)}"` })),
        ...references.filter((each) => each.column === column && each.unmatched.keys > 0).map(findingOf),
      ],
    })),
  );
  progress.stop();
  const records = found.map(({ title, column, findings }) => ({
    ...recordOf(column),
    findings: findings.map(({ message }) => message).join(' ') || null,
    source: title,
  }));
  await (options.basic
    ? printRecords({ ...BASICS, ...LAST }, records, options)
    : printRecords({ ...BASICS, ...MORE, ...LAST }, records, options));
  for (const { title, column, findings } of found)
    for (const { message, flags } of findings)
      console.error(`${title}, ${column.name}: ${message} See them with ${flags}`);
}

export function printHistory(launch: Launch, subjects: readonly Subject[], options: Options): Promise<void> {
  const records = subjects.flatMap((subject) =>
    profilesOf(launch, subject)
      .all()
      .flatMap(({ time, columns }) =>
        columns.map((column) => ({ ...recordOf(column), time, source: titleOf(launch.project, subject) })),
      ),
  );
  return printRecords(
    { ...BASICS, blanks: BIGINT, zeros: BIGINT, patterns: VARCHAR, time: VARCHAR, source: VARCHAR },
    records,
    options,
  );
}

const inList = (name: string): string => name.replaceAll(',', '\\,');

function findingOf({ column, to, key, unmatched: { keys, rows, examples } }: Reference): {
  message: string;
  flags: string;
} {
  const listed = examples.join(', ') + (keys > examples.length ? ' and more' : '');
  return {
    message: `${to.title} has no ${key.name} for ${counted(rows, 'row')}: ${listed}.`,
    flags: `--keys "${inList(column.name)}" --overlap "${to.title}" --other-keys "${inList(key.name)}" --rows unmatched`,
  };
}

function recordOf(
  column: Figures,
): Partial<Record<keyof typeof BASICS | keyof typeof MORE | 'changes', string | number | null>> {
  const { name, rows, nulls, distinct, smallest, largest, type, blanks, zeros, median, lengths } = column;
  const listed = (all: readonly Common[] = []): string | null =>
    all
      .slice(0, MOST_LISTED)
      .map(({ value, count }) => `${value} (${count})`)
      .join('; ') || null;
  return {
    ...{ column: name, rows, nulls, distinct, min: smallest, max: largest, type, blanks, zeros, median: median?.value },
    ...{ min_length: lengths?.shortest, max_length: lengths?.longest, mean_length: lengths?.mean },
    ...{ values: listed(column.commonest), patterns: listed(column.patterns), words: listed(column.words) },
    changes: column.changes?.join('; ') || null,
  };
}
