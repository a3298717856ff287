import { kept, project, type Relation } from '../algebra/relation';
import { unique, type NamedValue } from '../idioms/checks';
import { oneOfEach } from '../idioms/ordering';
import type { Span } from '../syntax/place';
import { defaulted, type Field } from '../syntax/schema';
import { choice } from '../syntax/values';
import { warnIfUnordered, type Input, type Step } from './step';

type Policy = 'fail' | 'first' | 'last';

export function duplicates(what: string): Field<Policy> {
  return defaulted(
    choice('fail', 'first', 'last'),
    'fail',
    `What several input rows for ${what} do: stop the dataflow, or count as the first or the last of them.`,
  );
}

/** One row for each key, in the input relation's own columns. */
export function withoutDuplicates(
  input: Input,
  keys: readonly NamedValue[],
  options: { readonly duplicates: Policy; readonly keySpans: { readonly duplicates?: Span } },
  step: Step,
): Relation {
  const { relation } = input;
  if (options.duplicates === 'fail') {
    return unique(
      relation,
      keys,
      `rows of ${input.name}`,
      'Remove all but one, or set `duplicates` to first or last.',
      step.site,
    );
  }
  warnIfUnordered(input, options.keySpans.duplicates, `which row is the ${options.duplicates}`, step);
  return project(
    oneOfEach(
      relation,
      keys.map(({ value }) => value),
      options.duplicates,
      step.site,
    ),
    relation.columns.map(kept),
    step.site,
  );
}
