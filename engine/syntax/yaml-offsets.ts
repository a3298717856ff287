import type { Span } from './place';
import type { YamlText } from './yaml-tree';

/** Turns offsets in a scalar's value into a span of the file. */
export type SpanFinder = (start: number, end: number) => Span;

const ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8}|[^])/iy;
const BLANK_ESCAPE = /^\\(?:[tnr \t\r\n]|(?:x|u00|U000000)(?:20|0[9aAdD]))$/;

/**
 * YAML folds lines, strips indentation and resolves escapes, but it keeps everything else in order. So the value's
 * visible characters can be paired one by one with those of the source.
 */
export function spanFinder({ value, source, span, style }: YamlText): SpanFinder {
  if (value === source) return (start, end) => ({ start: span.start + start, end: span.start + end });

  const starts: number[] = [];
  const ends: number[] = [];
  let at = style === 'block' ? source.indexOf('\n') + 1 : style === 'plain' ? 0 : 1;
  for (const character of value) {
    let start = at;
    if (!isSpace(character)) {
      let piece = pieceAt(source, at, style);
      while (isSpace(piece) || BLANK_ESCAPE.test(piece)) piece = pieceAt(source, (at += piece.length), style);
      start = at;
      at += piece.length;
    }
    for (let unit = 0; unit < character.length; unit++) {
      starts.push(span.start + start);
      ends.push(span.start + at);
    }
  }
  return (start, end) => {
    const from = starts[start] ?? span.start + at;
    return { start: from, end: Math.max(from, ends[end - 1] ?? from) };
  };
}

function isSpace(text: string): boolean {
  return text === ' ' || text === '\t' || text === '\n' || text === '\r';
}

/** The piece of source at this offset that stands for one character. */
function pieceAt(source: string, at: number, style: YamlText['style']): string {
  if (style === 'single' && source.startsWith("''", at)) return "''";
  ESCAPE.lastIndex = at;
  const escape = style === 'double' ? ESCAPE.exec(source)?.[0] : undefined;
  const code = source.codePointAt(at);
  return escape ?? (code === undefined ? '' : String.fromCodePoint(code));
}
