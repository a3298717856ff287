import type { Assignment, VariableDeclaration } from '../algebra/program';
import { UNKNOWN } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import type { VariableOptions } from '../expressions/declarations';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/ast';
import { findNamed, namesOf, nearest, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { Named } from '../syntax/schema';
import { noteOneOf } from './declaration-notes';
import { variablesOf } from './entities';
import type { ObjectFile } from './object-files';
import type { Unit } from './unit';

/** An object's parameters and variables. A default sees those that stand before it. */
export function bindVariables(unit: Unit): VariableDeclaration[] {
  const { parameters = [], variables = [] } = unit.sources.declarations(unit.object) ?? {};
  const declared: VariableDeclaration[] = [];
  for (const entry of [...parameters, ...variables]) {
    const { name, span, value } = entry;
    if (findNamed(declared, name)) unit.report('duplicate-name', span, `${name} is both a parameter and a variable.`);
    const initial = value.default && bindStored(value.default, value.type, name, unit.scope([...declared]));
    const site = { file: unit.object.file, span, label: name };
    declared.push({
      name,
      type: value.type,
      direction: parameters.includes(entry) ? (value.direction ?? 'in') : undefined,
      initial,
      site,
    });
  }
  return declared;
}

/** Tells the observer which of the callee's parameters the keys under `with` are. */
export function noteArguments(
  callee: ObjectFile,
  given: readonly Named<Expression>[],
  { sources, observe }: Unit,
): void {
  if (!observe) return;
  const settable = variablesOf(sources, callee).filter((each) => each.kind === 'variable' && each.role !== 'variable');
  for (const { name, span } of given) noteOneOf(settable, { value: name, span }, observe);
}

/** The values under `with`. The `parameters` are left out where the callee is too faulty to tell them. */
export function bindArguments(
  callee: Located<string>,
  given: readonly Named<Expression>[],
  parameters: readonly Named<VariableOptions>[] | undefined,
  scope: Scope,
  file: string,
  areOptional = false,
): Assignment[] {
  const known = namesOf(parameters ?? []);
  const args = given.flatMap(({ name, span, value }): Assignment[] => {
    const parameter = parameters && findNamed(parameters, name);
    if (parameters && !parameter)
      scope.report('unknown-variable', span, `${callee.value} has no parameter ${name}.${suggestion(name, known)}`);
    if (parameter?.value.direction === 'out') return [];
    const variable = parameter?.name ?? nearest(name, known) ?? name;
    return [
      {
        variable,
        value: bindStored(value, parameter?.value.type ?? UNKNOWN, name, scope),
        site: { file, span, label: variable },
      },
    ];
  });
  scope.observe?.({ kind: 'passes', span: callee.span, types: args.map(({ value }) => value.type) });
  for (const { name, value } of areOptional ? [] : (parameters ?? [])) {
    if (value.default ?? (value.direction === 'out' || args.some(({ variable }) => variable === name))) continue;
    scope.report('arguments', callee.span, `${callee.value} needs the parameter ${name}. Give it under 'with'.`);
  }
  return args;
}
