import { isUnknownColumns, Nulls, type Column, type DeclaredColumn } from '../algebra/column';
import { nullsIn } from '../algebra/nulls';
import type { Relation } from '../algebra/relation';
import type { Type } from '../algebra/types';
import type { Stream } from '../idioms/stream';
import type { Located, Place, Span } from '../syntax/place';

/** Is told what the binder makes of each name, so that the editor never has to resolve one itself. */
export type Observer = (note: Note) => void;

export type Note =
  | { readonly kind: 'declares' | 'uses'; readonly name: Written; readonly entity: Entity }
  /** What could stand here. */
  | { readonly kind: 'offers'; readonly span: Span; readonly choices: () => Choice[] }
  /** No object of this kind has the name. */
  | { readonly kind: 'misses'; readonly name: Located<string>; readonly of: string }
  /** What is written here would best have this type. */
  | { readonly kind: 'expects'; readonly span: Span; readonly type: Type }
  /** The types that a function is given which does not exist. */
  | { readonly kind: 'passes'; readonly span: Span; readonly types: readonly Type[] }
  | Mapped
  | Pairing
  | Reading
  | BoundStep;

/** A name is its first occurrence in the span after `skip` characters, which leaves out quotes and other parts. */
export interface Written extends Located<string> {
  readonly skip?: number;
}

/** What a name can stand for. Two with one kind, name and place are the same. */
export type Entity = { readonly name: string; readonly place: Place } & (
  | { readonly kind: 'object'; readonly of: string }
  | { readonly kind: 'template table' | 'built-in' | 'configuration' | 'step' | 'output' | 'input' | 'alias' }
  | { readonly kind: 'variable'; readonly role: VariableRole; readonly type: Type }
  | { readonly kind: 'column'; readonly type: Type; readonly nulls: Nulls; readonly derivedFrom: readonly Column[] }
);

export type ColumnEntity = Extract<Entity, { kind: 'column' }>;

export type VariableRole =
  'parameter' | 'variable' | 'global' | 'substitution parameter' | 'stage variable' | 'audit label';

export interface Choice {
  readonly entity: Entity;
  /** What stands before its name and a dot. */
  readonly qualifier?: string;
  /** The input that a column belongs to. */
  readonly input?: string;
}

/** An entry of `select` or `add`. Without a `value` it takes the input column of its name. */
export interface Mapped {
  readonly kind: 'maps';
  readonly span: Span;
  readonly value?: Span;
  readonly column: Column;
}

/** A column of a link has to have its name, because it is matched with a `partner`, or ends up in a header or in data. */
export interface Pairing {
  readonly kind: 'pairs';
  readonly link: Span;
  readonly column: Pick<Column, 'name' | 'origin'>;
  readonly partner?: Pick<Column, 'name' | 'origin'>;
}

/** A step, or a container's output, reads a link. */
export interface Reading {
  readonly kind: 'reads';
  readonly link: Located<string>;
  readonly reader: string;
  readonly rows: Stream;
}

export interface BoundStep {
  readonly kind: 'binds';
  readonly step: Located<string>;
  /** The main output has no name. */
  readonly outputs: readonly { readonly name?: string; readonly rows: Stream }[];
  /** For a target: the columns that it may be given. */
  readonly takes?: readonly DeclaredColumn[];
}

/** The place of what no file declares. */
export const NOWHERE: Place = { file: '', span: { start: 0, end: 0 } };

export function columnEntity(column: Column | DeclaredColumn, rows?: Relation): ColumnEntity {
  const { name, type, origin } = column;
  const place = { file: origin.file, span: origin.span };
  if ('nullable' in column) {
    return {
      kind: 'column',
      name,
      type,
      place,
      nulls: column.nullable ? Nulls.Declared : Nulls.Never,
      derivedFrom: [],
    };
  }
  const nulls = rows ? nullsIn(rows, column) : (column.nulls ?? Nulls.Unproven);
  return { kind: 'column', name, type, place, nulls, derivedFrom: column.derivedFrom };
}

export function columnEntities(columns: readonly (Column | DeclaredColumn)[], rows?: Relation): ColumnEntity[] {
  return columns.filter((column) => !isUnknownColumns(column)).map((column) => columnEntity(column, rows));
}

export function declares(entity: Entity, span: Span = entity.place.span): Note {
  return { kind: 'declares', name: { value: entity.name, span }, entity };
}

export function uses(entity: Entity, span: Span, skip?: number): Note {
  return { kind: 'uses', name: { value: entity.name, span, skip }, entity };
}

export function offers(span: Span, entities: () => readonly Entity[]): Note {
  return { kind: 'offers', span, choices: () => entities().map((entity) => ({ entity })) };
}
