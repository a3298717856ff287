import type { Place } from '../syntax/place';
import { mapping, type Mapping } from './relation';
import {
  columnValue,
  converted,
  INVALID,
  literal,
  operation,
  type Composite,
  type Local,
  type Scalar,
  type WindowFunction,
} from './scalar';
import { BIGINT, BOOLEAN, INT, UNKNOWN, VARCHAR, type Type } from './types';

export const TRUE: Scalar = literal('true', BOOLEAN);
export const FALSE: Scalar = literal('false', BOOLEAN);

/** A column that no user sees, which can stand for its own value. */
export type Held = Mapping & { readonly read: Scalar };

export function held(value: Scalar, origin: Place, name = ''): Held {
  const { column } = mapping(name, value, origin);
  return { column, value, read: columnValue(column) };
}

export function text(value: string): Scalar {
  return literal(value, VARCHAR);
}

export function number(value: number, type: Type = BIGINT): Scalar {
  return literal(String(value), type);
}

export function and(...conditions: Scalar[]): Scalar {
  return connected('and', conditions, TRUE);
}

export function or(...conditions: Scalar[]): Scalar {
  return connected('or', conditions, FALSE);
}

function connected(name: 'and' | 'or', conditions: readonly Scalar[], neutral: Scalar): Scalar {
  const args = conditions.filter((condition) => condition !== neutral);
  return args.length > 1 ? operation(name, args) : (args[0] ?? neutral);
}

/** The conditions that `and` connects. */
export function terms(condition: Scalar): Scalar[] {
  return condition.kind === 'operation' && condition.name === 'and' ? condition.args.flatMap(terms) : [condition];
}

export function not(condition: Scalar): Scalar {
  return operation('not', [condition]);
}

export function isNull(value: Scalar): Scalar {
  return operation('is null', [value]);
}

export function isGiven(value: Scalar): Scalar {
  return not(isNull(value));
}

/** False, and not NULL, unless the condition is true. */
export function holds(condition: Scalar): Scalar {
  return same(condition, TRUE);
}

/** NULL matches NULL. */
export function same(a: Scalar, b: Scalar): Scalar {
  return operation('same', [a, b]);
}

/** Whether two lists match value by value. */
export function allSame(a: readonly Scalar[], b: readonly Scalar[]): Scalar {
  return and(...a.map((value, at) => same(value, b[at] ?? INVALID)));
}

export function plus(a: Scalar, b: Scalar): Scalar {
  return operation('+', [a, b], BIGINT);
}

/** Condition and result pairs, then a default. */
export function choose(...args: [Scalar, Scalar, ...Scalar[]]): Scalar {
  return { kind: 'choice', args, type: args[1].type };
}

/** The value where the condition holds. Elsewhere it is not evaluated, and NULL. */
export function onlyIf(condition: Scalar, value: Scalar): Scalar {
  return condition === TRUE ? value : choose(condition, value, literal(null, value.type));
}

export function oneIf(condition: Scalar): Scalar {
  return choose(condition, number(1, INT), number(0, INT));
}

export function call(name: string, type: Type, ...args: Scalar[]): Scalar {
  return { kind: 'call', name, args, type };
}

export function coalesce(first: Scalar, ...others: Scalar[]): Scalar {
  return others.length > 0 ? call('coalesce', first.type, first, ...others) : first;
}

export function aggregateOf(name: string, type: Type, ...args: Scalar[]): Scalar {
  return { kind: 'aggregate', name, args, type };
}

export function windowed(name: WindowFunction, ...args: Scalar[]): Scalar {
  const type = name.endsWith('count') ? BIGINT : (args[0]?.type ?? BIGINT);
  return { kind: 'window', name, args, type };
}

export function concat(...parts: (string | Scalar)[]): Scalar {
  return operation(
    '||',
    parts.map((part) => (typeof part === 'string' ? text(part) : converted(part, VARCHAR))),
    VARCHAR,
  );
}

/** A value as a message shows it. */
export function shown(value: Scalar): Scalar {
  const quote = value.type.kind === 'varchar' ? "'" : '';
  return choose(isNull(value), text('NULL'), concat(quote, value, quote));
}

/** `id: 7, name: 'x'`. */
export function listed(values: readonly { readonly name: string; readonly value: Scalar }[]): Scalar {
  return concat('', ...values.flatMap(({ name, value }, at) => [`${at > 0 ? ', ' : ''}${name}: `, shown(value)]));
}

export function raise(message: Scalar, type: Type = BOOLEAN): Scalar {
  return { kind: 'raise', cause: 'execution', args: [message], type };
}

/** Evaluates the value once, and first. */
export function letting(value: Scalar, body: (value: Scalar) => Scalar): Scalar {
  if (!('args' in value) || value.kind === 'constant' || (value.kind === 'field' && value.args[0]?.kind === 'local')) {
    return body(value);
  }
  const local: Local = { kind: 'local', type: value.type };
  const result = body(local);
  return result === local ? value : { kind: 'let', local, args: [value, result], type: result.type };
}

export function rowOf(values: readonly Scalar[]): Scalar {
  // SQL has no row of nothing.
  const args = values.length > 0 ? values : [TRUE];
  return { kind: 'row', args, type: { kind: 'row', fields: args.map(({ type }) => type) } };
}

export function field(row: Scalar, at: number): Scalar {
  return {
    kind: 'field',
    at,
    args: [row],
    type: (row.type.kind === 'row' ? row.type.fields[at] : undefined) ?? UNKNOWN,
  };
}

/** For the scalars that stop early: whether they go on after this operand, or after this condition of a choice. */
export function goesOnAfter(scalar: Composite): ((operand: Scalar) => Scalar) | undefined {
  const name = 'name' in scalar ? scalar.name : scalar.kind;
  if (name === 'choice' || name === 'or') return (operand) => not(holds(operand));
  return name === 'and' ? (operand) => not(same(operand, FALSE)) : name === 'coalesce' ? isNull : undefined;
}
