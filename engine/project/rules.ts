import { replay, type Site } from '../algebra/relation';
import { sourceColumn, type Column } from '../algebra/column';
import { columnValue, INVALID, rewrite, type Scalar } from '../algebra/scalar';
import { bindCondition, bindStored } from '../expressions/bind';
import type { Scope } from '../expressions/scope';
import { streamOf } from '../idioms/stream';
import type { Judgement } from '../steps/step';
import type { Expression } from '../syntax/ast';
import { findNamed } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { Named } from '../syntax/schema';
import type { RuleOptions } from './definitions/rule';
import { Unit } from './unit';
import { bindArguments, noteArguments } from './variables';

/** A rule's conditions. Its parameters are columns in them, so that whatever is the same for all rows cannot use one. */
export interface Rule extends Judgement {
  readonly name: string;
  readonly options: RuleOptions;
  readonly parameters: readonly (Column & { readonly fallback?: Scalar })[];
  readonly site: Site;
}

export function bindRule(unit: Unit): Rule | undefined {
  const { name, file } = unit.object;
  const options = unit.sources.definition('rule', unit.object).value;
  if (!options) return undefined;
  const site = { file, span: options.expression.span, label: `Rule ${name}` };
  const parameters = options.parameters.map(({ name: own, span, value }) => ({
    ...sourceColumn({ name: own, type: value.type, origin: { file, span } }),
    fallback: value.default && bindStored(value.default, value.type, own, unit.scope([])),
  }));
  const plain = unit.scope(parameters);
  const scope: Scope = {
    ...plain,
    inputs: [],
    rows: streamOf({ ...replay(parameters, site), ordered: false }),
    variable(written, span) {
      const [found, parameter] = [plain.variable(written, span), findNamed(parameters, written)];
      return parameter ? columnValue(parameter, span) : found;
    },
  };
  const filter = options.filter && bindCondition(options.filter, scope);
  const expression = bindCondition(options.expression, scope);
  for (const global of unit.usedGlobals)
    unit.report(
      'misplaced',
      site.span,
      `A function that it calls reads the global ${global}. Pass that as a parameter.`,
    );
  return { name, options, parameters, filter, expression, site };
}

/** The rule's conditions for these values, by the parameters' names. */
export function applied(rule: Rule, values: readonly { readonly name: string; readonly value: Scalar }[]): Judgement {
  const filled = (condition: Scalar): Scalar =>
    rewrite(condition, (part) => {
      const parameter = part.kind === 'column' ? rule.parameters.find((each) => each === part.column) : undefined;
      return parameter && (findNamed(values, parameter.name)?.value ?? parameter.fallback ?? INVALID);
    });
  return { filter: rule.filter && filled(rule.filter), expression: filled(rule.expression) };
}

/** The same for what is written under `with`. `at` is where a missing value is reported. */
export function appliedWith(
  rule: Rule,
  at: Located<string>,
  args: readonly Named<Expression>[],
  scope: Scope,
  unit: Unit,
): Judgement {
  const object = unit.sources.objectIn(rule.site.file);
  if (object) noteArguments(object, args, unit);
  const given = bindArguments(at, args, rule.options.parameters, scope, unit.object.file);
  return applied(
    rule,
    given.map(({ variable, value }) => ({ name: variable, value })),
  );
}

/** The rule is bound anew, and without its bindings, which may read the very dataflow that uses it. */
export function useRule(
  reference: Located<string>,
  args: readonly Named<Expression>[],
  scope: Scope,
  unit: Unit,
): Judgement | undefined {
  const object = unit.find('rule', reference);
  const rule = object && bindRule(new Unit(unit.sources, object, undefined));
  if (rule) return appliedWith(rule, reference, args, scope, unit);
  bindArguments(reference, args, undefined, scope, unit.object.file);
  return undefined;
}
