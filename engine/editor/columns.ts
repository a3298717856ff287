import type { Column } from '../algebra/column';
import { columnEntities, type ColumnEntity, type Note } from '../expressions/notes';
import type { Stream } from '../idioms/stream';
import { tables } from '../project/tables';
import { Unit } from '../project/unit';
import { qualifierOf } from '../syntax/links';
import { findNamed, sameName } from '../syntax/names';
import { encloses } from '../syntax/place';
import { notesOfKind, type Drafts } from './drafts';
import { keyOf, type Mention } from './mentions';
import { isTable } from './references';
import { spotAt, stepAround } from './spots';

export interface Columns {
  /** Says which, where there are several lists. */
  readonly title?: string;
  readonly columns: readonly ColumnEntity[];
}

/** The columns of the step, output, input, table or format that a name stands for. */
export function columnsOf(drafts: Drafts, { entity, file, span }: Mention): Columns[] {
  const { sources } = drafts;
  const object = sources.objectIn(entity.place.file);
  if (!object) return [];
  if (isTable(entity))
    return [
      {
        columns: columnEntities(
          tables.find({ value: entity.name, span }, new Unit(sources, object, undefined))?.columns ?? [],
        ),
      },
    ];
  if (entity.kind === 'object')
    return object.kind === 'format'
      ? [{ columns: columnEntities(sources.definition('format', object).value?.columns ?? []) }]
      : [];

  const notes = drafts.notes(entity.kind === 'output' ? file : object.file);
  const readings = notesOfKind(notes, 'reads');
  if (entity.kind === 'step') {
    const { outputs = [] } = notesOfKind(notes, 'binds').find(({ step }) => step.span === entity.place.span) ?? {};
    const loaded =
      outputs.length > 0
        ? []
        : readings.filter(({ reader }) => reader === entity.name).map(({ rows }) => listed(rows, 'It is given'));
    return [...outputs.map(({ name, rows }) => listed(rows, name && `${entity.name}.${name}`)), ...loaded];
  }
  const spot = spotAt(drafts, file, span.start);
  const step = spot && stepAround(spot)?.key;
  const isNamed = ({ link, reader }: (typeof readings)[number]): boolean =>
    sameName(qualifierOf(link.value), entity.name) && (reader === step?.value || entity.kind === 'input');
  const own = notesOfKind(notes, 'binds')
    .find((each) => each.step.span === step?.span)
    ?.outputs.find(({ name }) => name === entity.name);
  const rows = (
    readings.find(({ link }) => encloses(link.span, span)) ??
    readings.find(isNamed) ??
    own ??
    readings.find(({ reader }) => !step && reader === entity.name)
  )?.rows;
  return rows && entity.kind !== 'alias' ? [listed(rows)] : [];
}

/** A column that a step makes, as its output has it. */
export function columnAt(drafts: Drafts, { entity, file, span, isDeclaration }: Mention): ColumnEntity | undefined {
  const spot = isDeclaration ? spotAt(drafts, file, span.start) : undefined;
  const step = spot && stepAround(spot)?.key.span;
  return step && outputColumns(drafts.notes(file), step.start).find((each) => keyOf(each) === keyOf(entity));
}

/** The columns of tables, formats and generators that its value comes from. */
export function sourcesOf({ derivedFrom }: Pick<Column, 'derivedFrom'>): Column[] {
  const reached = new Set(derivedFrom);
  for (const column of reached) for (const earlier of column.derivedFrom) reached.add(earlier);
  const sources = [...reached].filter(
    (column) =>
      column.name !== '' &&
      column.derivedFrom.every(({ name, derivedFrom: earlier }) => name === '' && earlier.length === 0),
  );
  return sources.filter(
    (column) =>
      findNamed(
        sources.filter(({ origin }) => origin.span === column.origin.span),
        column.name,
      ) === column,
  );
}

function outputColumns(notes: readonly Note[], stepStart: number): ColumnEntity[] {
  const { outputs = [] } = notesOfKind(notes, 'binds').find(({ step }) => step.span.start === stepStart) ?? {};
  return outputs.flatMap(({ rows }) => listed(rows).columns);
}

function listed({ columns, relation }: Stream, title?: string): Columns {
  return { title, columns: columnEntities(columns, relation) };
}
