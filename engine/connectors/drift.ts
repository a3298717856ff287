import type { DeclaredColumn } from '../algebra/column';
import { storedColumnsOf, type TableLoad } from '../algebra/dataflow';
import { Failure } from '../algebra/failure';
import { tableName, type Table } from '../algebra/storage';
import type { StoredColumn, StoredTable } from '../algebra/stored';
import { typeName } from '../algebra/types';
import { findNamed, nameKey, namesOf, nearest } from '../syntax/names';

/** Of two columns whose names differ only in case, it is the one that is spelt just so. */
export function findStored({ columns }: Pick<StoredTable, 'columns'>, name: string): StoredColumn | undefined {
  return columns.find((column) => column.name === name) ?? findNamed(columns, name);
}

export function storedColumn(table: Table, stored: StoredTable, { name }: Pick<DeclaredColumn, 'name'>): StoredColumn {
  const column = findStored(stored, name);
  if (column) return column;
  const near = nearest(name, namesOf(stored.columns.filter((each) => !findNamed(table.columns, each.name))));
  const found = near ? `, but has '${near}'` : '';
  throw new Failure(
    'database',
    `In the database, ${tableName(table)} has no column '${name}'${found}. ${driftAdvice(table)}`,
  );
}

/** Refuses a load into a table that is not as its file declares it. */
export function checkLoad(
  load: TableLoad,
  stored: StoredTable | undefined,
  canStore: (column: StoredColumn, declared: DeclaredColumn) => boolean,
): void {
  const { table, mode } = load;
  if (stored?.isView) throw new Failure('database', `${tableName(table)} is a view, which cannot be loaded.`);
  if (mode === 'recreate' || (!stored && table.create)) return;
  if (!stored) throw missingTable(table);
  if (stored.whyNoLoad) throw new Failure('database', `${tableName(table)} cannot be loaded: ${stored.whyNoLoad}`);
  for (const column of storedColumnsOf(load)) {
    const found = storedColumn(table, stored, column);
    const declared = findNamed(table.columns, column.name) ?? { ...column, nullable: true };
    const about = `In the database, ${tableName(table)}.${found.name} is`;
    if (found.isComputed)
      throw new Failure('database', `${about} computed. Leave it out, or declare it \`computed: true\`.`);
    if (!canStore(found, declared))
      throw new Failure(
        'database',
        `${about} ${found.sqlType}, which cannot hold every ${typeName(declared.type)}. ${driftAdvice(table)}`,
      );
  }
}

function driftAdvice(table: Table): string {
  return table.template ? 'Run the dataflow that recreates it.' : `Change the table or ${tableName(table)}.table.yaml.`;
}

export function missingTable(table: Table): Failure {
  const advice = table.template
    ? driftAdvice(table)
    : `Make it, or add \`create: true\` to ${tableName(table)}.table.yaml.`;
  return new Failure('database', `The table ${tableName(table)} is not in the database. ${advice}`);
}

export function duplicateKey(table: Table, key: string): Failure {
  return new Failure('database', `${tableName(table)} would have two rows with the key (${key}).`);
}

export function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  return a.map(nameKey).sort().join('\0') === b.map(nameKey).sort().join('\0');
}
