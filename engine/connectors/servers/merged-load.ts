import { storedColumnsOf, type Changes } from '../../algebra/dataflow';
import { assignments } from '../../sql/servers/standard';
import type { Tally, Timer } from '../database';
import type { Range } from '../staged-load';
import { ServerStagedLoad } from './staged-load';

/** For a server without transactions or constraints. All is checked first, and then one statement changes the table. */
export class MergedLoad extends ServerStagedLoad {
  protected override get findsDuplicates(): boolean {
    return true;
  }

  protected override async applyRange(range: Range | undefined, tally: Tally, timed: Timer): Promise<void> {
    const { mode, table } = this.load;
    if (mode !== 'replace' || !this.loader.clearsFirst(table)) return super.applyRange(range, tally, timed);
    const where = await this.withoutDuplicates('1 = 1', tally, '1 = 0');
    tally.deletes += await this.count('1 = 1', `${this.table} t`);
    if (tally.deletes > 0) await timed('delete', () => this.change(`DELETE FROM ${this.table}`));
    tally.inserts += await timed('insert', () => this.insert(where));
  }

  protected override async applyRound(changes: Changes, within: string, tally: Tally, timed: Timer): Promise<void> {
    const { table, stage } = this;
    const isUpsert = this.load.mode === 'upsert';
    const [match, isMissing] = [this.match(changes.keys), this.isMissing(changes.keys)];
    const [deleting, updating] = [
      this.having('delete'),
      isUpsert ? this.having('normal', 'insert', 'update') : this.having('update'),
    ];
    const stays = `NOT EXISTS (SELECT 1 FROM ${stage} s WHERE ${match} AND ${deleting}${within})`;
    const inserting = await this.withoutDuplicates(
      (isUpsert ? `${updating} AND ${isMissing}` : this.having('normal', 'insert')) + within,
      tally,
      changes.operations.includes('delete') ? stays : undefined,
    );
    const both = `${table} t, ${stage} s`;
    const [deletes, updates] = [
      await this.count(`${match} AND ${deleting}${within}`, both),
      await this.count(`${match} AND ${updating}${within}`, both),
    ];
    tally.unmatched += await this.count(`(${deleting}${isUpsert ? '' : ` OR ${updating}`})${within} AND ${isMissing}`);
    tally.deletes += deletes;
    tally.updates += updates;
    const settings = this.valuesOf(changes.updated);
    // Many catalogs can do nothing but insert.
    if (deletes === 0 && (updates === 0 || settings.length === 0))
      return void (tally.inserts += await timed('insert', () => this.insert(inserting)));

    const values = await this.insertedValues(inserting);
    const own = storedColumnsOf(this.load).map((column) => this.staged(column).slice('s.'.length));
    const part = (action: string, where: string, news: readonly string[]): string =>
      `SELECT ${[`'${action}' AS action`, ...own, ...news.map((value, at) => `${value} AS v${at}`)].join(', ')} FROM ${stage} s WHERE ${where}`;
    const nothing = values.map(() => 'NULL');
    const parts = [
      part(
        'insert',
        inserting,
        values.map(([, value]) => value),
      ),
      part('delete', deleting + within, nothing),
      part('update', updating + within, nothing),
    ];
    const clauses = [
      `MERGE INTO ${table} t USING (${parts.join(' UNION ALL ')}) s ON s.action <> 'insert' AND ${match}`,
      `WHEN MATCHED AND s.action = 'delete' THEN DELETE`,
      settings.length > 0 ? `WHEN MATCHED THEN UPDATE SET ${assignments(settings)}` : '',
      `WHEN NOT MATCHED AND s.action = 'insert' THEN INSERT (${values.map(([name]) => name).join(', ')}) VALUES (${values.map((_, at) => `s.v${at}`).join(', ')})`,
    ];
    tally.inserts += await this.count(inserting);
    await timed('merge', () => this.change(clauses.join('\n')));
  }

  protected override async insert(where: string): Promise<number> {
    const values = await this.insertedValues(where);
    const query = `SELECT ${values.map(([, value]) => value).join(', ')} FROM ${this.stage} s WHERE ${where}`;
    return this.change(`INSERT INTO ${this.table} (${values.map(([name]) => name).join(', ')})\n${query}`);
  }

  private async insertedValues(where: string): Promise<[column: string, value: string][]> {
    const values = new Map(this.valuesOf(storedColumnsOf(this.load)));
    const identity = this.load.table.columns.find(({ isIdentity }) => isIdentity);
    const name = identity && this.dialect.identifier(this.dialect.tables.newName(identity.name));
    if (identity && name) values.set(name, this.dialect.cast(await this.nextNumber(name, where), identity.type));
    return [...values];
  }
}
