import type { Span } from './place';
import type { SpanFinder } from './yaml-offsets';

export interface Token {
  readonly kind: (typeof PATTERNS)[number][0] | 'end';
  readonly text: string;
  /** Where it starts in the scalar's value. `span` is its place in the file. */
  readonly offset: number;
  readonly span: Span;
}

export const VARIABLE_NAME = /\$\$?[\p{L}_][\p{L}\p{M}\p{N}_]*/u;

const PATTERNS = [
  ['skip', /\s+/y],
  ['comment', /#.*/y],
  ['number', /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy],
  ['word', /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy],
  ['variable', new RegExp(VARIABLE_NAME.source, 'uy')],
  ['string', /'(?:[^'\\]+(?![^'\\])|\\[^]|'')*'(?!')/y],
  ['quoted-name', /"(?:[^"]|"")*"/y],
  ['unclosed', /['"][^]*/y],
  ['symbol', /\|\||[!<>]=|<>|[^]/uy],
] as const;

/** Never fails: what is no token of the language becomes a symbol that the parser does not expect. */
export function tokenize(text: string, spanOf: SpanFinder): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  while (offset < text.length) {
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = offset;
      if (!pattern.test(text)) continue;
      const end = pattern.lastIndex;
      if (kind !== 'skip') tokens.push({ kind, text: text.slice(offset, end), offset, span: spanOf(offset, end) });
      offset = end;
      break;
    }
  }
  return tokens;
}
