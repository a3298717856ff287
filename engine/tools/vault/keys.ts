import { typeName } from '../../algebra/types';
import { keys, type Yaml } from '../../editor/yaml-text';
import { hashKeyOf, type Hub, type Link, type Source, type Vault } from '../../project/vault/model';
import { businessKeyOf } from '../../project/vault/stage';
import { writtenName } from '../../syntax/expression-parser';
import { namesOf } from '../../syntax/names';
import {
  columnIn,
  dataflowFile,
  hashColumn,
  lacking,
  LOAD_DATE,
  loadName,
  merged,
  query,
  RECORD_SOURCE,
  source as reading,
  tableFile,
  target,
  zeroKey,
  type Generated,
  type Step,
  type Steps,
  type TableColumn,
} from './writing';

/** The rows that one step offers to a hub or a link. */
interface Feed {
  readonly step: string;
  readonly recordSource: string;
  /** An expression for each column. */
  readonly values: readonly string[];
  readonly loadDate?: string;
  readonly where?: string;
}

function hubLoadName(hub: Hub, vault: Vault): string {
  return loadName(hub) + (isOwn(hub, vault) ? '' : `_From_${vault.object.name}`);
}

export function isOwn(hub: Hub, vault: Vault): boolean {
  return hub.vault.file === vault.object.file;
}

/** Another vault's hub has its table and its zero key there. */
export function hubOf(hub: Hub, vault: Vault): Generated[] {
  const columns = [hashColumn(vault, hashKeyOf(hub)), ...hub.key];
  const sources = vault.sources.filter((source) => source.keys.some(({ role }) => role.hub === hub));
  const feeds: Record<string, Feed> = {};
  for (const source of sources) {
    for (const { role } of source.keys.filter((key) => key.role.hub === hub)) {
      const where = `${hashKeyOf(role)} != ${zeroKey(vault)}`;
      feeds[`${role.name}_In_${source.name}`] = { ...feedOf(source, [hashKeyOf(role), ...businessKeyOf(role)]), where };
    }
  }
  const steps = stagesOf(sources);
  if (isOwn(hub, vault)) {
    const values = [zeroKey(vault), ...hub.key.map(({ type }) => `cast(null, '${typeName(type)}')`)];
    steps.One_Row = { type: 'row_generation' };
    feeds.Zero_Key = { step: 'One_Row', recordSource: 'SYSTEM', values, loadDate: "cast('1900-01-01', 'datetime')" };
  } else if (sources.length === 0) return [];
  const load = dataflowFile(hubLoadName(hub, vault), 'hubs', `Adds the new keys of ${hub.name}.`, {
    ...steps,
    ...adding(hub.table, columns, feeds),
  });
  return isOwn(hub, vault)
    ? [tableFile(hub, 'hubs', [...columns, LOAD_DATE, RECORD_SOURCE], [hashKeyOf(hub)]), load]
    : [load];
}

export function linkOf(link: Link, vault: Vault): Generated[] {
  const hashes = [link, ...link.roles].map(hashKeyOf);
  const columns = [...hashes.map((name) => hashColumn(vault, name)), ...link.key];
  const values = [...hashes, ...link.key.map(({ from }) => from)];
  const feeds = Object.fromEntries(link.sources.map((source) => [`Links_In_${source.name}`, feedOf(source, values)]));
  const references = link.roles.map((role) => [hashKeyOf(role), role.hub.table, hashKeyOf(role.hub)] as const);
  return [
    tableFile(link, 'links', [...columns, LOAD_DATE, RECORD_SOURCE], [hashKeyOf(link)], references),
    dataflowFile(loadName(link), 'links', `Adds the new links between ${namesOf(link.roles).join(', ')}.`, {
      ...stagesOf(link.sources),
      ...adding(link.table, columns, feeds),
    }),
  ];
}

function stagesOf(sources: readonly Source[]): Record<string, Step> {
  return Object.fromEntries(sources.map(({ name, table }) => [`Staged_${name}`, reading(table)]));
}

function feedOf({ name }: Source, columns: readonly string[]): Feed {
  return { step: `Staged_${name}`, recordSource: name, values: columns.map(writtenName) };
}

/** The first column is the hash key. Of several sources that bring one, the first is its record source. */
function adding(table: string, columns: readonly TableColumn[], feeds: Readonly<Record<string, Feed>>): Steps {
  const names = namesOf(columns);
  const ranked = [...new Set(Object.values(feeds).map(({ recordSource }) => recordSource))];
  const offers = Object.entries(feeds).map(
    ([name, { step, recordSource, values, loadDate = '', where }]): [string, Step] => {
      const select = new Map<string, Yaml>(
        names.map((column, at) => [column, values[at] === column ? '' : (values[at] ?? '')]),
      );
      select.set('load_date', loadDate).set('source_rank', String(ranked.indexOf(recordSource) + 1));
      return [name, query(step, { where, select })];
    },
  );
  const all = merged('Offered', Object.keys(feeds));
  const choices = ranked.map((name, at) =>
    at < ranked.length - 1 ? `min(source_rank) = ${at + 1}, '${name}'` : `'${name}'`,
  );
  const own = names.map((name) => columnIn(all.link, name));
  return {
    ...Object.fromEntries(offers),
    ...all.steps,
    Stored: reading(table),
    New: {
      ...lacking(all.link, 'Stored', [names[0] ?? '']),
      group_by: own,
      select: new Map([
        ...names.map((name, at) => [name, own[at] ?? ''] as const),
        ...keys({
          load_date: `min(${all.link}.load_date)`,
          record_source: choices.length > 1 ? `decode(${choices.join(', ')})` : choices[0],
        }),
      ]),
    },
    Load: target('New', table),
  };
}
