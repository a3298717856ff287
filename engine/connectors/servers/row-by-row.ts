import type { Column } from '../../algebra/column';
import { storedColumnsOf, type TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { sizesOf } from '../../sql/servers/standard';
import { findNamed } from '../../syntax/names';
import { tallyOf, type Intake, type Tally, type Timer } from '../database';
import { floatText } from '../float-text';
import { listed, StagedRows } from '../staged-rows';
import { ServerFailure } from './connection';
import type { Receiver } from './driver';
import type { ServerLoader } from './loader';
import { spooledRows, spooling, spoolTable } from '../spool';
import { storingOf, type Storing } from './storing';

/** For a database whose SQL is not known: a plain statement for each row, in their order. DuckDB checks their keys. */
export class RowByRowLoad extends StagedRows implements Intake {
  readonly commitsEarly: boolean;
  protected readonly position = 'CAST(s.f0 AS BIGINT)';
  private readonly path: string;
  private table = '';
  private storings = new Map<Column, Storing>();

  constructor(
    load: TableLoad,
    private readonly stored: StoredTable | undefined,
    private readonly loader: ServerLoader,
  ) {
    super(load, '');
    this.path = loader.bench.scratchFile();
    this.commitsEarly = load.commitEvery !== undefined;
  }

  readonly statement = (rows: string, names: readonly string[]): string =>
    spooling(rows, this.load.rows.columns, names, this.path, true, { lacksNul: 'ODBC' });

  async gather(timed: Timer, rows: number): Promise<void> {
    this.stage = spoolTable(this.path, Array<string>(this.load.rows.columns.length + 1).fill('VARCHAR'), LONGEST_ROW);
    if (this.load.changes && rows > 0) await timed('keys', () => this.examine());
  }

  async apply(rows: number, timed: Timer): Promise<Tally> {
    const { load, loader } = this;
    const { name, stored } = await loader.destinationOf(load.table, this.stored);
    this.table = name;
    this.storings = new Map(
      storedColumnsOf(load).map((column) => [
        column,
        storingOf(load.table, stored, column.name, loader.server.dialect),
      ]),
    );
    const tally = tallyOf(rows);
    await timed('rows', async () => {
      for await (const batch of spooledRows(this.path)) {
        for (const [number, ...values] of batch) {
          await this.applyRow(
            Number(number),
            new Map(load.rows.columns.map((column, at) => [column, values[at] ?? null])),
            tally,
          );
          if (Number(number) % (load.commitEvery ?? Infinity) === 0) await loader.server.settle();
        }
      }
    });
    return tally;
  }

  private async applyRow(number: number, row: Row, tally: Tally): Promise<void> {
    const { table, changes, mode, rejects } = this.load;
    const operation = changes ? row.get(changes.operation) : 'normal';
    const refusal = (reason: string): Failure => {
      const keys = table.keys.flatMap((key) => findNamed([...row.keys()], key) ?? []);
      const named = keys.length > 0 ? keys : [...this.storings.keys()].slice(0, 8);
      return new Failure(
        'database',
        `${tableName(table)} refuses row ${number} (${listed(
          named,
          named.map((column) => row.get(column) ?? null),
        )}). ${reason}`,
      );
    };
    const loss =
      operation === 'delete'
        ? undefined
        : [...this.storings].map(([column, storing]) => lossOf(row.get(column) ?? null, storing)).find(Boolean);
    if (loss && rejects) return void tally.refusals.set(number, loss);
    if (loss) throw refusal(loss);
    try {
      if (changes && (operation === 'delete' || operation === 'update' || mode === 'upsert')) {
        const found = await this.change(row, changes.keys, operation === 'delete' ? undefined : changes.updated);
        tally[operation === 'delete' ? 'deletes' : 'updates'] += found;
        if (found > 0) return;
        if (operation === 'delete' || mode !== 'upsert') return void tally.unmatched++;
      }
      const columns = [...this.storings].filter(
        ([column, { declared }]) => !declared.isIdentity || row.get(column) !== null,
      );
      const names = columns.map(([, { name }]) => name).join(', ');
      tally.inserts++;
      await this.send(
        `INSERT INTO ${this.table} (${names}) VALUES (${columns.map(() => '?').join(', ')})`,
        columns.map(([column]) => column),
        row,
      );
    } catch (error) {
      // Some databases drop the whole transaction for it, so no load goes on after such a row.
      throw error instanceof ServerFailure && error.isOfRow ? refusal(error.message) : error;
    }
  }

  /** Updates these columns of the row's stored rows, or else deletes them, and gives their number. */
  private async change(row: Row, keys: readonly Column[], updated: readonly Column[] | undefined): Promise<number> {
    const nameOf = (column: Column): string => this.storings.get(column)?.name ?? '';
    const given = keys.filter((key) => row.get(key) !== null);
    const where = keys.map((key) => `${nameOf(key)} ${given.includes(key) ? '= ?' : 'IS NULL'}`).join(' AND ');
    const texts = given.filter(({ type }) => type.kind === 'varchar');
    if (texts.length > 0 || updated?.length === 0) {
      const found: (readonly Value[])[] = [];
      const query = `SELECT ${[...texts.map(nameOf), '1'].join(', ')} FROM ${this.table} WHERE ${where}`;
      await this.send(query, given, row, { columns: () => undefined, row: (values) => found.push(values) });
      const other = found.find((values) => texts.some((key, at) => values[at] !== row.get(key)));
      if (other)
        throw new ServerFailure(
          'constraint',
          `The database takes its key for the same as (${listed(texts, other)}), which Rowline does not.`,
        );
      if (found.length === 0 || updated?.length === 0) return found.length;
    }
    if (!updated) return this.send(`DELETE FROM ${this.table} WHERE ${where}`, given, row);
    return this.send(
      `UPDATE ${this.table} SET ${updated.map((column) => `${nameOf(column)} = ?`).join(', ')} WHERE ${where}`,
      [...updated, ...given],
      row,
    );
  }

  private async send(sql: string, columns: readonly Column[], row: Row, receiver?: Receiver): Promise<number> {
    const values = columns.map((column) => ({ value: row.get(column) ?? null, type: column.type }));
    return (await this.loader.server.transaction()).runWith(sql, values, receiver);
  }

  protected ask(sql: string): Promise<Value[][]> {
    return this.loader.bench.connection.rows(`${sql} LIMIT 1`);
  }

  protected override staged(column: Column): string {
    return `s.f${this.load.rows.columns.indexOf(column) + 1}`;
  }

  protected groupsOf(column: Column): string[] {
    return [this.staged(column)];
  }

  protected shown(column: Column): string {
    return this.staged(column);
  }

  /** Rows are applied in their order anyway. */
  protected addRounds(): Promise<void> {
    return Promise.resolve();
  }
}

type Row = ReadonlyMap<Column, Value>;

const LONGEST_ROW = 2 ** 24;

/** What a database might do to the value in silence. */
function lossOf(value: Value, { declared, column, stored: { type, isFloat } }: Storing): string | undefined {
  const about = `${declared.name} is ${value?.slice(0, 60)}, which`;
  if (value === null) return undefined;
  // The package hands text to the driver as bytes of UTF-8, which Windows reads in another encoding.
  if (process.platform === 'win32' && /[^\0-\x7f]/.test(value))
    return `${about} cannot be sent through ODBC on Windows: it is not ASCII.`;
  if (type.kind === 'varchar' && Array.from(value).length > (type.length ?? Infinity))
    return `${about} is too long for ${column.sqlType}.`;
  const decimals = type.kind === 'datetime' || type.kind === 'time' ? (/\.(\d+)$/.exec(value)?.[1]?.length ?? 0) : 0;
  const isRounded = isFloat
    ? Number(floatText(Math.fround(Number(value)))) !== Number(value)
    : decimals > Math.max(0, sizesOf(column.sqlType)[0] ?? 0);
  return isRounded && !declared.isRounded
    ? `${about} would be rounded by ${column.sqlType}. If that is meant, declare the column \`rounded: true\`.`
    : undefined;
}
