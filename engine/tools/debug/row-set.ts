import type { Workbench } from '../../connectors/duckdb/workbench';

/** A set of up to so many rows is written into SQL. A larger one is kept in a table. */
const MOST_LISTED = 100;

/** Some rows of one station, by their numbers. */
export class RowSet {
  private constructor(
    /** The lowest numbers, in order. */
    readonly first: readonly number[],
    readonly count: number,
    private readonly table?: string,
  ) {}

  static of(...numbers: number[]): RowSet {
    return new RowSet(numbers, numbers.length);
  }

  /** The numbers that a query of one column gives. */
  static async from(query: string, bench: Workbench): Promise<RowSet> {
    const { connection } = bench;
    const distinct = `SELECT DISTINCT n FROM (${query}) AS found (n) WHERE n IS NOT NULL`;
    const first = (await connection.rows(`${distinct} ORDER BY n LIMIT ${MOST_LISTED + 1}`)).map(([n]) => Number(n));
    if (first.length <= MOST_LISTED) return RowSet.of(...first);
    const table = await bench.scratchTable(`AS ${distinct}`);
    return new RowSet(first, Number((await connection.rows(`SELECT count(*) FROM ${table}`))[0]?.[0]), table);
  }

  get query(): string {
    return `SELECT ${this.table ? `n FROM ${this.table}` : `unnest(CAST([${this.first.join(', ')}] AS BIGINT[]))`}`;
  }

  head(most: number): RowSet {
    return RowSet.of(...this.first.slice(0, most));
  }

  /** A condition on a number. The bounds let DuckDB skip the rest of a table. */
  has(number: string): string {
    const { first, table } = this;
    if (table) return `${number} IN (${this.query})`;
    return first.length > 0
      ? `${number} BETWEEN ${first[0]} AND ${first.at(-1)} AND ${number} IN (${first.join(', ')})`
      : 'false';
  }

  without(query: string, bench: Workbench): Promise<RowSet> {
    return RowSet.from(`(${this.query}) EXCEPT (${query})`, bench);
  }
}
