/** Offsets into a file's text, in UTF-16 code units. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span in a file. The path is relative to the project folder, with `/` on every system. */
export interface Place {
  readonly file: string;
  readonly span: Span;
}

/** A place as people count it, from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Located<T> {
  readonly value: T;
  readonly span: Span;
}

export function spanning(first: Span, last: Span): Span {
  return { start: first.start, end: last.end };
}

/** A cursor at either end counts as inside. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function positionOf({ file, span }: Place, text: string): Position {
  const lines = text.slice(0, span.start).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1) ?? '').length + 1 };
}
