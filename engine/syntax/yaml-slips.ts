import type { YAMLError } from 'yaml';
import type { Report } from './diagnostics';
import type { Span } from './place';
import { plainText, type YamlEntry, type YamlNode, type YamlText } from './yaml-tree';

const QUOTE_IT = 'Put the whole value in double quotes, or write it as a block after `|`.';

/** Says in the user's terms what a YAML error most likely means. */
export function explainYamlError(error: YAMLError, text: string, report: Report): void {
  const span = { start: error.pos[0], end: Math.min(error.pos[1], text.length) };
  const before = text.slice(text.lastIndexOf('\n', span.start - 1) + 1, span.start);
  const rest = /^.*/.exec(text.slice(span.start))?.[0] ?? '';
  if (error.code === 'UNEXPECTED_TOKEN' && /["']\s*$/.test(before)) {
    report('yaml-quoting', span, `A value that starts with a quote ends, for YAML, at the closing quote. ${QUOTE_IT}`);
  } else if (/^BLOCK_(AS_IMPLICIT_KEY|IN_FLOW)$/.test(error.code) && rest.includes(': ')) {
    report('yaml-quoting', span, `YAML reads ': ' inside this value as the start of another key. ${QUOTE_IT}`);
  } else if (error.code === 'UNEXPECTED_TOKEN' && /:\s+\[[^\]]*\]$/.test(before)) {
    report('yaml-quoting', span, `YAML reads a value that starts with '[' as a list. ${QUOTE_IT}`);
  } else if (error.code === 'MISSING_CHAR' && /[{[].*,\s*'/.test(before) && isOpen(before)) {
    report('yaml-quoting', span, `Inside { } or [ ] YAML splits a value at its commas. Put it in double quotes.`);
  } else if (error.code === 'BAD_DQ_ESCAPE') {
    const advice = 'Double it, or in a path write `/`, which works on Windows too.';
    report('yaml-syntax', span, `Inside double quotes YAML reads a backslash as an escape. ${advice}`);
  } else if (/(^\s*|[:-])\u00a0/.test(before + rest)) {
    report(
      'yaml-syntax',
      span,
      'This line has a no-break space, which YAML does not take for a blank. Type a blank instead.',
    );
  } else if (error.code === 'MULTILINE_IMPLICIT_KEY') {
    report('yaml-syntax', span, 'Expected `key: value` on this line, with a blank after the colon.');
  } else if (error.code === 'TAB_AS_INDENT') {
    report('yaml-syntax', span, 'Tabs are not allowed as indentation. Indent this line with blanks.');
  } else if (error.code === 'MULTIPLE_DOCS') {
    report('yaml-syntax', span, 'A file holds one object. Move what follows `---` to a file of its own.');
  } else {
    report('yaml-syntax', span, `${error.message}.`);
  }
}

/**
 * In `{ price: decimal(9,2) }` and `[substr(a, 1, 2)]` YAML splits at the commas. These two report the slip and put
 * the pieces together again, so that it is the only problem that shows.
 */
export function mendFlowMap(entries: readonly YamlEntry[], text: string, report: Report): YamlEntry[] {
  const keys = entries.map((entry) => entry.key);
  const mended: YamlEntry[] = [];
  let end = 0;
  for (const { key, value } of entries) {
    if (key.span.start < end) continue;
    const whole = rejoined(value, keys, text, report);
    mended.push({ key, value: whole });
    end = whole === value ? 0 : whole.span.end;
  }
  return mended;
}

export function mendFlowList(items: readonly YamlNode[], text: string, report: Report): YamlNode[] {
  const mended: YamlNode[] = [];
  let end = 0;
  for (const item of items) {
    if (item.span.start < end) continue;
    const whole = rejoined(item, items, text, report);
    mended.push(whole);
    end = whole === item ? 0 : whole.span.end;
  }
  return mended;
}

/** A key that has no colon yet runs on into the next line's. This makes each line a key again. */
export function mendJoinedKeys(entries: YamlEntry[]): YamlEntry[] {
  const isJoined = ({ key }: YamlEntry): boolean => key.style === 'plain' && key.source.includes('\n');
  return entries.some(isJoined)
    ? entries.flatMap((entry) => (isJoined(entry) ? keysOnLines(entry) : [entry]))
    : entries;
}

function keysOnLines({ key, value }: YamlEntry): YamlEntry[] {
  return [...key.source.matchAll(/\S(.*\S)?/g)].map(({ 0: line, index }, at, lines) => {
    const span = { start: key.span.start + index, end: key.span.start + index + line.length };
    return { key: plainText(line, span), value: at === lines.length - 1 ? value : plainText('', span) };
  });
}

function rejoined(node: YamlNode, pieces: readonly YamlNode[], text: string, report: Report): YamlNode {
  if (!isCut(node)) return node;
  for (const piece of pieces) {
    if (piece.span.start < node.span.end) continue;
    const span: Span = { start: node.span.start, end: piece.span.end };
    const whole = text.slice(span.start, span.end);
    if (isOpen(whole)) continue;
    report('yaml-quoting', span, `Inside { } or [ ] YAML splits this at its comma. Write "${whole}".`);
    return plainText(whole, span);
  }
  return node;
}

function isCut(node: YamlNode): node is YamlText {
  return node.kind === 'text' && node.style === 'plain' && node.value.includes('(') && isOpen(node.value);
}

function isOpen(text: string): boolean {
  const code = text.replace(/'[^']*('|$)/g, '');
  return code.split('(').length > code.split(')').length;
}
