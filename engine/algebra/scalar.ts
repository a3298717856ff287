import type { Operator } from '../syntax/ast';
import type { Span } from '../syntax/place';
import type { Column } from './column';
import type { Relation, Site } from './relation';
import { BOOLEAN, sameType, typeName, UNKNOWN, type Type } from './types';

/** A typed expression. Its operands already have the types that it needs: nothing converts unseen. */
export type Scalar = Literal | ColumnValue | Variable | Local | Composite;

/** A value travels as the text that the language shows it as, so that no digit depends on JavaScript's numbers. */
export type Value = string | null;

export interface Literal {
  readonly kind: 'literal';
  readonly type: Type;
  readonly value: Value;
}

export interface ColumnValue {
  readonly kind: 'column';
  readonly type: Type;
  readonly column: Column;
  /** Where the user wrote it. */
  readonly span?: Span;
}

/** A `$variable`, a `$$Parameter`, or a fact of the run such as `job_name`. */
export interface Variable {
  readonly kind: 'variable';
  readonly type: Type;
  readonly name: string;
}

/** The value that a `let`, a `loop` or a fold binds. The object is its identity. */
export interface Local {
  readonly kind: 'local';
  readonly type: Type;
}

/** `same` is an equality in which NULL matches NULL. */
export type OperationName = Operator | 'same';

/** `count` is over the whole partition. The running ones are over the rows up to this one. */
export type WindowFunction = 'row_number' | 'lag' | 'lead' | 'first_value' | 'count' | 'running_count' | 'running_max';

/** Adds to these rows what a function needs, and gives its value. Where `wanted` is false, the arguments are NULL. */
export type Lift = (rows: Relation, args: readonly Scalar[], wanted: Scalar, site: Site) => Lifted;

export interface Lifted {
  readonly relation: Relation;
  readonly value: Scalar;
}

/**
 * When a function gives NULL. One that `passes` it on does so just where an argument is, one that `makes` it also for
 * some others, and one that `means` it is there for that. One that `tests` never does, and gives 0 for a NULL.
 */
export type NullRule = 'passes' | 'makes' | 'means' | 'tests' | 'never';

export type Composite = { readonly type: Type; readonly args: readonly Scalar[] } & (
  | { readonly kind: 'operation'; readonly name: OperationName }
  /** A built-in function. An aggregate stands only in an aggregation. */
  | { readonly kind: 'call' | 'aggregate'; readonly name: string; readonly nulls?: NullRule; readonly longest?: number }
  /** Condition and result pairs, then a default. Only the chosen result is evaluated. */
  | { readonly kind: 'choice' }
  /** Text has to fit the type exactly, unless the user wrote a `cast`: that may round it, or drop its time of day. */
  | { readonly kind: 'conversion'; readonly cast?: boolean }
  /** Its operand, which must not be NULL. The error calls it `subject`. */
  | { readonly kind: 'required'; readonly subject: string }
  /** Evaluated once, before any row flows, because SQL needs to see its value: a date pattern, say. */
  | { readonly kind: 'constant' }
  /** Stands only in a window node. */
  | { readonly kind: 'window'; readonly name: WindowFunction }
  /** Fails, with its operand as the message. */
  | { readonly kind: 'raise'; readonly cause: 'execution' | 'raised' | 'limit' }
  /** Its operand, whose errors name this site instead of the one around it. */
  | { readonly kind: 'sited'; readonly site: Site }
  /** Evaluates the first operand, and then the second, in which `local` has the first's value. */
  | { readonly kind: 'let'; readonly local: Local }
  /** A first value of `local`, a condition, and its next value. Gives the first that fails the condition. */
  | { readonly kind: 'loop'; readonly local: Local }
  | { readonly kind: 'row' }
  | { readonly kind: 'field'; readonly at: number }
  /** A row that holds its operand, or NULL if that fails. */
  | { readonly kind: 'attempt' }
  /** The message with which its operand fails, or NULL. That operand's own operands must not fail. */
  | { readonly kind: 'fault' }
  /** A call that needs other rows. A `Computation` turns it into nodes, so it is never printed. */
  | { readonly kind: 'lifted'; readonly name: string; readonly lift: Lift; readonly readsOrder?: boolean }
  /** A call that the runtime performs. A `pure` one changes nothing, so equal arguments need one call. */
  | { readonly kind: 'outside'; readonly name: string; readonly pure: boolean }
);

/** Stands for an expression whose problem has been reported. */
export const INVALID: Scalar = { kind: 'literal', type: UNKNOWN, value: null };

export function literal(value: Value, type: Type): Literal {
  return { kind: 'literal', type, value };
}

export function columnValue(column: Column, span?: Span): ColumnValue {
  return { kind: 'column', type: column.type, column, span };
}

export function operation(name: OperationName, args: readonly Scalar[], type: Type = BOOLEAN): Scalar {
  return { kind: 'operation', name, args, type };
}

