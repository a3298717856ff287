import { literal, nullAs, operation, type Scalar } from '../algebra/scalar';
import { arithmeticType, type Arithmetic } from '../algebra/type-rules';
import { decimal, INT, isExact, isInteger, isNumber, MAX_PRECISION, typeName } from '../algebra/types';
import { refuse } from './built-in';

/** The typed operation, for the operators and for the functions that stand for one. */
export function arithmeticOf(operator: Arithmetic, first: Scalar, second: Scalar): Scalar {
  const [left, right] = [fitted(first, second), fitted(second, first)];
  const type = arithmeticType(operator, left.type, right.type);
  if (type) return operation(operator, [left, right], type);
  if (isExact(left.type) && isExact(right.type)) {
    refuse(`The product would have more than ${MAX_PRECISION} decimals. Round a factor first.`);
  }
  return refuse(`'${operator}' does not apply to ${typeName(left.type)} and ${typeName(right.type)}.`);
}

/** A bare NULL takes a type that suits the other operand, and beside a decimal `100` needs three digits, not ten. */
function fitted(operand: Scalar, other: Scalar): Scalar {
  if (operand.type.kind === 'null') {
    return nullAs(
      operand,
      isNumber(other.type) || other.type.kind === 'interval'
        ? other.type
        : other.type.kind === 'time'
          ? { kind: 'interval' }
          : INT,
    );
  }
  if (operand.kind !== 'literal' || operand.value === null || !isInteger(operand.type) || other.type.kind !== 'decimal')
    return operand;
  return literal(operand.value, decimal(operand.value.replace('-', '').length, 0));
}
