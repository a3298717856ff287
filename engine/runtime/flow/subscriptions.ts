import type { Flow } from '../../algebra/dataflow';
import { failingAt, Failure, failureOf } from '../../algebra/failure';
import type { TableScan } from '../../algebra/relation';
import { tableName } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import type { Database } from '../../connectors/database';
import { ServerDatabase } from '../../connectors/servers/database';
import { nameKey } from '../../syntax/names';
import { readPosition, writePosition } from '../../workspace/positions';
import type { Workplace } from './inputs';

/**
 * How far a dataflow has read the changes of its sources. A position is kept in each database that the dataflow loads, in
 * the load's own transaction. Where there is no such transaction, it is kept in the project once the load is done.
 */
export class Subscriptions {
  /** By their names. */
  readonly reached = new Map<string, string>();
  private readonly positions = new Map<string, string | undefined>();

  private constructor(
    private readonly scans: readonly TableScan[],
    private readonly keepers: readonly Database[],
    private readonly place: Workplace,
  ) {}

  /** Undefined for a dataflow that reads no changes. */
  static async of({ links, loads }: Flow, place: Workplace): Promise<Subscriptions | undefined> {
    const { frame, bench, session } = place;
    const scans = nodesOf(links.map(({ relation }) => relation)).filter(
      (node): node is TableScan => node.kind === 'table' && !!node.subscription,
    );
    if (scans.length === 0 || session.launch.standIns) return undefined;
    const keepers: Database[] = [];
    for (const load of loads) {
      if (load.kind !== 'table') continue;
      await failingAt(load.site, async () => {
        const database = frame.database(load.table.datastore, bench);
        await database.open('write');
        if (keepers.includes(database) || (database instanceof ServerDatabase && !database.server.dialect.tables.begin))
          return;
        keepers.push(database);
        for (const kind of session.launch.discardsChanges ? [] : (['commits', 'positions'] as const)) {
          const obstacle = await database.loader().prepareNotes(kind);
          if (obstacle)
            throw new Failure(
              'database',
              `The position of the changes has to be kept in ${load.table.datastore}, but ${obstacle}`,
            );
        }
      });
    }
    // A dataflow that loads nothing leaves the changes where they are.
    const subscriptions = new Subscriptions(loads.length > 0 ? scans : [], keepers, place);
    for (const scan of scans) await failingAt(scan.site, () => subscriptions.lookUp(scan, scans));
    return subscriptions;
  }

  private async lookUp(scan: TableScan, all: readonly TableScan[]): Promise<void> {
    const name = this.nameOf(scan);
    if (all.some((other) => other !== scan && nameKey(other.subscription ?? '') === nameKey(scan.subscription ?? '')))
      throw new Failure('execution', `Two sources have the subscription ${scan.subscription}. Give each its own.`);
    const kept = this.keepers.length > 0 ? [] : [readPosition(this.place.bench.projectFolder, name)];
    for (const database of this.keepers) kept.push(await database.readNote('positions', name));
    // After a crash between two commits, changes are loaded again and not lost.
    this.positions.set(name, kept.filter((position) => position !== undefined).sort()[0]);
  }

  positionOf(scan: TableScan): string | undefined {
    return this.positions.get(this.nameOf(scan));
  }

  reach(scan: TableScan, position: string | undefined): void {
    if (position !== undefined && this.scans.includes(scan)) this.reached.set(this.nameOf(scan), position);
  }

  /** To be called once all is committed. A server that cannot be told keeps the changes, which the position then skips. */
  async confirm(): Promise<void> {
    const { frame, bench, session } = this.place;
    for (const scan of session.launch.discardsChanges ? [] : this.scans) {
      const position = this.reached.get(this.nameOf(scan));
      if (position === undefined) continue;
      if (this.keepers.length === 0) writePosition(bench.projectFolder, this.nameOf(scan), position);
      try {
        const connection = await (frame.database(scan.table.datastore, bench) as ServerDatabase).asUser();
        await connection.driver.changes?.release?.(connection, scan.subscription ?? '', position);
      } catch (error) {
        const failure = failureOf(error);
        if (!failure) throw error;
        session.say(
          'warning',
          frame,
          `${scan.site.label}: the changes are loaded, but their server keeps them until the next run. ${failure.message}`,
        );
      }
    }
  }

  /** The project's own positions are kept apart by configuration, as its databases keep theirs. */
  private nameOf({ table, subscription }: TableScan): string {
    const { configuration = '' } = this.keepers.length > 0 ? {} : this.place.frame.environment;
    return nameKey(`${tableName(table)} ${subscription} ${configuration}`.trim());
  }
}
