import { INT } from '../../algebra/types';
import { titleOf } from '../../designer/names';
import { keys, type Yaml } from '../../editor/yaml-text';
import type { Vault } from '../../project/vault/model';
import { writtenName } from '../../syntax/expression-parser';
import { namesOf } from '../../syntax/names';
import type { Loaded, Versioned } from './versioned';
import {
  bareName,
  columnIn,
  dataflowFile,
  hashColumn,
  joining,
  LOAD_DATE,
  loadName,
  merged,
  ownTable,
  query,
  RECORD_SOURCE,
  source,
  tableFile,
  target,
  unlessEmpty,
  zeroKey,
  type Generated,
  type Steps,
  type TableColumn,
} from './writing';

function viewsName({ table }: Versioned): string {
  return `View_${titleOf(bareName(table))}`;
}

function hasViews({ hasHistory }: Versioned, { options }: Vault): boolean {
  return hasHistory && options.views;
}

export function satelliteOf(own: Versioned, vault: Vault): Generated[] {
  const { folder, table, id, hasHistory, parent, deletion } = own;
  const what = hasHistory
    ? `what has changed in ${own.source.name}${deletion ? ', and marks what has gone' : ''}`
    : `the new codes of ${own.source.name}`;
  return [
    tableFile(own, folder, columnsOf(own, vault), [id.name, ...(hasHistory ? ['load_date'] : [])], parent && [parent]),
    dataflowFile(loadName(own), folder, `Adds ${what}.`, loading(own, vault)),
    ...(hasViews(own, vault)
      ? [dataflowFile(viewsName(own), folder, `Makes the views of ${table}.`, viewing(own, vault))]
      : []),
  ];
}

function columnsOf({ id, shared, attributes, diff, deletion }: Versioned, vault: Vault): TableColumn[] {
  return [
    ...[id, LOAD_DATE, RECORD_SOURCE, ...shared],
    ...(diff === undefined ? [] : [hashColumn(vault, 'hash_diff')]),
    ...(deletion ? [{ name: 'is_deleted', type: INT, isRequired: true }] : []),
    ...attributes,
  ];
}

/** The step `Current` has the latest version of all that is not deleted. */
function current({ table, id, deletion, hasHistory }: Versioned): Steps {
  if (!hasHistory) return { Current: source(table) };
  return {
    Stored: source(table),
    Latest: query('Stored', { group_by: [id.name], select: keys({ [id.name]: '', load_date: 'max(load_date)' }) }),
    Current: query('Stored', {
      join: [joining('inner', 'Stored', 'Latest', [id.name, 'load_date'])],
      where: deletion && 'is_deleted = 0',
    }),
  };
}

function taken({ name, from }: Loaded): [string, Yaml] {
  return [name, name === from ? '' : writtenName(from)];
}

function loading(own: Versioned, vault: Vault): Steps {
  const { table, id, shared, attributes, diff, owner, conflict, deletion, hasHistory } = own;
  const delivered = new Map([
    ...[id, ...shared, ...attributes].map(taken),
    ...keys({ load_date: '', record_source: '', hash_diff: diff, is_deleted: deletion && '0' }),
  ]);
  const isNew = [
    `Current.${id.name} is null`,
    ...(hasHistory && diff !== undefined ? ['Current.hash_diff != Delivered.hash_diff'] : []),
  ];
  const undisputed = conflict && {
    Errors: source(ownTable(vault, 'error')),
    Conflicts: query('Errors', {
      where: `object = '${bareName(table)}' and problem = 'conflict'`,
      select: keys({ error_key: 'hash_key', error_date: 'load_date' }),
      distinct: 'true',
    }),
  };
  const conditions = [
    ...(conflict ? ['Conflicts.error_key is null'] : []),
    ...(owner ? [`${owner} != ${zeroKey(vault)}`] : []),
  ];
  const all = merged('Versions', deletion ? ['Changed', 'Gone'] : ['Changed']);
  return {
    Staged: source(own.source.table),
    ...undisputed,
    Delivered: query('Staged', {
      join: conflict && [
        joining('left', 'Staged', 'Conflicts', [
          [conflict.key.from, 'error_key'],
          ['load_date', 'error_date'],
        ]),
      ],
      where: unlessEmpty(conditions)?.join(' and '),
      select: delivered,
    }),
    ...current(own),
    Changed: query('Delivered', {
      join: [joining('left', 'Delivered', 'Current', [id.name])],
      where: isNew.join(' or '),
      distinct: 'true',
    }),
    ...(deletion && deleting(own, deletion, vault)),
    ...all.steps,
    Load: target(all.link, table),
  };
}

/** Only delivered rows say when, so an empty stage deletes nothing. Nor does a conflict. */
function deleting(
  { id, shared, attributes, diff, owner, conflict }: Versioned,
  { within }: NonNullable<Versioned['deletion']>,
  vault: Vault,
): Steps {
  const kept = namesOf([id, ...shared]).map((name) => [name, columnIn('Current', name)] as const);
  const isDisputed =
    conflict &&
    keys({ left: 'Conflicts', on: `error_key = Current.${conflict.key.name} and error_date = Delivery.load_date` });
  return {
    Delivery: query('Staged', {
      where: owner && `${owner} != ${zeroKey(vault)}`,
      select: new Map([...(within ? [taken(within)] : []), ...keys({ load_date: '', record_source: '' })]),
      distinct: 'true',
    }),
    Gone: query('Current', {
      join: [
        within ? joining('inner', 'Current', 'Delivery', [within.name]) : keys({ cross: 'Delivery' }),
        joining('left', 'Current', 'Delivered', [id.name]),
        ...(isDisputed ? [isDisputed] : []),
      ],
      where: `Delivered.${id.name} is null${conflict ? ' and error_key is null' : ''}`,
      select: new Map([
        ...kept,
        ...attributes.map(({ name }) => [name, 'null'] as const),
        ...keys({
          load_date: 'Delivery.load_date',
          record_source: 'Delivery.record_source',
          hash_diff: diff && zeroKey(vault),
          is_deleted: '1',
        }),
      ]),
    }),
  };
}

function viewing(own: Versioned, vault: Vault): Steps {
  const { table, id } = own;
  const [, , ...others] = namesOf(columnsOf(own, vault));
  const version = [`Stored.${id.name}`, 'Stored.load_date'];
  return {
    ...current(own),
    Current_View: target('Current', `${table}_current`, 'view'),
    Ends: query('Stored', {
      join: [
        keys({
          left: 'Stored',
          as: 'Later',
          on: `Later.${id.name} = Stored.${id.name} and Later.load_date > Stored.load_date`,
        }),
      ],
      group_by: version,
      select: keys({ [id.name]: version[0], load_date: version[1], load_end_date: 'min(Later.load_date)' }),
    }),
    History: query('Stored', {
      join: [joining('inner', 'Stored', 'Ends', [id.name, 'load_date'])],
      select: [...version, 'load_end_date', ...others.map(writtenName)],
    }),
    History_View: target('History', `${table}_history`, 'view'),
  };
}
