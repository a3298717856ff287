import type { Column } from '../algebra/column';
import { storedColumnsOf, type Operation, type TableLoad } from '../algebra/dataflow';
import { Failure } from '../algebra/failure';
import type { Value } from '../algebra/scalar';
import { tableName } from '../algebra/storage';
import { counted } from '../syntax/counted';
import { findNamed } from '../syntax/names';

const MAX_OPERATIONS_ON_A_KEY = 1000;

/** The rows of a load in a scratch table. In SQL that is `s`, with the columns `c0`, `c1` and so on. */
export abstract class StagedRows {
  protected rounds = 1;
  /** The SQL of a row's number, from 1. */
  protected abstract readonly position: string;

  constructor(
    protected readonly load: TableLoad,
    protected stage: string,
  ) {}

  /** The rows of a query, or its first one. */
  protected abstract ask(sql: string, isFirstEnough?: boolean): Promise<Value[][]>;
  /** What to group by, so that the rows of a group have just the same value. */
  protected abstract groupsOf(column: Column): string[];
  /** A staged value as it is fetched for a message. */
  protected abstract shown(column: Column): string;
  /** Goes on with the same rows, and a column `round` of this value. */
  protected abstract addRounds(round: string): Promise<void>;

  /**
   * To be called once the rows are there, and before any table changes. Where a key has several operations that depend on
   * each other, it numbers them, and each number is then a round of statements.
   */
  protected async examine(): Promise<void> {
    const { changes, mode, rows, table } = this.load;
    if (!changes) return;
    const keys = changes.keys.flatMap((key) => this.groupsOf(key)).join(', ');
    const clashing: Operation[] = rows.ordered ? ['update', 'delete'] : ['update'];
    const has = `max(CASE WHEN ${this.having(...clashing)} THEN 1 ELSE 0 END)`;
    const { identity } = this;
    // Each row that lacks its number is a new one.
    const known = identity && changes.keys.includes(identity) ? ` WHERE ${this.staged(identity)} IS NOT NULL` : '';
    const [[count, ...values] = []] = await this.ask(
      `SELECT count(*), ${changes.keys.map((key) => this.shown(key)).join(', ')} FROM ${this.stage} s${known} GROUP BY ${keys} ` +
        `HAVING count(*) > 1${mode === 'upsert' ? '' : ` AND ${has} = 1`} ORDER BY 1 DESC`,
      true,
    );
    if (!count) return;
    const refuse = (advice: string): Failure =>
      new Failure(
        'execution',
        `${counted(Number(count), 'row')} for ${tableName(table)} have the key (${listed(changes.keys, values)}). ${advice}`,
      );
    if (mode === 'upsert') throw refuse('An upsert takes one. Choose it with remove_duplicates.');
    if (!rows.ordered) throw refuse('They have no order, so the outcome would be chance. Sort them.');
    this.rounds = Number(count);
    if (this.rounds > MAX_OPERATIONS_ON_A_KEY)
      throw refuse(`At most ${MAX_OPERATIONS_ON_A_KEY} may. Take their net effect with map_cdc_operation.`);
    const place = `row_number() OVER (PARTITION BY ${keys} ORDER BY ${this.position})`;
    await this.addRounds(`CASE WHEN ${has} OVER (PARTITION BY ${keys}) = 1 THEN ${place} ELSE 1 END`);
  }

  /** The load's column that the table numbers its rows by. */
  protected get identity(): Column | undefined {
    const { name = '' } = this.load.table.columns.find(({ isIdentity }) => isIdentity) ?? {};
    return findNamed(storedColumnsOf(this.load), name);
  }

  protected having(...operations: Operation[]): string {
    const operation = this.load.changes?.operation;
    return operation ? `${this.staged(operation)} IN ('${operations.join("', '")}')` : '1 = 1';
  }

  protected staged(column: Column): string {
    return `s.c${this.load.rows.columns.indexOf(column)}`;
  }
}

export function listed(columns: readonly { readonly name: string }[], values: readonly Value[]): string {
  return columns.map(({ name }, at) => `${name}: ${values[at] ?? 'NULL'}`).join(', ');
}
