import { isUnknownColumns, type Column } from '../algebra/column';
import type { ColumnReference } from '../syntax/ast';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { NamedColumns, Scope } from './scope';

/** The column that a name means. Gives undefined after reporting why there is none, or where a faulty input hides it. */
export function findColumn(
  { qualifier, name, lostQuotes }: Omit<ColumnReference, 'kind'>,
  scope: Scope,
): Column | undefined {
  const all = scope.inputs ?? [];
  let inputs = all;
  if (qualifier) {
    const input = findNamed(all, qualifier.value);
    if (!input) {
      scope.report(
        'unknown-step',
        qualifier.span,
        `'${qualifier.value}' is not an input here.${suggestion(qualifier.value, namesOf(all))}`,
      );
      return undefined;
    }
    inputs = [input];
  }
  const outputs = qualifier ? [] : (scope.outputs ?? []);
  const output = findNamed(outputs, name.value);
  if (output) return output;

  const holders = inputs.filter((input) => findNamed(input.columns, name.value));
  const [only] = holders;
  if (holders.length > 1) {
    const choices = holders.map((input) => `${input.name}.${name.value}`).join(' or ');
    scope.report('ambiguous-column', name.span, `Several inputs have a column '${name.value}'. Write ${choices}.`);
    return undefined;
  }
  if (only) return findNamed(only.columns, name.value);

  const columns = [...outputs, ...inputs.flatMap((input) => input.columns)];
  if (!columns.some(isUnknownColumns)) {
    const advice = lostQuotes
      ? ` YAML removes one level of quotes, so a text constant is written "'${name.value}'".`
      : inputs.length === 0
        ? ` A variable starts with $, and a text constant is written "'${name.value}'".`
        : suggestion(name.value, namesOf(columns)) + (isQuoted(name) ? ` A text is written '${name.value}'.` : '');
    scope.report(
      lostQuotes ? 'yaml-quoting' : 'unknown-column',
      name.span,
      `There is no column '${name.value}'${within(inputs)}.${advice}`,
    );
  }
  return undefined;
}

function isQuoted({ value, span }: Located<string>): boolean {
  return span.end - span.start >= value.length + 2;
}

function within(inputs: readonly NamedColumns[]): string {
  return inputs.length > 0 ? ` in ${namesOf(inputs).join(' or ')}` : ' here';
}
