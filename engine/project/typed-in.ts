import { Failure } from '../algebra/failure';
import type { Scalar } from '../algebra/scalar';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/ast';
import { isError } from '../syntax/diagnostics';
import { parseExpression } from '../syntax/expression-parser';
import { plainText } from '../syntax/yaml-tree';
import type { Unit } from './unit';

/** Where an expression that stands in no file is meant. The scope reports to the unit. */
export interface Setting {
  readonly unit: Unit;
  readonly scope: Scope;
}

/** Gives the error of work that binds such expressions, instead of throwing it. */
export function orRefusal<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** Binds an expression that was typed into the debugger or on the command line. It throws its first error. */
export function bindTypedIn(
  text: string,
  { unit, scope }: Setting,
  bind: (expression: Expression, scope: Scope) => Scalar,
): Scalar {
  const known = unit.diagnostics.length;
  const value = bind(
    parseExpression(plainText(text.trim(), { start: 0, end: text.trim().length }), unit.report),
    scope,
  );
  const error = unit.diagnostics.splice(known).find(isError);
  if (error) throw new Failure('execution', error.message);
  return value;
}
