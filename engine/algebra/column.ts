import type { Place } from '../syntax/place';
import { UNKNOWN, type Type } from './types';

/** A column of a relation. The object is its identity: two columns may share a name, and a filter keeps its input's. */
export interface Column {
  readonly name: string;
  readonly type: Type;
  /** The mapping, or the line of a table or format file, that defines it. */
  readonly origin: Place;
  /** The columns that its value is computed from. A source's columns have none. */
  readonly derivedFrom: readonly Column[];
}

/** A column as a table or a format declares it. */
export interface DeclaredColumn {
  readonly name: string;
  readonly type: Type;
  readonly nullable: boolean;
  readonly origin: Place;
}

export function sourceColumn({ name, type, origin }: Omit<DeclaredColumn, 'nullable'>): Column {
  return { name, type, origin, derivedFrom: [] };
}

/** Stands for the columns of something faulty. While it is there any name may be right, so errors do not spread. */
export function unknownColumns(origin: Place): Column {
  return { name: '*', type: UNKNOWN, origin, derivedFrom: [] };
}

export function isUnknownColumns({ name, type }: Pick<Column, 'name' | 'type'>): boolean {
  return name === '*' && type.kind === 'unknown';
}
