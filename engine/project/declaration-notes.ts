import { withMembers } from '../algebra/nested';
import { declaredColumns } from '../expressions/declarations';
import { declares, declaresColumn, describedAll, offers, uses, type Entity, type Observer } from '../expressions/notes';
import { findNamed } from '../syntax/names';
import type { Located } from '../syntax/place';
import { itemsIn, valueOfKey } from '../syntax/yaml-tree';
import { objectEntity, substitutionsOf, substitutionValues, variablesOf } from './entities';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';

/** Tells the observer of the names that a file has before any step or script of it is bound. */
export function noteDeclarations(sources: Sources, object: ObjectFile, observe: Observer): void {
  const { kind, file } = object;
  const columns =
    kind === 'table' || kind === 'format'
      ? sources.definition(kind, object).value?.columns
      : kind === 'container'
        ? sources
            .definition(kind, object)
            .value?.inputs.flatMap(({ value }) => declaredColumns(value.columns ?? [], file))
        : undefined;
  const declared = describedAll({ columns: columns ?? [] });
  for (const column of withMembers(columns ?? [])) observe(declaresColumn(column));
  for (const entity of [...variablesOf(sources, object), ...configurationsOf(sources, object)])
    observe(declares(entity));
  const keys = kind === 'table' ? valueOfKey(sources.tree(file).root, 'keys') : undefined;
  for (const key of keys ? itemsIn(keys) : []) if (key.kind === 'text') noteOneOf(declared, key, observe);
}

/** The same for the project's own file. */
export function noteSettings(sources: Sources, observe: Observer): void {
  const { configurations = [], smtp } = sources.settings.value ?? {};
  const substitutions = substitutionsOf(sources);
  for (const { name, span, configuration } of substitutionValues(sources)) {
    const entity = findNamed(substitutions, name);
    if (configuration !== undefined)
      observe(offers(span, () => substitutions.filter(({ place }) => place.span !== span)));
    if (entity) observe(entity.place.span === span ? declares(entity) : uses(entity, span));
  }
  for (const { name, span, value: wanted } of configurations.flatMap(({ value }) => value.datastores)) {
    noteOneOf(sources.all('datastore').map(objectEntity), { value: name, span }, observe);
    const datastore = sources.find('datastore', name);
    if (datastore) noteOneOf(configurationsOf(sources, datastore), wanted, observe);
  }
  const servers = [smtp, ...configurations.map(({ value }) => value.smtp)];
  for (const part of servers.flatMap((each) =>
    [each?.host, each?.from, each?.user].flatMap((key) => key?.value ?? []),
  )) {
    if (typeof part !== 'string') noteOneOf(substitutions, { value: part.name, span: part.span }, observe);
  }
}

export function noteOneOf(entities: readonly Entity[], { value, span }: Located<string>, observe: Observer): void {
  const found = findNamed(entities, value);
  observe(offers(span, () => entities));
  if (found) observe(uses(found, span));
}

function configurationsOf(sources: Sources, object: ObjectFile): Entity[] {
  const { configurations = [] } = (object.kind === 'datastore' && sources.definition(object.kind, object).value) || {};
  return configurations.map(({ name, span }) => ({ kind: 'configuration', name, place: { file: object.file, span } }));
}
