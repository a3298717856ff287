import type { Column } from '../algebra/column';
import type { Flow } from '../algebra/dataflow';
import type { CustomFunction } from '../algebra/program';
import type { Relation } from '../algebra/relation';
import type { Scalar } from '../algebra/scalar';
import type { Format, Table } from '../algebra/storage';
import type { Type } from '../algebra/types';
import type { Stream } from '../idioms/stream';
import type { Report } from '../syntax/diagnostics';
import type { Located, Span } from '../syntax/place';
import type { Entity, Observer } from './notes';

/** What an expression can see and do in its place. */
export interface Scope {
  readonly report: Report;
  /** Finds a `$variable` or `$$Parameter`, or reports why there is none. */
  variable(name: string, span: Span): Scalar | undefined;
  /** All that `variable` finds. */
  variables(): Entity[];
  readonly objects: Objects;
  /** Set where the editor asks. */
  readonly observe?: Observer;
  /** Left out where the expression is evaluated by itself, and not for rows. */
  readonly inputs?: readonly NamedColumns[];
  /** Columns that a name without a qualifier means before those of the inputs. */
  readonly outputs?: readonly Column[];
  readonly allowsAggregates?: boolean;
  /** Set where a `Computation` evaluates the expression for these rows, so that it may need other rows or the runtime. */
  readonly rows?: Stream;
  /** Is told of each place in a dataflow that numbers rows for a table's column. */
  readonly onNumbering?: (column: string, span: Span) => void;
}

/** The project's objects that an expression can name. A lookup of a `Located` name that fails has reported why. */
export interface CountedLink {
  /** A name that is left out may be any. */
  readonly dataflow?: string;
  readonly link?: string;
}

export interface Objects {
  table(reference: Located<string>): Table | undefined;
  format(reference: Located<string>): Format | undefined;
  counts(link: CountedLink): void;
  /** Reports a subscription to this datastore's changes that another file has too. */
  checkSubscription(datastore: string, subscription: Located<string>): void;
  checkDatastore(reference: Located<string>): void;
  checkScorecard(reference: Located<string>): void;
  dataflow(reference: Located<string>): Flow | undefined;
  /** The project's own, and then the built-in ones that those do not hide. */
  functions(): readonly Entity[];
  /** Tells the observer of a link, target or audit label of a dataflow that an expression names. */
  notePart(dataflow: string, part: Located<string>): void;
  /** `faulty` where its file does not tell. */
  signature(name: string): Signature | 'faulty' | undefined;
  customFunction(name: string): CustomFunction | undefined;
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly type: Type; readonly isOptional: boolean }[];
  readonly returns: Type;
}

/** An input's columns, with the name that qualifies them. */
export interface NamedColumns {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly relation?: Relation;
  /** What its name stands for. */
  readonly entity?: Entity;
}
