import { columnValue } from '../../algebra/scalar';
import type { Station } from '../../planner/stations';
import { dataColumnOf } from '../view-data/data-view';
import { Fates, type Fate } from './fates';
import { isLink, linksIn, Lineage } from './lineage';
import { LinkRows } from './link-rows';
import type { Recording } from './recording';
import { RowSet } from './row-set';
import type { Outcome, Passage, Trace, TracedRow } from './types';

/** How many rows of each link a trace lists. */
const MOST_ROWS = 10;

/** Follows rows through a recording. */
export class Tracer {
  readonly lineage: Lineage;
  private readonly fates: Fates;

  constructor(private readonly recording: Recording) {
    this.lineage = new Lineage(recording);
    this.fates = new Fates(recording, this.lineage);
  }

  async trace(station: Station, rows: RowSet): Promise<Trace> {
    const origins = linksIn(await this.lineage.back(station, rows, () => false)).reverse();
    const onward = await this.lineage.forward(station, rows, () => false);
    const fates = await this.fates.of(onward, [...onward.keys()]);
    const entries: Trace['entries'][number][] = [];
    for (const [each, set] of origins) entries.push(...(await this.passage('origin', each, set)));
    for (const each of this.recording.stations) {
      const set = onward.get(each);
      const outcomes = fates.filter(({ at }) => at === each).map((fate) => this.outcome(fate));
      const passages = set ? await this.passage(each === station ? 'subject' : 'descendant', each, set) : [];
      const isLast = this.lineage.readersOf(each).length === 0;
      entries.push(...(isLast ? [...passages, ...outcomes] : [...outcomes, ...passages]));
    }
    return { dataflow: this.recording.place.frame.object.name, link: station.tap?.name ?? '', entries };
  }

  /** What comes of a row on the next links, and what the steps that read it do to it. */
  async next(station: Station, row: number): Promise<{ links: [Station, RowSet][]; outcomes(): Promise<Outcome[]> }> {
    const reached = await this.lineage.forward(station, RowSet.of(row), isLink);
    const followed = [...reached.keys()].filter((each) => each === station || !isLink(each));
    const outcomes = async (): Promise<Outcome[]> =>
      (await this.fates.of(reached, followed)).map((fate) => this.outcome(fate));
    return { links: linksIn(reached), outcomes };
  }

  /** The rows of the nearest links that a row came from. */
  async parents(station: Station, row: number): Promise<[Station, RowSet][]> {
    return linksIn(await this.lineage.back(station, RowSet.of(row), isLink));
  }

  /** The file and the line of a row that a source has read. */
  async sourceOf(station: Station, row: number): Promise<TracedRow['source']> {
    const { recording } = this;
    const scanner = scannerOf(station);
    const scan = scanner && recording.of(scanner)?.scan;
    if (!scan) return undefined;
    const [read] = (await this.lineage.back(station, RowSet.of(row), () => false)).get(scanner)?.first ?? [];
    if (read === undefined) return undefined;
    const [[file, line] = []] = await recording.place.bench.connection.rows(await recording.inputs.placeOf(scan, read));
    return { file: file ?? '', line: Number(line) };
  }

  private async passage(kind: Passage['kind'], station: Station, set: RowSet): Promise<Passage[]> {
    const link = LinkRows.at(station, this.recording);
    if (!link) return [];
    const { operation, tap } = link;
    const { columns } = tap.rows;
    const shown = set.head(MOST_ROWS);
    const values = await link.valuesOf(
      [...columns.map((column) => columnValue(column)), ...(operation ? [operation] : [])],
      shown,
    );
    const rows: TracedRow[] = [];
    for (const [at, row] of shown.first.entries()) {
      rows.push({
        number: row + 1,
        values: values[at]?.slice(0, columns.length) ?? [],
        operation: values[at]?.[columns.length] ?? undefined,
        source: await this.sourceOf(station, row),
      });
    }
    const position = this.recording.place.session.launch.project.positionOf(tap.label ?? tap.site);
    return [{ kind, link: tap.name, position, count: set.count, columns: columns.map(dataColumnOf), rows }];
  }

  private outcome({ site, count, reason }: Fate): Outcome {
    const position = this.recording.place.session.launch.project.positionOf(site);
    return { kind: 'outcome', step: site.step ?? '', position, count, reason };
  }
}

/** The station that reads the files, for a link that leaves their source. */
export function scannerOf({ feeds: [feed], node }: Station): Station | undefined {
  if (!feed || isLink(feed.from) || feed.from.node.site.step !== node.site.step) return undefined;
  return feed.from.node.kind === 'file' ? feed.from : scannerOf(feed.from);
}
