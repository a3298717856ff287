import type { Flow, Load } from '../../algebra/dataflow';
import { failingAt } from '../../algebra/failure';
import type { Site } from '../../algebra/relation';
import type { Table } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import { nameKey } from '../../syntax/names';
import type { Workplace } from './inputs';

/** What a dataflow needs for itself while parallel branches run: its targets, and the tables and schemas that it makes. */
export async function claimsOf(
  { links, loads }: Flow,
  paths: ReadonlyMap<Load, string>,
  { frame, session, bench }: Workplace,
): Promise<string[]> {
  if (session.engine.shared.parallelSteps === 0) return [];
  const claims = [...paths.values()].filter(Boolean).map((path) => bench.pathOf(path));
  const claim = (table: Table, site: Site, isLoaded: boolean): Promise<void> =>
    failingAt(site, async () => {
      const database = frame.database(table.datastore, bench);
      await database.open('read');
      const isMissing = !(await database.describe(table));
      if (isLoaded || isMissing) claims.push(database.identityOf(table));
      if (isMissing && !(await database.hasSchema(table))) claims.push(database.identityOf({ ...table, name: '' }));
    });
  for (const load of loads) if (load.kind === 'table') await claim(load.table, load.site, true);
  for (const node of nodesOf(links.map(({ relation }) => relation)))
    if (node.kind === 'table' && node.table.create) await claim(node.table, node.site, false);
  return claims.map(nameKey);
}
