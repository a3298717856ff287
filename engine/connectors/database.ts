import type { TableLoad } from '../algebra/dataflow';
import type { Value } from '../algebra/scalar';
import type { Table } from '../algebra/storage';
import type { StoredColumn, StoredForeignKey, StoredTable, TableName } from '../algebra/stored';
import type { Type } from '../algebra/types';
import type { PushedLoad } from '../planner/placement';
import type { Spellings } from '../sql/view-query';
import type { Connection } from './duckdb/connection';

export type Access = 'read' | 'write';

/** How a recovery finds a database again. It holds no secret. */
export interface DatabaseAddress {
  readonly datastore: string;
  /** For a DuckDB file: its path as the user wrote it. */
  readonly written?: string;
  /** For a server: the values of the variables in its settings. */
  readonly variables?: readonly (readonly [name: string, value: Value])[];
}

/** Where a datastore keeps the tables that files name. */
export interface Schemas {
  /** For a table that is named without one. */
  readonly schema?: string;
  /** By the name in the files, in lower case. */
  readonly schemas: ReadonlyMap<string, string>;
}

/** A result for people to look at. Each value is the text that the language shows it as. */
export interface Rows {
  readonly columns: readonly { readonly name: string; readonly type: Type }[];
  readonly batches: AsyncIterable<Value[][]> | Iterable<Value[][]>;
}

export interface UserResult extends Rows {
  /** False where its one row is the number of rows that a statement changed. */
  readonly isQuery: boolean;
}

export interface ListedTable extends TableName {
  readonly isView: boolean;
}

/** A datastore's database as one workbench uses it. */
export interface Database {
  readonly address: DatabaseAddress;
  open(access: Access): Promise<void>;
  describe(table: TableName): Promise<StoredTable | undefined>;
  /** The language's type for a stored column, if it has one. Where several would do, it is the one that is `wanted`. */
  typeOf(column: StoredColumn, wanted?: Type): Type | undefined;
  hasSchema(table: TableName): Promise<boolean>;
  /** The same text for the same table, whichever datastore leads to it. */
  identityOf(table: TableName): string;
  /** All but the database's own. Those of the default schema have none. */
  tables(): Promise<ListedTable[]>;
  foreignKeysOf(table: StoredTable): Promise<StoredForeignKey[]>;
  isQuery(sql: string): Promise<boolean>;
  /** Runs and commits a user's SQL. Gives the rows of the last statement that has some, or the first `most` of them. */
  runAsUser(sql: string, access: Access, most?: number): Promise<UserResult | undefined>;
  /** Makes or replaces a view, and commits that. */
  makeView(view: TableName, isThere: boolean, query: (spellings: Spellings) => string): Promise<void>;
  /** Deletes all rows, and commits that. */
  empty(table: StoredTable): Promise<void>;
  /** The value of a note that a load has committed. */
  readNote(kind: NoteKind, name: string): Promise<string | undefined>;
  hasMarker(token: string): Promise<boolean>;
  loader(): Loader;
  /** Lets other processes have it. It can be opened again. */
  close(): Promise<void>;
}

/**
 * Rowline's own rows in a database, written in a load's transaction. One of `commits` proves that the load was committed,
 * and one of `positions` says how far a table's changes have been read. Each name has only its latest.
 */
export type NoteKind = 'commits' | 'positions';

/** All that one dataflow does to one database. Nobody else sees any of it before `commit`. */
export interface Loader {
  /** Refuses a load that the stored table would round or cut, before any row is read. */
  check(load: TableLoad, stored: StoredTable | undefined): void;
  /** To be called before anything else is changed. Gives why notes of this kind cannot be written, if they cannot. */
  prepareNotes(kind: NoteKind): Promise<string | undefined>;
  intake(load: TableLoad, stored: StoredTable | undefined, way: Way): Promise<Intake>;
  create(table: Table): Promise<void>;
  /** Drops or empties the table as the load's mode says, and gives the number of rows that it deleted. */
  clear(load: TableLoad): Promise<number>;
  runAsUser(sql: string): Promise<void>;
  /** The declared key holds even where the database was not told of it. */
  checkKeys(load: TableLoad, stored: StoredTable | undefined): Promise<void>;
  /** Fails for a constraint that only the commit would check, when another database may have committed. */
  checkDeferred?(): Promise<void>;
  writeNote(kind: NoteKind, name: string, value: string): Promise<void>;
  /** Commits the loads that `commitEarly`, and goes on. */
  settle(): Promise<void>;
  commit(): Promise<void>;
  /** Drops what has not been committed. */
  rollBack(): Promise<void>;
}

/** What the runtime knows of a load's surroundings. */
export interface Way {
  readonly pushed?: PushedLoad;
  /** Whether its rows can go straight into the table, since nothing that comes before the load could change them. */
  readonly mayBeDirect: boolean;
}

/** How one load's rows get to its table. */
export interface Intake {
  /** The part of DuckDB's statement that takes the rows and gives their number. Left out where they never come there. */
  readonly statement?: (rows: string, names: readonly string[]) => string;
  /** Set where that inserts straight into the table: what it has to run on. */
  readonly connection?: Connection;
  readonly commitsEarly: boolean;
  /** Does all that has to be done before any table changes. `rows` is the number that DuckDB's statement gave. */
  gather(timed: Timer, rows: number): Promise<void>;
  apply(rows: number, timed: Timer): Promise<Tally>;
}

export interface Tally {
  /** How many rows came. */
  rows: number;
  inserts: number;
  updates: number;
  deletes: number;
  /** The updates and deletes that found no stored row. */
  unmatched: number;
  /** Why rows were refused, by their numbers from 1. */
  readonly refusals: Map<number, string>;
}

export function tallyOf(rows: number, inserts = 0): Tally {
  return { rows, inserts, updates: 0, deletes: 0, unmatched: 0, refusals: new Map() };
}

/** Runs a statement of the load under a name for the monitor. */
export type Timer = <T>(name: string, work: () => Promise<T>) => Promise<T>;

export function schemaOf({ schema }: TableName, settings: Schemas): string | undefined {
  return schema === undefined ? settings.schema : (settings.schemas.get(schema.toLowerCase()) ?? schema);
}
