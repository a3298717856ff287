import type { Column } from '../algebra/column';
import { notesOfKind, type Drafts } from '../editor/drafts';
import { linkParts } from '../syntax/links';
import { findNamed, nameKey, namesOf } from '../syntax/names';

/** A stretch of a column's path: a link that a step reads, with the columns on it that are part of the path. */
export interface Stretch {
  readonly link: string;
  readonly reader: string;
  readonly columns: readonly string[];
}

/** The links over which a column's value comes, and those over which it goes on into other columns. */
export function columnPath(drafts: Drafts, file: string, link: string, name: string): Stretch[] {
  const notes = drafts.notes(file);
  const readings = notesOfKind(notes, 'reads');
  const outputs = [
    ...notesOfKind(notes, 'binds').flatMap(({ step, outputs: own }) =>
      own.map(({ name: output, rows }) => ({ name: output ? `${step.value}.${output}` : step.value, rows })),
    ),
    ...readings.map(({ link: { value }, rows }) => ({ name: value, rows })),
  ];
  const picked = findNamed(findNamed(outputs, link)?.rows.columns ?? [], name);
  if (!picked) return [];

  const origins = new Set([picked]);
  for (const column of origins) for (const earlier of column.derivedFrom) origins.add(earlier);
  const derived = new Map([[picked, true]]);
  const isDerived = (column: Column): boolean =>
    derived.get(column) ?? derived.set(column, column.derivedFrom.some(isDerived)).get(column) ?? false;

  const giverOf = (read: string): string => nameKey(linkParts(read).step);
  const stretches: Stretch[] = [];
  const walk = (isOnPath: (column: Column) => boolean, isUpstream: boolean): void => {
    const reached = new Set([giverOf(link)]);
    for (const step of reached) {
      for (const {
        link: { value },
        reader,
        rows,
      } of readings) {
        const [near, far] = isUpstream ? [nameKey(reader), giverOf(value)] : [giverOf(value), nameKey(reader)];
        const isOtherOutput = !isUpstream && near === giverOf(link) && nameKey(value) !== nameKey(link);
        const columns = near === step && !isOtherOutput ? namesOf(rows.columns.filter(isOnPath)) : [];
        if (columns.length > 0 && reached.add(far)) stretches.push({ link: value, reader, columns });
      }
    }
  };
  walk((column) => origins.has(column), true);
  walk(isDerived, false);
  return stretches;
}
