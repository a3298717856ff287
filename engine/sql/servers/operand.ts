import type { Value } from '../../algebra/scalar';
import type { Type } from '../../algebra/types';
import { decline, type ServerDialect } from './dialect';

/** A printed value. Its SQL can stand anywhere without more parentheses, and may be repeated. */
export interface Operand {
  readonly sql: string;
  readonly type: Type;
  /** Its value, where that is known before any row flows. */
  readonly value?: Value;
  /** The same as a condition, where that is written otherwise. */
  readonly test?: string;
  /** Set where it is never NULL. */
  readonly isGiven?: boolean;
  /** Set for text that may still compare by some collation. */
  readonly isLoose?: boolean;
  /** What compares just as it does, and leaves an index usable. */
  readonly bare?: string;
  /** For text: the column that it is read from. See `StoredType`. */
  readonly stored?: { readonly sql: string; readonly kin: string };
}

/** The binder has checked how many there are, so a translation takes the ones that it needs by position. */
export type Operands = readonly [Operand, Operand, Operand, ...Operand[]];

/** Prints a built-in function for any server, or declines to. Its text operands are exact. */
export type ServerTranslation = (args: Operands, result: Type, dialect: ServerDialect) => string;

export function testOf({ sql, test }: Operand, { truth }: ServerDialect): string {
  return test ?? truth?.test(sql) ?? sql;
}

export function condition(test: string, { truth }: ServerDialect, isGiven?: boolean): Operand {
  return { sql: truth?.value(test) ?? test, test, type: { kind: 'boolean' }, isGiven };
}

/** The value, which fails where the problem holds. */
export function guarded(problem: string, sql: string, dialect: ServerDialect): string {
  return `CASE WHEN ${dialect.unless(problem)} THEN ${sql} END`;
}

export function exact(operand: Operand, { text }: ServerDialect): Operand {
  return operand.isLoose ? { ...operand, sql: text.exact(operand.sql, operand.type), isLoose: false } : operand;
}

/** What to compare for equality, and to group by. */
export function keyOf(operand: Operand, dialect: ServerDialect): string {
  return operand.type.kind === 'varchar' ? dialect.text.key(exact(operand, dialect).sql, operand.type) : operand.sql;
}

/** The same for a key that rows may be sorted by to find their groups. */
export function groupKeyOf(operand: Operand, dialect: ServerDialect): string {
  checkLength(operand, dialect);
  return keyOf(operand, dialect);
}

/** What to compare for order. */
export function rankOf(operand: Operand, dialect: ServerDialect): string {
  if (operand.type.kind === 'blob') decline('blobs are not ordered there');
  return operand.type.kind === 'varchar'
    ? dialect.text.ordered(exact(operand, dialect).sql, operand.type)
    : operand.sql;
}

export function checkLength({ type }: Operand, { text, title }: ServerDialect): void {
  const length = type.kind === 'varchar' ? (type.length ?? Infinity) : type.kind === 'blob' ? Infinity : 0;
  if (length > text.longestKey)
    decline(`${title} sorts and groups by the first ${text.longestKey} characters only, and this text may be longer`);
}

/** The dialect of a datastore that has opted in to its own collations. */
export function withOwnCollation(dialect: ServerDialect): ServerDialect {
  const same = (sql: string): string => sql;
  return {
    ...dialect,
    text: { ...dialect.text, exact: same, key: same, ordered: same, isLoose: false },
    storedType(column, wanted) {
      const stored = dialect.storedType(column, wanted);
      return stored && column.collation !== undefined ? { ...stored, kin: undefined, comparesAsStored: true } : stored;
    },
  };
}
