import type { Column } from '../../algebra/column';
import { storedColumnsOf, type Changes, type TableLoad } from '../../algebra/dataflow';
import type { Value } from '../../algebra/scalar';
import type { StoredTable } from '../../algebra/stored';
import { identifier } from '../../sql/dialect';
import { sqlType, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import type { Intake, Timer } from '../database';
import { StagedLoad } from '../staged-load';
import type { DuckDbLoader } from './loader';
import { comparable } from './table-reader';
import type { Workbench } from './workbench';

export class DuckDbStagedLoad extends StagedLoad implements Intake {
  readonly commitsEarly: boolean;
  protected position = '(s.rowid + 1)';
  protected readonly table: string;
  private isGathered = false;

  private constructor(
    load: TableLoad,
    stored: StoredTable | undefined,
    stage: string,
    private readonly loader: DuckDbLoader,
    private readonly bench: Workbench,
  ) {
    super(load, stored, stage);
    this.table = loader.database.nameOf(load.table);
    this.commitsEarly = load.commitEvery !== undefined;
  }

  static async create(
    load: TableLoad,
    stored: StoredTable | undefined,
    loader: DuckDbLoader,
    bench: Workbench,
  ): Promise<DuckDbStagedLoad> {
    const columns = load.rows.columns.map(({ type }, at) => `c${at} ${sqlType(type)}`);
    return new DuckDbStagedLoad(load, stored, await bench.scratchTable(`(${columns.join(', ')})`), loader, bench);
  }

  readonly statement = (rows: string): string => `INSERT INTO ${this.stage} SELECT * FROM ${rows}`;

  async gather(timed: Timer): Promise<void> {
    if (this.load.changes) await timed('keys', () => this.examine());
    if (this.loader.hasBegun) await this.moveToFile();
    this.isGathered = true;
  }

  /** A transaction does not see a table that is newer than itself. Parquet keeps every value only as text. */
  private async moveToFile(): Promise<void> {
    const path = text(this.bench.scratchFile());
    const values = this.load.rows.columns.map(({ type }, at) => `CAST(c${at} AS ${sqlType(type)}) AS c${at}`);
    const numbers = ['n', ...(this.rounds > 1 ? ['round'] : [])].map((name) => `CAST(${name} AS BIGINT) AS ${name}`);
    const rows = `SELECT COLUMNS('^(c\\d+|round)$'), ${this.position} AS n FROM ${this.stage} s`;
    await this.bench.connection.run(
      `COPY (SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${rows})) TO ${path} (FORMAT parquet)`,
    );
    [this.stage, this.position] = [`(SELECT ${[...values, ...numbers].join(', ')} FROM read_parquet(${path}))`, 's.n'];
  }

  protected async ask(sql: string, isFirstEnough = false): Promise<Value[][]> {
    const connection = this.isGathered ? await this.loader.connection() : this.bench.connection;
    return connection.rows(isFirstEnough ? `${sql} LIMIT 1` : sql);
  }

  protected groupsOf(column: Column): string[] {
    return [this.staged(column)];
  }

  protected shown(column: Column): string {
    return writeText(this.staged(column), column.type);
  }

  /** Where a key cannot be NULL, a plain equality lets DuckDB skip blocks of the table. */
  protected match(keys: readonly Column[]): string {
    const canBeNull = ({ name }: Column): boolean =>
      this.load.table.columns.some((column) => column.name === name && column.nullable);
    return keys
      .map(
        (key) =>
          `${comparable(key.name, this.stored)} ${canBeNull(key) ? 'IS NOT DISTINCT FROM' : '='} ${this.staged(key)}`,
      )
      .join(' AND ');
  }

  protected async addRounds(round: string): Promise<void> {
    this.stage = await this.bench.scratchTable(
      `AS SELECT *, ${this.position} AS n, ${round} AS round FROM ${this.stage} s ORDER BY round`,
    );
    this.position = 's.n';
  }

  protected delete(pairs: string): Promise<number> {
    return this.loader.change(this.load, `DELETE FROM ${this.table} t USING ${this.stage} s WHERE ${pairs}`);
  }

  protected async update(pairs: string, { updated, isNarrowed }: Changes): Promise<number> {
    const both = `${this.table} t, ${this.stage} s`;
    const columns =
      this.load.mode === 'upsert' || isNarrowed ? updated : await this.differing(updated, `${both} WHERE ${pairs}`);
    const settings = columns.map((column) => `${identifier(column.name)} = ${this.staged(column)}`).join(', ');
    return settings
      ? this.loader.change(this.load, `UPDATE ${this.table} t SET ${settings} FROM ${this.stage} s WHERE ${pairs}`)
      : this.count(pairs, both);
  }

  /** DuckDB takes as long to write a value that stays the same, and refuses to where a foreign key refers to it. */
  private async differing(columns: readonly Column[], pairs: string): Promise<Column[]> {
    const tests = columns.map(
      (column) => `bool_or(${comparable(column.name, this.stored)} IS DISTINCT FROM ${this.staged(column)})`,
    );
    const [answers = []] = tests.length > 0 ? await this.ask(`SELECT ${tests.join(', ')} FROM ${pairs}`) : [];
    return columns.filter((_, at) => answers[at] === 'true');
  }

  protected async insert(where: string): Promise<number> {
    const values = new Map(storedColumnsOf(this.load).map((column) => [identifier(column.name), this.staged(column)]));
    const identity = this.load.table.columns.find(({ isIdentity }) => isIdentity);
    if (identity) values.set(identifier(identity.name), await this.nextNumber(identifier(identity.name), where));
    const query = `SELECT ${[...values.values()].join(', ')} FROM ${this.stage} s WHERE ${where}`;
    return this.loader.change(this.load, `INSERT INTO ${this.table} (${[...values.keys()].join(', ')}) ${query}`);
  }

  protected settle(): Promise<void> {
    return this.loader.settle();
  }
}
