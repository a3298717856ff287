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

/** A key is a column without NULLs and repeats. What refers to it has its name, or its table's and its own. */
export async function referencesAmong(all: readonly Profiled[], open: Open): Promise<Reference[]> {
  const references: Reference[] = [];
  for (const to of all) {
    const owner = looseKey('file' in to.subject ? stemOf(to.title) : to.title.replace(/.*\./, '')).replace(/s$/, '');
    for (const key of to.columns.filter(({ rows, distinct }) => rows > 1 && distinct === rows)) {
      const own = looseKey(key.name);
      // Every table has an id and a name of its own.
      const names = [...(/^(id|key|code|name)$/.test(own) ? [] : [own]), owner + own];
      for (const from of all.filter((each) => each !== to)) {
        const column = from.columns.find(({ name }) => names.includes(looseKey(name)));
        if (!column) continue;
        const study = {
          kind: 'overlap',
          columns: [column.name],
          other: { subject: to.subject, columns: [key.name] },
        } as const;
        const [matched, unmatched, , missing] = (await outcomeOf(study, await open(from.subject))).lines;
        if (!matched || !unmatched || !missing || matched.rows <= unmatched.rows) continue;
        // Of two keys, the one that has all the other's values is the one referred to.
        const isLarger = column.distinct === column.rows && missing.keys === 0 && unmatched.keys > 0;
        if (!isLarger) references.push({ from, column, to, key, unmatched });
      }
    }
  }
  return references;
}
