import { defaulted, mapOf, optional, record, required, type Values } from '../../syntax/schema';
import { choice, description, path } from '../../syntax/values';

const type = choice('duckdb');
const PATH_HELP = 'The database file. It is made when it is first written.';

export const datastoreKeys = {
  type: required(type, 'The kind of database.'),
  path: required(path, PATH_HELP),
  configurations: defaulted(
    mapOf(record({ type: optional(type, 'The kind of database.'), path: optional(path, PATH_HELP), description })),
    [],
    'Other settings for other environments. What one leaves out is taken from the base settings.',
  ),
  description,
};

export type DatastoreOptions = Values<typeof datastoreKeys>;
