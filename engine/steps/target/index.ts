import { KNOWN_EXTENSIONS } from '../../algebra/storage';
import { defaulted, optional, type Values } from '../../syntax/schema';
import { choice, name, path, sql, wholeNumber } from '../../syntax/values';
import { columnNames } from '../columns';
import { from, refuseKeys, stepType } from '../step';
import { fileLoad, replyLoad } from './file';
import { faultyRejects } from './rejects';
import { tableLoad } from './table';

const keys = {
  from,
  table: optional(name, 'The table to load: `Datastore.table` or `Datastore.schema.table`.'),
  file: optional(path, 'The file to write. Its folder is made if it is missing.'),
  format: optional(name, `The format of the file. Without one, its extension decides: ${KNOWN_EXTENSIONS}.`),
  message: optional(name, "The format of a service's reply, which gets the rows."),
  mode: optional(
    choice('apply', 'upsert', 'replace', 'recreate', 'view', 'append'),
    "For a table: `apply` (the default) performs each row's operation, `upsert` inserts or updates by key, `replace` empties it " +
      'first, `recreate` drops it and makes it again, and `view` makes a view of the input. For a file: `replace` (the default) or `append`.',
  ),
  keys: optional(
    columnNames,
    "The columns that find the stored row for an update or a delete. By default the table's.",
  ),
  before: optional(sql, "SQL to run in the load's transaction, before the rows are loaded."),
  after: optional(sql, "SQL to run in the load's transaction, after the rows are loaded."),
  commit_every: optional(
    wholeNumber,
    'For an upsert: commits after so many rows. A failure then leaves the earlier ones loaded.',
  ),
  on_error: defaulted(
    choice('fail', 'reject'),
    'fail',
    'What a row does that the table cannot take: stop the dataflow, or go to the output `rejects`, with a column `error`.',
  ),
};
export type TargetOptions = Values<typeof keys>;

export const target = stepType({
  name: 'target',
  icon: 'download',
  help: 'Loads a table, writes a file or answers a message. Columns are matched by name.',
  keys,
  forms: [['table'], ['file'], ['message']],
  bind(options, step) {
    const input = step.input(options.from);
    if (options.table) {
      const result = tableLoad(options.table, input, options, step);
      return result ? { ...result, takes: result.load.table.columns } : faultyRejects(options, step);
    }
    refuseKeys(options, ['commit_every', 'on_error'], 'is for a table, and this target writes a file', step);
    const load = options.message ? replyLoad(options.message, input, options, step) : fileLoad(input, options, step);
    return { load, takes: load?.format?.columns };
  },
});
