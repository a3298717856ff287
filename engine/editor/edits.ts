import type { Span } from '../syntax/place';

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export function insertion(offset: number, text: string): Edit {
  return { span: { start: offset, end: offset }, text };
}

/** Edits do not overlap. Those that insert at one place do so in their order. */
export function edited(text: string, edits: readonly Edit[]): string {
  let [result, at] = ['', 0];
  for (const { span, text: added } of inOrder(edits)) {
    result += text.slice(at, span.start) + added;
    at = span.end;
  }
  return result + text.slice(at);
}

/** Where a character is after the edits. One that they replace is where its replacement starts. */
export function shifted(offset: number, edits: readonly Edit[]): number {
  return edits.reduce((moved, { span, text }) => {
    if (span.end <= offset) return moved + text.length - (span.end - span.start);
    return span.start < offset ? moved - (offset - span.start) : moved;
  }, offset);
}

/** The same change, with edits that touch made one. */
export function joined(edits: readonly Edit[]): Edit[] {
  const result: Edit[] = [];
  for (const edit of inOrder(edits)) {
    const last = result.at(-1);
    if (last?.span.end !== edit.span.start) result.push(edit);
    else result.splice(-1, 1, { span: { start: last.span.start, end: edit.span.end }, text: last.text + edit.text });
  }
  return result;
}

/** The edits of the text that do what the first do, and then the second to the result. */
export function composed(text: string, first: readonly Edit[], second: readonly Edit[]): Edit[] {
  const between = edited(text, first);
  const result = edited(between, second);
  const later = keptBy(between, second);
  const kept = keptBy(text, first).flatMap((a) =>
    later.flatMap((b) => {
      const [start, end] = [Math.max(a.to, b.from), Math.min(a.to + a.length, b.from + b.length)];
      return start < end ? [{ from: a.from + start - a.to, to: b.to + start - b.from, length: end - start }] : [];
    }),
  );
  let last: Kept = { from: 0, to: 0, length: 0 };
  return [...kept, { from: text.length, to: result.length, length: 0 }].flatMap((next) => {
    const span = { start: last.from + last.length, end: next.from };
    const added = result.slice(last.to + last.length, next.to);
    last = next;
    return text.slice(span.start, span.end) === added ? [] : [{ span, text: added }];
  });
}

/** A stretch that edits leave alone, with its offsets before and after them. */
interface Kept {
  readonly from: number;
  readonly to: number;
  readonly length: number;
}

function keptBy(text: string, edits: readonly Edit[]): Kept[] {
  let [from, to] = [0, 0];
  return [...inOrder(edits), insertion(text.length, '')].map(({ span, text: added }) => {
    const kept = { from, to, length: span.start - from };
    [from, to] = [span.end, to + kept.length + added.length];
    return kept;
  });
}

function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.span.start - b.span.start || a.span.end - b.span.end);
}
