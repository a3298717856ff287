import { sourceColumn } from '../../algebra/column';
import { tableScan, type TableScan } from '../../algebra/relation';
import { constant } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import { bindSql } from '../../expressions/bind';
import { columns as declared, declaredColumns } from '../../expressions/declarations';
import { declaresColumn } from '../../expressions/notes';
import { streamOf, type Stream } from '../../idioms/stream';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { defaulted, offeredIf, optional, type Values } from '../../syntax/schema';
import { choice, name, path, sql, wholeNumber } from '../../syntax/values';
import { valueOfKey } from '../../syntax/yaml-tree';
import { refuseKeys, siteIn, stepType, type Result, type Step } from '../step';
import { endpointKeys } from './endpoint';
import { fileSource, messageSource } from './file';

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
  message: optional(name, "The format of a service's request, whose rows it reads."),
  sample: optional(
    path,
    'With `message`: a JSON file that stands for the request in View Data, the debugger and a run.',
  ),
  ...offeredIf(endpointKeys, (key, step) => key === 'url' || valueOfKey(step, 'url') !== undefined),
};
export type SourceOptions = Values<typeof keys>;
type Key = keyof typeof keys;

const FILE_KEYS: Key[] = ['format', 'on_error', 'max_errors', 'file_name_column'];
const OWN_KEYS: Readonly<Record<string, readonly Key[]>> = {
  'a table': ['table', 'changes'],
  'a query': ['sql', 'datastore', 'columns'],
  'a message': ['message', 'sample'],
  'a file': ['file', ...FILE_KEYS],
  'a URL': [...(Object.keys(endpointKeys) as Key[]), ...FILE_KEYS],
};

export const source = stepType({
  name: 'source',
  icon: 'export',
  help: 'Reads a table, files, a query, a URL or a message. The output `rejects` has the columns `file`, `line`, `error` and `text`.',
  keys,
  forms: [
    ['table', 'changes'],
    ['file', 'format'],
    ['sql', 'datastore', 'columns'],
    ['url', 'format'],
    ['message', 'sample'],
  ],
  bind(options, step) {
    const kind = kindOf(options);
    const foreign = (Object.keys(options.keySpans) as Key[]).filter(
      (key) => key in keys && !OWN_KEYS[kind]?.includes(key),
    );
    for (const key of foreign) {
      const [owner] = Object.entries(OWN_KEYS).find(([, own]) => own.includes(key)) ?? [];
      refuseKeys(options, [key], `is for ${owner}, and this source reads ${kind}`, step);
    }
    if (kind === 'a message' && options.message) return messageSource(options.message, options, step);
    if (!options.table) return (kind === 'a query' ? sqlSource : fileSource)(options, step);
    const table = step.table(options.table);
    const scan = table && tableScan(table, { ...step.site, span: options.table.span });
    return scan && { output: options.changes ? changesOf(scan, options.changes, step) : streamOf(scan) };
  },
});

function kindOf({ table, sql, datastore, message, url }: SourceOptions): string {
  return table ? 'a table' : (sql ?? datastore) ? 'a query' : message ? 'a message' : url ? 'a URL' : 'a file';
}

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

function sqlSource({ datastore, sql, columns }: SourceOptions, step: Step): Result | undefined {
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
