import type { Place } from '../syntax/place';
import type { ColumnLayout } from './column-layout';
import type { Scalar } from './scalar';
import type { Spelling } from './storage';
import { UNKNOWN, type Type } from './types';

/** A column of a relation. The object is its identity: two columns may share a name, and a filter keeps its input's. */
export interface Column {
  readonly name: string;
  readonly type: Type;
  /** The mapping, or the line of a table or format file, that defines it. */
  readonly origin: Place;
  /** The columns that its value is computed from. A source's columns have none. */
  readonly derivedFrom: readonly Column[];
  /** Set for a column inside a nested one. It is in no relation, and only says where a value comes from. */
  readonly isMember?: boolean;
  /** Set where it does not follow from its value. */
  readonly nulls?: Nulls;
  /** For a column that no user sees: the value that it stands for. */
  readonly holds?: Scalar;
  /** The most characters that it is known to be able to have. */
  readonly longest?: number;
  /** Set where it is read from a column whose database ignores letter case. */
  readonly ignoresCase?: boolean;
}

/** Whether a value can be NULL, from the most reassuring to the least. */
export enum Nulls {
  Never,
  /** Nothing says that it can, as for a variable. */
  Unproven,
  /** Its table or format allows it. */
  Declared,
  /** The dataflow makes it so, by an outer join or a NULL. */
  Made,
}

/** A column as a table or a format declares it. */
export interface DeclaredColumn {
  readonly name: string;
  readonly type: Type;
  readonly nullable: boolean;
  readonly isKey?: boolean;
  /** Set where no file declares it, and it is just what a target is given. */
  readonly isImplied?: boolean;
  /** Set where the database numbers the rows that bring no value for it. */
  readonly isIdentity?: boolean;
  /** Set where the database computes it, so that no load writes it. */
  readonly isComputed?: boolean;
  /** Set where a value may be rounded on its way into the stored type, or out of it. */
  readonly isRounded?: boolean;
  readonly ignoresCase?: boolean;
  /** Its name in a file, where that is another. */
  readonly header?: string;
  /** How a file spells its values, and holds them. */
  readonly spelling?: Spelling;
  readonly layout?: ColumnLayout;
  /** For a column that a step has nested: those that its value is computed from. */
  readonly madeFrom?: readonly Column[];
  readonly origin: Place;
}

export function sourceColumn(column: Omit<DeclaredColumn, 'nullable'> & Partial<DeclaredColumn>): Column {
  const { name, type, origin, nullable } = column;
  if (nullable === undefined) return { name, type, origin, derivedFrom: [] };
  if (column.isImplied) return { name, type, origin, derivedFrom: [], nulls: Nulls.Unproven };
  const longest = type.kind === 'varchar' ? (type.length ?? Infinity) : 0;
  return {
    name,
    type,
    origin,
    derivedFrom: [],
    nulls: nullable ? Nulls.Declared : Nulls.Never,
    longest,
    ignoresCase: column.ignoresCase,
  };
}

export function nameInFile({ name, header }: Pick<DeclaredColumn, 'name' | 'header'>): string {
  return header ?? name;
}

/** Stands for the columns of something faulty. While it is there any name may be right, so errors do not spread. */
export function unknownColumns(origin: Place): Column {
  return { name: '*', type: UNKNOWN, origin, derivedFrom: [], nulls: Nulls.Unproven };
}

export function isUnknownColumns({ name, type }: Pick<Column, 'name' | 'type'>): boolean {
  return name === '*' && type.kind === 'unknown';
}
