import type { TextPart } from './ast';
import { VARIABLE_NAME } from './tokens';
import type { SpanFinder } from './yaml-offsets';

const BARE = String.raw`\[(?<bare>${VARIABLE_NAME.source})\]`;
const IN_PATH = new RegExp(BARE, 'gu');
const QUOTED = String.raw`\{(?<quoted>${VARIABLE_NAME.source})\}`;
const IN_SQL = new RegExp(`${BARE}|${QUOTED}`, 'gu');
const IN_STRING = new RegExp(String.raw`${BARE}|${QUOTED}|['\\]'|\\\\`, 'gu');

/** The inside of a string constant, with its escapes resolved and its insertions found. */
export function stringParts(inside: string, spanOf: SpanFinder): TextPart[] {
  return split(inside, IN_STRING, spanOf);
}

/** A `file` or `path`: plain text, in which only `[$v]` and `[$$P]` are special. */
export function pathParts(text: string, spanOf: SpanFinder): TextPart[] {
  return split(text, IN_PATH, spanOf);
}

/** SQL that a user writes as the value of a key. `[$v]` and `{$v}` are filled in. */
export function sqlParts(text: string, spanOf: SpanFinder): TextPart[] {
  return split(text, IN_SQL, spanOf);
}

function split(text: string, special: RegExp, spanOf: SpanFinder): TextPart[] {
  if (!/[$'\\]/.test(text)) return text === '' ? [] : [text];
  const parts: TextPart[] = [];
  let plain = '';
  let at = 0;
  for (const match of text.matchAll(special)) {
    plain += text.slice(at, match.index);
    at = match.index + match[0].length;
    const name = match.groups?.bare ?? match.groups?.quoted;
    if (name === undefined) {
      plain += match[0].charAt(1);
    } else {
      parts.push(plain, { name, quoted: match[0].startsWith('{'), span: spanOf(match.index + 1, at - 1) });
      plain = '';
    }
  }
  return [...parts, plain + text.slice(at)].filter((part) => part !== '');
}
