import { tableName } from '../../algebra/storage';
import { kept, mapping, project, type Relation, type Site } from '../../algebra/relation';
import type { Feed } from '../../planner/provenance';
import type { Station } from '../../planner/stations';
import type { Lineage, Reached } from './lineage';
import type { Recording } from './recording';
import type { RowSet } from './row-set';

/** What became of some rows. */
export interface Fate {
  /** The station that they did not reach, or reached changed or for good. */
  readonly at: Station;
  readonly site: Site;
  readonly count: number;
  readonly reason: string;
}

const MOST_REASONS = 5;

/** Says where the rows that were followed forward from these stations end, and why. */
export class Fates {
  constructor(
    private readonly recording: Recording,
    private readonly lineage: Lineage,
  ) {}

  async of(reached: Reached, followed: readonly Station[]): Promise<Fate[]> {
    const fates: Fate[] = [];
    const unexplained: Fate[] = [];
    for (const [station, rows] of [...reached].filter(([each]) => followed.includes(each))) {
      const readers = this.lineage.readersOf(station);
      if (readers.length === 0) fates.push(atTheEnd(station, rows));
      for (const { reader, feed } of readers) {
        const found = await this.onTheWay(rows, reader, feed);
        fates.push(...found.filter(({ reason }) => reason !== ''));
        unexplained.push(...found.filter(({ reason }) => reason === ''));
      }
    }
    // Steps split their rows and join them again, so a loss on one way says nothing while the row arrives by another.
    const isAccounted = ({ at }: Fate): boolean =>
      [...[...reached.keys()].filter(({ tap }) => tap), ...fates.map((fate) => fate.at)].some(
        (each) => stepOf(each) === stepOf(at),
      );
    for (const fate of unexplained)
      if (!isAccounted(fate)) fates.push({ ...fate, reason: 'It leads to no row of this step.' });
    return [...new Map(fates.map((fate) => [`${fate.site.step} ${fate.reason}`, fate])).values()];
  }

  private async onTheWay(rows: RowSet, reader: Station, feed: Feed<Station>): Promise<Fate[]> {
    const { recording } = this;
    const { bench } = recording.place;
    const { node } = reader;
    const fate = (count: number, reason: string, site = node.site): Fate => ({ at: reader, site, count, reason });
    const pairs = await this.lineage.pairsOf(reader, feed);
    let lost = pairs ? await rows.without(`SELECT parent FROM (${pairs}) WHERE ${rows.has('parent')}`, bench) : rows;
    if (lost.count > 0 && !recording.of(reader)?.isWhole)
      return [fate(lost.count, `The dataflow fails first. ${recording.fault?.failure.message}`)];
    if (!pairs) return [fate(lost.count, 'Single rows cannot be followed through this step.')];

    const grouping = node.kind === 'aggregation' && lost.count < rows.count && this.endingAt(node.site);
    const fates = typeof grouping === 'string' ? [fate(rows.count - lost.count, grouping)] : [];
    const droppers = feed.path.filter(({ kind }) => kind === 'filter' || kind === 'join' || kind === 'limit');
    for (const dropper of droppers) {
      if (lost.count === 0) break;
      const asked = lost;
      const passing = (from: string, nameOf: (column: Feed<Station>['number']) => string): string =>
        `SELECT ${nameOf(feed.number)} FROM ${from} WHERE ${asked.has(nameOf(feed.number))}`;
      const gone =
        dropper === droppers.at(-1) ? asked : await asked.without(await recording.sqlOver(dropper, 1, passing), bench);
      if (gone.count === 0) continue;
      for (const [reason, count] of await this.reasons(dropper, feed, gone))
        fates.push(fate(count, reason, dropper.site));
      lost = await asked.without(gone.query, bench);
    }
    return fates;
  }

  /** An empty reason says nothing. */
  private async reasons(dropper: Relation, { number }: Feed<Station>, gone: RowSet): Promise<[string, number][]> {
    const { site, inputs } = dropper;
    const ending = this.endingAt(site) ?? '';
    if (typeof ending === 'string' || !inputs[0]) return [[typeof ending === 'string' ? ending : '', gone.count]];
    const reason = mapping('', ending, site);
    const sql = await this.recording.sqlOver(project(inputs[0], [reason, kept(number)], site), 2, (from, nameOf) => {
      const groups = `GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MOST_REASONS}`;
      return `SELECT ${nameOf(reason.column)}, count(DISTINCT ${nameOf(number)}) FROM ${from} WHERE ${gone.has(nameOf(number))} ${groups}`;
    });
    return (await this.recording.place.bench.connection.rows(sql)).map(([text, count]) => [text ?? '', Number(count)]);
  }

  private endingAt({ file, span, ending }: Site): ReturnType<NonNullable<Site['ending']>> | undefined {
    const text = this.recording.place.session.launch.project.sources.text(file);
    return ending?.(text.slice(span.start, span.end).trim().replace(/\s+/g, ' '));
  }
}

function atTheEnd(at: Station, { count }: RowSet): Fate {
  const { tap, node } = at;
  const load = tap?.load;
  const verb = tap?.rows.operations.includes('delete') ? 'is applied to' : 'goes into';
  const reason = load
    ? `It ${verb} ${load.kind === 'table' ? tableName(load.table) : 'the file'}.`
    : `Nothing reads ${tap?.name}.`;
  return { at, site: node.site, count, reason };
}

function stepOf({ node }: Station): string | undefined {
  return node.site.step;
}
