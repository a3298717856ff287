import type { OperationName, Value } from '../algebra/scalar';
import type { Type } from '../algebra/types';

/** An operand that is already printed. Its SQL can stand anywhere without more parentheses. */
export interface Operand {
  readonly sql: string;
  readonly type: Type;
  /** Its value, where that is known before any row flows. */
  readonly value?: Value;
}

/** Prints one operator or function with exactly the language's meaning. It may repeat an operand's SQL freely. */
export type Translation = (args: Operands, result: Type) => string;

/** The binder has checked how many there are, so a translation takes the ones that it needs by position. */
export type Operands = readonly [Operand, Operand, Operand, Operand, Operand, ...Operand[]];

export interface Dialect {
  readonly operators: Readonly<Record<OperationName, Translation>>;
  typeName(type: Type): string;
  literal(value: Value, type: Type): string;
  conversion(value: Operand, to: Type, cast: boolean): string;
  required(value: Operand, subject: string): string;
  /** The same rows, such that no expression over these columns is moved to before them. */
  fenced(rows: string, columns: readonly string[]): string;
  /** Prints `body` so that each value is computed once, however often `body` names it. */
  share(values: readonly string[], body: (...names: string[]) => string): string;
  /** What selects each item of a list and its position, or a row of two NULLs if it has none. */
  items(list: string): string;
  /** The rows 0 to count - 1 as a table expression. */
  series(count: string): string;
  /** What follows the name of a common table expression that is, or is not, computed once for several readers. */
  commonTable(shared: boolean): string;
  readonly procedures: Procedures;
}

/** What custom functions, stage variables and rejected rows need beyond plain SQL. */
export interface Procedures {
  /** Fails with this text. No `attempt` catches one that is `fatal`. */
  raise(message: string, fatal: boolean): string;
  /** `body`, in which each name has its value. The values are computed whether or not it reads them. */
  bind(values: readonly (readonly [name: string, value: string])[], body: string): string;
  /** Replaces the value called `name` with `next` while the condition holds, a little over `MAX_ROUNDS` times at most. */
  loop(name: string, first: string, condition: string, next: string): string;
  row(values: readonly string[]): string;
  field(row: string, at: number): string;
  /** A row of the value, or NULL where computing it fails. */
  attempt(value: string): string;
  /** The message that the value raises, or `otherwise` if the database itself refuses it, or NULL if all is well. */
  fault(value: string, otherwise: string): string;
  fold(parts: FoldParts): string;
}

/** `next` reads the state and the item by their names. `item` is a row of what it needs from each input row. */
export interface FoldParts {
  readonly input: string;
  readonly columns: string;
  readonly state: string;
  readonly itemName: string;
  readonly item: string;
  readonly initial: string;
  readonly next: string;
}

/** Stands in an error's text for the step and column being printed. No printed literal can hold this character. */
export const SITE = '\0site\0';
/** Marks where that text ends. */
export const MESSAGE_END = '\0end\0';

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function sqlOf(operands: readonly Operand[]): string[] {
  return operands.map(({ sql }) => sql);
}

function infix(operator: string): Translation {
  return (args) => `(${sqlOf(args).join(` ${operator} `)})`;
}

/** Standard SQL. A dialect overrides those that do not mean there what they mean in the language. */
export const STANDARD_OPERATORS: Readonly<Record<OperationName, Translation>> = {
  '+': infix('+'),
  '-': infix('-'),
  '*': infix('*'),
  '/': infix('/'),
  '%': infix('%'),
  '=': infix('='),
  same: infix('IS NOT DISTINCT FROM'),
  '!=': infix('<>'),
  '<': infix('<'),
  '<=': infix('<='),
  '>': infix('>'),
  '>=': infix('>='),
  like: infix('LIKE'),
  and: infix('AND'),
  or: infix('OR'),
  not: ([value]) => `(NOT ${value.sql})`,
  negate: ([value]) => `(- ${value.sql})`,
  'is null': ([value]) => `(${value.sql} IS NULL)`,
  in: ([value, ...list]) => `(${value.sql} IN (${sqlOf(list).join(', ')}))`,
  between: ([value, low, high]) => `(${value.sql} BETWEEN ${low.sql} AND ${high.sql})`,
  '||': (args) => `concat(${sqlOf(args).join(', ')})`,
};
