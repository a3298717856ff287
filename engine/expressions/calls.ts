import { columnsIn, constant, INVALID, partsOf, type Scalar } from '../algebra/scalar';
import { signatureOf, type Arguments, type BuiltIn, type Parameter } from '../functions/built-in';
import { counted } from '../syntax/counted';
import type { Span } from '../syntax/place';
import { accepted, alike, type Operand } from './coercion';
import { refusing } from './refusal';
import type { Scope } from './scope';

export function bindCall(entry: BuiltIn, operands: readonly Operand[], span: Span, scope: Scope): Scalar {
  const parameters = parametersFor(entry.takes, operands.length);
  if (!parameters) {
    const count = counted(operands.length, 'argument');
    scope.report('arguments', span, `${entry.name} does not take ${count}. Write ${signatureOf(entry)}.`);
    return INVALID;
  }
  const unified = alike(
    operands.filter((_, at) => parameters[at]?.accepts === 'alike'),
    scope.report,
  );
  const args = operands.map((operand, at) => {
    const parameter = parameters[at];
    if (!parameter || parameter.accepts === 'alike') return unified.shift() ?? INVALID;
    const scalar = accepted(operand, parameter.accepts, scope.report);
    return parameter.setting ? bindSetting(parameter, { ...operand, scalar }, scope) : scalar;
  });
  if (args.some((arg) => arg.type.kind === 'unknown')) return INVALID;
  return refusing('arguments', span, scope.report, () => {
    const checked = args as unknown as Arguments;
    if ('expand' in entry) return entry.expand(checked);
    const type = typeof entry.returns === 'function' ? entry.returns(checked) : entry.returns;
    return { kind: entry.aggregate ? 'aggregate' : 'call', name: entry.name, args, type };
  });
}

/** The parameter of each argument, or undefined where their number does not fit. */
function parametersFor(takes: readonly Parameter[], count: number): Parameter[] | undefined {
  const repeating = takes.filter((parameter) => parameter.repeats);
  if (repeating.length === 0) {
    const fits = count <= takes.length && takes.slice(count).every((parameter) => parameter.optional);
    return fits ? takes.slice(0, count) : undefined;
  }
  const extra = count - takes.length;
  if (extra < 0 || extra % repeating.length !== 0) return undefined;
  const first = takes.findIndex((parameter) => parameter.repeats);
  const repeated = Array.from({ length: extra / repeating.length }, () => repeating).flat();
  return [...takes.slice(0, first), ...repeated, ...takes.slice(first)];
}

function bindSetting(parameter: Parameter, { scalar, span }: Operand, scope: Scope): Scalar {
  if (columnsIn(scalar).length > 0 || partsOf(scalar).some((part) => part.kind === 'aggregate')) {
    scope.report(
      'arguments',
      span,
      `The ${parameter.name} has to be the same for all rows. Use a constant or a variable.`,
    );
    return INVALID;
  }
  return refusing('arguments', span, scope.report, () => {
    if (scalar.kind === 'literal' && scalar.value !== null) parameter.setting?.(scalar.value);
    return constant(scalar);
  });
}
