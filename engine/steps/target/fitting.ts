import { isUnknownColumns, Nulls, type Column, type DeclaredColumn } from '../../algebra/column';
import { longestIn } from '../../algebra/lengths';
import { nullsIn } from '../../algebra/nulls';
import type { Table } from '../../algebra/storage';
import { typeName } from '../../algebra/types';
import { counted } from '../../syntax/counted';
import type { Report } from '../../syntax/diagnostics';
import { findNamed } from '../../syntax/names';
import type { Span } from '../../syntax/place';
import type { Input } from '../step';

/** Warns of the values that would fail a load on the day that they first come. */
export function checkFit(input: Input, column: Column, declared: DeclaredColumn, span: Span, report: Report): void {
  const { name, type } = declared;
  const longest = longestIn(column);
  if (type.kind === 'varchar' && longest > (type.length ?? Infinity)) {
    const length = longest === Infinity ? 'any length' : counted(longest, 'character');
    report(
      'may-not-fit',
      span,
      `The column '${name}' is a ${typeName(type)}, and ${input.name} gives it text of ${longest === Infinity ? '' : 'up to '}${length}. ` +
        'Widen the column, cut the text with substr, or say with cast that it fits.',
      { type: typeName(type) },
    );
  }
  if (declared.nullable || declared.isIdentity || declared.isComputed || input.roles.get(column) === 'generated')
    return;
  // Few formats say that their keys are never empty, so a key counts only where the dataflow itself makes it NULL.
  const nulls = nullsIn(input.relation, column);
  if (nulls < (declared.isKey ? Nulls.Made : Nulls.Declared)) return;
  const advice =
    nulls === Nulls.Made
      ? 'An outer join, a lookup, a comparison or an expression can make it so. Give it a value with nvl, or take such rows out.'
      : 'Declare it `nullable: false` where it is read, give it a value with nvl, or take such rows out.';
  report('may-be-null', span, `The column '${name}' is required, and may be NULL in ${input.name}. ${advice}`);
}

/** A table that Rowline makes has no defaults, so a required column that the input lacks fails each insert. */
export function checkRequired(input: Input, table: Table, span: Span, report: Report): void {
  if (input.columns.some(isUnknownColumns)) return;
  for (const { name } of table.columns.filter(
    (each) => !each.nullable && !each.isIdentity && !findNamed(input.columns, each.name),
  )) {
    report('may-be-null', span, `The column '${name}' is required, and ${input.name} lacks it. Add it in a query.`);
  }
}
