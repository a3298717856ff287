import { objectEntity } from '../../project/entities';
import { indexObjects, namespaceOf, type ObjectFile } from '../../project/object-files';
import { sameName } from '../../syntax/names';
import { followedBy, Refusal, textsAfter, type Change } from '../changes';
import type { Drafts } from '../drafts';
import { keyOf, namesIn, type Mention } from '../mentions';
import { mentionsOf } from '../references';
import { named, renamed } from './mentions';
import { checked } from './safety';

/** Renames its file, and the names of it in other files. A datastore takes the files of its tables along. */
export function renameObject(drafts: Drafts, object: ObjectFile, name: string): Change {
  const moves = [[object.file, fileNamed(object, name)] as const, ...tablesFollowing(drafts, object, name)];
  return { ...usesRenamed(drafts, object, name), moves: new Map(moves.filter(([from, to]) => from !== to)) };
}

/** What has to follow when the user moves these files. It throws a refusal if a new name is taken. */
export function followMoves(drafts: Drafts, moves: ReadonlyMap<string, string>): Change {
  let change: Change = {};
  const following = new Map<string, string>();
  const renames = [...moves].flatMap(([from, to]) => {
    const [object, moved] = [drafts.sources.objectIn(from), indexObjects([to]).byFile.get(to)];
    const isSameKind = object && moved && namespaceOf(object.kind) === namespaceOf(moved.kind);
    return isSameKind && object.name !== moved.name ? [{ object, name: moved.name }] : [];
  });
  for (const { object, name } of renames) {
    refuseTaken(drafts, object, name);
    // Only a function can take the place of something else: of a built-in.
    if (object.kind === 'function') checked(drafts, renameObject(drafts, object, name), objectEntity(object), name);
    change = followedBy(
      drafts,
      change,
      drafts.trying(textsAfter(drafts, change), () => usesRenamed(drafts, object, name)),
    );
    for (const [from, to] of tablesFollowing(drafts, object, name)) if (!moves.has(from)) following.set(from, to);
  }
  return { ...change, moves: following };
}

export function refuseTaken({ sources }: Drafts, object: ObjectFile, name: string): void {
  const other = sources.find(namespaceOf(object.kind), name);
  if (other && other.file !== object.file) throw new Refusal(`'${name}' is already the name of ${other.file}.`);
}

function usesRenamed(drafts: Drafts, object: ObjectFile, name: string): Change {
  const mentions = mentionsOf(drafts, [objectEntity(object)]);
  const [datastore = ''] = name.split('.');
  if (object.kind !== 'table' || sameName(datastore, object.name.split('.')[0] ?? ''))
    return renamed(drafts, mentions, name);
  // The table moves to another datastore, whose name stands right before its own.
  const before = ({ file, span, entity }: Mention): Mention[] => {
    const all = namesIn(drafts, file).mentions;
    const at = all.findIndex((each) => each.span.start === span.start && keyOf(each.entity) === keyOf(entity));
    return all.slice(at - 1, at);
  };
  return named(drafts, [
    ...mentions.map((mention) => ({ ...mention, parts: name.split('.').slice(1) })),
    ...mentions.flatMap(before).map((mention) => ({ ...mention, parts: [datastore] })),
  ]);
}

function tablesFollowing({ sources }: Drafts, object: ObjectFile, name: string): (readonly [string, string])[] {
  const tables = object.kind === 'datastore' ? sources.all('table') : [];
  return tables
    .filter((table) => sameName(table.name.split('.')[0] ?? '', object.name))
    .map((table) => [table.file, fileNamed(table, name + table.name.slice(object.name.length))] as const);
}

export function fileNamed({ file, kind }: Pick<ObjectFile, 'file' | 'kind'>, name: string): string {
  return `${file.slice(0, file.lastIndexOf('/') + 1)}${name}.${kind}.yaml`;
}
