import type { Span } from './place';

/** A part of a file where a run can stop. A `step` is a dataflow's, and a `link` is where one is read or named. */
export interface Stoppable {
  readonly kind: 'statement' | 'step' | 'link';
  readonly span: Span;
}

/** The spots of one file that a breakpoint means. A line that has none means the step around it, or else the next spot. */
export function spotsAt<S extends Stoppable>(all: readonly S[], text: string, line: number, column?: number): S[] {
  const { start, end } = lineOf(text, line);
  const spots = all.toSorted((a, b) => a.span.start - b.span.start);
  const here = spots.filter(({ span }) => span.start >= start && span.start <= end);
  const pointed = column === undefined ? undefined : here.findLast(({ span }) => span.start < start + column);
  if (!pointed && here[0]?.kind === 'link') return here;
  const around = spots.findLast(({ kind, span }) => kind === 'step' && span.start < start && start < span.end);
  const chosen = pointed ?? here[0] ?? around ?? spots.find(({ span }) => span.start > end);
  return spots.filter(({ span }) => span.start === chosen?.span.start);
}

function lineOf(text: string, line: number): Span {
  const found = [...text.matchAll(/^.*$/gm)].filter(({ index }) => text[index - 1] !== '\r' || text[index] !== '\n')[
    line - 1
  ];
  const start = found?.index ?? text.length + 1;
  return { start, end: start + (found?.[0].length ?? 0) };
}
