import { type, variables } from '../../expressions/declarations';
import { mappings } from '../../steps/query/selection';
import type { Located } from '../../syntax/place';
import {
  asWritten,
  defaulted,
  listOf,
  mapOf,
  mapped,
  optional,
  record,
  required,
  shortOrLong,
  type Named,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { choice, columnName, description, expression, flag, name, path } from '../../syntax/values';

/** A list of a source's columns, or new names with their columns. */
const taken: Schema<Named<Located<string>>[]> = shortOrLong(
  listOf(mapped(columnName, (column) => ({ name: column.value, span: column.span, value: column }))),
  mapOf(columnName),
);
const written = asWritten(expression);
const pointInTime = defaulted(
  flag,
  false,
  "Whether it gets a table that says which of its satellites' rows held at each delivery.",
);

const sourceKeys = {
  table: optional(name, 'The table that is delivered.'),
  file: optional(asWritten(path), 'Or a file or a mask.'),
  format: optional(name, 'The format of the file.'),
  snapshot: defaulted(
    flag,
    false,
    'Whether each delivery has all rows, so that one that is missing has been deleted. An empty snapshot is an error.',
  ),
  when: optional(written, 'The condition under which a delivery has this source. Otherwise nothing is loaded from it.'),
  add: optional(asWritten(mappings), 'More columns, each with an expression over the delivered ones.'),
  keys: defaulted(
    mapOf(listOf(written)),
    [],
    "For each hub or role: a column or an expression for each part of the hub's key.",
  ),
  optional: defaulted(listOf(name), [], 'Those of its keys that may be missing without being reported.'),
  description,
};

const hubKeys = {
  key: required(mapOf(type), 'The columns of the business key, each with its type.'),
  roles: defaulted(listOf(name), [], 'More names for it, so that a source or a link can have it twice.'),
  known_by: optional(name, 'One of its satellites. A key of which that has no row is reported as unknown.'),
  point_in_time: pointInTime,
  description,
};

const linkKeys = {
  hubs: required(listOf(name), 'The hubs or roles that it links.'),
  from: required(listOf(name), 'The sources that have all these keys.'),
  key: defaulted(taken, [], 'Columns that tell rows with the same hubs apart, such as a line number or a date.'),
  driving_key: defaulted(
    listOf(name),
    [],
    'Those of its hubs that have only one such link at a time. A tracking satellite then ends the earlier one.',
  ),
  point_in_time: pointInTime,
  description,
};

const satelliteKeys = {
  of: required(name, 'Its hub or link, or a role.'),
  from: required(name, 'Its source.'),
  columns: defaulted(taken, [], "The source's columns that it keeps, as a list or each under a new name."),
  key: defaulted(taken, [], 'Makes it multi-active: the columns that tell the rows of one hub or link apart.'),
  tracking: defaulted(flag, false, 'Instead of `columns`: whether it keeps just when a row appears and is deleted.'),
  description,
};

const referenceKeys = {
  from: required(name, 'Its source.'),
  key: required(taken, 'The columns of its code.'),
  columns: defaulted(taken, [], 'Its other columns.'),
  history: defaulted(
    flag,
    false,
    'Whether it keeps versions, as a satellite does. Otherwise a change is reported, and not loaded.',
  ),
  description,
};

export const vaultKeys = {
  datastore: required(name, 'The datastore of its tables.'),
  schema: optional(name, "Their schema. By default the datastore's."),
  uses: optional(name, 'Another vault, whose hubs this one may name, as a business vault does.'),
  variables: defaulted(variables, [], 'The global variables of its job.'),
  load_date: optional(written, 'The moment that a delivery stands for. By default `sysutcdate()`.'),
  delivery: optional(written, 'What a delivery is called in the table of deliveries.'),
  hash: defaulted(choice('md5', 'sha256'), 'md5', 'The function for hash keys and hash differences.'),
  views: defaulted(flag, true, 'Whether satellites get their current and history views.'),
  sources: defaulted(
    mapOf(record(sourceKeys, [['table'], ['file', 'format']])),
    [],
    'What is delivered. The name of each is its record source.',
  ),
  hubs: defaulted(mapOf(record(hubKeys)), [], 'The business keys. Each is loaded from all sources that have it.'),
  links: defaulted(mapOf(record(linkKeys)), [], 'The relationships.'),
  satellites: defaulted(mapOf(record(satelliteKeys)), [], 'What describes a hub or a link, with its history.'),
  references: defaulted(mapOf(record(referenceKeys)), [], 'Tables of codes.'),
  description,
};

export type VaultOptions = Values<typeof vaultKeys>;
export type SourceOptions = Values<typeof sourceKeys>;
export type LinkOptions = Values<typeof linkKeys>;
export type SatelliteOptions = Values<typeof satelliteKeys>;
export type ReferenceOptions = Values<typeof referenceKeys>;
