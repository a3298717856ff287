import { isUnknownColumns, type Column } from '../algebra/column';
import { canConvert, commonType } from '../algebra/type-rules';
import { typeName, UNKNOWN, type Type } from '../algebra/types';
import { merged } from '../idioms/merge';
import { findNamed, namesOf, nearest } from '../syntax/names';
import type { Span } from '../syntax/place';
import { listOf, required } from '../syntax/schema';
import { link } from '../syntax/values';
import { pairColumns } from './columns';
import { stepType, type Input, type Step } from './step';

export const merge = stepType({
  name: 'merge',
  icon: 'combine',
  help: 'Gives all rows of all its inputs, in no particular order. They need the same columns, which are matched by name.',
  keys: { from: required(listOf(link), 'The steps whose rows it reads.') },
  bind(options, step) {
    const inputs = options.from.map((reference) => ({
      ...step.input(reference),
      label: reference.value,
      span: reference.span,
    }));
    const [first] = inputs;
    if (!first) step.report('bad-value', options.keySpans.from ?? step.site.span, 'A merge needs a list of steps.');
    if (!first || inputs.some((input) => input.columns.some(isUnknownColumns))) return undefined;

    for (const input of inputs.slice(1)) {
      reportMissing(first, input, input.span, step);
      reportMissing(input, first, input.span, step);
      pairColumns(input.span, input.columns, first.columns, step);
    }
    const columns = first.columns.map((column) => ({ name: column.name, type: mergedType(column, inputs, step) }));
    return { output: merged(first, inputs.slice(1), columns, step.site) };
  },
});

type Merged = Input & { readonly label: string; readonly span: Span };

function reportMissing(having: Merged, lacking: Merged, span: Span, step: Step): void {
  for (const { name } of having.columns.filter((column) => !findNamed(lacking.columns, column.name))) {
    const near = nearest(name, namesOf(lacking.columns.filter((column) => !findNamed(having.columns, column.name))));
    const advice = near ? `Is '${near}' the same column?` : 'Drop it there, or add it as null.';
    step.report(
      'unknown-column',
      span,
      `${having.label} has a column '${name}' that ${lacking.label} lacks. ${advice}`,
    );
  }
}

function mergedType(column: Column, inputs: readonly Merged[], step: Step): Type {
  return inputs.reduce((type, input) => {
    const other = findNamed(input.columns, column.name)?.type ?? type;
    const common = commonType(type, other);
    if (!common) {
      step.report(
        'type-mismatch',
        input.span,
        `'${column.name}' is ${typeName(other)} in ${input.label}, but ${typeName(type)} before. Cast one of them.`,
        canConvert(other, type) ? { type: typeName(type), column: column.name } : undefined,
      );
    }
    return common ?? UNKNOWN;
  }, column.type);
}
