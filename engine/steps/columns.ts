import { isUnknownColumns, type Column, type DeclaredColumn } from '../algebra/column';
import { copied, project, type Mapping, type Relation } from '../algebra/relation';
import { columnValue } from '../algebra/scalar';
import { describedAll, offers, usesColumn, type Pairing } from '../expressions/notes';
import type { NamedValue } from '../idioms/checks';
import { streamOf } from '../idioms/stream';
import { findNamed, nameKey, namesOf, suggestion } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { listOf, mapped, type Schema } from '../syntax/schema';
import { columnName } from '../syntax/values';
import type { Input, Step } from './step';

/** A list of one or more names, none of them twice. */
export function distinctNames(name: Schema<Located<string>>): Schema<Located<string>[]> {
  return mapped(listOf(name), (names, span, report) => {
    const repeated = names.find(({ value }, at) =>
      names.slice(0, at).some((each) => nameKey(each.value) === nameKey(value)),
    );
    if (repeated) report('duplicate-name', repeated.span, `'${repeated.value}' is listed twice.`);
    if (names.length === 0) report('bad-value', span, 'The list needs at least one column.');
    return repeated || names.length === 0 ? undefined : names;
  });
}

export const columnNames = distinctNames(columnName);

interface Having<T> {
  readonly name: string;
  readonly columns: readonly T[];
  readonly relation?: Relation;
}

/** Gives undefined after reporting why there is none, or where a faulty input hides it. */
export function columnOf<T extends Column | DeclaredColumn>(
  owner: Having<T>,
  { value, span }: Located<string>,
  step: Step,
): T | undefined {
  const column = findNamed(owner.columns, value);
  step.scope.observe?.(offers(span, () => describedAll(owner)));
  if (column) step.scope.observe?.(usesColumn(column, span, owner));
  if (!column && !owner.columns.some(isUnknownColumns)) {
    step.report(
      'unknown-column',
      span,
      `There is no column '${value}' in ${owner.name}.${suggestion(value, namesOf(owner.columns))}`,
    );
  }
  return column;
}

/** All of them, or undefined. */
export function columnsOf<T extends Column | DeclaredColumn>(
  owner: Having<T>,
  names: readonly Located<string>[],
  step: Step,
): T[] | undefined {
  const columns = names.map((each) => columnOf(owner, each, step));
  return columns.every((column) => column !== undefined) ? columns : undefined;
}

/** Says that these columns of a link have to keep their names, or to have those of their partners. */
export function pairColumns(
  link: Span,
  columns: readonly Column[],
  partners: readonly Pairing['column'][],
  step: Step,
): void {
  const { observe } = step.scope;
  if (observe)
    for (const column of columns) observe({ kind: 'pairs', link, column, partner: findNamed(partners, column.name) });
}

export function valuesOf(columns: readonly Column[]): NamedValue[] {
  return columns.map((column) => ({ name: column.name, value: columnValue(column) }));
}

/** The same rows in columns of their own and without marks, so that they can be joined to any link, even their own. */
export function asPartner(reference: Located<string>, step: Step): Input {
  const input = step.input(reference);
  if (input.operations.includes('delete')) {
    const advice = 'Discard them with a map_operation, or map them to normal if that is meant.';
    step.report(
      'ignored-operations',
      reference.span,
      `${input.name} may give deletes, which count as rows that exist here. ${advice}`,
    );
  }
  return {
    ...streamOf(
      project(
        input.relation,
        input.columns.map((column) => copied(column)),
        step.site,
      ),
    ),
    name: input.name,
    entity: input.entity,
  };
}

/** Reports a name that the output would have twice, because the step adds a column that is already there. */
export function distinctly(mappings: readonly Mapping[], span: Span, step: Step): readonly Mapping[] {
  const seen = new Set<string>();
  for (const { column } of mappings) {
    if (seen.has(nameKey(column.name))) {
      step.report('duplicate-name', span, `The output would have '${column.name}' twice. Rename or drop one of them.`);
    }
    seen.add(nameKey(column.name));
  }
  return mappings;
}
