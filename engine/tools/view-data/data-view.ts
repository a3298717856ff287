import { aggregateOf, held } from '../../algebra/build';
import type { Column } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { aggregate, copied, kept, project, type Mapping, type Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { BIGINT, isNumber, typeName } from '../../algebra/types';
import { textBatches } from '../../connectors/duckdb/result-text';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { headsOf } from '../../planner/heads';
import { select, selectRows } from '../../runtime/flow/select';
import type { Frame } from '../../runtime/frame';
import type { Session } from '../../runtime/session';
import { writeText } from '../../sql/duckdb/write-text';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import { withCondition, type Counts } from '../profile/figures';
import { exportRows } from './export';
import { whereOf } from './filters';
import type { Choice, DataColumn, ExportStyle, Page, Subject } from './types';

export const PAGE_ROWS = 1000;
/** How many rows of a file to try for the first page, one after another. Then it is read whole, which is faster a row. */
const HEADS = [4000, 32_000, 256_000, Infinity];

export function dataColumnOf({ name, type }: Pick<Column, 'name' | 'type'>): DataColumn {
  return { name, type: typeName(type), isNumber: isNumber(type) };
}

export type Open = (subject: Subject) => Promise<DataView>;

interface Held {
  readonly table: string;
  readonly rows: number;
}

/**
 * The rows of one link. The first page is computed from as little input as will fill it. Anything else has all rows
 * computed once, and kept here, so that pages agree with each other and no database stays open.
 */
export class DataView {
  private all?: Held;
  private chosen?: Held & { readonly clauses: string | undefined };
  private readonly names: readonly string[];
  readonly columns: readonly DataColumn[];

  constructor(
    readonly relation: Relation,
    private readonly frame: Frame,
    private readonly session: Session,
    private readonly bench: Workbench,
    /** Opens other rows, to compare these with. */
    readonly open: Open,
  ) {
    this.names = relation.columns.map((_, at) => `c${at}`);
    this.columns = relation.columns.map(dataColumnOf);
  }

  /** An offset past the end gives the last page. With `isCounted`, even the first page has the total. */
  async page(choice: Choice, wanted: number, isCounted = false): Promise<Page> {
    const { columns } = this;
    const isQuick = !this.all && wanted === 0 && choice.sort.length === 0 && !choice.figure && !isCounted;
    const { table, rows: count } = await (isQuick ? this.firstRows(choice) : this.rowsOf(choice));
    const offset = Math.min(wanted, Math.floor(Math.max(0, count - 1) / PAGE_ROWS) * PAGE_ROWS);
    const texts = this.relation.columns.map(({ type }, at) => writeText(`c${at}`, type));
    const rows: Value[][] = await this.bench.connection.rows(
      `SELECT ${texts.join(', ')} FROM (SELECT * FROM ${table} LIMIT ${PAGE_ROWS} OFFSET ${offset})`,
    );
    const total = isQuick && count > PAGE_ROWS ? undefined : count;
    return { columns, rows, offset, size: PAGE_ROWS, total, unfiltered: this.all?.rows };
  }

  /** All chosen rows, a page at a time. */
  async *batches(choice: Choice): AsyncGenerator<Value[][]> {
    for (let [offset, total] = [0, 1]; offset < total; offset += PAGE_ROWS) {
      const page = await this.page(choice, offset, true);
      total = page.total ?? 0;
      yield page.rows.map((row) => [...row]);
    }
  }

  /** The column's position. */
  find(name: string): number {
    const column = findNamed(this.relation.columns, name);
    if (column) return this.relation.columns.indexOf(column);
    throw new Failure('execution', `There is no column '${name}'.${suggestion(name, namesOf(this.columns))}`);
  }

  /** Counts the rows that the filters keep by their values in these columns. A whole table is counted in its database. */
  async counting<T>(
    filters: readonly string[],
    at: readonly number[],
    use: (counts: Counts) => Promise<T>,
  ): Promise<T> {
    const counts = await this.counts(filters, at);
    try {
      return await use(counts);
    } finally {
      await this.bench.connection.runToEnd(`DROP TABLE ${counts.table}`);
    }
  }

  /** The one row of a summary of all rows, which a server computes if they are there. */
  async summary(aggregates: Mapping[]): Promise<Value[]> {
    const summed = aggregate(this.relation, [], aggregates, this.relation.site);
    for await (const [row] of textBatches(await selectRows(summed, 1, this.frame, this.session))) return row ?? [];
    return [];
  }

  /** Gives the number of rows. */
  async export(choice: Choice, path: string, style: ExportStyle): Promise<number> {
    const { table, rows } = await this.rowsOf(choice);
    const written = { table, names: this.names, columns: this.relation.columns };
    await this.session.withBench((bench) => exportRows(written, path, style, bench));
    return rows;
  }

  /** One more than a page, or else all that there are. */
  private async firstRows({ filters }: Choice): Promise<Held> {
    const where = await whereOf(this.relation.columns, filters, this.bench.connection);
    const ending = (names: readonly string[]): string => `${where(names)} LIMIT ${PAGE_ROWS + 1}`;
    for (let round = 0; ; round++) {
      const most = HEADS[round] ?? Infinity;
      const heads = new Map(most === Infinity ? [] : headsOf(this.relation).map((scan) => [scan, most]));
      const { isCut, ...held } = await this.compute(this.relation, ending, heads);
      const isAll = held.rows <= PAGE_ROWS && !isCut && where(this.names) === '';
      if (isAll) return (this.all = held);
      await this.choose({ ...held, clauses: undefined });
      if (held.rows > PAGE_ROWS || !isCut) return held;
    }
  }

  private async counts(filters: readonly string[], at: readonly number[]): Promise<Counts> {
    const { relation, bench } = this;
    const columns = at.flatMap((each) => relation.columns[each] ?? []);
    const own = { connection: bench.connection, types: columns.map(({ type }) => type) };
    const isWholeTable = relation.kind === 'table' && !this.all && filters.every((filter) => filter.trim() === '');
    if (!isWholeTable) {
      const keys = at.map((each, place) => `c${each} AS c${place + 1}`).join(', ');
      const { table } = await this.filtered(filters);
      return {
        ...own,
        table: await bench.scratchTable(`AS SELECT count(*) AS c0, ${keys} FROM ${table} GROUP BY ALL`),
      };
    }
    const [count, keys] = [held(aggregateOf('count', BIGINT), relation.site), columns.map((column) => copied(column))];
    const groups = project(
      aggregate(relation, keys, [count], relation.site),
      [count, ...keys].map(({ column }) => kept(column)),
      relation.site,
    );
    return { ...own, table: (await this.compute(groups, () => '')).table };
  }

  /** All rows, and a table expression for those that the filters keep. It has their `rowid`. */
  private async filtered(filters: readonly string[]): Promise<{ all: Held; where: string; table: string }> {
    const where = (await whereOf(this.relation.columns, filters, this.bench.connection))(this.names);
    const all = (this.all ??= await this.compute(this.relation, () => ''));
    return { all, where, table: `(SELECT *, rowid FROM ${all.table} ${where})` };
  }

  private async rowsOf({ filters, sort, figure }: Choice): Promise<Held> {
    const { all, where, table: passing } = await this.filtered(filters);
    const keys = sort
      .filter(({ column }) => this.names[column])
      .map(({ column, isDescending }) => `c${column}${isDescending ? ' DESC' : ''} NULLS LAST`);
    if (where === '' && keys.length === 0 && !figure) return all;
    const clauses = JSON.stringify([where, keys, figure]);
    if (this.chosen?.clauses === clauses) return this.chosen;
    const order = keys.length > 0 || figure ? `ORDER BY ${[...keys, 'rowid'].join(', ')}` : '';
    const keep = (condition: string): Promise<string> =>
      this.bench.scratchTable(`AS SELECT * EXCLUDE (rowid) FROM ${passing} own WHERE ${condition} ${order}`);
    const table = await (figure ? withCondition(figure, this, passing, keep) : keep('true'));
    return this.choose({ table, rows: await this.countOf(table), clauses });
  }

  /** Only the latest choice is kept. */
  private async choose(rows: NonNullable<DataView['chosen']>): Promise<Held> {
    const earlier = this.chosen?.table;
    this.chosen = rows;
    if (earlier) await this.bench.connection.run(`DROP TABLE ${earlier}`);
    return rows;
  }

  private async compute(
    relation: Relation,
    ending: (names: readonly string[]) => string,
    heads?: ReadonlyMap<Relation, number>,
  ): Promise<Held & { isCut: boolean }> {
    const table = this.bench.scratchName();
    const values = (names: readonly string[]): string[] => [
      'CAST(NULL AS VARCHAR) AS problem',
      ...names.map((name, at) => `${name} AS c${at}`),
    ];
    const selection = { values, ending, heads, lead: `CREATE TABLE ${table} AS ` };
    const { isCut } = await select(relation, selection, this.frame, this.session);
    return { table, rows: await this.countOf(table), isCut };
  }

  private async countOf(table: string): Promise<number> {
    return Number((await this.bench.connection.rows(`SELECT count(*) FROM ${table}`))[0]?.[0]);
  }
}
