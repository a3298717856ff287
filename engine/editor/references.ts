import type { Entity } from '../expressions/notes';
import { objectEntity } from '../project/entities';
import type { ObjectFile } from '../project/object-files';
import { nameKey } from '../syntax/names';
import type { Place } from '../syntax/place';
import type { YamlNode } from '../syntax/yaml-tree';
import type { Drafts } from './drafts';
import { keyOf, keyOfColumn, namesIn, type Mention } from './mentions';

/** The names that stand for it, and for what shares a name with it anywhere: those are one thing to their user. */
export function mentionsOf(drafts: Drafts, entities: readonly Entity[]): Mention[] {
  const group = new Map(entities.map((entity) => [keyOf(entity), entity]));
  const found: Mention[] = [];
  for (const [key, entity] of group) {
    for (const file of filesAround(drafts, entity).filter((each) => hasWords(drafts, each, ownName(entity)))) {
      const { mentions } = namesIn(drafts, file);
      const own = mentions.filter((each) => each.entity.kind === entity.kind && keyOf(each.entity) === key);
      const starts = new Set(own.map(({ span }) => span.start));
      for (const { span, entity: other } of mentions) if (starts.has(span.start)) group.set(keyOf(other), other);
      found.push(...own);
    }
  }
  return found;
}

/** Where it is used. A column is also used by each link that is matched with it by name. */
export function placesOf(drafts: Drafts, entities: readonly Entity[], withDeclarations: boolean): Place[] {
  const mentions = mentionsOf(drafts, entities);
  const columns = new Map(
    mentions.flatMap(({ entity }) => (entity.kind === 'column' ? [[keyOf(entity), entity]] : [])),
  );
  const files = new Set([...columns.values()].flatMap((column) => filesAround(drafts, column)));
  const links = [...files].flatMap((file) =>
    namesIn(drafts, file)
      .pairings.filter(({ column, partner }) =>
        [column, partner].some((each) => each && columns.has(keyOfColumn(each))),
      )
      .map(({ link }) => ({ file, span: link })),
  );
  const all = [...mentions.filter(({ isDeclaration }) => withDeclarations || !isDeclaration), ...links];
  return [...new Map(all.map((place) => [`${place.file} ${place.span.start}`, place])).values()];
}

export function usageCount(drafts: Drafts, object: ObjectFile): number {
  return placesOf(drafts, [objectEntity(object)], false).length;
}

/** The files that may know of it, found without binding them. */
export function filesAround(drafts: Drafts, entity: Entity): string[] {
  const { sources } = drafts;
  const owner = sources.objectIn(entity.place.file);
  if (!owner || isSeenEverywhere(entity)) return filesWith(drafts, ownName(entity));
  const reached = new Map([[owner.file, owner]]);
  for (const object of reached.values()) {
    // What a container has reaches its users. A job can name a step through the dataflow that holds the container.
    const passesOn =
      object === owner || object.kind === 'container' || (object.kind === 'dataflow' && entity.kind !== 'column');
    // A rule may be bound to a dataflow's link, and so see any of its columns.
    const isTemplate =
      entity.kind === 'column' && ['recreate', 'view'].some((mode) => hasWords(drafts, object.file, mode));
    const files = [
      ...(passesOn ? filesWith(drafts, object.kind === 'table' ? lastPart(object.name) : object.name) : []),
      ...(object.kind === 'dataflow'
        ? filesWith(drafts, object.name).filter((file) => sources.objectIn(file)?.kind === 'rule')
        : []),
      ...(isTemplate ? filesWith(drafts, entity.name) : []),
    ];
    for (const file of files) {
      const user = reached.has(file) ? undefined : sources.objectIn(file);
      if (user) reached.set(file, user);
    }
  }
  return [...reached.keys()];
}

export function filesWith(drafts: Drafts, name: string): string[] {
  const { sources } = drafts;
  const words = wordsOf(name);
  const compute = (): string[] =>
    sources.files.filter((file) => words.every((word) => wordsIn(drafts, file).has(word)));
  return sources.memo.get('files with', words.join(), compute);
}

function isSeenEverywhere(entity: Entity): boolean {
  if (entity.kind === 'variable') return entity.role === 'global';
  return entity.kind === 'object' || entity.kind === 'template table' || entity.kind === 'configuration';
}

function ownName(entity: Entity): string {
  return isTable(entity) ? lastPart(entity.name) : entity.name;
}

export function isTable(entity: Entity): boolean {
  return entity.kind === 'template table' || (entity.kind === 'object' && entity.of === 'table');
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function hasWords(drafts: Drafts, file: string, name: string): boolean {
  return wordsOf(name).every((word) => wordsIn(drafts, file).has(word));
}

function wordsIn(drafts: Drafts, file: string): ReadonlySet<string> {
  return drafts.sources.memo.get('words', file, () => new Set(wordsOf(textsIn(drafts.root(file)).join(' '))));
}

function textsIn(node: YamlNode): string[] {
  if (node.kind === 'text') return [node.value];
  return node.kind === 'list'
    ? node.items.flatMap(textsIn)
    : node.entries.flatMap(({ key, value }) => [key.value, ...textsIn(value)]);
}

function wordsOf(text: string): string[] {
  return nameKey(text).match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
}
