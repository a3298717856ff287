import { stemOf } from '../../designer/names';
import { namesOf } from '../../syntax/names';
import { columnOf } from './design';
import { collection, said, type Block } from './dsx';
import { refuse } from './findings';
import { formatOf, optionsOf } from './formats';
import { safeName, type ProjectFiles } from './project-files';
import { datastoreAt } from './stages/databases';

/** It is named `kind\source\name`. One of a database becomes a table, and any other a format. Gives what it is now. */
export function translateDefinition(block: Block, files: ProjectFiles): string {
  const [kind = '', source = '', name = source] = said(block, 'Identifier').split('\\');
  const columns = collection(block, 'Columns').map(columnOf);
  if (columns.length === 0) refuse('It has no columns.');
  if (/^(ODBC|PlugIn|Orchdbutil|Oracle|DB2|Teradata|Netezza|JDBC|Database)/i.test(kind)) {
    const datastore = datastoreAt(files, source, { type: 'odbc', connection: `DSN=${safeName(source)}` });
    const table = [datastore, ...name.split('.').slice(-2).map(safeName)].join('.');
    return `the table ${files.table(table, columns, { keys: namesOf(columns.filter(({ isKey }) => isKey)) }).name}`;
  }
  const record = optionsOf(said(block, 'APTRecordProp') || 'quote=double');
  const format = formatOf(record, columns, { hasHeader: said(block, 'SEQ-ColHeaders') === '1', isRead: true });
  return `the format ${files.once('format', stemOf(name), format)}`;
}
