import type { Column } from '../../algebra/column';
import { storedColumnsOf, type Changes, type TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import { tableName } from '../../algebra/storage';
import { identifier } from '../../sql/dialect';
import { sqlType } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import { counted } from '../../syntax/counted';
import { findNamed } from '../../syntax/names';
import type { StoredTable } from './database';
import { comparable } from './table-reader';
import type { Transaction } from './transaction';
import type { Workbench } from './workbench';

const MAX_OPERATIONS_ON_A_KEY = 1000;

export interface Tally {
  inserts: number;
  updates: number;
  deletes: number;
  /** The updates and deletes that found no stored row. */
  unmatched: number;
}

/** Runs a statement of the load under a name for the monitor. */
export type Timer = <T>(name: string, work: () => Promise<T>) => Promise<T>;

/** A load whose rows wait in a scratch table, and go from there into the target by their operations. */
export class StagedLoad {
  private rounds = 1;

  private constructor(
    private readonly load: TableLoad,
    /** Where the rows are. Its columns are `c0`, `c1` and so on. */
    public stage: string,
  ) {}

  static async create(load: TableLoad, bench: Workbench): Promise<StagedLoad> {
    const columns = load.rows.columns.map(({ type }, at) => `c${at} ${sqlType(type)}`);
    return new StagedLoad(load, await bench.scratchTable(`(${columns.join(', ')})`));
  }

  /**
   * To be called once the rows are there, and before the transaction begins. Where a key has several operations that
   * depend on each other, it numbers them, and each number is then a round of statements.
   */
  async examine(bench: Workbench): Promise<void> {
    const { changes, mode, rows, table } = this.load;
    if (!changes) return;
    const keys = changes.keys.map((key) => this.staged(key)).join(', ');
    const has = (...operations: string[]): string =>
      ` AND bool_or(${this.staged(changes.operation)} IN ('${operations.join("', '")}'))`;
    const clash = mode === 'upsert' ? '' : rows.ordered ? has('update', 'delete') : has('update');
    const shown = changes.keys.map((key) => `coalesce(${writeText(this.staged(key), key.type)}, 'NULL')`).join(', ');
    const [[count, ...values] = []] = await bench.connection.rows(
      `SELECT count(*), ${shown} FROM ${this.stage} s GROUP BY ${keys} HAVING count(*) > 1${clash} ORDER BY 1 DESC LIMIT 1`,
    );
    if (!count) return;
    const key = changes.keys.map(({ name }, at) => `${name}: ${values[at]}`).join(', ');
    const refuse = (advice: string): Failure =>
      new Failure(
        'execution',
        `${counted(Number(count), 'row')} for ${tableName(table)} have the key (${key}). ${advice}`,
      );
    if (mode === 'upsert') throw refuse('An upsert takes one. Choose it with remove_duplicates.');
    if (!rows.ordered) throw refuse('They have no order, so the outcome would be chance. Sort them.');
    this.rounds = Number(count);
    if (this.rounds > MAX_OPERATIONS_ON_A_KEY)
      throw refuse(`At most ${MAX_OPERATIONS_ON_A_KEY} may. Take their net effect with map_cdc_operation.`);
    const round = `CASE WHEN true${clash} OVER (PARTITION BY ${keys}) THEN row_number() OVER (PARTITION BY ${keys} ORDER BY rowid) ELSE 1 END`;
    this.stage = await bench.scratchTable(`AS SELECT *, ${round} AS round FROM ${this.stage} s ORDER BY round`);
  }

  async applyIn(transaction: Transaction, stored: StoredTable | undefined, timed: Timer): Promise<Tally> {
    const tally = { inserts: 0, updates: 0, deletes: 0, unmatched: 0 };
    const { changes } = this.load;
    if (!changes) return { ...tally, inserts: await timed('insert', () => this.insert(transaction, 'true')) };
    for (let round = 1; round <= this.rounds; round++) {
      await this.applyRound(
        transaction,
        changes,
        this.rounds > 1 ? ` AND s.round = ${round}` : '',
        stored,
        tally,
        timed,
      );
    }
    return tally;
  }

  private async applyRound(
    transaction: Transaction,
    changes: Changes,
    inRound: string,
    stored: StoredTable | undefined,
    tally: Tally,
    timed: Timer,
  ): Promise<void> {
    const { load, stage } = this;
    const table = transaction.nameOf(load.table);
    const isUpsert = load.mode === 'upsert';
    const having = (...operations: string[]): string =>
      `${this.staged(changes.operation)} IN ('${operations.join("', '")}')${inRound}`;
    // NULL matches NULL. Where a key cannot be NULL, a plain equality lets DuckDB skip blocks of the table.
    const canBeNull = ({ name }: Column): boolean =>
      load.table.columns.some((column) => column.name === name && column.nullable);
    const match = changes.keys
      .map(
        (key) => `${comparable(key.name, stored)} ${canBeNull(key) ? 'IS NOT DISTINCT FROM' : '='} ${this.staged(key)}`,
      )
      .join(' AND ');
    const isMissing = `NOT EXISTS (SELECT 1 FROM ${table} t WHERE ${match})`;
    const count = async (where: string): Promise<number> =>
      Number((await transaction.connection.rows(`SELECT count(*) FROM ${stage} s WHERE ${where}`))[0]?.[0]);
    const isUnique =
      stored !== undefined && stored.keys.length > 0 && stored.keys.every((key) => findNamed(changes.keys, key));

    if (changes.operations.includes('delete')) {
      await timed('delete', async () => {
        tally.unmatched += await count(`${having('delete')} AND ${isMissing}`);
        tally.deletes += await transaction.change(
          load,
          `DELETE FROM ${table} t USING ${stage} s WHERE ${match} AND ${having('delete')}`,
        );
      });
    }
    const others = having('normal', 'insert', 'update');
    if (isUpsert || changes.operations.includes('update')) {
      const rows = isUpsert ? others : having('update');
      await timed('update', async () => {
        const pairs = `${stage} s WHERE ${match} AND ${rows}`;
        const columns =
          isUpsert || changes.isNarrowed
            ? changes.updated
            : await this.differing(changes.updated, `${table} t, ${pairs}`, stored, transaction);
        const settings = columns.map((column) => `${identifier(column.name)} = ${this.staged(column)}`).join(', ');
        const updated = settings
          ? await transaction.change(load, `UPDATE ${table} t SET ${settings} FROM ${pairs}`)
          : Number((await transaction.connection.rows(`SELECT count(*) FROM ${table} t, ${pairs}`))[0]?.[0]);
        tally.updates += updated;
        if (!isUpsert)
          tally.unmatched += isUnique ? (await count(rows)) - updated : await count(`${rows} AND ${isMissing}`);
      });
    }
    tally.inserts += await timed('insert', () =>
      this.insert(transaction, isUpsert ? `${others} AND ${isMissing}` : having('normal', 'insert')),
    );
  }

  /** DuckDB takes as long to write a value that stays the same, and refuses to where a foreign key refers to it. */
  private async differing(
    columns: readonly Column[],
    pairs: string,
    stored: StoredTable | undefined,
    { connection }: Transaction,
  ): Promise<Column[]> {
    const tests = columns.map(
      (column) => `bool_or(${comparable(column.name, stored)} IS DISTINCT FROM ${this.staged(column)})`,
    );
    const [answers = []] = tests.length > 0 ? await connection.rows(`SELECT ${tests.join(', ')} FROM ${pairs}`) : [];
    return columns.filter((_, at) => answers[at] === 'true');
  }

  private insert(transaction: Transaction, where: string): Promise<number> {
    const values = storedColumnsOf(this.load).map((column) => this.staged(column));
    return transaction.change(
      this.load,
      `${transaction.insertInto(this.load)} SELECT ${values.join(', ')} FROM ${this.stage} s WHERE ${where}`,
    );
  }

  private staged(column: Column): string {
    return `s.c${this.load.rows.columns.indexOf(column)}`;
  }
}
