import type { Column } from '../algebra/column';
import { notesOfKind, type Drafts } from '../editor/drafts';
import type { Reading } from '../expressions/notes';
import { linkParts } from '../syntax/links';
import { findNamed, namesOf, sameName } from '../syntax/names';
import { outputsIn } from './outputs';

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
  const outputs = [...outputsIn(notes), ...readings.map(({ link: { value }, rows }) => ({ name: value, rows }))];
  const picked = findNamed(findNamed(outputs, link)?.rows.columns ?? [], name);
  const found = picked ? [...upstream(readings, link, picked), ...downstream(readings, link, picked)] : [];
  return found.map(([{ link: read, reader }, columns]) => ({
    link: read.value,
    reader,
    columns: namesOf([...columns]),
  }));
}

/** Each step is asked by itself, since two branches may carry one column and only one of them use it. */
function upstream(readings: readonly Reading[], link: string, picked: Column): Map<Reading, Set<Column>> {
  const found = new Map<Reading, Set<Column>>();
  const wanted: [string, Column][] = [[link, picked]];
  for (const [output, column] of wanted) {
    const inputs = readings.filter(({ reader }) => sameName(reader, linkParts(output).step));
    const origins = new Set([column]);
    for (const origin of origins) {
      const carriers = inputs.filter(({ rows }) => rows.columns.includes(origin));
      if (carriers.length === 0) for (const earlier of origin.derivedFrom) origins.add(earlier);
      for (const carrier of carriers.filter((each) => !found.get(each)?.has(origin))) {
        found.set(carrier, (found.get(carrier) ?? new Set<Column>()).add(origin));
        wanted.push([carrier.link.value, origin]);
      }
    }
  }
  return found;
}

function downstream(readings: readonly Reading[], link: string, picked: Column): Map<Reading, Set<Column>> {
  const derived = new Map([[picked, true]]);
  const isDerived = (column: Column): boolean =>
    derived.get(column) ?? derived.set(column, column.derivedFrom.some(isDerived)).get(column) ?? false;
  const found = new Map<Reading, Set<Column>>();
  const reached = new Set(readings.filter((each) => sameName(each.link.value, link)));
  for (const reading of reached) {
    const columns = reading.rows.columns.filter(isDerived);
    if (columns.length === 0) continue;
    found.set(reading, new Set(columns));
    for (const next of readings) if (sameName(linkParts(next.link.value).step, reading.reader)) reached.add(next);
  }
  return found;
}
