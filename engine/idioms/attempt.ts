import {
  and,
  choose,
  coalesce,
  concat,
  field,
  goesOnAfter,
  isGiven,
  isNull,
  letting,
  onlyIf,
  rowOf,
  text,
} from '../algebra/build';
import { canFail, INVALID, literal, rewrite, type Composite, type Local, type Scalar } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';

const NO_ERROR = literal(null, VARCHAR);

/** Whether it gives another value each time. */
export function isVolatile(part: Scalar): boolean {
  return part.kind === 'call' && part.args.length === 0;
}

/** Evaluates a value, and goes on with it or with the message of its failure. Both ways give one type. */
export function attempting(
  value: Scalar,
  onValue: (value: Scalar) => Scalar,
  onError: (message: Scalar) => Scalar,
): Scalar {
  if (!canFail(value)) return letting(value, onValue);
  // The message comes from evaluating the value again, which has to draw the same numbers.
  const drawn: [Local, Scalar][] = [];
  const steady = rewrite(value, (part) => {
    if (!isVolatile(part)) return part.kind === 'constant' ? part : undefined;
    const local: Local = { kind: 'local', type: part.type };
    drawn.push([local, part]);
    return local;
  });
  const attempt: Scalar = { kind: 'attempt', args: [steady], type: { kind: 'row', fields: [value.type] } };
  const message = coalesce(errorOf(steady), text('The value cannot be computed.'));
  const body = letting(attempt, (row) => choose(isNull(row), onError(message), onValue(field(row, 0))));
  return drawn.reduce((inner, [local, draw]) => ({ kind: 'let', local, args: [draw, inner], type: inner.type }), body);
}

/** A row of the value and the message of its failure, one of which is NULL. */
export function outcomeOf(value: Scalar, label: string): Scalar {
  return attempting(
    value,
    (result) => rowOf([result, NO_ERROR]),
    (message) => rowOf([literal(null, value.type), concat(`${label}: `, message)]),
  );
}

/** The message of the first part that fails, or NULL. It evaluates only the parts that the scalar itself would. */
export function errorOf(scalar: Scalar): Scalar {
  if (!('args' in scalar) || scalar.kind === 'constant' || !canFail(scalar)) return NO_ERROR;
  const { args } = scalar;
  const [first = INVALID, second = INVALID] = args;
  switch (scalar.kind) {
    case 'attempt':
    case 'fault':
      return NO_ERROR;
    case 'raise':
      return scalar.cause === 'limit' ? NO_ERROR : firstError(errorOf(first), concat(first));
    case 'sited':
      return letting(errorOf(first), (error) => onlyIf(isGiven(error), concat(`${scalar.site.label}: `, error)));
    case 'let':
      return firstError(errorOf(first), { ...scalar, args: [first, errorOf(second)], type: VARCHAR });
    case 'loop':
      return errorOfLoop(scalar);
    case 'choice':
      return errorOfChoice(args);
    case 'row':
    case 'field':
      return firstError(...args.map(errorOf));
    default:
      return errorOfCall(scalar);
  }
}

function firstError(...errors: Scalar[]): Scalar {
  const [first = NO_ERROR, ...others] = errors.filter((error) => error !== NO_ERROR);
  return coalesce(first, ...others);
}

function errorOfChoice([condition = INVALID, result, ...rest]: readonly Scalar[]): Scalar {
  if (!result) return errorOf(condition);
  return firstError(errorOf(condition), choose(condition, errorOf(result), errorOfChoice(rest)));
}

function errorOfCall(scalar: Composite): Scalar {
  const goesOn = goesOnAfter(scalar);
  if (goesOn) {
    return scalar.args.reduceRight<Scalar>(
      (later, operand) => firstError(errorOf(operand), later === NO_ERROR ? later : onlyIf(goesOn(operand), later)),
      NO_ERROR,
    );
  }
  const ownCanFail = canFail({ ...scalar, args: [] });
  return firstError(
    ...scalar.args.map(errorOf),
    ownCanFail ? { kind: 'fault', args: [scalar], type: VARCHAR } : NO_ERROR,
  );
}

/** The same loop, with an error beside its state. The condition of a loop only reads that state, and cannot fail. */
function errorOfLoop({
  local,
  args: [first = INVALID, condition = INVALID, next = INVALID],
}: Composite & { kind: 'loop' }): Scalar {
  const start = rowOf([first, NO_ERROR]);
  const pair: Local = { kind: 'local', type: start.type };
  const within = (body: Scalar): Scalar => ({ kind: 'let', local, args: [field(pair, 0), body], type: body.type });
  const step = letting(errorOf(next), (error) => rowOf([choose(isNull(error), next, local), error]));
  const goesOn = and(isNull(field(pair, 1)), within(condition));
  return firstError(
    errorOf(first),
    field({ kind: 'loop', local: pair, args: [start, goesOn, within(step)], type: pair.type }, 1),
  );
}
