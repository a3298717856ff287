import { columnValue, converted, INVALID, literal, operation, required, type Scalar } from '../algebra/scalar';
import { BOOLEAN, MAX_PRECISION, NULL, VARCHAR, type Type } from '../algebra/types';
import type { Expression, Insertion, TextPart } from '../syntax/ast';
import type { Span } from '../syntax/place';
import { bindCall } from './calls';
import { accepted, isFaulty, stored, type Operand } from './coercion';
import { noteColumn } from './column-notes';
import { findColumn } from './columns';
import { numberLiteral } from './literals';
import { bindMember, nestedRowIn } from './members';
import { offers, type Observer } from './notes';
import { bindOperator, concatenation } from './operators';
import { refusing } from './refusal';
import type { Scope } from './scope';

/** Gives an expression its type. It never throws: what is faulty is reported once, and has the type `unknown`. */
export function bindExpression(expression: Expression, scope: Scope): Scalar {
  const { span } = expression;
  switch (expression.kind) {
    case 'invalid':
      if (scope.observe) for (const name of expression.names ?? []) bindExpression(name, scope);
      return INVALID;
    case 'null':
      return literal(null, NULL);
    case 'boolean':
      return literal(String(expression.value), BOOLEAN);
    case 'number': {
      const number = numberLiteral(expression.text) ?? INVALID;
      if (number === INVALID)
        scope.report('bad-value', span, `The number is too large. An exact one has at most ${MAX_PRECISION} digits.`);
      return number;
    }
    case 'text':
      return bindParts(expression.parts, scope, (value) => value);
    case 'variable':
      return bindVariable(expression.name, span, scope) ?? INVALID;
    case 'column': {
      const row = nestedRowIn(expression, scope);
      if (row) return bindMember(bindExpression(row, scope), expression.name, scope);
      const column = findColumn(expression, scope);
      if (scope.observe) noteColumn(expression, column, scope, scope.observe);
      return column ? columnValue(column, span) : INVALID;
    }
    case 'star':
      scope.report('syntax', span, 'Only count takes *.');
      return INVALID;
    case 'list':
      scope.report('syntax', span, 'Only lookup_ext takes a list in square brackets.');
      return INVALID;
    case 'member':
      return bindMember(bindExpression(expression.of, scope), expression.name, scope);
    case 'operation': {
      const operands = expression.args.map((arg) => operandOf(arg, scope));
      if (/[=<>]/.test(expression.operator)) warnOfNull(operands, scope);
      if (scope.observe && !/^(and|or)$/.test(expression.operator)) noteLikeTypes(operands, scope.observe);
      return refusing('type-mismatch', span, scope.report, () =>
        bindOperator(expression.operator, operands, scope.report),
      );
    }
    case 'call':
      return bindCall(expression, scope);
  }
}

export function bindCondition(expression: Expression, scope: Scope): Scalar {
  return accepted(operandOf(expression, scope), 'condition', scope.report);
}

/** An expression whose value goes into a variable or a setting of this type, which `what` names. */
export function bindStored(expression: Expression, type: Type, what: string, scope: Scope): Scalar {
  scope.observe?.({ kind: 'expects', span: expression.span, type });
  return stored(operandOf(expression, scope), type, what, scope.report);
}

/** A NULL would silently make it the path of another file, so there it is an error. */
export function bindPath(parts: readonly TextPart[], scope: Scope): Scalar {
  return bindParts(parts, scope, required);
}

/** A variable is one value in it, whatever characters it has. A substitution parameter may be a whole part. */
export function bindUrl(parts: readonly TextPart[], scope: Scope): Scalar {
  const [first] = parts;
  return bindParts(parts, scope, (value, name) =>
    name.startsWith('$$') || (typeof first === 'object' && first.name === name)
      ? required(value, name)
      : { kind: 'call', name: 'url text', args: [required(value, name)], type: VARCHAR },
  );
}

/** SQL that a user wrote as the value of a key. */
export function bindSql(parts: readonly TextPart[], scope: Scope): Scalar {
  return bindParts(parts, scope, (value) => value);
}

export function operandOf(expression: Expression, scope: Scope): Operand {
  return { scalar: bindExpression(expression, scope), span: expression.span };
}

export function bindVariable(name: string, span: Span, scope: Scope): Scalar | undefined {
  scope.observe?.(offers(span, () => scope.variables()));
  return scope.variable(name, span);
}

function noteLikeTypes(operands: readonly Operand[], observe: Observer): void {
  const type = operands.find((operand) => !isFaulty(operand))?.scalar.type;
  if (type) for (const { span } of operands.filter(isFaulty)) observe({ kind: 'expects', span, type });
}

function warnOfNull(operands: readonly Operand[], scope: Scope): void {
  const bare = operands.find(({ scalar }) => scalar.kind === 'literal' && scalar.type.kind === 'null');
  if (bare)
    scope.report(
      'null-comparison',
      bare.span,
      'A comparison with NULL is never true. Write `is null` or `is not null`.',
    );
}

function bindParts(parts: readonly TextPart[], scope: Scope, guard: (value: Scalar, name: string) => Scalar): Scalar {
  const [first] = parts;
  if (parts.length === 1 && typeof first === 'string') return literal(first, VARCHAR);
  const scalars = parts.map((part) =>
    typeof part === 'string' ? literal(part, VARCHAR) : guard(insertion(part, scope), part.name),
  );
  return concatenation(scalars);
}

function insertion({ name, quoted, span }: Insertion, scope: Scope): Scalar {
  const text = converted(bindVariable(name, span, scope) ?? INVALID, VARCHAR);
  if (!quoted) return text;
  const [quote, doubled] = [literal("'", VARCHAR), literal("''", VARCHAR)];
  const escaped: Scalar = { kind: 'call', name: 'replace_substr', args: [text, quote, doubled], type: VARCHAR };
  const args = [operation('is null', [text]), literal('NULL', VARCHAR), concatenation([quote, escaped, quote])];
  return { kind: 'choice', args, type: VARCHAR };
}
