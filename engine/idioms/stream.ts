import { text } from '../algebra/build';
import type { Column } from '../algebra/column';
import type { Operation } from '../algebra/dataflow';
import { kept, mapping, project, type Mapping, type Relation, type Site } from '../algebra/relation';
import { columnsIn, rewrite, someOf, type Scalar } from '../algebra/scalar';
import type { Table } from '../algebra/storage';
import { needsNodes } from './computation';

/** The rows of a link as steps see them. The relation has their columns, and others that their marks are made of. */
export interface Stream extends Marks {
  readonly relation: Relation;
  readonly columns: readonly Column[];
}

/** What rows carry beside their values. */
export interface Marks {
  /** Each row's operation, as text. */
  readonly operation: Scalar;
  /** Those that a row may have. */
  readonly operations: readonly Operation[];
  /** The value that a column had before an update or a delete, where that is known. */
  readonly before: ReadonlyMap<Column, Scalar>;
  readonly roles: ReadonlyMap<Column, Role>;
  /** Set where the rows are versions: the names of the columns that tell apart the versions of one key. */
  readonly versionedBy?: readonly string[];
  /** The columns that every update is known to have just as this table stores them, so that they need no writing. */
  readonly unchanged?: { readonly table: Table; readonly columns: readonly Column[] };
}

/**
 * A `bookkeeping` column of a change log only says what happened when, so a table need not have it. A `generated` one
 * holds a new key for an insert, which an update must leave alone.
 */
export type Role = 'bookkeeping' | 'generated';

const UNMARKED: Marks = {
  operation: text('normal'),
  operations: ['normal'],
  before: new Map(),
  roles: new Map(),
};

export function streamOf(relation: Relation, columns: readonly Column[] = relation.columns): Stream {
  return { relation, columns, ...UNMARKED };
}

/** The stream's marks with other rows, which have to have all of its relation's columns. */
export function withRows(stream: Stream, relation: Relation): Stream {
  const { columns, operation, operations, before, roles, versionedBy, unchanged } = stream;
  return { relation, columns, operation, operations, before, roles, versionedBy, unchanged };
}

/**
 * Gives each row these columns, and leaves its marks. `written` are the same mappings as the user wrote them, which say
 * what a new column's earlier value is.
 */
export function mapRows(
  stream: Stream,
  mappings: readonly Mapping[],
  site: Site,
  written: readonly Mapping[] = mappings,
): Stream {
  const before = new Map<Column, Scalar>();
  for (const { column, value } of stream.before.size > 0 ? written : []) {
    const read = columnsIn(value);
    if (read.length === 0 || someOf(value, needsNodes) || !read.every((each) => stream.before.has(each))) continue;
    before.set(
      column,
      rewrite(value, (part) => (part.kind === 'column' ? stream.before.get(part.column) : undefined)),
    );
  }
  const roles = new Map<Column, Role>();
  for (const { column, value } of written) {
    const role = value.kind === 'column' ? stream.roles.get(value.column) : undefined;
    if (role) roles.set(column, role);
  }
  const { operation, operations, versionedBy, unchanged } = stream;
  const { relation, columns } = changedRows(stream, mappings, before, site);
  const isCopy = ({ column, value }: Mapping): boolean =>
    value.kind === 'column' && value.column.name === column.name && unchanged?.columns.includes(value.column) === true;
  return {
    relation,
    columns,
    operation,
    operations,
    before,
    roles,
    versionedBy,
    unchanged: unchanged && { ...unchanged, columns: mappings.filter(isCopy).map(({ column }) => column) },
  };
}

/** Rows with these operations, columns and earlier values, all of which are made of the relation's columns. */
export function changedRows(
  { relation, operation, operations }: Pick<Stream, 'relation' | 'operation' | 'operations'>,
  mappings: readonly Mapping[],
  before: Marks['before'],
  site: Site,
): Stream {
  const columns = mappings.map(({ column }) => column);
  const marking = new Set(
    [operation, ...before.values()].flatMap(columnsIn).filter((column) => !columns.includes(column)),
  );
  const rows = project(relation, [...mappings, ...[...marking].map(kept)], site);
  return { relation: rows, columns, operation, operations, before, roles: UNMARKED.roles };
}

/** Just the columns that users see. */
export function visibleRows({ relation, columns }: Stream): Relation {
  const isSame =
    columns.length === relation.columns.length && columns.every((column, at) => column === relation.columns[at]);
  return isSame ? relation : project(relation, columns.map(kept), relation.site);
}

/** See `Link`. */
export function withOperation({ relation, columns, operation, operations }: Stream): (() => Relation) | undefined {
  const { site } = relation;
  if (operations.every((each) => each === 'normal')) return undefined;
  return () => project(relation, [mapping('(operation)', operation, site), ...columns.map(kept)], site);
}

export function canChangeRows({ operations }: Marks): boolean {
  return operations.includes('update') || operations.includes('delete');
}
