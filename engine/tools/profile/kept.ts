import type { Launch } from '../../runtime/launch';
import { findNamed } from '../../syntax/names';
import { Series } from '../../workspace/series';
import type { Subject } from '../view-data/types';
import { quoted } from './findings';
import { titleOf } from './subjects';
import type { KeptProfile } from './types';

type Figures = KeptProfile['columns'][number];

const COMPARED = {
  type: 'type',
  rows: 'rows',
  nulls: 'nulls',
  distinct: 'distinct',
  smallest: 'min',
  largest: 'max',
  blanks: 'blanks',
  zeros: 'zeros',
} as const;

export function profilesOf({ project, folder, configuration }: Launch, subject: Subject): Series<KeptProfile> {
  const isText = 'file' in subject && subject.format === undefined && !subject.isTyped;
  const how = 'file' in subject ? [isText && 'as text', subject.only].filter(Boolean) : [];
  return new Series(folder, 'profiles_v1', [titleOf(project, subject), ...how].join(' '), configuration);
}

/** Keeps the figures, and says of each column how it differs from the profile before. */
export function keep<T extends Figures>(
  series: Series<KeptProfile>,
  columns: readonly T[],
): { earlier?: KeptProfile; columns: (T & { changes?: string[] })[] } {
  // A basic profile has too little to compare a whole one with.
  const isWhole = (own: readonly Figures[]): boolean => own.some(({ patterns }) => patterns);
  const all = series.all();
  const earlier = (isWhole(columns) && all.findLast((each) => isWhole(each.columns))) || all.at(-1);
  series.add({
    time: new Date().toISOString(),
    columns: columns.map(
      ({ name, type, isNumber, rows, nulls, distinct, smallest, largest, blanks, zeros, patterns }) => {
        return { name, type, isNumber, rows, nulls, distinct, smallest, largest, blanks, zeros, patterns };
      },
    ),
  });
  return {
    earlier,
    columns: columns.map((column) => ({
      ...column,
      changes: earlier && changesOf(column, findNamed(earlier.columns, column.name)),
    })),
  };
}

function changesOf(now: Figures, before: Figures | undefined): string[] {
  if (!before) return ['new column'];
  const changes = (Object.keys(COMPARED) as (keyof typeof COMPARED)[]).flatMap((key) => {
    const [was, is] = [before[key], now[key]];
    return was === undefined || is === undefined || was === is
      ? []
      : [`${COMPARED[key]} ${was ?? 'NULL'} → ${is ?? 'NULL'}`];
  });
  const { patterns: known } = before;
  // Only the commonest are kept, so a pattern is new for sure only if those were all.
  const wereAll = known?.reduce((sum, { count }) => sum + count, 0) === before.rows - before.nulls;
  const fresh = (wereAll && now.patterns?.filter(({ value }) => !known?.some((each) => each.value === value))) || [];
  return [...changes, ...fresh.map(({ value }) => `new pattern ${quoted(value)}`)];
}
