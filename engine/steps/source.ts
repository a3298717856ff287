import { concat } from '../algebra/build';
import { Nulls, sourceColumn, type Column } from '../algebra/column';
import { ending, filter, tableScan, type FileScan, type TableScan } from '../algebra/relation';
import { columnValue, constant, operation } from '../algebra/scalar';
import { BIGINT, VARCHAR, type Type } from '../algebra/types';
import { bindPath, bindSql } from '../expressions/bind';
import { columns as declared, declaredColumns } from '../expressions/declarations';
import { declaresColumn } from '../expressions/notes';
import { streamOf, type Stream } from '../idioms/stream';
import { findNamed } from '../syntax/names';
import type { Located } from '../syntax/place';
import { defaulted, optional, type Values } from '../syntax/schema';
import { choice, name, path, sql, wholeNumber } from '../syntax/values';
import { formatOfFile } from './file-format';
import { placeIn, refuseKeys, siteIn, stepType, type Result, type Step } from './step';

const keys = {
  table: optional(name, 'The table to read: `Datastore.table` or `Datastore.schema.table`.'),
  changes: optional(
    name,
    "Reads the table's changes since the last load, from SQL Server or PostgreSQL. This is the name of the subscription.",
  ),
  file: optional(path, 'The file to read. With `*`, `?` or `[a-z]` it is a mask, whose files are read in name order.'),
  format: optional(name, 'The format of the file.'),
  on_error: defaulted(
    choice('fail', 'reject'),
    'fail',
    'What a bad row does: stop the dataflow, or go to the output `rejects`.',
  ),
  max_errors: optional(
    wholeNumber,
    'With `on_error: reject`, the most bad rows that may be rejected. One more stops the dataflow.',
  ),
  file_name_column: optional(name, "Adds a last column of this name, with the path of each row's file."),
  datastore: optional(name, 'The datastore that runs `sql`.'),
  sql: optional(sql, "A query in the datastore's own dialect. `[$v]` and `{$v}` are filled in."),
  columns: optional(declared, "The query's columns, each with its type. They are found by name."),
};

export const source = stepType({
  name: 'source',
  icon: 'export',
  help: 'Reads a table, files or a query. The output `rejects` has the columns `file`, `line`, `error` and `text`.',
  keys,
  forms: [
    ['table', 'changes'],
    ['file', 'format'],
    ['sql', 'datastore', 'columns'],
  ],
  bind(options, step) {
    const kind = options.table ? 'a table' : (options.sql ?? options.datastore) ? 'a query' : 'a file';
    if (kind !== 'a file')
      refuseKeys(
        options,
        ['file', 'format', 'on_error', 'max_errors', 'file_name_column'],
        `is for a file, and this source reads ${kind}`,
        step,
      );
    if (kind !== 'a query')
      refuseKeys(options, ['datastore', 'sql', 'columns'], `is for a query, and this source reads ${kind}`, step);
    if (kind !== 'a table') refuseKeys(options, ['changes'], `is for a table, and this source reads ${kind}`, step);
    if (!options.table) return (kind === 'a file' ? fileSource : sqlSource)(options, step);
    const table = step.table(options.table);
    const scan = table && tableScan(table, { ...step.site, span: options.table.span });
    return scan && { output: options.changes ? changesOf(scan, options.changes, step) : streamOf(scan) };
  },
});

/** A delete may bring no more than its key, so any column may be NULL. */
function changesOf(scan: TableScan, { value: subscription, span }: Located<string>, step: Step): Stream {
  if (!/^\w{1,63}$/.test(subscription))
    step.report('bad-value', span, "A subscription's name has up to 63 letters, digits and _.");
  step.scope.objects.checkSubscription(scan.table.datastore, { value: subscription, span });
  const own = scan.table.columns.map((column) => sourceColumn({ ...column, nullable: !column.isKey }));
  const added = [
    sourceColumn({ name: 'DI_SEQUENCE_NUMBER', type: BIGINT, origin: step.site }),
    sourceColumn({ name: 'DI_OPERATION_TYPE', type: { kind: 'varchar', length: 1 }, origin: step.site }),
  ];
  for (const { name } of added.filter((each) => findNamed(own, each.name)))
    step.report('duplicate-name', span, `The table already has a column '${name}'.`);
  return streamOf({ ...scan, subscription, columns: [...own, ...added], ordered: true });
}

