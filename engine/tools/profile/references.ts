import { stemOf } from '../../designer/names';
import { looseKey } from '../../syntax/names';
import type { Open } from '../view-data/data-view';
import type { Subject } from '../view-data/types';
import { outcomeOf } from './studies';
import type { Basics, OutcomeLine } from './types';

export interface Profiled<T extends Basics = Basics> {
  readonly subject: Subject;
  readonly title: string;
  readonly columns: readonly T[];
}

/** A column whose values are mostly those of another's key. */
export interface Reference {
  readonly from: Profiled;
  readonly column: Basics;
  readonly to: Profiled;
  readonly key: Basics;
  readonly unmatched: OutcomeLine;
}

/** A key is a column without NULLs and repeats. What refers to it has its name in its own, or its table's and its name. */
export async function referencesAmong(all: readonly Profiled[], open: Open): Promise<Reference[]> {
  const references: Reference[] = [];
  for (const to of all) {
    for (const key of to.columns.filter(({ rows, distinct }) => rows > 1 && distinct === rows)) {
      const names = namesFor(key, to);
      for (const from of all) {
        for (const column of from.columns.filter(
          (each) => each !== key && names.some((name) => looseKey(each.name).includes(name)),
        )) {
          const study = {
            kind: 'overlap',
            columns: [column.name],
            other: { subject: to.subject, columns: [key.name] },
          } as const;
          const [matched, unmatched, , missing] = (await outcomeOf(study, await open(from.subject))).lines;
          if (!matched || !unmatched || !missing || matched.rows <= unmatched.rows) continue;
          // Of two keys, the one that has all the other's values is the one referred to.
          const isLarger =
            looseKey(column.name) === looseKey(key.name) &&
            column.distinct === column.rows &&
            missing.keys === 0 &&
            unmatched.keys > 0;
          if (!isLarger) references.push({ from, column, to, key, unmatched });
        }
      }
    }
  }
  return references;
}

function namesFor(key: Basics, { subject, title }: Profiled): string[] {
  const [own, owner] = [looseKey(key.name), looseKey('file' in subject ? stemOf(title) : title.replace(/.*\./, ''))];
  const singulars = [owner, owner.replace(/s$/, ''), owner.replace(/es$/, ''), owner.replace(/ies$/, 'y')];
  // Every table has an id and a name of its own, and every file without a header a first column.
  return [
    ...(/^(id|key|code|name|no|nr|column\d+)$/.test(own) ? [] : [own]),
    ...singulars.map((each) => each + own),
  ].filter(Boolean);
}
