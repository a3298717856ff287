import { isFlow } from '../../editor/spots';
import { isMapping, type Yaml } from '../../editor/yaml-text';
import { shapeFor, type Schema } from '../../syntax/schema';
import { entryOfKey, itemsIn, plainText, valueOfKey, type YamlEntry, type YamlNode } from '../../syntax/yaml-tree';

/** The keys and list positions that lead from the top of a file to a value. */
export type Path = readonly (string | number)[];

export const BLANK = plainText('', { start: 0, end: 0 });

/** It has no quotes or blanks, because the diagram's library puts it into CSS selectors as it is. */
export function idOf(path: Path): string {
  return encodeURIComponent(JSON.stringify(path));
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((part, at) => part === path[at]);
}

export function nodeAt(root: YamlNode | undefined, path: Path): YamlNode | undefined {
  return path.reduce(
    (node, part) => (typeof part === 'string' ? valueOfKey(node, part) : node && itemsIn(node)[part]),
    root,
  );
}

/** Empty for a list or a mapping. */
export function textOf(node: YamlNode): string {
  return node.kind === 'text' ? node.value : '';
}

export function entryAt(root: YamlNode, path: Path): YamlEntry | undefined {
  const key = path.at(-1);
  return typeof key === 'string' ? entryOfKey(nodeAt(root, path.slice(0, -1)), key) : undefined;
}

/** Whether brackets or braces stand around it. */
export function isInFlow(root: YamlNode, path: Path, text: string): boolean {
  const own = nodeAt(root, path);
  return path.some((_, at) => {
    const holder = nodeAt(root, path.slice(0, at));
    return holder !== undefined && holder !== own && isFlow(holder, text);
  });
}

/** What reads the value there. Where a short and a long form are allowed, a key leads into the long one. */
export function schemaAt(schema: Schema<unknown> | undefined, root: YamlNode, path: Path): Schema<unknown> | undefined {
  return path.reduce((outer, part, at) => {
    const node = nodeAt(root, path.slice(0, at)) ?? BLANK;
    const asMap: YamlNode = node.kind === 'map' ? node : { kind: 'map', entries: [], span: node.span };
    const shape = outer && shapeFor(outer, typeof part === 'string' ? asMap : node);
    if (shape?.kind === 'record') return Object.hasOwn(shape.fields, part) ? shape.fields[part]?.schema : undefined;
    return shape?.kind === 'list' || shape?.kind === 'map' ? shape.of : undefined;
  }, schema);
}

/** A single value stands for the list of just that value. */
export function itemsOf(value: Yaml | undefined): readonly Yaml[] {
  if (value === undefined || value === '') return [];
  return typeof value === 'string' || isMapping(value) ? [value] : value;
}

/** The tree with another value at the path, or with none. */
export function changedAt(
  tree: Yaml | undefined,
  [part, ...rest]: Path,
  change: (old: Yaml | undefined) => Yaml | undefined,
): Yaml | undefined {
  if (part === undefined) return change(tree);
  if (typeof part === 'number') {
    const item = changedAt(itemsOf(tree)[part], rest, change);
    return itemsOf(tree).toSpliced(part, 1, ...(item === undefined ? [] : [item]));
  }
  const mapping = new Map(tree !== undefined && isMapping(tree) ? tree : []);
  const value = changedAt(mapping.get(part), rest, change);
  if (value === undefined) mapping.delete(part);
  else mapping.set(part, value);
  return mapping;
}

/** The same for trees that the language reads alike, but for the order of their keys. */
export function meaningOf(value: Yaml = ''): string {
  if (typeof value === 'string') return value === '' ? '' : JSON.stringify(value.replace(/\s*\n\s*$/, ''));
  const parts = isMapping(value)
    ? [...value].map(([key, each]) => `${JSON.stringify(key)}:${meaningOf(each)}`).sort()
    : value.map(meaningOf);
  if (isMapping(value)) return parts.length > 0 ? `{${parts.join()}}` : '';
  return parts.length > 1 ? `[${parts.join()}]` : parts.join();
}