function sqlSource({ datastore, sql, columns }: Values<typeof keys>, step: Step): Result | undefined {
  if (!datastore || !sql || !columns?.length) {
    step.report('missing-key', step.site.span, "A source for a query needs 'datastore', 'sql' and 'columns'.");
    return undefined;
  }
  step.scope.objects.checkDatastore(datastore);
  const declared = declaredColumns(columns, step.site.file);
  for (const column of declared) step.scope.observe?.(declaresColumn(column));
  const ending = sql.value.filter((part) => typeof part === 'string').join('');
  return {
    output: streamOf({
      kind: 'sql',
      datastore: datastore.value,
      text: constant(bindSql(sql.value, step.scope)),
      declared,
      columns: declared.map(sourceColumn),
      inputs: [],
      ordered: ENDS_IN_ORDER_BY.test(ending),
      site: siteIn(step, 'sql', sql.span),
    }),
  };
}

/** An ORDER BY that is followed by an unmatched bracket belongs to a window or a subquery. */
const ENDS_IN_ORDER_BY = /\border\s+by\b(?:[^()]|\([^()]*\))*$/i;

function fileSource(options: Values<typeof keys>, step: Step): Result | undefined {
  const { file, file_name_column: nameColumn } = options;
  const path = file && constant(bindPath(file.value, step.scope));
  if (!file || !path || !options.format) {
    const message = file
      ? "'format' is missing. It names the format that declares the file's columns."
      : "A source needs 'table'; or 'file' and 'format'; or 'datastore', 'sql' and 'columns'.";
    step.report('missing-key', step.site.span, message);
    return undefined;
  }
  const format = formatOfFile(file, options.format, step);
  if (!format) return undefined;
  if (format.columns.length === 0) {
    step.report(
      'missing-key',
      options.format.span,
      `The format ${options.format.value} has no 'columns', so it can only be written.`,
    );
    return undefined;
  }
  if (nameColumn && findNamed(format.columns, nameColumn.value)) {
    step.report('duplicate-name', nameColumn.span, `The format already has a column '${nameColumn.value}'.`);
  }
  if (options.on_error === 'fail') refuseKeys(options, ['max_errors'], 'needs `on_error: reject`', step);

  const site = siteIn(step, 'file', file.span);
  const added = (name: string, type: Type): Column => sourceColumn({ name, type, origin: step.site });
  const fileName = nameColumn && { ...added(nameColumn.value, VARCHAR), origin: placeIn(step, nameColumn.span) };
  if (fileName) step.scope.observe?.(declaresColumn(fileName));
  const columns = [...format.columns.map(sourceColumn), ...(fileName ? [fileName] : [])];
  const scan: FileScan = { kind: 'file', path, format, fileName, columns, inputs: [], ordered: true, site };
  if (options.on_error === 'fail') return { output: streamOf(scan) };

  const rejects = {
    file: added('file', VARCHAR),
    line: added('line', BIGINT),
    error: { ...added('error', VARCHAR), nulls: Nulls.Unproven },
    text: added('text', VARCHAR),
  };
  const all: FileScan = {
    ...scan,
    rejects,
    maxErrors: options.max_errors,
    columns: [...columns, ...Object.values(rejects)],
  };
  const good = operation('is null', [columnValue(rejects.error)]);
  const bad = filter(all, operation('not', [good]), step.site);
  return {
    output: streamOf(
      filter(
        all,
        good,
        ending(step.site, () => concat('It is a bad row. ', columnValue(rejects.error), '.')),
      ),
      columns,
    ),
    named: [{ name: 'rejects', stream: streamOf(bad, Object.values(rejects)), turnedAway: 'bad' }],
  };
}
