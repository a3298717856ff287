import { encloses, type Span } from '../syntax/place';
import { entriesIn, entryOfKey, type YamlEntry, type YamlMap, type YamlNode, type YamlText } from '../syntax/yaml-tree';
import { edited, insertion, joined, type Edit } from './edits';
import { isFlow, isLeftOut, type Spot } from './spots';
import { entryLines, flowEntry, flowText, indented, isPlain, lineEndOf, scalarText, type Yaml } from './yaml-text';

/** Edits of a scalar's value, as edits of the file. It gets quotes if it now needs them. */
export function inScalar({ scalar, isInFlow }: Pick<Spot, 'scalar' | 'isInFlow'>, edits: readonly Edit[]): Edit[] {
  const { style, source, span } = scalar;
  const escaped = (special: RegExp, escape: string): Edit[] =>
    edits.map((edit) => ({ ...edit, text: edit.text.replace(special, escape) }));
  if (style === 'block') return [...edits];
  if (style === 'single') return escaped(/'/g, "''");
  if (style === 'double') return escaped(/["\\]/g, '\\$&');
  const within = edits.map(({ span: { start, end }, text }) => ({
    span: { start: start - span.start, end: end - span.start },
    text,
  }));
  if (isPlain(edited(source, within), isInFlow)) return [...edits];
  const escapes = [...source.matchAll(/["\\]/g)]
    .map(({ 0: character, index }) => ({
      span: { start: span.start + index, end: span.start + index + 1 },
      text: `\\${character}`,
    }))
    .filter((escape) => !edits.some((edit) => encloses(edit.span, escape.span)));
  return joined([insertion(span.start, '"'), ...escaped(/["\\]/g, '\\$&'), ...escapes, insertion(span.end, '"')]);
}

/** Adds an entry to a mapping, in its style: at its end, or before another and that one's comments. */
export function addEntry(text: string, map: YamlMap, key: string, value: Yaml, before?: YamlEntry, levels = 0): Edit {
  if (isFlow(map, text)) {
    if (before) return insertion(before.key.span.start, `${flowEntry(key, value)}, `);
    const last = map.entries.at(-1);
    const end = last ? endOfEntry(last, text) : map.span.start + 1;
    const gap = !last ? ' ' : text[end - 1] === ':' ? ' , ' : ', ';
    return insertion(end, `${gap}${flowEntry(key, value)}${text[end] === '}' ? ' ' : ''}`);
  }
  const lines = indented(entryLines(key, value, levels), columnOf(text, map.entries[0]?.key.span.start ?? 0));
  const end = lineEndOf(text);
  return before
    ? insertion(linesOf(text, before).start, lines.join(end) + end)
    : insertion(endOfLine(text, endOf(map, text)), end + lines.join(end));
}

/** Adds an entry under these keys, which are added as far as they are missing. A new key goes before `successor`. */
export function addUnder(
  text: string,
  node: YamlNode,
  path: readonly string[],
  key: string,
  value: Yaml,
  successor = '',
): Edit | undefined {
  const [next, ...rest] = path;
  if (node.kind !== 'map') return undefined;
  if (next === undefined) return addEntry(text, node, key, value);
  const entry = entryOfKey(node, next);
  const nested = rest.reduceRight((inner, name): Yaml => new Map([[name, inner]]), new Map([[key, value]]) as Yaml);
  if (!entry) return addEntry(text, node, next, nested, entryOfKey(node, successor), successor === '' ? 0 : 1);
  return isLeftOut(entry.value)
    ? setValue(text, entry, nested, isFlow(node, text))
    : addUnder(text, entry.value, rest, key, value);
}

export function setValue(text: string, { key, value: old }: YamlEntry, value: Yaml, isInFlow: boolean): Edit {
  const written = typeof value === 'string' ? scalarText(value, isInFlow) : flowText(value);
  if (!isLeftOut(old)) return { span: { start: old.span.start, end: endOf(old, text) }, text: written };
  const start = afterColon(key, text);
  return insertion(start, start > key.span.end ? ` ${written}` : `: ${written}`);
}

/** The whole lines of an entry of a block mapping, with the comments right above it. */
export function linesOf(text: string, entry: YamlEntry): Span {
  return { start: startOfComments(text, entry.key.span.start), end: endOfLine(text, endOfEntry(entry, text)) };
}

/** Where the line starts that has its first character here, or else the first of the comments right above it. */
export function startOfComments(text: string, offset: number): number {
  const indent = columnOf(text, offset);
  for (let start = offset - indent; ;) {
    const end = start - (text.endsWith('\r\n', start) ? 2 : 1);
    const above = end - columnOf(text, end);
    if (end < 0 || !text.startsWith(`${' '.repeat(indent)}#`, above)) return start;
    start = above;
  }
}

/** With the colon of a key that has no value. */
export function endOfEntry({ key, value }: YamlEntry, text: string): number {
  return isLeftOut(value) ? afterColon(key, text) : Math.max(key.span.end, endOf(value, text));
}

/** Between braces a key may lack its colon. */
export function afterColon({ span: { end } }: YamlText, text: string): number {
  return end + (/^[ \t]*:/.exec(text.slice(end, end + 40))?.[0].length ?? 0);
}

/** Where its last character ends. The span of a block runs on to the next line. */
export function endOf(node: YamlNode, text: string): number {
  if (isFlow(node, text)) return node.span.end;
  const [entry, item] = [entriesIn(node).at(-1), node.kind === 'list' ? node.items.at(-1) : undefined];
  if (entry) return endOfEntry(entry, text);
  return item && !isLeftOut(item)
    ? endOf(item, text)
    : node.span.start + text.slice(node.span.start, node.span.end).trimEnd().length;
}

export function columnOf(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return offset - start;
}

export function endOfLine(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return end;
}

/** The end of the line, if nothing but a comment follows the offset. */
export function withComment(text: string, offset: number): number {
  const end = endOfLine(text, offset);
  return /^\s*(#|$)/.test(text.slice(offset, Math.min(end, offset + 80))) ? end : offset;
}
