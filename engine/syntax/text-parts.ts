import type { TextPart } from './ast';
import { withWords } from './words';
import type { SpanFinder } from './yaml-offsets';

const specialsFor = withWords((_, variable) => {
  const [bare, quoted] = [String.raw`\[(?<bare>${variable})\]`, String.raw`\{(?<quoted>${variable})\}`];
  return {
    path: new RegExp(bare, 'gu'),
    sql: new RegExp(`${bare}|${quoted}`, 'gu'),
    string: new RegExp(String.raw`${bare}|${quoted}|['\\]'|\\\\`, 'gu'),
  };
});

/** The inside of a string constant, with its escapes resolved and its insertions found. */
export function stringParts(inside: string, spanOf: SpanFinder): TextPart[] {
  return split(inside, 'string', spanOf);
}

/** A `file` or `path`: plain text, in which only `[$v]` and `[$$P]` are special. */
export function pathParts(text: string, spanOf: SpanFinder): TextPart[] {
  return split(text, 'path', spanOf);
}

/** SQL that a user writes as the value of a key. `[$v]` and `{$v}` are filled in. */
export function sqlParts(text: string, spanOf: SpanFinder): TextPart[] {
  return split(text, 'sql', spanOf);
}

function split(text: string, within: 'string' | 'path' | 'sql', spanOf: SpanFinder): TextPart[] {
  if (!/[$'\\]/.test(text)) return text === '' ? [] : [text];
  const parts: TextPart[] = [];
  let plain = '';
  let at = 0;
  for (const match of text.matchAll(specialsFor(text)[within])) {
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
