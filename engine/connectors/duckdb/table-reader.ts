import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import { typeName } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { literal, raise, shown, sqlType as nameOf, text } from '../../sql/duckdb/basics';
import { findNamed, namesOf, nearest } from '../../syntax/names';
import type { Database, StoredColumn, StoredTable } from './database';
import { storedValue, uncollated } from './stored-types';

/** A query for the table's declared columns. One that is missing but may be made has no rows. */
export function extractTable(database: Database, table: Table, stored: StoredTable | undefined): string {
  if (!stored) {
    if (!table.create) throw missingTable(table);
    return `SELECT ${table.columns.map(({ type }) => literal(null, type)).join(', ')} WHERE false`;
  }
  const values = table.columns.map((column) => {
    const found = storedColumn(table, stored, column);
    return declaredValue(found, column, `${tableName(table)}.${found.name}`);
  });
  return `SELECT ${values.join(', ')} FROM ${database.nameOf(table)}`;
}

/** A stored column as its declared type. A value that does not fit is an error that names it as `what`. */
export function declaredValue(
  { name, sqlType }: StoredColumn,
  { type }: DeclaredColumn,
  what: string,
  nullable = true,
): string {
  const { value, text: asText, alwaysFits } = storedValue(identifier(name), sqlType, type);
  if (alwaysFits && nullable) return uncollated(value, nameOf(type));
  const problem = raise`${text(what)} holds ${shown(asText)}, which does not fit its declared type ${text(typeName(type))}.`;
  const missing = nullable ? '' : ` ELSE ${raise`${text(what)} is NULL, but a value is required.`}`;
  const fitting = `coalesce(${value}, CASE WHEN ${identifier(name)} IS NOT NULL THEN ${problem}${missing} END)`;
  return uncollated(fitting, nameOf(type));
}

/** A column of the table `t`, as it is to be compared. */
export function comparable(name: string, stored: StoredTable | undefined): string {
  return uncollated(`t.${identifier(name)}`, findNamed(stored?.columns ?? [], name)?.sqlType);
}

export function storedColumn(table: Table, stored: StoredTable, { name }: Pick<DeclaredColumn, 'name'>): StoredColumn {
  const column = findNamed(stored.columns, name);
  if (column) return column;
  const near = nearest(name, namesOf(stored.columns.filter((each) => !findNamed(table.columns, each.name))));
  const found = near ? `, but has '${near}'` : '';
  throw new Failure(
    'database',
    `In the database, ${tableName(table)} has no column '${name}'${found}. ${driftAdvice(table)}`,
  );
}

export function driftAdvice(table: Table): string {
  return table.template ? 'Run the dataflow that recreates it.' : `Change the table or ${tableName(table)}.table.yaml.`;
}

export function missingTable(table: Table): Failure {
  const advice = table.template
    ? driftAdvice(table)
    : `Make it, or add \`create: true\` to ${tableName(table)}.table.yaml.`;
  return new Failure('database', `The table ${tableName(table)} is not in the database. ${advice}`);
}
