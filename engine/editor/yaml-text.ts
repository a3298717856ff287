/** YAML that is to be written. A mapping is a `Map`, which keeps any key in its place. */
export type Yaml = string | readonly Yaml[] | ReadonlyMap<string, Yaml>;

const WIDTH = 110;

/** Keys without a value are left out. */
export function keys(given: Readonly<Record<string, Yaml | undefined>>): Map<string, Yaml> {
  return new Map(Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : [[key, value] as const])));
}

export function scalarText(value: string, isInFlow: boolean): string {
  return isPlain(value, isInFlow) ? value : JSON.stringify(value);
}

/** Whether YAML reads it as it is, without quotes. */
export function isPlain(value: string, isInFlow: boolean): boolean {
  return !/^$|^[\s?:,[\]{}#&*!|>'"%@`]|^-(\s|$)|:(\s|$)|\s#|\s$/.test(value) && !(isInFlow && /[,[\]{}]/.test(value));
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
  if (typeof value === 'string') return [value === '' ? head : `${head} ${scalarText(value, false)}`];
  const line = `${head} ${flowText(value)}`;
  if (!isMapping(value) || value.size === 0 || (levels <= 0 && line.length <= WIDTH)) return [line];
  return [head, ...mappingLines(value, levels - 1).map((each) => `  ${each}`)];
}

export function mappingLines(mapping: ReadonlyMap<string, Yaml>, levels: number): string[] {
  return [...mapping].flatMap(([key, value]) => entryLines(key, value, levels));
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

function isMapping(value: Yaml): value is ReadonlyMap<string, Yaml> {
  return value instanceof Map;
}
