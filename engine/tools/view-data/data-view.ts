import type { Column } from '../../algebra/column';
import type { Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { isNumber, typeName } from '../../algebra/types';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { headsOf } from '../../planner/heads';
import { select } from '../../runtime/flow/select';
import type { Frame } from '../../runtime/frame';
import type { Session } from '../../runtime/session';
import { writeText } from '../../sql/duckdb/write-text';
import { exportRows } from './export';
import { whereOf } from './filters';
import { profileOf } from './profile';
import type { Choice, DataColumn, ExportStyle, Page, Profile } from './types';

export const PAGE_ROWS = 1000;
/** How many rows of a file to try for the first page, one after another. Then it is read whole, which is faster a row. */
const HEADS = [4000, 32_000, 256_000, Infinity];

export function dataColumnOf({ name, type }: Pick<Column, 'name' | 'type'>): DataColumn {
  return { name, type: typeName(type), isNumber: isNumber(type) };
}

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
  private readonly columns: readonly DataColumn[];

  constructor(
    private readonly relation: Relation,
    private readonly frame: Frame,
    private readonly session: Session,
    private readonly bench: Workbench,
  ) {
    this.names = relation.columns.map((_, at) => `c${at}`);
    this.columns = relation.columns.map(dataColumnOf);
  }

  /** An offset past the end gives the last page. With `isCounted`, even the first page has the total. */
  async page(choice: Choice, wanted: number, isCounted = false): Promise<Page> {
    const { columns } = this;
    const isQuick = !this.all && wanted === 0 && choice.sort.length === 0 && !isCounted;
    const { table, rows: count } = await (isQuick ? this.firstRows(choice) : this.rowsOf(choice));
    const offset = Math.min(wanted, Math.floor(Math.max(0, count - 1) / PAGE_ROWS) * PAGE_ROWS);
    const texts = this.relation.columns.map(({ type }, at) => writeText(`c${at}`, type));
    const rows: Value[][] = await this.bench.connection.rows(
      `SELECT ${texts.join(', ')} FROM (SELECT * FROM ${table} LIMIT ${PAGE_ROWS} OFFSET ${offset})`,
    );
    const total = isQuick && count > PAGE_ROWS ? undefined : count;
    return { columns, rows, offset, size: PAGE_ROWS, total, unfiltered: this.all?.rows };
  }

  async profile(choice: Choice): Promise<Profile> {
    const { table, rows } = await this.rowsOf(choice);
    const columns = [];
    for (const [at, column] of this.columns.entries()) {
      const { type } = this.relation.columns[at] ?? {};
      if (type) columns.push({ ...column, ...(await profileOf(`c${at}`, type, table, this.bench.connection)) });
    }
    return { rows, columns };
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
      const { isCut, ...held } = await this.compute(ending, heads);
      const isAll = held.rows <= PAGE_ROWS && !isCut && where(this.names) === '';
      if (isAll) return (this.all = held);
      await this.choose({ ...held, clauses: undefined });
      if (held.rows > PAGE_ROWS || !isCut) return held;
    }
  }

  private async rowsOf({ filters, sort }: Choice): Promise<Held> {
    const { connection } = this.bench;
    const where = (await whereOf(this.relation.columns, filters, connection))(this.names);
    const all = (this.all ??= await this.compute(() => ''));
    const keys = sort
      .filter(({ column }) => this.names[column])
      .map(({ column, isDescending }) => `c${column}${isDescending ? ' DESC' : ''} NULLS LAST`);
    const clauses = where + (keys.length > 0 ? ` ORDER BY ${keys.join(', ')}, rowid` : '');
    if (clauses === '') return all;
    if (this.chosen?.clauses === clauses) return this.chosen;
    const table = await this.bench.scratchTable(`AS SELECT * FROM ${all.table} ${clauses}`);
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
    ending: (names: readonly string[]) => string,
    heads?: ReadonlyMap<Relation, number>,
  ): Promise<Held & { isCut: boolean }> {
    const table = this.bench.scratchName();
    const values = (names: readonly string[]): string[] => [
      'CAST(NULL AS VARCHAR) AS problem',
      ...names.map((name, at) => `${name} AS c${at}`),
    ];
    const selection = { values, ending, heads, lead: `CREATE TABLE ${table} AS ` };
    const { isCut } = await select(this.relation, selection, this.frame, this.session);
    return { table, rows: await this.countOf(table), isCut };
  }

  private async countOf(table: string): Promise<number> {
    return Number((await this.bench.connection.rows(`SELECT count(*) FROM ${table}`))[0]?.[0]);
  }
}