export function converted(value: Scalar, type: Type): Scalar {
  if (sameType(value.type, type) || value.type.kind === 'unknown' || type.kind === 'unknown') return value;
  return value.type.kind === 'null' ? nullAs(value, type) : { kind: 'conversion', type, args: [value] };
}

/** Gives a type to what has none, because it is a bare NULL or raises an error. */
export function nullAs(value: Scalar, type: Type): Scalar {
  if (value.kind === 'raise') return { ...value, type };
  const nothing = literal(null, type);
  return canFail(value)
    ? { kind: 'let', local: { kind: 'local', type: value.type }, args: [value, nothing], type }
    : nothing;
}

/** The same value, known before any row flows. It must not depend on a column. */
export function constant(value: Scalar): Scalar {
  return value.kind === 'literal' || value.kind === 'constant'
    ? value
    : { kind: 'constant', type: value.type, args: [value] };
}

export function required(value: Scalar, subject = 'It'): Scalar {
  return value.kind === 'literal' && value.value !== null
    ? value
    : { kind: 'required', subject, type: value.type, args: [value] };
}

export function operandsOf(scalar: Scalar): readonly Scalar[] {
  return 'args' in scalar ? scalar.args : [];
}

/** The scalar and all that is inside it, outermost first. */
export function partsOf(scalar: Scalar, parts: Scalar[] = []): Scalar[] {
  parts.push(scalar);
  for (const operand of operandsOf(scalar)) partsOf(operand, parts);
  return parts;
}

/** Whether some row might make it an error. It errs on the side of yes. */
export function canFail(scalar: Scalar): boolean {
  return someOf(
    scalar,
    (part) => FALLIBLE.has(part.kind) || (part.kind === 'operation' && part.type.kind !== 'boolean'),
  );
}

const FALLIBLE = new Set<Scalar['kind']>(['call', 'conversion', 'required', 'raise', 'lifted', 'outside']);

/** Whether a part that is evaluated for each row passes the test. */
export function someOf(scalar: Scalar, test: (part: Scalar) => boolean): boolean {
  return test(scalar) || (scalar.kind !== 'constant' && operandsOf(scalar).some((operand) => someOf(operand, test)));
}

export function columnsIn(scalar: Scalar): Column[] {
  if (!('args' in scalar)) return scalar.kind === 'column' ? [scalar.column] : [];
  const columns = new Set<Column>();
  for (const part of partsOf(scalar)) if (part.kind === 'column') columns.add(part.column);
  return [...columns];
}

/** Replaces the outermost parts for which `replacement` gives a scalar. */
export function rewrite(scalar: Scalar, replacement: (part: Scalar) => Scalar | undefined): Scalar {
  const replaced = replacement(scalar);
  if (replaced || !('args' in scalar)) return replaced ?? scalar;
  const args = scalar.args.map((operand) => rewrite(operand, replacement));
  // A constant's value is found by its identity.
  return args.every((operand, at) => operand === scalar.args[at]) ? scalar : { ...scalar, args };
}

/** `locals` pairs those that the two have bound so far. */
export function sameScalar(a: Scalar, b: Scalar, locals: ReadonlyMap<Scalar, Scalar> = new Map()): boolean {
  if (a.kind === 'column') return b.kind === 'column' && a.column === b.column;
  if (a.kind === 'local') return (locals.get(a) ?? a) === b;
  const [left, right] = [operandsOf(a), operandsOf(b)];
  if (a.kind !== b.kind || left.length !== right.length || headOf(a) !== headOf(b)) return false;
  const paired = 'local' in a && 'local' in b ? new Map(locals).set(a.local, b.local) : locals;
  return left.every((operand, at) => sameScalar(operand, right[at] ?? INVALID, paired));
}

function headOf(scalar: Scalar): string {
  const detail = 'name' in scalar ? scalar.name : 'value' in scalar ? scalar.value : 'at' in scalar ? scalar.at : '';
  return `${typeName(scalar.type)} ${JSON.stringify(detail)}`;
}

/** Whether it reads no local that is bound outside it. */
export function isClosed(scalar: Scalar): boolean {
  const parts = partsOf(scalar);
  const bound = new Set(parts.flatMap((part) => ('local' in part ? [part.local] : [])));
  return parts.every((part) => part.kind !== 'local' || bound.has(part));
}

/** The value of a date or datetime that is converted from a constant in ISO's spelling. */
export function dateConstant(scalar: Scalar): string | undefined {
  const [text] = scalar.kind === 'conversion' ? scalar.args : [];
  const [, day, time] =
    (text?.kind === 'literal' && /^(\d{4}-\d\d-\d\d)( \d\d:\d\d:\d\d)?$/.exec(text.value ?? '')) || [];
  if (scalar.type.kind === 'datetime') return day && day + (time ?? ' 00:00:00');
  return scalar.type.kind === 'date' && time === undefined ? day : undefined;
}
