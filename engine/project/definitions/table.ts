import type { Table } from '../../algebra/storage';
import { columns, declaredColumns } from '../../expressions/declarations';
import type { Report } from '../../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import { defaulted, listOf, required, type Values } from '../../syntax/schema';
import { description, flag, name } from '../../syntax/values';
import type { ObjectFile } from '../object-files';

export const tableKeys = {
  columns: required(columns, 'The columns, each with its type.'),
  keys: defaulted(listOf(name), [], 'The columns of the primary key.'),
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
  const parts = tableNameParts(object.name);
  const columns = declared.map((column) =>
    keys.includes(column.name) ? { ...column, nullable: false, isKey: true } : column,
  );
  return parts && columns.length > 0 ? { ...parts, columns, keys, create: options.create, template: false } : undefined;
}

export function tableNameParts(reference: string): Pick<Table, 'datastore' | 'schema' | 'name'> | undefined {
  const [, datastore, schema, name] = /^([^.]+)\.(?:([^.]+)\.)?([^.]+)$/.exec(reference) ?? [];
  return datastore && name ? { datastore, schema, name } : undefined;
}
