import type { Entity } from '../expressions/notes';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Named } from '../syntax/schema';
import { noteOneOf } from './declaration-notes';
import type { Dimension } from './definitions/rule';
import type { DomainOptions, ScorecardOptions } from './definitions/scorecard';
import { START, type ObjectFile } from './object-files';
import type { Unit } from './unit';

export interface WeighedBinding {
  readonly rule: ObjectFile;
  readonly binding: string;
  readonly dimension: Dimension;
  readonly weight: number;
}

export interface Domain extends Pick<DomainOptions, 'weight' | 'dimensions'> {
  readonly name: string;
  readonly bindings: readonly WeighedBinding[];
}

export interface Scorecard extends Omit<ScorecardOptions, 'domains'> {
  readonly name: string;
  readonly domains: readonly Domain[];
}

export function bindScorecard(unit: Unit): Scorecard | undefined {
  const options = unit.sources.definition('scorecard', unit.object).value;
  if (!options) return undefined;
  const { red_below: red, green_from: green, keySpans } = options;
  if (red > green)
    unit.report(
      'bad-value',
      keySpans.red_below ?? keySpans.green_from ?? START,
      `'red_below' is above 'green_from', ${green}.`,
    );
  if (options.domains.length === 0) unit.report('bad-value', keySpans.domains ?? START, 'A scorecard needs a domain.');
  const domains = options.domains.map(({ name, span, value }) => {
    if (value.rules.length === 0) unit.report('bad-value', span, `${name} needs at least one rule.`);
    return { ...value, name, bindings: value.rules.flatMap((each) => bindingsOf(each, unit)) };
  });
  return { ...options, name: unit.object.name, domains };
}

function bindingsOf({ name, span, value }: Named<number | Named<number>[]>, unit: Unit): WeighedBinding[] {
  const rule = unit.find('rule', { value: name, span });
  const options = rule && unit.sources.definition('rule', rule).value;
  if (!rule || !options) return [];
  const { dimension, bindings } = options;
  if (bindings.length === 0)
    unit.report(
      'bad-value',
      span,
      `${rule.name} has no bindings, so there are no rows to score. Add one to ${rule.file}.`,
    );
  if (typeof value === 'number')
    return bindings.map((each) => ({ rule, binding: each.name, dimension, weight: value }));
  if (value.length === 0) unit.report('bad-value', span, `Give ${rule.name} a weight, or name its bindings.`);
  const entities = bindings.map((each): Entity => ({
    kind: 'binding',
    name: each.name,
    place: { file: rule.file, span: each.span },
  }));
  return value.flatMap((each) => {
    if (unit.observe) noteOneOf(entities, { value: each.name, span: each.span }, unit.observe);
    const found = findNamed(bindings, each.name);
    if (!found && bindings.length > 0) {
      const advice = suggestion(each.name, namesOf(bindings));
      unit.report('unknown-object', each.span, `${rule.name} has no binding '${each.name}'.${advice}`);
    }
    return found ? [{ rule, binding: found.name, dimension, weight: each.value }] : [];
  });
}
