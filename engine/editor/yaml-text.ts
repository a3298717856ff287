import type { YamlNode } from '../syntax/yaml-tree';

/** YAML that is to be written. A mapping is a `Map`, which keeps any key in its place. */
export type Yaml = string | readonly Yaml[] | ReadonlyMap<string, Yaml>;

const WIDTH = 110;

/** What the node says, without its style. Of two entries with one key the first counts. */
export function yamlOf(node: YamlNode): Yaml {
  if (node.kind !== 'map') return node.kind === 'text' ? node.value : node.items.map(yamlOf);
  const mapping = new Map<string, Yaml>();
  for (const { key, value } of node.entries) if (!mapping.has(key.value)) mapping.set(key.value, yamlOf(value));
  return mapping;
}

/** Keys without a value are left out. */
export function keys(given: Readonly<Record<string, Yaml | undefined>>): Map<string, Yaml> {
  return new Map(Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : [[key, value] as const])));
}

export function scalarText(value: string, isInFlow: boolean): string {
  return isPlain(value, isInFlow) ? value : JSON.stringify(value);
}

/** Whether YAML reads it as it is, without quotes. */
export function isPlain(value: string, isInFlow: boolean): boolean {
  return (
    !/^$|^[\s?:,[\]{}#&*!|>'"%@`]|^-(\s|$)|:(\s|$)|\s#|\s$|\p{Cc}/u.test(value) && !(isInFlow && /[,[\]{}]/.test(value))
  );
}

export function flowText(value: Yaml): string {
  if (typeof value === 'string') return scalarText(value, true);
  if (!isMapping(value)) return `[${value.map(flowText).join(', ')}]`;
  return value.size === 0 ? '{}' : `{ ${[...value].map(([key, each]) => flowEntry(key, each)).join(', ')} }`;
}

export function flowEntry(key: string, value: Yaml): string {
  // A column needs no value, but a variable's is still to be typed.
  return value === ''
    ? scalarText(key, true) + (key.startsWith('$') ? ': ' : '')
    : `${scalarText(key, true)}: ${flowText(value)}`;
}

/** The lines of `key: value`. The first `levels` of mappings are written as blocks, and others where they would be long. */
export function entryLines(key: string, value: Yaml, levels = 0): string[] {
  const head = `${scalarText(key, false)}:`;
  if (typeof value === 'string') {
    const [first, ...rest] = scalarLines(value);
    return [value === '' ? head : `${head} ${first}`, ...indented(rest, 2)];
  }
  const line = `${head} ${flowText(value)}`;
  if (!isMapping(value)) {
    return (levels > 0 || line.length > WIDTH) && value.some(isMapping)
      ? [head, ...indented(value.flatMap(itemLines), 2)]
      : [line];
  }
  if (value.size === 0 || (levels <= 0 && line.length <= WIDTH)) return [line];
  return [head, ...indented(mappingLines(value, levels - 1), 2)];
}

/** The lines of an item of a block list. */
export function itemLines(item: Yaml): string[] {
  const [first, ...rest] = isMapping(item) && item.size > 0 ? mappingLines(item, 1) : [flowText(item)];
  return [`- ${first}`, ...indented(rest, 2)];
}

/** Text of several lines becomes a literal block, if that can hold it. */
function scalarLines(value: string): string[] {
  if (!isBlockText(value)) return [scalarText(value, false)];
  return [value.endsWith('\n') ? '|' : '|-', ...value.trimEnd().split('\n')];
}

export function isBlockText(value: string): boolean {
  return /^\S[^]*\n/.test(value) && !/[^\P{Cc}\n\t]/u.test(value);
}

export function indented(lines: readonly string[], columns: number): string[] {
  return lines.map((line) => line && ' '.repeat(columns) + line);
}

export function mappingLines(mapping: ReadonlyMap<string, Yaml>, levels: number): string[] {
  return [...mapping].flatMap(([key, value]) => entryLines(key, value, levels));
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function isMapping(value: Yaml): value is ReadonlyMap<string, Yaml> {
  return value instanceof Map;
}
