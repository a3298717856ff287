import type { Table } from '../../algebra/storage';
import { declaredColumns, tableColumns } from '../../expressions/declarations';
import { isExact, scaleOf } from '../../algebra/types';
import type { Report } from '../../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import { defaulted, listOf, record, required, type Values } from '../../syntax/schema';
import { description, flag, name, text } from '../../syntax/values';
import type { ObjectFile } from '../object-files';

export const tableKeys = {
  columns: required(tableColumns, 'The columns, each with its type.'),
  keys: defaulted(listOf(name), [], 'The columns of the primary key.'),
  foreign_keys: defaulted(
    listOf(
      record({
        columns: required(listOf(name), 'The columns of this table that refer to the other.'),
        table: required(text, 'The other table: `Datastore.table` or `Datastore.schema.table`.'),
        keys: required(listOf(text), 'Its columns, in the same order.'),
        description,
      }),
    ),
    [],
    'The references to other tables. They propose joins, and Rowline neither makes nor checks them.',
  ),
  create: defaulted(
    flag,
    false,
    'Whether a dataflow that finds the table missing makes it. Otherwise that is an error.',
  ),
  description,
};

export function tableOf(options: Values<typeof tableKeys>, object: ObjectFile, report: Report): Table | undefined {
  const declared = declaredColumns(options.columns, object.file);
  if (declared.length === 0)
    report('bad-value', options.keySpans.columns ?? options.span, 'A table needs at least one column.');
  const keys: string[] = [];
  for (const { value, span } of options.keys) {
    const column = findNamed(declared, value);
    if (!column)
      report('unknown-column', span, `The table has no column '${value}'.${suggestion(value, namesOf(declared))}`);
    else if (keys.includes(column.name)) report('duplicate-name', span, `'${value}' is in the key twice.`);
    else keys.push(column.name);
  }
  for (const [at, { name, type, origin }] of declared.filter(({ isIdentity }) => isIdentity).entries()) {
    if (at > 0) report('bad-value', origin.span, 'A table has one identity column at most.');
    else if (type.kind !== 'unknown' && (!isExact(type) || scaleOf(type) > 0))
      report('type-mismatch', origin.span, `'${name}' is an identity column, and so a whole number.`);
  }
  const foreignKeys = options.foreign_keys.map(({ columns: own, table, keys: others, span: whole }) => {
    for (const { value, span } of own.filter((each) => !findNamed(declared, each.value)))
      report('unknown-column', span, `The table has no column '${value}'.${suggestion(value, namesOf(declared))}`);
    if (own.length !== others.length) report('bad-value', whole, "A foreign key has as many 'keys' as 'columns'.");
    return { columns: own.map(({ value }) => value), table, keys: others };
  });
  const parts = tableNameParts(object.name);
  const columns = declared.map((column) =>
    keys.includes(column.name) ? { ...column, nullable: false, isKey: true } : column,
  );
  return parts && columns.length > 0
    ? { ...parts, columns, keys, foreignKeys, create: options.create, template: false }
    : undefined;
}

export function tableNameParts(reference: string): Pick<Table, 'datastore' | 'schema' | 'name'> | undefined {
  const [, datastore, schema, name] = /^([^.]+)\.(?:([^.]+)\.)?([^.]+)$/.exec(reference) ?? [];
  return datastore && name ? { datastore, schema, name } : undefined;
}
