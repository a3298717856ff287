import { KNOWN_EXTENSIONS } from '../../algebra/storage';
import { optional, type Values } from '../../syntax/schema';
import { choice, name, path, sql } from '../../syntax/values';
import { columnNames } from '../columns';
import { from, stepType } from '../step';
import { fileLoad } from './file';
import { tableLoad } from './table';

const keys = {
  from,
  table: optional(name, 'The table to load: `Datastore.table` or `Datastore.schema.table`.'),
  file: optional(path, 'The file to write. Its folder is made if it is missing.'),
  format: optional(name, `The format of the file. Without one, its extension decides: ${KNOWN_EXTENSIONS}.`),
  mode: optional(
    choice('apply', 'upsert', 'replace', 'recreate', 'append'),
    "For a table: `apply` (the default) performs each row's operation, `upsert` inserts or updates by key, `replace` empties it " +
      'first, and `recreate` drops it and makes it again. For a file: `replace` (the default) or `append`.',
  ),
  keys: optional(
    columnNames,
    "The columns that find the stored row for an update or a delete. By default the table's.",
  ),
  before: optional(sql, "SQL to run in the load's transaction, before the rows are loaded."),
  after: optional(sql, "SQL to run in the load's transaction, after the rows are loaded."),
};
export type TargetOptions = Values<typeof keys>;

export const target = stepType({
  name: 'target',
  icon: 'download',
  help: 'Loads a table or writes a file. Columns are matched by name.',
  keys,
  forms: [['table'], ['file']],
  bind(options, step) {
    const input = step.input(options.from);
    const load = options.table ? tableLoad(options.table, input, options, step) : fileLoad(input, options, step);
    return { load, takes: (load?.kind === 'table' ? load.table : load?.format)?.columns };
  },
});
