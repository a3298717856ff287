import type { Operator } from '../syntax/ast';
import type { Span } from '../syntax/place';
import type { Column } from './column';
import { BOOLEAN, sameType, typeName, UNKNOWN, type Type } from './types';

/** A typed expression. Its operands already have the types that it needs: nothing converts unseen. */
export type Scalar = Literal | ColumnValue | Variable | Composite;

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

export type Composite = { readonly type: Type; readonly args: readonly Scalar[] } & (
  | { readonly kind: 'operation'; readonly name: Operator }
  /** A built-in function. An aggregate stands only in an aggregation. */
  | { readonly kind: 'call' | 'aggregate'; readonly name: string }
  /** Condition and result pairs, then a default. Only the chosen result is evaluated. */
  | { readonly kind: 'choice' }
  /** Text has to fit the type exactly, unless the user wrote a `cast`: that may round it, or drop its time of day. */
  | { readonly kind: 'conversion'; readonly cast?: boolean }
  /** Its operand, which must not be NULL. The error calls it `subject`. */
  | { readonly kind: 'required'; readonly subject: string }
  /** Evaluated once, before any row flows, because SQL needs to see its value: a date pattern, say. */
  | { readonly kind: 'constant' }
);

/** Stands for an expression whose problem has been reported. */
export const INVALID: Scalar = { kind: 'literal', type: UNKNOWN, value: null };

export function literal(value: Value, type: Type): Literal {
  return { kind: 'literal', type, value };
}

export function columnValue(column: Column, span?: Span): ColumnValue {
  return { kind: 'column', type: column.type, column, span };
}

export function operation(name: Operator, args: readonly Scalar[], type: Type = BOOLEAN): Scalar {
  return { kind: 'operation', name, args, type };
}

export function converted(value: Scalar, type: Type): Scalar {
  if (sameType(value.type, type) || value.type.kind === 'unknown' || type.kind === 'unknown') return value;
  return value.type.kind === 'null' ? literal(null, type) : { kind: 'conversion', type, args: [value] };
}

/** The same value, known before any row flows. It must not depend on a column. */
export function constant(value: Scalar): Scalar {
  return value.kind === 'literal' || value.kind === 'variable'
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
  return partsOf(scalar).some(
    (part) =>
      part.kind === 'call' || part.kind === 'conversion' || (part.kind === 'operation' && part.type.kind !== 'boolean'),
  );
}

export function columnsIn(scalar: Scalar): Column[] {
  return [...new Set(partsOf(scalar).flatMap((part) => (part.kind === 'column' ? [part.column] : [])))];
}

/** Replaces the outermost parts for which `replacement` gives a scalar. */
export function rewrite(scalar: Scalar, replacement: (part: Scalar) => Scalar | undefined): Scalar {
  const replaced = replacement(scalar);
  if (replaced || !('args' in scalar)) return replaced ?? scalar;
  return { ...scalar, args: scalar.args.map((operand) => rewrite(operand, replacement)) };
}

export function sameScalar(a: Scalar, b: Scalar): boolean {
  if (a.kind === 'column') return b.kind === 'column' && a.column === b.column;
  const [left, right] = [operandsOf(a), operandsOf(b)];
  if (a.kind !== b.kind || left.length !== right.length || headOf(a) !== headOf(b)) return false;
  return left.every((operand, at) => sameScalar(operand, right[at] ?? INVALID));
}

function headOf(scalar: Scalar): string {
  const detail = 'name' in scalar ? scalar.name : 'value' in scalar ? JSON.stringify(scalar.value) : '';
  return `${typeName(scalar.type)} ${detail}`;
}
