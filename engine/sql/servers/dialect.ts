import type { Value } from '../../algebra/scalar';
import type { StoredColumn } from '../../algebra/stored';
import type { Type } from '../../algebra/types';

/**
 * The SQL of a database server. What is printed in it either has the language's exact value, or fails. It has to fail
 * where the language does, and may fail elsewhere too: the runtime then does that work in DuckDB.
 */
export interface ServerDialect {
  /** As a message names it. */
  readonly title: string;
  /** Whether more than comparisons is known to mean there what it means in the language. */
  readonly computes: boolean;
  readonly text: TextSql;
  readonly dates: DateSql;
  readonly tables: TableSql;
  readonly identifier: (name: string) => string;
  literal(value: Value, type: Type): string;
  cast(sql: string, type: Type): string;
  /** Undefined where the language has no type for its values. Where several would do, it is the one that is `wanted`. */
  storedType(column: StoredColumn, wanted?: Type): StoredType | undefined;
  /** A condition that fails where this one is true, and is true otherwise. */
  unless(problem: string): string;
  /** A computed double, which fails where it is infinite or no number. */
  finite(sql: string): string;
  /** NULL matches NULL, in a form that a join can hash. `filler` is some value of their type. */
  same(a: string, b: string, filler: string): string;
  /** The query with no more than this many rows. */
  limited(query: string, count: string): string;
  /** Set where a condition is no value, and a value no condition. */
  readonly truth?: { test(value: string): string; value(test: string): string };
  /** Whether a cast out of range and a division by zero give some value instead of an error. */
  readonly isLenient: boolean;
  /** The most digits of a product, past which it gives up decimals. */
  readonly productDigits: number;
  /** What a window is ordered by where any order will do. */
  readonly anyOrder: string;
  readonly hasNullsLast: boolean;
  readonly hasFullJoin: boolean;
  /** Whether a sum has the type of its values, and overflows with it. */
  readonly sumsNarrowly?: boolean;
  /** The aggregate that counts into a bigint. */
  readonly count: string;
  /** The same value, which the optimiser cannot take for a constant. Left out where that does no harm. */
  unfolded?(sql: string): string;
}

export interface TextSql {
  /** The same text in a collation that goes by code point. */
  exact(sql: string, type: Type): string;
  /** The same text in a stored column's collation, so that it can be compared with that column. */
  collated(sql: string, collation: string): string;
  /** Whether computed text needs that too. */
  readonly isLoose: boolean;
  /** For exact text: a value that is equal just where the texts are, trailing blanks included. */
  key(sql: string, type: Type): string;
  /** For exact text: a value that sorts by code point. */
  ordered(sql: string, type: Type): string;
  /** Past this length, rows are grouped and sorted by a text's start alone. */
  readonly longestKey: number;
  /** A constant that leaves a column's index usable, whatever type of text the column has. */
  sought(value: string): string;
  length(sql: string, type: Type): string;
  substring(sql: string, start: string, count: string, type: Type): string;
  /** NULL counts as the empty text. */
  concat(parts: readonly string[], result: Type): string;
  withoutBlanks(side: 'ltrim' | 'rtrim', sql: string): string;
  /** The text in that case, and the condition under which the server's idea of it may be another. */
  cased(name: 'upper' | 'lower', sql: string): { readonly sql: string; readonly doubt: string };
  /** The pattern has `%` and `_`, and no way to escape them. */
  like(sql: string, pattern: string): string;
}

export type DateUnit = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second';

export interface DateSql {
  /** As an int, without a second's fraction. */
  part(unit: DateUnit, sql: string): string;
  /** Between two dates, as an int. */
  days(from: string, to: string): string;
  /** Keeps the type. A day that the month lacks becomes its last. */
  add(unit: 'day' | 'month', sql: string, count: string, type: Type): string;
}

