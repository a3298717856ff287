import { VARCHAR } from '../../algebra/types';
import { keys } from '../../editor/yaml-text';
import { hashKeyOf, type Source, type SourceKey, type Vault } from '../../project/vault/model';
import { writtenName } from '../../syntax/expression-parser';
import { findNamed, namesOf } from '../../syntax/names';
import { versionedOf, type Versioned } from './versioned';
import {
  bareName,
  dataflowFile,
  hashColumn,
  joining,
  LOAD_DATE,
  merged,
  NAME,
  ownTable,
  query,
  RECORD_SOURCE,
  source as reading,
  tableFile,
  target,
  zeroKey,
  type Generated,
  type Step,
  type Steps,
} from './writing';

type Problem = 'missing key' | 'unknown key' | 'conflict' | 'changed';

/** The steps that find the staged rows with one problem. The last of them gives those. */
type Check = Steps;

export function errorTable(vault: Vault): Generated {
  const description = 'The delivered rows that have a problem, each as JSON with what it was meant for.';
  const named = ['object', 'problem'].map((name) => ({ name, type: NAME, isRequired: true }));
  const columns = [
    LOAD_DATE,
    RECORD_SOURCE,
    ...named,
    hashColumn(vault, 'hash_key'),
    { name: 'source_row', type: VARCHAR },
  ];
  return tableFile({ table: ownTable(vault, 'error'), description }, '', columns);
}

export function checkOf(source: Source, vault: Vault): Generated[] {
  const own = versionedOf(vault).filter((each) => each.source === source);
  const checks: Check[] = [
    ...source.keys.flatMap((key) => [...missing(key, vault), ...unknown(key, source, vault)]),
    ...own.flatMap((each) => [
      ...(each.folder === 'references' ? [codeless(each, vault)] : []),
      ...conflicting(each, vault),
      ...changed(each),
    ]),
  ];
  if (checks.length === 0) return [];
  const all = merged(
    'Faulty',
    checks.map((steps) => Object.keys(steps).at(-1) ?? ''),
  );
  const table = ownTable(vault, 'error');
  const pairs = [
    ['error_key', 'hash_key'],
    ['error_object', 'object'],
    ['error_problem', 'problem'],
    'load_date',
    'record_source',
  ] as const;
  return [
    dataflowFile(`Check_${source.name}`, 'sources', `Reports the rows of ${source.name} that have a problem.`, {
      Staged: reading(source.table),
      ...(Object.assign({}, ...checks) as Steps),
      ...all.steps,
      Reported: reading(table),
      New: query(all.link, {
        join: [joining('left', all.link, 'Reported', pairs)],
        where: 'Reported.hash_key is null',
        distinct: 'true',
      }),
      Nested: { type: 'nest', from: 'New', column: 'error_row', select: namesOf(source.columns).map(writtenName) },
      Errors: query('Nested', {
        select: keys({
          ...{ load_date: '', record_source: '', object: 'error_object', problem: 'error_problem' },
          ...{ hash_key: 'error_key', source_row: 'load_to_json(error_row)' },
        }),
      }),
      Report: target('Errors', table),
    }),
  ];
}

function reporting(problem: Problem, object: string, key: string, how: Step): Step {
  return query('Staged', {
    ...how,
    add: keys({ error_object: `'${object}'`, error_problem: `'${problem}'`, error_key: `Staged.${key}` }),
  });
}

/** A role is reported under its own name, since a row may have a hub twice. */
function objectOf({ role }: SourceKey): string {
  return role.name === role.hub.name ? bareName(role.hub.table) : `hub_${hashKeyOf(role).slice(0, -'_hk'.length)}`;
}

function missing(key: SourceKey, vault: Vault): Check[] {
  const hash = hashKeyOf(key.role);
  return key.isOptional
    ? []
    : [
        {
          [`Without_${key.role.name}`]: reporting('missing key', objectOf(key), hash, {
            where: `${hash} = ${zeroKey(vault)}`,
          }),
        },
      ];
}

function codeless({ name, table, id }: Versioned, vault: Vault): Check {
  return {
    [`Without_${name}`]: reporting('missing key', bareName(table), id.from, {
      where: `${id.from} = ${zeroKey(vault)}`,
    }),
  };
}

/** The satellite has not got this delivery yet, so its stage counts too. */
function unknown(key: SourceKey, source: Source, vault: Vault): Check[] {
  const { role } = key;
  const master =
    role.hub.vault.file === vault.object.file ? findNamed(vault.satellites, role.hub.knownBy ?? '') : undefined;
  if (!master || (master.source === source && master.of === role)) return [];
  const [hash, known] = [hashKeyOf(role), `Known_${role.name}`];
  const keysIn = (step: string, table: string, column: string): Steps => ({
    [step]: reading(table),
    [`${step}_Keys`]: query(step, { select: keys({ error_key: column }) }),
  });
  return [
    {
      ...keysIn(`Stored_${role.name}`, master.table, hashKeyOf(role.hub)),
      ...keysIn(`Arriving_${role.name}`, master.source.table, hashKeyOf(master.of)),
      [known]: { type: 'merge', from: [`Stored_${role.name}_Keys`, `Arriving_${role.name}_Keys`] },
      [`Unknown_${role.name}`]: reporting('unknown key', objectOf(key), hash, {
        join: [joining('left', 'Staged', known, [[hash, 'error_key']])],
        where: `${known}.error_key is null and ${hash} != ${zeroKey(vault)}`,
      }),
    },
  ];
}

function conflicting({ name, table, conflict, owner }: Versioned, vault: Vault): Check[] {
  if (!conflict) return [];
  const [key, disputed] = [conflict.key.from, `Disputed_${name}`];
  return [
    {
      [disputed]: query('Staged', {
        where: owner && `${owner} != ${zeroKey(vault)}`,
        group_by: [key],
        having: `count_distinct(${conflict.by}) > 1`,
        select: [key],
      }),
      [`Conflicting_${name}`]: reporting('conflict', bareName(table), key, {
        join: [joining('inner', 'Staged', disputed, [key])],
      }),
    },
  ];
}

function changed({ name, table, id, diff, hasHistory }: Versioned): Check[] {
  if (hasHistory || diff === undefined) return [];
  const stored = `Stored_${name}`;
  const how = { join: [joining('inner', 'Staged', stored, [id.name])], where: `${stored}.hash_diff != Staged.${diff}` };
  return [{ [stored]: reading(table), [`Changed_${name}`]: reporting('changed', bareName(table), id.from, how) }];
}
