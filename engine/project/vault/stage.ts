import type { Report } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { hashKeyOf, type Link, type Reference, type Role, type Satellite, type Source, type Vault } from './model';

/** A column of a stage that is the hash of others. */
export interface Hash {
  readonly name: string;
  readonly of: readonly string[];
  /** Set where it is the zero key if one of those is NULL. */
  readonly isKey?: boolean;
}

/** The stage's names for the parts of a business key. */
export function businessKeyOf({ name, hub }: Role): string[] {
  return hub.key.map((_, at) => `${nameKey(name)}_bk${hub.key.length > 1 ? at + 1 : ''}`);
}

export function hashDiffOf({ name, columns }: Satellite | Reference): string | undefined {
  return columns.length > 0 ? `${nameKey(name)}_diff` : undefined;
}

export function drivingKeyOf({ name, driving }: Link): string | undefined {
  const [first, second] = driving;
  return first && hashKeyOf(second ? { name: `${name}_driving` } : first);
}

/** The hashes that are staged with a source's rows, in rounds. Each reads only those of earlier rounds. */
export function hashesOf(source: Source, vault: Vault): Hash[][] {
  const from = (taken: readonly { readonly from: string }[]): string[] => taken.map((each) => each.from);
  const links = vault.links.filter(({ sources }) => sources.includes(source));
  const satellites = vault.satellites.filter((each) => each.source === source);
  const references = vault.references.filter((each) => each.source === source);
  const rounds: Hash[][] = [
    [
      ...source.keys.map(({ role }) => ({ name: hashKeyOf(role), of: businessKeyOf(role), isKey: true })),
      ...references.map((each) => ({ name: hashKeyOf(each), of: from(each.key), isKey: true })),
      ...[...satellites, ...references].flatMap((each) =>
        [hashDiffOf(each) ?? []].flat().map((name) => ({ name, of: from(each.columns) })),
      ),
    ],
    links.flatMap((link) => [
      { name: hashKeyOf(link), of: [...link.roles.map(hashKeyOf), ...from(link.key)] },
      ...(link.driving.length > 1 ? [{ name: drivingKeyOf(link) ?? '', of: link.driving.map(hashKeyOf) }] : []),
    ]),
    satellites
      .filter(({ key }) => key.length > 0)
      .map((each) => ({ name: hashKeyOf(each), of: [hashKeyOf(each.of), ...from(each.key)] })),
  ];
  return rounds.filter((round) => round.length > 0);
}

/** What the check of a source adds to a staged row that it reports. */
export const ERROR_COLUMNS = {
  object: 'error_object',
  problem: 'error_problem',
  key: 'error_key',
  date: 'error_date',
  row: 'error_row',
};

export function checkStage(source: Source, vault: Vault, report: Report): void {
  const added = [
    ...source.keys.flatMap(({ role }) => businessKeyOf(role)),
    ...hashesOf(source, vault).flatMap((round) => round.map(({ name }) => name)),
    ...['load_date', 'record_source', ...Object.values(ERROR_COLUMNS)],
  ];
  for (const { name } of source.columns.filter((column) => added.includes(nameKey(column.name)))) {
    const advice = "Give it another name: in a format with 'header', or for a table by a dataflow that copies it.";
    report(
      'duplicate-name',
      source.span,
      `${source.name} has the column '${name}', and its stage needs that name. ${advice}`,
    );
  }
}
