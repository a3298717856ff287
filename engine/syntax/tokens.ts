import type { Span } from './place';
import { withWords } from './words';
import type { SpanFinder } from './yaml-offsets';

export interface Token {
  readonly kind: ReturnType<typeof patternsFor>[number][0] | 'end';
  readonly text: string;
  /** Where it starts in the scalar's value. `span` is its place in the file. */
  readonly offset: number;
  readonly span: Span;
}

const patternsFor = withWords(
  (word, variable) =>
    [
      ['skip', /\s+/y],
      ['comment', /#.*/y],
      ['number', /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy],
      ['word', new RegExp(word, 'uy')],
      ['variable', new RegExp(variable, 'uy')],
      ['string', /'(?:[^'\\]+(?![^'\\])|\\[^]|'')*'(?!')/y],
      ['quoted-name', /"(?:[^"]|"")*"/y],
      ['unclosed', /['"][^]*/y],
      ['symbol', /\|\||[!<>]=|<>|[^]/uy],
    ] as const,
);

/** Never fails: what is no token of the language becomes a symbol that the parser does not expect. */
export function tokenize(text: string, spanOf: SpanFinder): Token[] {
  const tokens: Token[] = [];
  const patterns = patternsFor(text);
  let offset = 0;
  while (offset < text.length) {
    for (const [kind, pattern] of patterns) {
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
