import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Value } from '../../engine/algebra/scalar';
import { generate, type OnEdited } from '../../engine/tools/vault/generate';
import { loadProject } from '../../engine/workspace/project-folder';
import type { Sandbox } from './sandbox';

export const ZERO_KEY = '0'.repeat(32);

/** As the manual defines it. */
export const hashOf = (...values: Value[]) =>
  createHash('md5')
    .update(values.map((value) => (value === null ? ':' : `${[...value].length}:${value}`)).join(''))
    .digest('hex');

export const SHOP = {
  'Member.format.yaml':
    'columns: { id: varchar(9), club: varchar(9), name: varchar(20), "paid so far": "decimal(9,2)" }',
  'Home.format.yaml': 'columns: { id: varchar(9), since: int, town: varchar(20) }',
  'Shop.vault.yaml': `
    datastore: DWH
    variables: { $g_Day: int }
    load_date: cast('2024-01-01', 'date') + $g_Day - 1
    sources:
      Members: { file: members.csv, format: Member, snapshot: true, keys: { Member: id, Club: club }, optional: Club }
      Homes: { file: homes.csv, format: Home, keys: { Member: id } }
    hubs:
      Member: { key: { id: varchar(9) }, known_by: Details, point_in_time: true }
      Club: { key: { club: varchar(9) } }
    links:
      Belongs: { hubs: [Member, Club], from: Members, driving_key: Member }
    satellites:
      Details: { of: Member, from: Members, columns: [name, paid so far] }
      Belonging: { of: Belongs, from: Members, tracking: true }
      Homes: { of: Member, from: Homes, key: since, columns: town }`,
};

export function generated<T extends Sandbox>(sandbox: T, name = 'Shop', onEdited: OnEdited = 'refuse') {
  const project = loadProject(sandbox.folder);
  const changes = generate(project, project.object('vault', name), onEdited);
  if (changes.edited.length > 0) return changes;
  sandbox.write(Object.fromEntries(changes.texts.map(([file, text]) => [file, Buffer.from(text)])));
  for (const file of changes.removed ?? []) rmSync(join(sandbox.folder, file));
  return changes;
}

/** Gives the options for the run. */
export function deliver(sandbox: Sandbox, day: number, members: string[], homes: string[] = []) {
  const file = (lines: string[]) => Buffer.from(`${lines.join('\n')}\n`);
  sandbox.write({
    'members.csv': file(['id,club,name,paid so far', ...members]),
    'homes.csv': file(['id,since,town', ...homes]),
  });
  return { set: [['g_Day', String(day)]] as const };
}

/** These columns of a table or view, as sorted lines. A day stands for its date, and a hash for what `names` calls it. */
export async function linesIn(sandbox: Sandbox, table: string, columns: string[], names: Record<string, string> = {}) {
  const steps = { In: { type: 'source', table: `DWH.${table}` }, Out: { type: 'query', from: 'In', select: columns } };
  const rows = await sandbox.write({ 'Flow.dataflow.yaml': JSON.stringify({ steps }) }).rows('Out');
  const shown = (value: Value) =>
    value === null ? '' : (names[value] ?? value.replace(/^2024-01-0?(\d+) 00:00:00$/, '$1'));
  return rows.map((row) => row.map(shown).join()).sort();
}
