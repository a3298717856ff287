import type { FileLoad, Load, TableLoad } from '../algebra/dataflow';
import { failingAt, Failure } from '../algebra/failure';
import { formatOfExtension, KNOWN_EXTENSIONS, tableName, type Table } from '../algebra/storage';
import { FILE_CONNECTORS } from '../connectors';
import { stopIfCancelled, type Connection } from '../connectors/duckdb/connection';
import type { Database, StoredTable } from '../connectors/duckdb/database';
import { checkLoad, constraintFailure, Transaction } from '../connectors/duckdb/transaction';
import type { Workbench } from '../connectors/duckdb/workbench';
import type { FileWriter } from '../connectors/files/connector';
import { PendingFile } from '../connectors/files/pending-file';
import { sqlType } from '../sql/duckdb/basics';
import { nameKey } from '../syntax/names';
import { entryOf } from './entry-of';
import type { Evaluator } from './evaluator';
import { databaseOf } from './flow-inputs';
import type { Frame } from './frame';

interface TableTarget {
  readonly load: TableLoad;
  readonly database: Database;
  readonly stored: StoredTable | undefined;
  /** The scratch table that takes the rows first, if they cannot go straight to the table. */
  stage?: string;
}

interface FileTarget {
  readonly load: FileLoad;
  readonly file: PendingFile;
  readonly writer: FileWriter;
}

/**
 * The targets of one dataflow. None of them changes before `commit`, and all of them do then.
 * The calls come in this order: `add` for each load, `begin`, `statementFor` for each load, `commit`, and always `close`.
 */
export class FlowOutputs {
  private readonly tables = new Map<Load, TableTarget>();
  private readonly files = new Map<Load, FileTarget>();
  private readonly transactions = new Map<Database, Transaction>();

  constructor(
    private readonly frame: Frame,
    private readonly bench: Workbench,
  ) {}

  /** Finds what can be found wrong with a target before any row is read. */
  add(load: Load, evaluator: Evaluator): Promise<void> {
    return failingAt(load.site, () => (load.kind === 'table' ? this.addTable(load) : this.addFile(load, evaluator)));
  }

  /**
   * Gives the connection to run the dataflow's statement on. One statement can write to one database only, and sources
   * have to see the rows as they were. So only a lone table that is not read is loaded at once, and others are staged.
   */
  async begin(mayBeRead: (database: Database, table: Table) => boolean): Promise<Connection> {
    const [only, other] = this.tables.values();
    if (only && !other && !mayBeRead(only.database, only.load.table)) return (await this.prepare(only)).connection;
    for (const target of this.tables.values()) {
      target.stage = await this.bench.scratchTable(
        `(${target.load.rows.columns.map(({ type }, at) => `c${at} ${sqlType(type)}`).join(', ')})`,
      );
    }
    return this.bench.connection;
  }

  /** A query that takes in the rows of this table expression, and gives their number. */
  async statementFor(load: Load, rows: string, names: readonly string[]): Promise<{ body: string; count: string }> {
    if (load.kind === 'file') return { body: entryOf(this.files, load).writer.statement(rows, names), count: '*' };
    const table = entryOf(this.tables, load);
    const insert = table.stage
      ? `INSERT INTO ${table.stage}`
      : (await this.transactionOf(table.database)).insertInto(table.load);
    return { body: `${insert} SELECT * FROM ${rows} RETURNING 1`, count: 'count(*)' };
  }

  /** The failure of the load whose constraint the dataflow's statement has violated, if that is what it did. */
  violation(error: unknown): Failure | undefined {
    const load = [...this.tables.values()].find(({ stage }) => !stage)?.load;
    return load && constraintFailure(error, load.table)?.at(load.site);
  }

  nameOf(load: Load): string {
    return load.kind === 'table' ? tableName(load.table) : entryOf(this.files, load).file.name;
  }

  earlierRowsOf(load: Load): number {
    return load.kind === 'file' ? entryOf(this.files, load).writer.earlierRows : 0;
  }

  /** Files take their places first, because that can be undone if a database then refuses. */
  async commit(tablesToMake: readonly Table[]): Promise<void> {
    await this.finishTables(tablesToMake);
    for (const { load, writer } of this.files.values()) await failingAt(load.site, () => writer.finish());
    stopIfCancelled(this.bench.options);
    try {
      for (const { load, file } of this.files.values()) await failingAt(load.site, () => file.publish());
      for (const transaction of this.transactions.values()) await transaction.commit();
    } catch (error) {
      for (const { file } of [...this.files.values()].reverse()) file.undo();
      throw error;
    }
  }

  /** Drops what has not been committed. */
  rollBack(): void {
    for (const { connection } of this.transactions.values()) connection.close();
    this.transactions.clear();
  }

  close(): void {
    this.rollBack();
    for (const { file } of this.files.values()) file.removeTemporaries();
  }

  private async addTable(load: TableLoad): Promise<void> {
    const database = databaseOf(load.table.datastore, this.frame, this.bench);
    await database.open('write');
    const stored = await database.describe(load.table);
    checkLoad(load, stored);
    this.tables.set(load, { load, database, stored });
  }

  private async addFile(load: FileLoad, evaluator: Evaluator): Promise<void> {
    const name = ((await evaluator.evaluate(load.path, this.frame, load.site)) ?? '').replaceAll('\\', '/');
    if (/[*?]/.test(name)) throw new Failure('file_access', `${name} is a mask, but a target writes one file.`);
    const format = load.format ?? formatOfExtension(name);
    if (!format)
      throw new Failure(
        'execution',
        `'format' is missing, and the extension of ${name} is none of ${KNOWN_EXTENSIONS}.`,
      );
    const file = new PendingFile(this.bench.pathOf(name), name, load.mode);
    const other = [...this.files.values()].find((target) => nameKey(target.file.path) === nameKey(file.path));
    if (other)
      throw new Failure(
        'execution',
        `${other.load.step} writes ${name} too. Merge the two inputs, and write the file once.`,
      );
    this.files.set(load, {
      load,
      file,
      writer: await FILE_CONNECTORS[format.type].write(format, load.rows.columns, file, this.bench),
    });
  }

  private async finishTables(tablesToMake: readonly Table[]): Promise<void> {
    const staged = [...this.tables.values()].filter(({ stage }) => stage);
    for (const target of staged) await this.prepare(target);
    for (const table of tablesToMake)
      await (await this.transactionOf(databaseOf(table.datastore, this.frame, this.bench))).create(table);
    for (const { load, database, stored, stage } of this.tables.values()) {
      const transaction = await this.transactionOf(database);
      await failingAt(load.site, async () => {
        if (stage) await transaction.insert(load, `SELECT * FROM ${stage}`);
        await transaction.checkKeys(load, stored);
      });
    }
  }

  private async prepare({ load, database, stored }: TableTarget): Promise<Transaction> {
    const transaction = await this.transactionOf(database);
    await failingAt(load.site, () => transaction.prepare(load, stored));
    return transaction;
  }

  private async transactionOf(database: Database): Promise<Transaction> {
    let transaction = this.transactions.get(database);
    if (!transaction)
      this.transactions.set(database, (transaction = new Transaction(database, await database.begin())));
    return transaction;
  }
}
