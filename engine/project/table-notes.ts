import { offers, uses, type Entity, type Observer } from '../expressions/notes';
import { findNamed, namesOf } from '../syntax/names';
import type { Located, Place } from '../syntax/place';
import { textOfKey } from '../syntax/yaml-tree';
import { tableNameParts } from './definitions/table';
import { objectEntity } from './entities';
import type { Sources } from './sources';
import { fileOf, makersByTable, tableKey, withoutMain } from './tables';

/** Every table that has a file or that a target recreates. */
export function tableEntities(sources: Sources): Entity[] {
  const names = [...namesOf(sources.all('table')), ...makersByTable(sources).keys()];
  const entities = names.flatMap((name) => tableEntity(name, sources) ?? []);
  return [...new Map(entities.map((entity) => [entity.name, entity])).values()];
}

/** A target that recreates a table gives its own place as `maker`. */
export function noteTable(reference: Located<string>, sources: Sources, observe: Observer, maker?: Place): void {
  const { value, span } = reference;
  const parts = tableNameParts(value);
  const datastore = parts && sources.find('datastore', parts.datastore);
  observe(offers(span, () => tableEntities(sources)));
  if (!datastore) return parts && observe({ kind: 'misses', name: { value: parts.datastore, span }, of: 'datastore' });
  observe(uses(objectEntity(datastore), span));
  const isDeclared = maker !== undefined && !fileOf(value, sources);
  const entity = isDeclared ? template(value, maker) : tableEntity(value, sources);
  if (!entity) return observe({ kind: 'misses', name: reference, of: 'table' });
  // The name of a table is what follows its datastore's, since each is renamed by itself.
  const skip = value.indexOf('.') + 1;
  observe({ kind: isDeclared ? 'declares' : 'uses', name: { value: value.slice(skip), span, skip }, entity });
}

function tableEntity(name: string, sources: Sources): Entity | undefined {
  const object = fileOf(name, sources);
  if (object) return objectEntity(object);
  const [maker] = makersByTable(sources).get(tableKey(name)) ?? [];
  const written = maker && textOfKey(findNamed(sources.steps(maker.dataflow), maker.step)?.value, 'table');
  return written && template(written.value, { file: maker.dataflow.file, span: written.span });
}

function template(name: string, place: Place): Entity {
  return { kind: 'template table', name: withoutMain(name), place };
}
