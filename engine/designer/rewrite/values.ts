import { insertion, type Edit } from '../../editor/edits';
import { isFlow, isLeftOut } from '../../editor/spots';
import { columnOf, endOf, endOfFlowEntry, endOfLine, setValue } from '../../editor/yaml-edits';
import { entryLines, flowText, indented, isBlockText, lineEndOf, scalarText, type Yaml } from '../../editor/yaml-text';
import type { YamlEntry, YamlNode, YamlText } from '../../syntax/yaml-tree';

/** Gives an entry another value. A comment at the end of its line stays. */
export function replaceValue(text: string, entry: YamlEntry, value: Yaml, isInFlow: boolean, levels: number): Edit[] {
  const { key, value: old } = entry;
  const afterColon = endOfFlowEntry({ key, value: { ...key, source: '', value: '' } }, text);
  const whole = { start: afterColon, end: endOfFlowEntry(entry, text) };
  if (value === '') return [{ span: whole, text: isInFlow && text[whole.end] !== ' ' ? ' ' : '' }];
  if (isInFlow && isLeftOut(old)) return [setValue(text, entry, value, true)];
  if (typeof value === 'string' && old.kind === 'text' && old.style === 'block' && /^\S/.test(value))
    return replaceBlock(text, old, value, columnOf(text, key.span.start));
  const isInline = isInFlow || (typeof value === 'string' && !isBlockText(value));
  if (isInline && !isLeftOut(old) && (old.kind === 'text' || isFlow(old, text)))
    return [replaceInline(text, old, value, isInFlow)];
  const [head = '', ...below] = entryLines('k', value, levels);
  return [{ span: whole, text: head.slice('k:'.length) }, ...linesUnder(text, entry, below)];
}

/** Lines that follow the entry's last one, in the column of its key. */
export function linesUnder(text: string, entry: YamlEntry, lines: readonly string[]): Edit[] {
  const placed = indented(lines, columnOf(text, entry.key.span.start)).map((line) => lineEndOf(text) + line);
  return lines.length > 0 ? [insertion(endOfLine(text, endOfFlowEntry(entry, text)), placed.join(''))] : [];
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
