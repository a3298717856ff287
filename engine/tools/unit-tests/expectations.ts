import type { Flow, Sample } from '../../algebra/dataflow';
import { mapping, project } from '../../algebra/relation';
import { columnValue, type Value } from '../../algebra/scalar';
import type { Type } from '../../algebra/types';
import type { DuckDbDatabase } from '../../connectors/duckdb/database';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { packed, valuesIn } from '../../idioms/samples';
import type { TestRows, UnitTest } from '../../project/unit-tests';
import type { Frame } from '../../runtime/frame';
import type { FlowWatcher, Watcher } from '../../runtime/watcher';
import { identifier } from '../../sql/dialect';
import { writeText } from '../../sql/duckdb/write-text';
import { counted } from '../../syntax/counted';
import { findNamed, nameKey, namesOf, sameName } from '../../syntax/names';
import type { Place } from '../../syntax/place';
import { differenceOf, type Difference } from './difference';
import { readRows, typedQuery } from './rows';

export interface Unmet extends Partial<Difference> {
  readonly message: string;
  readonly place: Place;
}

/** No step can have this name. */
const CAPTURE = '.';

/** Gathers the rows of the links that a test expects something of, and compares those and its tables. */
export class Expectations {
  readonly captured: Value[][][];
  /** The names of the objects that have failed, in lower case. */
  readonly failed = new Set<string>();

  constructor(private readonly expected: UnitTest['expected']) {
    this.captured = expected.links.map(() => []);
  }

  /** It has each dataflow log those rows as it does a peek's. */
  get watcher(): Watcher {
    const pass = (): Promise<void> => Promise.resolve();
    const watcher: Watcher = {
      entersFunctions: false,
      reach: pass,
      fail: pass,
      branch: (_, work) => work(watcher),
      enterDataflow: ({ name, flow }): Promise<FlowWatcher> => {
        const samples = [...flow.samples, ...this.samplesOf(name, flow)];
        return Promise.resolve({ flow: { ...flow, samples }, rehearse: pass, beforeCommit: pass, fail: pass });
      },
    };
    return watcher;
  }

  /** Says whether the row is one of those. */
  take({ link, message }: { readonly link: string; readonly message: string }): boolean {
    const rows = link.startsWith(CAPTURE) ? this.captured[Number(link.slice(CAPTURE.length))] : undefined;
    rows?.push(valuesIn(message));
    return rows !== undefined;
  }

  async unmet(frame: Frame, bench: Workbench): Promise<Unmet[]> {
    const all: (Unmet | undefined)[] = [];
    for (const [at, link] of this.expected.links.entries()) {
      const rows = this.captured[at] ?? [];
      const isUnknown = rows.length === 0 && this.failed.has(nameKey(link.dataflow));
      const message = `The rows of ${link.name} are not known, because ${link.dataflow} has failed. Expect those of a table.`;
      all.push(isUnknown ? { message, place: link.place } : await compared(link, rows, bench));
    }
    for (const each of this.expected.tables) {
      const database = frame.database(each.table.datastore, bench) as DuckDbDatabase;
      const values = each.columns.map(({ name, type }) => writeText(identifier(name), type));
      const isThere = !each.table.template || (await database.describe(each.table));
      const rows = isThere
        ? await bench.connection.rows(`SELECT ${values.join(', ')} FROM ${database.nameOf(each.table)}`)
        : [];
      all.push(await compared({ ...each, ordered: false }, rows, bench));
    }
    return all.filter((each) => each !== undefined);
  }

  private samplesOf(dataflow: string, { links }: Flow): Sample[] {
    return this.expected.links.flatMap((wanted, at) => {
      const link = sameName(wanted.dataflow, dataflow) ? findNamed(links, wanted.link) : undefined;
      const rows = link && (link.withOperation?.() ?? link.relation);
      return rows
        ? [
            {
              link: CAPTURE + at,
              lines: project(
                rows,
                [
                  mapping(
                    '',
                    packed(
                      rows.columns.map((column) => columnValue(column)),
                      rows.site,
                    ),
                    rows.site,
                  ),
                ],
                rows.site,
              ),
            },
          ]
        : [];
    });
  }
}

/** The rows that a query has, as the language writes their values. */
export function textsOf(
  query: string,
  columns: readonly { readonly type: Type }[],
  bench: Workbench,
): Promise<Value[][]> {
  return bench.connection.rows(
    `SELECT ${columns.map(({ type }, at) => writeText(`f${at}`, type)).join(', ')} FROM (${query})`,
  );
}

/** `actual` has all columns. */
async function compared(wanted: TestRows, actual: readonly Value[][], bench: Workbench): Promise<Unmet | undefined> {
  const { rows, names } = await readRows(wanted, bench);
  const kept = wanted.columns.flatMap((column, at) =>
    rows.length === 0 || names.some((name) => sameName(name, column.name)) ? [{ ...column, nullable: true, at }] : [],
  );
  const expected =
    rows.length > 0 && kept.length > 0
      ? await textsOf(await typedQuery(rows, kept, bench), kept, bench)
      : rows.map(() => []);
  const own = actual.map((row) => kept.map(({ at }) => row[at] ?? null));
  const difference = differenceOf(namesOf(kept), expected, own, wanted.ordered === true);
  const counts = actual.length === rows.length ? '' : `: ${counted(actual.length, 'row')} in place of ${rows.length}`;
  return (
    difference && {
      ...difference,
      place: wanted.place,
      message: `${wanted.name} has other rows than expected${counts}.`,
    }
  );
}
