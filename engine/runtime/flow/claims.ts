import type { Flow, Load } from '../../algebra/dataflow';
import { failingAt } from '../../algebra/failure';
import type { Site } from '../../algebra/relation';
import type { Table } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import { ServerDatabase } from '../../connectors/servers/database';
import { nameKey } from '../../syntax/names';
import { Holding } from '../../workspace/holding';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';

const WAIT_MILLISECONDS = 200;

type Paths = ReadonlyMap<Load, string>;

/** Does a dataflow's work once no other branch and no other run is loading its targets. A service has no `run`. */
export async function inTurn<T>(
  flow: Flow,
  paths: Paths,
  place: Workplace,
  run: number | undefined,
  work: (holding?: Holding) => Promise<T>,
): Promise<T> {
  const { session } = place;
  const holdingOthersOff = async (): Promise<T> => {
    if (run === undefined || session.launch.discardsChanges) return work();
    const holding = await hold(await claimsAmongRuns(flow, paths, place), run, place);
    return work(holding).finally(() => holding.release());
  };
  return session.turns.take(holdingOthersOff, await claimsAmongBranches(flow, paths, place));
}

async function hold(claims: readonly string[], run: number, { frame, session }: Workplace): Promise<Holding> {
  for (let awaited: number | undefined; ; await session.pause(WAIT_MILLISECONDS * Math.random())) {
    const holder = Holding.take(session.launch.folder, run, frame.object.name, claims);
    if (holder instanceof Holding) return holder;
    const message = `${frame.object.name} waits for ${holder.object} of run ${holder.run}, which loads one of its targets.`;
    if (holder.run !== awaited) session.say('note', frame, message);
    awaited = holder.run;
  }
}

/** A DuckDB file has a lock of its own, and a file that is replaced ends as one of the runs wrote it. */
async function claimsAmongRuns({ loads }: Flow, paths: Paths, { frame, bench }: Workplace): Promise<string[]> {
  const claims: string[] = [];
  for (const load of loads)
    await failingAt(load.site, async () => {
      if (load.mode === 'append') claims.push(nameKey(bench.pathOf(prepared(paths, load))));
      if (load.kind === 'file') return;
      const database = frame.database(load.table.datastore, bench);
      if (!(database instanceof ServerDatabase)) return;
      await database.open('read');
      claims.push(database.identityOf(load.table));
    });
  return claims;
}

/** Its targets, and the tables and schemas that it makes. */
async function claimsAmongBranches(
  { links, loads }: Flow,
  paths: Paths,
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
