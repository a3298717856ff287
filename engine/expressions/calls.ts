import { columnsIn, constant, INVALID, partsOf, someOf, type Scalar } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { findFunction } from '../functions';
import { outside, signatureOf, type Arguments, type BuiltIn, type Parameter } from '../functions/built-in';
import { needsNodes } from '../idioms/computation';
import type { Expression } from '../syntax/ast';
import { counted } from '../syntax/counted';
import { findNamed, namesOf, nearest } from '../syntax/names';
import { operandOf } from './bind';
import { callSite } from './call-site';
import { accepted, alike, type Operand } from './coercion';
import { bindCustomCall } from './custom-calls';
import { offers, uses, type Observer } from './notes';
import { refusing } from './refusal';
import type { Objects, Scope } from './scope';

export type Call = Extract<Expression, { kind: 'call' }>;

/** A custom function goes before a built-in of its name, so that a new built-in never changes a project's meaning. */
export function bindCall(call: Call, scope: Scope): Scalar {
  const { name, args } = call;
  const signature = scope.objects.signature(name.value);
  if (scope.observe) noteFunction(name, scope.objects, scope.observe);
  const entry = findFunction(name.value);
  if (signature && signature !== 'faulty') return placed(bindCustomCall(signature, call, scope), call, scope);
  if (!signature && entry) return placed(bindBuiltIn(entry, call, scope), call, scope);
  const operands = args.flatMap((arg) => (arg.kind === 'star' || arg.kind === 'list' ? [] : [operandOf(arg, scope)]));
  scope.observe?.({ kind: 'passes', span: name.span, types: operands.map(({ scalar }) => scalar.type) });
  if (signature) return INVALID;
  const near = nearest(name.value, namesOf(scope.objects.functions()));
  const isNullTest = /^is_?(not_?)?null$/i.test(name.value);
  const advice = isNullTest
    ? ' Write x is null, x is not null, or nvl(x, other).'
    : near
      ? ` Did you mean '${near}'?`
      : '';
  scope.report('unknown-function', name.span, `There is no function '${name.value}'.${advice}`);
  return INVALID;
}

function noteFunction(name: Call['name'], objects: Objects, observe: Observer): void {
  const entity = findNamed(objects.functions(), name.value);
  observe(offers(name.span, () => objects.functions()));
  observe(entity ? uses(entity, name.span) : { kind: 'misses', name, of: 'function' });
}

function placed(bound: Scalar, { name }: Call, { inputs, rows, report }: Scope): Scalar {
  if (!inputs) return bound;
  if (!rows && someOf(bound, needsNodes)) {
    report(
      'misplaced',
      name.span,
      `${name.value} cannot stand here. Add its value as a column in a query before this step.`,
    );
    return INVALID;
  }
  if (bound.kind === 'lifted' && bound.readsOrder && !rows?.relation.ordered) {
    report('unordered', name.span, `${name.value} follows the order of the rows, and they have none. Sort them first.`);
  }
  if (bound.kind === 'outside' && bound.name === 'sql' && columnsIn(bound).length === 0) {
    report(
      'row-by-row',
      name.span,
      'This SQL is run again for every row. If once is enough, put its result in a variable.',
    );
  }
  return bound;
}

function bindBuiltIn(entry: BuiltIn, { name, args: written, span }: Call, scope: Scope): Scalar {
  if (entry.name === 'count' && written[0]?.kind === 'star' && scope.allowsAggregates) {
    return { kind: 'aggregate', name: 'count', args: [], type: BIGINT };
  }
  if (entry.aggregate && !scope.allowsAggregates) {
    if (scope.observe) for (const arg of written) operandOf(arg, scope);
    const where = "a query's `select`, `add`, `having` or `order_by`, and not inside another aggregate";
    scope.report('grouping', name.span, `${entry.name} is an aggregate. It can stand in ${where}.`);
    return INVALID;
  }
  const inner = entry.aggregate ? { ...scope, allowsAggregates: false, outputs: [] } : scope;
  const parameters = parametersFor(entry.takes, written.length);
  const operands = 'read' in entry ? [] : written.map((arg) => operandOf(arg, inner));
  const site = callSite(span, written, scope);
  if (!parameters) {
    if (scope.observe && 'read' in entry) refusing('arguments', span, scope.report, () => entry.read(written, site));
    const count = counted(written.length, 'argument');
    scope.report('arguments', span, `${entry.name} does not take ${count}. Write ${signatureOf(entry)}.`);
    return INVALID;
  }
  if ('read' in entry) return refusing('arguments', span, scope.report, () => entry.read(written, site));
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
    if ('expand' in entry) return entry.expand(checked, site);
    const type = typeof entry.returns === 'function' ? entry.returns(checked) : entry.returns;
    if ('effect' in entry) return outside(entry.name, args, type, entry.effect === 'reads');
    const [nulls, longest] = [entry.nulls ?? 'passes', entry.longest?.(checked)];
    return { kind: entry.aggregate ? 'aggregate' : 'call', name: entry.name, args, type, nulls, longest };
  });
}

/** The parameter of each argument, or undefined where their number does not fit. */
export function parametersFor(takes: readonly Parameter[], count: number): Parameter[] | undefined {
  const repeating = takes.filter((parameter) => parameter.repeats);
  if (repeating.length === 0) {
    const fits = count <= takes.length && takes.slice(count).every((parameter) => parameter.optional);
    return fits ? takes.slice(0, count) : undefined;
  }
  const extra = count - takes.length;
  if (extra === -1 && repeating[0]?.optional) return takes.slice(0, count);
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