/** What the values of a stored column are to the language. */
export interface StoredType {
  readonly type: Type;
  /** A stored value as one of that type. Left out where it is one, and so compares as it is stored. */
  read?(sql: string): string;
  /** Whether `read` would have to round the value, or cannot give it at all. */
  misfit?(sql: string): string;
  /** Set where `read` keeps the order of values, so that a comparison can use the column and its index. */
  readonly comparesAsStored?: boolean;
  /** What is fetched in place of the stored value. */
  fetched?(sql: string): string;
  /** Set for a float of four bytes that is fetched as a double, with digits that it never had. */
  readonly isFloat?: boolean;
  /** A value of that type as a stored one. Left out where storing it does that. */
  write?(sql: string): string;
  /** Whether storing a value may change it. */
  readonly mayRound?: boolean;
  /** Set where blanks fill it up, and so are no part of the value. */
  readonly isPadded?: boolean;
  /** Columns of one kin can be compared as they are stored, which finds at least the pairs whose texts are equal. */
  readonly kin?: string;
}

export interface ColumnDefinition {
  readonly type: Type;
  readonly isKey?: boolean;
  /** How many columns the key has. */
  readonly keyWidth?: number;
  /** Set for a column of a scratch table. */
  readonly isScratch?: boolean;
}

/** The target is called `t` in these, and the staged rows `s`. */
export interface Pairing {
  readonly table: string;
  readonly stage: string;
  readonly on: string;
}

export interface TableSql {
  /** Undefined where the server has no type for it. */
  columnType(column: ColumnDefinition): string | undefined;
  /** What follows the type of a column that numbers its rows. Left out where there are none. */
  readonly identity?: string;
  /** The name under which a new table or column is stored. */
  newName(name: string): string;
  /** Set where a longer name would be cut, in bytes. */
  readonly longestName?: number;
  /** Left out where there are no transactions. */
  readonly begin?: string;
  readonly savepoint?: { readonly set: string; readonly undo: string; readonly release?: string };
  /** Whether making and dropping a table can be rolled back. */
  readonly undoesDefinitions: boolean;
  readonly hasConstraints: boolean;
  /** Set where it depends on settings whether a column may be NULL. */
  readonly saysNull?: boolean;
  createSchema(name: string, database: string): string;
  /** The words that make a view or replace it. Left out where it has to be dropped first. */
  readonly replaceView?: string;
  /** Left out where scratch tables are ordinary ones. */
  readonly temporary?: { name(name: string): string; readonly keyword: string; readonly needsNoRights: boolean };
  /** Whether one statement can read a scratch table twice. */
  readonly rereadsScratch: boolean;
  /** Makes a scratch table of a query's rows. */
  hold(table: string, query: string): string;
  /** What makes a filled scratch table quick to join. */
  tuning(table: string): string[];
  /** The same, as a part of its definition. */
  scratchIndex?(keys: readonly { readonly name: string; readonly type: Type }[]): string;
  /** Makes a scratch table quick to search by its rows' numbers. */
  numberIndex?(table: string): string;
  update(pairing: Pairing, settings: readonly (readonly [column: string, value: string])[]): string;
  delete(pairing: Pairing): string;
  /** The statements that insert rows which bring their own value for this identity column. */
  insertNumbered?(table: string, columns: string, query: string, identity: string): NumberedInsert;
  /** Has the constraints checked now that would wait for the commit. */
  readonly checkDeferred?: string;
  /** A statement that ends only once the transactions have that are writing this table. */
  readonly awaitWriters?: (table: string) => string;
  /** Gives each table its new name, at once if that can be done. Needed where definitions cannot be undone. */
  readonly rename?: (pairs: readonly (readonly [from: string, to: string])[]) => string[];
  /** Makes names without a database mean this one. Left out where a connection has just one. */
  use?(database: string): string;
}

export interface NumberedInsert {
  readonly before?: string;
  readonly insert: string;
  readonly after?: string;
  /** Whether `after` has to follow a failure too. */
  readonly isSetting?: boolean;
}

/** Why something cannot be printed for a server, as a clause. */
export class Declined extends Error {}

export function decline(reason: string): never {
  throw new Declined(reason);
}

/** What the work gives, or why it was declined. */
export function tried<T>(work: () => T): T | Declined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Declined) return error;
    throw error;
  }
}
