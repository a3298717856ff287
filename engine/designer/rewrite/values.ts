import { insertion, type Edit } from '../../editor/edits';
import { isFlow, isLeftOut } from '../../editor/spots';
import { afterColon, columnOf, endOf, endOfEntry, endOfLine, setValue } from '../../editor/yaml-edits';
import { entryLines, flowText, indented, isBlockText, lineEndOf, scalarText, type Yaml } from '../../editor/yaml-text';
import type { YamlEntry, YamlNode, YamlText } from '../../syntax/yaml-tree';

/** Gives an entry another value. A comment at the end of its line stays. */
export function replaceValue(text: string, entry: YamlEntry, value: Yaml, isInFlow: boolean, levels: number): Edit[] {
  const { key, value: old } = entry;
  const start = afterColon(key, text);
  const whole = { start, end: endOfEntry(entry, text) };
  const [head = '', ...below] = entryLines('k', value, levels);
  const tail = head.slice('k:'.length);
  if (old.kind !== 'text' && !isInFlow && !isFlow(old, text)) {
    const first = old.span.start - columnOf(text, old.span.start);
    const lines = { start: first - (text.endsWith('\r\n', first) ? 2 : 1), end: endOfLine(text, whole.end) };
    return [insertion(start, tail), { span: lines, text: '' }, ...linesUnder(text, entry, below)];
  }
  if (value === '') return [{ span: whole, text: isInFlow && text[whole.end] !== ' ' ? ' ' : '' }];
  if (isInFlow && isLeftOut(old)) return [setValue(text, entry, value, true)];
  if (typeof value === 'string' && old.kind === 'text' && old.style === 'block' && /^\S/.test(value))
    return replaceBlock(text, old, value, columnOf(text, key.span.start));
  const isInline = isInFlow || (typeof value === 'string' && !isBlockText(value));
  if (isInline && !isLeftOut(old)) return [replaceInline(text, old, value, isInFlow)];
  return [{ span: whole, text: tail }, ...linesUnder(text, entry, below)];
}

/** Lines that follow the entry's last one, in the column of its key. */
export function linesUnder(text: string, entry: YamlEntry, lines: readonly string[]): Edit[] {
  const placed = indented(lines, columnOf(text, entry.key.span.start)).map((line) => lineEndOf(text) + line);
  return lines.length > 0 ? [insertion(endOfLine(text, endOfEntry(entry, text)), placed.join(''))] : [];
}

/** Text keeps the kind of quotes that it has. */
export function replaceInline(text: string, old: YamlNode, value: Yaml, isInFlow: boolean): Edit {
  const span = { start: old.span.start, end: endOf(old, text) };
  if (typeof value !== 'string') return { span, text: flowText(value) };
  const style = old.kind === 'text' && !/\p{Cc}/u.test(value) ? old.style : 'plain';
  if (style === 'single') return { span, text: `'${value.replaceAll("'", "''")}'` };
  return { span, text: style === 'double' ? JSON.stringify(value) : scalarText(value, isInFlow) };
}

function replaceBlock(text: string, old: YamlText, value: string, keyColumn: number): Edit[] {
  const { start } = old.span;
  const column = /[\r\n]( +)\S/.exec(old.source)?.[1]?.length ?? keyColumn + 2;
  const lines = indented(value.trimEnd().split('\n'), column);
  const header = endOfLine(text, start);
  const body = { start: header, end: Math.max(header, endOf(old, text)) };
  // A folded block would join the lines.
  const literal = lines.length > 1 ? [{ span: { start, end: start + 1 }, text: '|' }] : [];
  return [...literal, { span: body, text: lines.map((line) => lineEndOf(text) + line).join('') }];
}
