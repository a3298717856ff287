import type { DeclaredColumn } from '../../algebra/column';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredColumn, StoredTable } from '../../algebra/stored';
import { typeName } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { literal, raise, shown, sqlType as nameOf, text } from '../../sql/duckdb/basics';
import { findNamed } from '../../syntax/names';
import { missingTable, storedColumn } from '../drift';
import type { DuckDbDatabase } from './database';
import { storedValue, uncollated } from './stored-types';

/** A query for the table's declared columns. One that is missing but may be made has no rows. */
export function extractTable(database: DuckDbDatabase, table: Table, stored: StoredTable | undefined): string {
  if (!stored) {
    if (!table.create) throw missingTable(table);
    return noRows(table);
  }
  const values = table.columns.map((column) => {
    const found = storedColumn(table, stored, column);
    return declaredValue(found, column, `${tableName(table)}.${found.name}`);
  });
  return `SELECT ${values.join(', ')} FROM ${database.nameOf(table)}`;
}

export function noRows({ columns }: Table): string {
  return `SELECT ${columns.map(({ type }) => literal(null, type)).join(', ')} WHERE false`;
}

/** A stored column as its declared type. A value that does not fit is an error that names it as `what`. */
export function declaredValue(
  { name, sqlType }: StoredColumn,
  { type }: Pick<DeclaredColumn, 'type'>,
  what: string,
  nullable = true,
  advice = '',
): string {
  const { value, text: asText, alwaysFits } = storedValue(identifier(name), sqlType, type);
  if (alwaysFits && nullable) return uncollated(value, nameOf(type));
  const problem = raise`${text(what)} holds ${shown(asText)}, which does not fit its declared type ${text(`${typeName(type)}.${advice}`)}`;
  const missing = nullable ? '' : ` ELSE ${raise`${text(what)} is NULL, but a value is required.`}`;
  const fitting = `coalesce(${value}, CASE WHEN ${identifier(name)} IS NOT NULL THEN ${problem}${missing} END)`;
  return uncollated(fitting, nameOf(type));
}

/** A column of the table `t`, as it is to be compared. */
export function comparable(name: string, stored: StoredTable | undefined): string {
  return uncollated(`t.${identifier(name)}`, findNamed(stored?.columns ?? [], name)?.sqlType);
}
