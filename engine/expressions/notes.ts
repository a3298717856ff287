import { isUnknownColumns, sourceColumn, type Column, type DeclaredColumn, type Nulls } from '../algebra/column';
import { nullsIn } from '../algebra/nulls';
import type { Relation } from '../algebra/relation';
import type { Type } from '../algebra/types';
import type { Stream } from '../idioms/stream';
import type { Located, Place, Span } from '../syntax/place';

/** Is told what the binder makes of each name, so that the editor never has to resolve one itself. */
export type Observer = (note: Note) => void;

export type Note =
  | Naming
  /** What could stand here. A step `guesses` for its whole span, for the places that it is too unfinished to get to. */
  | { readonly kind: 'offers' | 'guesses'; readonly span: Span; readonly choices: () => Choice[] }
  /** No object of this kind has the name. */
  | { readonly kind: 'misses'; readonly name: Located<string>; readonly of: string }
  /** What is written here would best have this type. */
  | { readonly kind: 'expects'; readonly span: Span; readonly type: Type }
  /** The types that an object is given, for the case that it does not exist. */
  | { readonly kind: 'passes'; readonly span: Span; readonly types: readonly Type[] }
  | Mapped
  | Pairing
  | Reading
  | BoundStep;

export interface Naming {
  readonly kind: 'declares' | 'uses';
  readonly name: Written;
  readonly entity: Entity;
  /** The rows that an output or an input has, or that a column is read from. */
  readonly rows?: Rows;
  readonly column?: Column | DeclaredColumn;
}

/** Columns, and where they are not a table's or a format's, the rows that have them. */
export interface Rows {
  readonly columns: readonly (Column | DeclaredColumn)[];
  readonly relation?: Relation;
}

/** A name is its first occurrence in the span after `skip` characters, which leaves out quotes and other parts. */
export interface Written extends Located<string> {
  readonly skip?: number;
}

/** What a name can stand for. Two with one kind, name and place are the same. */
export type Entity = { readonly name: string; readonly place: Place } & (
  | { readonly kind: 'object'; readonly of: string }
  | {
      readonly kind:
        | 'template table'
        | 'built-in'
        | 'configuration'
        | 'step'
        | 'output'
        | 'input'
        | 'alias'
        | 'binding'
        | 'vault part';
    }
  | { readonly kind: 'variable'; readonly role: VariableRole; readonly type: Type }
  | { readonly kind: 'column'; readonly type: Type; readonly nulls?: Nulls; readonly derivedFrom: readonly Column[] }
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
  readonly outputs: readonly { readonly name?: string; readonly rows: Stream; readonly place?: Place }[];
  /** Set where it is too faulty to tell its outputs. */
  readonly isFaulty: boolean;
  /** For a target: the columns that it may be given. */
  readonly takes?: readonly DeclaredColumn[];
}

/** The place of what no file declares. */
export const NOWHERE: Place = { file: '', span: { start: 0, end: 0 } };

export function columnEntity(column: Column | DeclaredColumn): ColumnEntity {
  const { name, type, origin } = column;
  const derivedFrom = 'derivedFrom' in column ? column.derivedFrom : [];
  return { kind: 'column', name, type, place: { file: origin.file, span: origin.span }, derivedFrom };
}

/** The same, with whether it can be NULL in these rows. That takes work, and so is left until it is shown. */
export function described(column: Column | DeclaredColumn, rows?: Relation): ColumnEntity {
  const declared = 'nullable' in column ? sourceColumn(column) : column;
  return { nulls: rows && declared === column ? nullsIn(rows, declared) : declared.nulls, ...columnEntity(column) };
}

export function describedAll({ columns, relation }: Rows): ColumnEntity[] {
  return columns.filter((column) => !isUnknownColumns(column)).map((column) => described(column, relation));
}

export function isFunction(entity: Entity): boolean {
  return entity.kind === 'built-in' || (entity.kind === 'object' && entity.of === 'function');
}

export function declares(entity: Entity): Naming {
  return { kind: 'declares', name: { value: entity.name, span: entity.place.span }, entity };
}

export function declaresColumn(column: Column | DeclaredColumn): Naming {
  return { column, ...declares(columnEntity(column)) };
}

export function uses(entity: Entity, span: Span, skip?: number): Naming {
  return { kind: 'uses', name: { value: entity.name, span, skip }, entity };
}

export function usesColumn(column: Column | DeclaredColumn, span: Span, rows?: Rows, skip?: number): Naming {
  return { column, rows, ...uses(columnEntity(column), span, skip) };
}

export function offers(span: Span, entities: () => readonly Entity[]): Note {
  return { kind: 'offers', span, choices: () => entities().map((entity) => ({ entity })) };
}
