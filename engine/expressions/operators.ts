import { INVALID, literal, operation, type Scalar } from '../algebra/scalar';
import { BIGINT, isInteger, isNumber, isTemporal, VARCHAR, type Type } from '../algebra/types';
import { arithmeticOf } from '../functions/arithmetic';
import type { Accepts } from '../functions/built-in';
import type { Operator } from '../syntax/ast';
import type { Report } from '../syntax/diagnostics';
import { accepted, alike, isFaulty, type Operand } from './coercion';

/** Types an operator's operands and result. It throws a failure where the operator does not apply. */
export function bindOperator(operator: Operator, operands: readonly Operand[], report: Report): Scalar {
  const all = (accepts: Accepts): Scalar[] => operands.map((operand) => accepted(operand, accepts, report));
  switch (operator) {
    case 'and':
    case 'or':
    case 'not':
      return operation(operator, all('condition'));
    case 'is null':
      return operation(operator, all('any'));
    case 'like':
      return operation(operator, all('text'));
    case '||':
      return concatenation(all('text'));
    case 'negate': {
      const [value = INVALID] = all(operands[0]?.scalar.type.kind === 'interval' ? 'interval' : 'number');
      return operation(operator, [value], isInteger(value.type) ? BIGINT : value.type);
    }
    case '+':
    case '-':
    case '*':
    case '/':
    case '%': {
      if (operands.some(isFaulty)) return INVALID;
      const [left = INVALID, right = INVALID] = operands.map((operand, at) =>
        operand.scalar.type.kind === 'varchar'
          ? accepted(operand, textBeside(operand.scalar, operands[1 - at]?.scalar.type, operator), report)
          : operand.scalar,
      );
      return left === INVALID || right === INVALID ? INVALID : arithmeticOf(operator, left, right);
    }
    default:
      return operation(operator, alike(operands, report));
  }
}

export function concatenation(parts: readonly Scalar[]): Scalar {
  const lengths = parts.map((part) => lengthOf(part) ?? NaN);
  const length = lengths.reduce((sum, each) => sum + each, 0);
  return parts.length === 0
    ? literal('', VARCHAR)
    : operation('||', parts, length > 0 ? { kind: 'varchar', length } : VARCHAR);
}

function lengthOf(part: Scalar): number | undefined {
  if (part.kind === 'literal') return Array.from(part.value ?? '').length;
  return part.type.kind === 'varchar' ? part.type.length : undefined;
}

/** What text has to be for the arithmetic to make sense: `'2015-05-05' + 1`, `day + '7'`, `'1.5' * 2`. */
function textBeside(text: Scalar, other: Type | undefined, operator: Operator): Accepts {
  if (operator !== '+' && operator !== '-') return 'number';
  const written = text.kind === 'literal' ? (text.value ?? '') : undefined;
  if (written !== undefined && /\d(:|[-./]\d+[-./])\d/.test(written)) return 'temporal';
  if (!other || isNumber(other) || other.kind === 'varchar' || other.kind === 'null') return 'number';
  return isTemporal(other) && (operator === '+' || written !== undefined) ? 'integer' : 'temporal';
}
