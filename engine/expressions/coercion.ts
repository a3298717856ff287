import { isNested } from '../algebra/nested';
import { converted, INVALID, literal, nullAs, operation, type Scalar } from '../algebra/scalar';
import { canConvert, commonType, lossOf, whyNoConversion } from '../algebra/type-rules';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DATETIME,
  decimal,
  hasDate,
  INT,
  INTERVAL,
  isExact,
  isInteger,
  isNumber,
  isTemporal,
  NULL,
  scaleOf,
  TIME,
  typeName,
  VARCHAR,
  type Type,
} from '../algebra/types';
import type { Accepts } from '../functions/built-in';
import type { Report } from '../syntax/diagnostics';
import type { Span } from '../syntax/place';
import { cannotBe, numberLiteral } from './literals';

/** A bound expression with the place where it was written. */
export interface Operand {
  readonly scalar: Scalar;
  readonly span: Span;
}

/** What text becomes where some number is needed. A value with more decimals is an error. */
const NUMBER_FROM_TEXT = decimal(28, 10);

export function isFaulty({ scalar }: Operand): boolean {
  return scalar.type.kind === 'unknown';
}

/** Makes a value the sort of thing that an operator or a function takes. */
export function accepted(operand: Operand, accepts: Accepts, report: Report): Scalar {
  const { scalar, span } = operand;
  const { type } = scalar;
  const from = (holds: boolean, wanted: Type, words: string): Scalar => {
    if (holds || isFaulty(operand)) return scalar;
    if (type.kind === 'null') return nullAs(scalar, wanted);
    if (type.kind === 'varchar') return fromText(operand, wanted, report);
    report('type-mismatch', span, `Expected ${words} here, but this is ${article(type)}.`);
    return INVALID;
  };
  switch (accepts) {
    case 'any':
    case 'alike':
      return scalar;
    case 'text':
      return type.kind === 'varchar' ? scalar : converted(scalar, VARCHAR);
    case 'number':
      return from(isNumber(type), type.kind === 'null' ? INT : NUMBER_FROM_TEXT, 'a number');
    case 'integer':
      if (type.kind === 'decimal' && scaleOf(type) === 0) return converted(scalar, BIGINT);
      if (isNumber(type) && !isInteger(type)) return stored(operand, BIGINT, 'The argument', report);
      return from(isInteger(type), BIGINT, 'a whole number');
    case 'date':
      return from(hasDate(type), momentType(scalar), 'a date');
    case 'temporal':
      return from(isTemporal(type), momentType(scalar), 'a date or a time');
    case 'time':
      return type.kind === 'datetime' ? converted(scalar, TIME) : from(type.kind === 'time', TIME, 'a time');
    case 'interval':
      return from(type.kind === 'interval', INTERVAL, 'an interval');
    case 'condition':
      // Data Services' tests give 1 or 0, and its users write `if (is_valid_int($v))`.
      if (isInteger(type)) return operation('!=', [scalar, literal('0', type)]);
      if (type.kind !== 'varchar') return from(type.kind === 'boolean', BOOLEAN, 'a condition');
      report(
        'type-mismatch',
        span,
        "Expected a condition here, but this is text. Compare it with something, as in = 'Y'.",
      );
      return INVALID;
  }
}

/** Gives values that are compared, or chosen between, one type. */
export function alike(operands: readonly Operand[], report: Report): Scalar[] {
  const typed = operands.find(({ scalar }) => !['varchar', 'null', 'unknown'].includes(scalar.type.kind))?.scalar.type;
  const scalars = operands.map((operand) => {
    if (!typed || isNested(typed) || operand.scalar.type.kind !== 'varchar') return operand.scalar;
    const wanted = isExact(typed) ? NUMBER_FROM_TEXT : hasDate(typed) ? momentType(operand.scalar) : typed;
    return fromText(operand, wanted, report);
  });
  let type = NULL;
  for (const [at, { span }] of operands.entries()) {
    const next = scalars[at]?.type ?? NULL;
    const common = commonType(type, next);
    if (!common) {
      report(
        'type-mismatch',
        span,
        `This is ${article(next)}, which does not go with ${article(type)}. Convert one of them.`,
        canConvert(next, type) ? { type: typeName(type) } : undefined,
      );
      return operands.map(() => INVALID);
    }
    type = common;
  }
  return scalars.map((scalar) => (type.kind === 'unknown' ? INVALID : converted(scalar, type)));
}

/** Converts a value for a variable or a column, which `what` names. */
export function stored(operand: Operand, type: Type, what: string, report: Report): Scalar {
  const { scalar, span } = operand;
  if (!canConvert(scalar.type, type)) {
    const message = isNested(type)
      ? `${what} cannot take this: ${whyNoConversion(scalar.type, type)}.`
      : `${what} is ${article(type)}, and cannot take ${article(scalar.type)}.`;
    report('type-mismatch', span, message);
    return INVALID;
  }
  // Even between equal types, a nested column may be required.
  if (isNested(type) && isNested(scalar.type)) return { kind: 'conversion', type, args: [scalar] };
  if (scalar.type.kind === 'varchar' && type.kind !== 'varchar' && type.kind !== 'unknown') {
    return converted(fromText(operand, type, report, `${what} is ${article(type)}, so text`), type);
  }
  const loss = lossOf(scalar.type, type);
  if (loss) {
    report(
      'loses-digits',
      span,
      `${what} is ${article(type)} and gets ${article(scalar.type)}, which ${loss}. If that is meant, say so with round or cast.`,
      { type: typeName(type) },
    );
  }
  return converted(scalar, type);
}

function fromText({ scalar, span }: Operand, type: Type, report: Report, subject = 'This text'): Scalar {
  if (scalar.kind === 'literal' && scalar.value !== null) {
    if (cannotBe(scalar.value, type.kind)) {
      const form = hasDate(type) ? " Write a date as '2015-05-31', or use to_date." : '';
      report(
        'type-mismatch',
        span,
        `'${scalar.value}' does not convert to ${isNumber(type) ? 'a number' : article(type)}.${form}`,
      );
      return INVALID;
    }
    return (type === NUMBER_FROM_TEXT ? numberLiteral(scalar.value.trim()) : undefined) ?? converted(scalar, type);
  }
  // A substitution parameter and the result of sql() can only be text.
  const isBoundToBeText =
    scalar.kind === 'variable' ? scalar.name.startsWith('$$') : scalar.kind === 'outside' && scalar.name === 'sql';
  if (!isBoundToBeText) {
    report(
      'implicit-conversion',
      span,
      `${subject} is converted to ${typeName(type)} when the job runs. Say so with cast.`,
      { type: typeName(type) },
    );
  }
  return converted(scalar, type);
}

/** A constant shows by its form whether it is a date, a time or both. */
function momentType(scalar: Scalar): Type {
  if (scalar.kind !== 'literal' || scalar.value === null) return DATETIME;
  return /^\s*\d\d?:/.test(scalar.value) ? TIME : /^\s*\d+\W\w+\W\d+\s*$/.test(scalar.value) ? DATE : DATETIME;
}

function article(type: Type): string {
  return `${/^i/.test(type.kind) ? 'an' : 'a'} ${typeName(type)}`;
}
