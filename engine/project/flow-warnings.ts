import type { Result } from '../steps/step';
import type { Report } from '../syntax/diagnostics';
import { nameKey } from '../syntax/names';
import type { Span } from '../syntax/place';
import type { Named } from '../syntax/schema';

/** A place that numbers rows for a table's column. */
export interface Numbering {
  readonly column: string;
  readonly span: Span;
}

export function reportSharedKeys(numberings: readonly Numbering[], report: Report): void {
  for (const [at, { column, span }] of numberings.entries()) {
    if (numberings.findIndex((other) => other.column === column) === at) continue;
    report(
      'shared-keys',
      span,
      `Rows are numbered for ${column} elsewhere too, with the same keys. Merge the rows, and number them once.`,
    );
  }
}

export function hasLoads({ load, inner }: Result): boolean {
  return (load ?? inner?.loads[0]) !== undefined;
}

/** `audited` are the links that audit labels measure, some with a column. */
export function reportUnusedSteps(unread: readonly Named<Result>[], audited: readonly string[], report: Report): void {
  const measured = audited.map((link) => nameKey(link.split(/[./]/)[0] ?? ''));
  for (const { name, span, value: result } of unread) {
    if (hasLoads(result) || (result.sample ?? result.inner?.samples[0]) || measured.includes(nameKey(name))) continue;
    report('unused-step', span, `Nothing reads ${name}, so its rows end there. Read it, or remove it.`);
  }
}
