import type { VariableDeclaration } from '../algebra/program';
import { bindStored } from '../expressions/bind';
import { findNamed } from '../syntax/names';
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
    declared.push({ name, type: value.type, isParameter: parameters.includes(entry), initial, site });
  }
  return declared;
}
