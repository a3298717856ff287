import { isUnknownColumns, type Column, type DeclaredColumn } from '../../algebra/column';
import { isNested, withoutLayout } from '../../algebra/nested';
import { columnValue, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { stored } from '../../expressions/coercion';
import { aboutColumn } from '../../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import type { Span } from '../../syntax/place';
import { pairColumns } from '../columns';
import type { Input, Step } from '../step';
import { checkFit } from './fitting';

export function declaredLike({ columns }: Input): DeclaredColumn[] {
  return columns.map(({ name, type, origin }) => ({
    name,
    type: type.kind === 'null' ? VARCHAR : withoutLayout(type),
    origin,
    nullable: true,
    isImplied: true,
  }));
}

export interface Matched {
  readonly column: Column;
  readonly declared: DeclaredColumn;
  /** The column's value in the declared type. */
  readonly value: Scalar;
}

/** Finds each input column among those that `what` declares. Only a `spare` one may be missing there. */
export function matched(
  input: Input,
  columns: readonly DeclaredColumn[],
  what: string,
  span: Span,
  step: Step,
  spare: readonly Column[] = [],
): Matched[] {
  return input.columns.flatMap((column) => {
    const declared = findNamed(columns, column.name);
    if (declared) {
      const report = aboutColumn(column.name, step.report);
      pairColumns(span, [column], declared.isImplied ? [] : [declared], step);
      checkFit(input, column, declared, span, report);
      const value = stored(
        { scalar: columnValue(column), span },
        declared.type,
        `The column '${declared.name}'`,
        report,
      );
      return [{ column, declared, value }];
    }
    if (
      isUnknownColumns(column) ||
      columns.some(isUnknownColumns) ||
      spare.includes(column) ||
      input.roles.get(column) === 'bookkeeping'
    )
      return [];
    const free = namesOf(columns.filter(({ name }) => !findNamed(input.columns, name)));
    const advice = suggestion(column.name, free) || ' Drop it in a query, or declare it.';
    step.report('unknown-column', span, `${what} has no column '${column.name}', which ${input.name} gives.${advice}`);
    return [];
  });
}

/** A table has none, and a nested value would otherwise become JSON text without anyone saying so. */
export function refuseNested({ columns, name: input }: Input, span: Span, step: Step): void {
  for (const { name } of columns.filter(({ type }) => isNested(type)))
    step.report(
      'type-mismatch',
      span,
      `${input} gives the nested column '${name}', which a table cannot hold. Flatten it with an unnest, or make text of it with load_to_json.`,
    );
}
