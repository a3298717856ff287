const LINE = /[^\r\n]*/y;

export function endOfLine(text: string, start: number): number {
  LINE.lastIndex = start;
  LINE.test(text);
  return LINE.lastIndex;
}

export function afterLineEnd(text: string, end: number): number {
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export function countLineEnds(text: string): number {
  if (text.includes('\r')) return text.match(/\r\n?|\n/g)?.length ?? 0;
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Its first lines, each with where it starts. */
export function* firstLines(text: string, most: number): Generator<{ start: number; line: number }> {
  for (let start = 0, line = 0; start < text.length && line < most; start = afterLineEnd(text, endOfLine(text, start)))
    yield { start, line: line++ };
}
