import type { Column } from '../algebra/column';
import { isNested } from '../algebra/nested';
import { described, describedAll, type ColumnEntity, type Naming, type Rows } from '../expressions/notes';
import { tables } from '../project/tables';
import { Unit } from '../project/unit';
import { encloses } from '../syntax/place';
import { notesOfKind, type Drafts } from './drafts';
import { keyOf, keyOfColumn, type Mention } from './mentions';
import { isTable } from './references';

export interface Columns {
  /** Says which, where there are several lists. */
  readonly title?: string;
  readonly columns: readonly ColumnEntity[];
}

/** The columns of the step, output, input, table or format that a name stands for. */
export function columnsOf(drafts: Drafts, mention: Mention): Columns[] {
  const { sources } = drafts;
  const { entity, span } = mention;
  const object = sources.objectIn(entity.place.file);
  if (!object) return [];
  if (isTable(entity) || entity.kind === 'object') {
    const table = isTable(entity)
      ? tables.find({ value: entity.name, span }, new Unit(sources, object, undefined))
      : undefined;
    const stored = object.kind === 'format' ? sources.definition('format', object).value : table;
    return stored ? [listed(stored)] : [];
  }
  if (entity.kind !== 'step') {
    const rows = noteOf(drafts, mention)?.rows;
    return rows ? [listed(rows)] : [];
  }
  const notes = drafts.notes(object.file);
  const { outputs = [] } = notesOfKind(notes, 'binds').find(({ step }) => encloses(step.span, entity.place.span)) ?? {};
  if (outputs.length > 0) return outputs.map(({ name, rows }) => listed(rows, name && `${entity.name}.${name}`));
  return notesOfKind(notes, 'reads')
    .filter(({ reader }) => reader === entity.name)
    .map(({ rows }) => listed(rows, 'It is given'));
}

/** The column as it is at this place. One that a step makes is as the step's output has it. */
export function columnAt(drafts: Drafts, mention: Mention): ColumnEntity | undefined {
  const { column, rows } = noteOf(drafts, mention) ?? {};
  if (column && (rows || 'nullable' in column)) return described(column, rows?.relation);
  const key = keyOf(mention.entity);
  for (const { rows: output } of notesOfKind(drafts.notes(mention.file), 'binds').flatMap(({ outputs }) => outputs)) {
    const made = output.columns.find((each) => keyOfColumn(each) === key);
    if (made) return described(made, output.relation);
  }
  return undefined;
}

/** The columns of tables, formats and generators that its value comes from. */
export function sourcesOf({ derivedFrom }: Pick<Column, 'derivedFrom'>): Column[] {
  // Where just a part of a nested column is read, that part is the source.
  const closest = (columns: readonly Column[]): readonly Column[] =>
    columns.some(({ isMember }) => isMember)
      ? columns.filter(({ isMember, type }) => isMember ?? !isNested(type))
      : columns;
  const reached = new Set(closest(derivedFrom));
  for (const column of reached) for (const earlier of closest(column.derivedFrom)) reached.add(earlier);
  const isCounter = (column: Column): boolean => column.name === '' && column.derivedFrom.length === 0;
  const sources = [...reached].filter((column) => column.name !== '' && column.derivedFrom.every(isCounter));
  return [...new Map(sources.map((column) => [keyOfColumn(column), column])).values()];
}

function noteOf(drafts: Drafts, { file, span, entity, isDeclaration }: Mention): Naming | undefined {
  return notesOfKind(drafts.notes(file), isDeclaration ? 'declares' : 'uses').find(
    (note) => encloses(note.name.span, span) && keyOf(note.entity) === keyOf(entity),
  );
}

function listed(rows: Rows, title?: string): Columns {
  return { title, columns: describedAll(rows) };
}
