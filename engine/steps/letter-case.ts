import { terms } from '../algebra/build';
import { caselessColumnOf } from '../algebra/relation';
import { columnsIn, type Scalar } from '../algebra/scalar';
import type { Report } from '../syntax/diagnostics';
import type { Span } from '../syntax/place';

/** For a column that rows are matched by. */
export function warnOfCase(
  { name, ignoresCase }: { name: string; ignoresCase?: boolean },
  span: Span,
  report: Report,
): void {
  if (!ignoresCase) return;
  report(
    'ignores-case',
    span,
    `The database takes 'a' and 'A' in ${name} for the same, and Rowline does not. Compare in one case, as with upper, ` +
      'or give the datastore `collation: database`.',
  );
}

/** For the condition of a join or a lookup. */
export function warnOfCaseIn(condition: Scalar, span: Span, report: Report): void {
  for (const term of terms(condition)) {
    const isPairing =
      term.kind === 'operation' && term.name === '=' && term.args.every((arg) => columnsIn(arg).length > 0);
    const column = isPairing ? term.args.map(caselessColumnOf).find(Boolean) : undefined;
    if (column) warnOfCase(column, span, report);
  }
}
