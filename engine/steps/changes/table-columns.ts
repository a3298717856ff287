import { Nulls, type Column, type DeclaredColumn } from '../../algebra/column';
import { mappingAs, type Mapping } from '../../algebra/relation';
import { type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { namesOf } from '../../syntax/names';
import type { Located, Span } from '../../syntax/place';
import { columnsOf } from '../columns';
import { unobserved, type Input, type Step } from '../step';
import { matched } from '../target/matching';

/** The table's own spellings of these names, if it has them all, and the input too where one is given. */
export function namesIn(
  table: Table,
  names: readonly Located<string>[],
  step: Step,
  input?: Input,
): string[] | undefined {
  const columns = columnsOf({ name: tableName(table), columns: table.columns }, names, step);
  return columns && (!input || columnsOf(input, names, unobserved(step))) ? namesOf(columns) : undefined;
}

/** The input's values in the types of the table's columns, by their names. Only a `spare` column may be missing there. */
export function storedValues(
  input: Input,
  table: Table,
  spare: readonly Column[],
  span: Span,
  step: Step,
): Map<string, Scalar> {
  return new Map(
    matched(input, table.columns, tableName(table), span, step, spare).map(({ declared, value }) => [
      declared.name,
      value,
    ]),
  );
}

/**
 * A column of rows that are changes of the table. Whether the input may fill it with NULL has been looked at where the
 * two are matched. If it does not fill it, it is NULL in an insert, except for a key, which is generated later.
 */
export function storedMapping(column: DeclaredColumn, value: Scalar, isFilled: boolean): Mapping {
  const ofFilled = column.nullable ? Nulls.Declared : Nulls.Unproven;
  return mappingAs(column, value, isFilled || column.isKey ? ofFilled : Nulls.Made);
}

/** A primary key of one column that neither the input nor the history fills is a generated one. */
export function impliedGeneratedKey({ keys: [only, other] }: Table, filled: readonly string[]): string | undefined {
  return other === undefined && only !== undefined && !filled.includes(only) ? only : undefined;
}
