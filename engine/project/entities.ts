import { VARCHAR } from '../algebra/types';
import type { VariableOptions } from '../expressions/declarations';
import type { Entity, VariableRole } from '../expressions/notes';
import { findNamed } from '../syntax/names';
import type { Named } from '../syntax/schema';
import { PROJECT_FILE, START, type ObjectFile } from './object-files';
import type { Sources } from './sources';

export function objectEntity({ name, kind, file }: ObjectFile): Entity {
  return { kind: 'object', of: kind, name, place: { file, span: START } };
}

/** An object's parameters, and then its variables. */
export function variablesOf(sources: Sources, object: ObjectFile): Entity[] {
  const { parameters = [], variables = [] } = sources.declarations(object) ?? {};
  const entities = (declared: readonly Named<VariableOptions>[], role: VariableRole): Entity[] =>
    declared.map(({ name, span, value }) => ({
      kind: 'variable',
      role,
      name,
      type: value.type,
      place: { file: object.file, span },
    }));
  return [...entities(parameters, 'parameter'), ...entities(variables, object.kind === 'job' ? 'global' : 'variable')];
}

/** Each has the place of its first value. */
export function substitutionsOf(sources: Sources): Entity[] {
  const all = substitutionValues(sources);
  return all
    .filter((each) => findNamed(all, each.name) === each)
    .map(({ name, span }) => ({
      kind: 'variable',
      role: 'substitution parameter',
      name,
      type: VARCHAR,
      place: { file: PROJECT_FILE, span },
    }));
}

/** The base values, and then those of each configuration. */
export function substitutionValues({ settings }: Sources): (Named<string> & { readonly configuration?: string })[] {
  const { parameters = [], configurations = [] } = settings.value ?? {};
  return [
    ...parameters,
    ...configurations.flatMap(({ name, value }) => value.parameters.map((each) => ({ ...each, configuration: name }))),
  ];
}
