import type { Column } from '../algebra/column';
import { storedColumnsOf, type Changes, type Operation, type TableLoad } from '../algebra/dataflow';
import type { StoredTable } from '../algebra/stored';
import { findNamed } from '../syntax/names';
import { tallyOf, type Tally, type Timer } from './database';
import { duplicateKey } from './drift';
import { listed, StagedRows } from './staged-rows';

/** The rows with these numbers, which count from 1. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

/** A load whose staged rows go into the target by their operations. In its SQL the target is `t`. */
export abstract class StagedLoad extends StagedRows {
  /** The SQL of the target's name. */
  protected abstract readonly table: string;

  constructor(
    load: TableLoad,
    protected readonly stored: StoredTable | undefined,
    stage: string,
  ) {
    super(load, stage);
  }

  /** Whether the stored row has the staged one's values in these columns. NULL matches NULL. */
  protected abstract match(columns: readonly Column[]): string;
  /** These give the number of rows that they changed. */
  protected abstract delete(pairs: string): Promise<number>;
  protected abstract update(pairs: string, changes: Changes): Promise<number>;
  protected abstract insert(where: string): Promise<number>;
  /** Commits what is done so far, and goes on. */
  protected abstract settle(): Promise<void>;

  async apply(rows: number, timed: Timer): Promise<Tally> {
    const tally = tallyOf(rows);
    const { commitEvery } = this.load;
    if (commitEvery === undefined) await this.applyRange(undefined, tally, timed);
    for (let first = 1; commitEvery !== undefined && first <= rows; first += commitEvery) {
      await this.applyRange({ first, last: Math.min(rows, first + commitEvery - 1) }, tally, timed);
      await timed('commit', () => this.settle());
    }
    return tally;
  }

  /** Without a range, all rows. */
  protected async applyRange(range: Range | undefined, tally: Tally, timed: Timer): Promise<void> {
    const within = range ? ` AND ${this.position} BETWEEN ${range.first} AND ${range.last}` : '';
    const { changes } = this.load;
    if (!changes) tally.inserts += await timed('insert', () => this.insertNew(`1 = 1${within}`, tally));
    for (let round = 1; changes && round <= this.rounds; round++)
      await this.applyRound(changes, this.rounds > 1 ? `${within} AND s.round = ${round}` : within, tally, timed);
  }

  protected async applyRound(changes: Changes, within: string, tally: Tally, timed: Timer): Promise<void> {
    const { load, stored } = this;
    const isUpsert = load.mode === 'upsert';
    const having = (...operations: Operation[]): string => this.having(...operations) + within;
    const match = this.match(changes.keys);
    const isMissing = this.isMissing(changes.keys);
    const isUnique =
      stored !== undefined && stored.keys.length > 0 && stored.keys.every((key) => findNamed(changes.keys, key));

    if (changes.operations.includes('delete')) {
      await timed('delete', async () => {
        tally.unmatched += await this.count(`${having('delete')} AND ${isMissing}`);
        tally.deletes += await this.delete(`${match} AND ${having('delete')}`);
      });
    }
    const others = having('normal', 'insert', 'update');
    if (isUpsert || changes.operations.includes('update')) {
      const rows = isUpsert ? others : having('update');
      await timed('update', async () => {
        const updated = await this.update(`${match} AND ${rows}`, changes);
        tally.updates += updated;
        if (!isUpsert)
          tally.unmatched += isUnique
            ? (await this.count(rows)) - updated
            : await this.count(`${rows} AND ${isMissing}`);
      });
    }
    tally.inserts += await timed('insert', () =>
      this.insertNew(isUpsert ? `${others} AND ${isMissing}` : having('normal', 'insert'), tally),
    );
  }

  /** Whether rows that repeat a key are looked for beforehand, and not left to the database. */
  protected get findsDuplicates(): boolean {
    return this.load.rejects !== undefined;
  }

  private async insertNew(where: string, tally: Tally): Promise<number> {
    return this.insert(await this.withoutDuplicates(where, tally));
  }

  /** The same rows to insert, less those whose key is taken, which it refuses. `kept` are the stored rows that count. */
  protected async withoutDuplicates(where: string, { refusals }: Tally, kept = '1 = 1'): Promise<string> {
    const { table, rejects } = this.load;
    const keys = table.keys.flatMap((key) => findNamed(storedColumnsOf(this.load), key) ?? []);
    if (!this.findsDuplicates || keys.length === 0 || keys.length < table.keys.length) return where;
    const groups = keys.flatMap((key) => this.groupsOf(key)).join(', ');
    const values = [
      `${this.position} AS n`,
      `row_number() OVER (PARTITION BY ${groups} ORDER BY ${this.position}) AS place`,
      `CASE WHEN EXISTS (SELECT 1 FROM ${this.table} t WHERE ${this.match(keys)} AND ${kept}) THEN 1 ELSE 0 END AS taken`,
      ...keys.map((key, at) => `${this.shown(key)} AS k${at}`),
    ];
    const given = keys.map((key) => ` AND ${this.staged(key)} IS NOT NULL`).join('');
    const found = `(SELECT ${values.join(', ')} FROM ${this.stage} s WHERE ${where}${given}) d WHERE d.place + d.taken > 1`;
    const rows = await this.ask(
      `SELECT d.n, ${keys.map((_, at) => `d.k${at}`).join(', ')} FROM ${found} ORDER BY 1`,
      !rejects,
    );
    for (const [number, ...key] of rows) {
      const failure = duplicateKey(table, listed(keys, key));
      if (!rejects) throw failure;
      refusals.set(Number(number), failure.message);
    }
    return rows.length > 0 ? `${where} AND NOT EXISTS (SELECT 1 FROM ${found} AND d.n = ${this.position})` : where;
  }

  /** For a database that numbers no rows itself: the given number, or one on from the largest that there is. */
  protected async nextNumber(stored: string, where: string): Promise<string> {
    const given = this.identity && this.staged(this.identity);
    const largest = [
      `SELECT max(${stored}) AS n FROM ${this.table} t`,
      ...(given ? [`SELECT max(${given}) FROM ${this.stage} s WHERE ${where}`] : []),
    ];
    const [[from] = []] = await this.ask(`SELECT coalesce(max(n), 0) FROM (${largest.join(' UNION ALL ')}) m`);
    const next = `${BigInt(from ?? 0)} + row_number() OVER (${given ? `PARTITION BY ${given} IS NULL ` : ''}ORDER BY ${this.position})`;
    return given ? `coalesce(${given}, ${next})` : next;
  }

  protected isMissing(keys: readonly Column[]): string {
    return `NOT EXISTS (SELECT 1 FROM ${this.table} t WHERE ${this.match(keys)})`;
  }

  protected async count(where: string, tables = `${this.stage} s`): Promise<number> {
    return Number((await this.ask(`SELECT count(*) FROM ${tables} WHERE ${where}`))[0]?.[0]);
  }
}
