import type { Column } from '../../algebra/column';
import { storedColumnsOf, type Changes, type TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { BIGINT } from '../../algebra/types';
import type { PushedLoad } from '../../planner/placement';
import { same } from '../../sql/servers/comparisons';
import type { ServerDialect } from '../../sql/servers/dialect';
import { keyOf, type Operand } from '../../sql/servers/operand';
import { ownValue } from '../../sql/servers/stored-values';
import { findNamed } from '../../syntax/names';
import { tallyOf, type Intake, type Tally, type Timer } from '../database';
import { duplicateKey } from '../drift';
import { StagedLoad, type Range } from '../staged-load';
import { listed } from '../staged-rows';
import { ServerFailure } from './connection';
import type { ServerLoader } from './loader';
import { refusedIn, tryAgain, type Attempt } from './refused-rows';
import type { Server } from './server';
import { risking } from './setback';
import { spooling } from '../spool';
import { lossesOf, storingOf, written, type Storing } from './storing';

const [SHOWN_COLUMNS, SHOWN_CHARACTERS] = [8, 60];

export class ServerStagedLoad extends StagedLoad implements Intake {
  readonly statement: Intake['statement'];
  readonly commitsEarly: boolean;
  protected readonly position = 's.n';
  protected table = '';
  protected readonly server: Server;
  protected readonly dialect: ServerDialect;
  protected storings = new Map<Column, Storing>();
  private readonly path: string;
  private rows = 0;
  private isIndexed = false;

  constructor(
    load: TableLoad,
    stored: StoredTable | undefined,
    protected readonly loader: ServerLoader,
    private readonly pushed: PushedLoad | undefined,
  ) {
    super(load, stored, loader.server.scratchName());
    const { server, bench } = loader;
    [this.server, this.dialect, this.path] = [server, server.dialect, bench.scratchFile()];
    this.commitsEarly = load.commitEvery !== undefined || loader.isRebuilt(load);
    const { spelling } = server.connection.wire;
    this.statement = pushed
      ? undefined
      : (rows, names) => spooling(rows, load.rows.columns, names, this.path, true, spelling);
  }

  async gather(timed: Timer, rows: number): Promise<void> {
    const { load, pushed, server, stage } = this;
    const { columns } = load.rows;
    await timed(pushed ? 'stage' : 'bulk load', async () => {
      await server.createScratch(
        stage,
        columns.map(({ type }) => type),
        load.changes?.keys.map((key) => columns.indexOf(key)) ?? (load.rejects && []),
      );
      const connection = await server.transaction();
      const target = {
        table: stage,
        columns: [{ name: 'n', type: BIGINT }, ...columns.map(({ type }, at) => ({ name: `c${at}`, type }))],
      };
      if (!pushed) await connection.load(target, this.path, rows);
      this.rows = pushed
        ? await risking(load.site, true, () => connection.run(`INSERT INTO ${stage}\n${pushed.numbered}`))
        : rows;
      if (load.changes ?? load.rejects) for (const sql of this.dialect.tables.tuning(stage)) await connection.run(sql);
    });
    if (load.changes) await timed('keys', () => this.examine());
  }

  override async apply(_: number, timed: Timer): Promise<Tally> {
    const { load, dialect } = this;
    const { name, stored } = await this.loader.destinationOf(load.table, this.stored);
    this.table = name;
    this.storings = new Map(
      storedColumnsOf(load).map((column) => [column, storingOf(load.table, stored, column.name, dialect)]),
    );
    const losses = await this.takeLosses();
    const tally = await super.apply(this.rows, timed);
    for (const [number, message] of losses) tally.refusals.set(number, message);
    return tally;
  }

  /** Refuses the rows with a value that the server would round or cut. */
  private async takeLosses(): Promise<Map<number, string>> {
    const { load, dialect } = this;
    const refusals = new Map<number, string>();
    const losses = [...this.storings].flatMap(([column, storing]) =>
      lossesOf(storing, this.operand(column), dialect).map((loss) => ({ ...loss, column })),
    );
    if (losses.length === 0) return refusals;
    // Of a delete only the key counts, which would find another row if it were rounded.
    const rowsOf = (column: Column): string =>
      this.having('normal', 'insert', 'update', ...(load.changes?.keys.includes(column) ? (['delete'] as const) : []));
    const which = `CASE ${losses.map(({ column, condition }, at) => `WHEN ${rowsOf(column)} AND ${condition} THEN ${at}`).join(' ')} END`;
    const lossy = `${which} IS NOT NULL`;
    const values = losses.map(({ column }) => this.staged(column)).join(', ');
    for (const [number, at, ...all] of await this.ask(
      `SELECT s.n, ${which}, ${values} FROM ${this.stage} s WHERE ${lossy} ORDER BY 1`,
      !load.rejects,
    )) {
      const { column, words } = losses[Number(at)] as (typeof losses)[number];
      const message = `${column.name} is ${cut(all[Number(at)])}, which ${words}`;
      if (!load.rejects) throw await this.refusalOf(Number(number), message);
      refusals.set(Number(number), message);
    }
    if (refusals.size > 0)
      await this.restage(`SELECT * FROM ${this.stage} s WHERE CASE WHEN ${lossy} THEN 1 ELSE 0 END = 0`);
    return refusals;
  }

  protected override async applyRange(range: Range | undefined, tally: Tally, timed: Timer): Promise<void> {
    const { load, dialect } = this;
    if (!dialect.tables.savepoint) return super.applyRange(range, tally, timed);
    const refusal = await this.attempt(range, tally, timed);
    if (!refusal) return;
    await this.indexNumbers();
    const attempt: Attempt = (part) => this.attempt(part, tally, timed);
    const isTree = await this.refersToItself();
    const refused = new Map<number, string>();
    for await (const [row, reason] of refusedIn(range ?? { first: 1, last: this.rows }, refusal, attempt)) {
      if (load.rejects) refused.set(row, reason);
      else if (!isTree || reason === refusal.message) throw await this.refusalOf(row, reason);
      // The row may only have been parted from its parent.
      else throw new Failure('database', `${tableName(load.table)} refuses the load. ${refusal.message}`);
    }
    // Several operations on one key have to keep their order.
    if (isTree && this.rounds === 1) await tryAgain(refused, attempt);
    for (const [row, reason] of refused) tally.refusals.set(row, reason);
  }

  private async attempt(range: Range | undefined, tally: Tally, timed: Timer): Promise<ServerFailure | undefined> {
    const { set = '', undo = '', release } = this.dialect.tables.savepoint ?? {};
    const connection = await this.server.transaction();
    const own = tallyOf(0);
    await connection.run(set);
    const refusal = await super.applyRange(range, own, timed).catch(async (error: unknown) => {
      // Some errors end the whole transaction.
      if (error instanceof ServerFailure && error.isOfRow && (await connection.isInTransaction())) return error;
      throw error;
    });
    if (refusal) await connection.run(undo).catch(() => Promise.reject(refusal));
    if (release) await connection.run(release);
    if (refusal) return refusal;
    for (const key of ['inserts', 'updates', 'deletes', 'unmatched'] as const) tally[key] += own[key];
    for (const [number, message] of own.refusals) tally.refusals.set(number, message);
    return undefined;
  }

  private async refersToItself(): Promise<boolean> {
    const { database } = this.loader;
    const keys = this.stored ? await database.foreignKeysOf(this.stored) : [];
    return keys.some(({ table }) => database.identityOf(table) === database.identityOf(this.load.table));
  }

  private async indexNumbers(): Promise<void> {
    const sql = this.isIndexed ? undefined : this.dialect.tables.numberIndex?.(this.stage);
    this.isIndexed = true;
    if (sql) await this.change(sql);
  }

  /** Names a row by its key, or else by its first values. */
  private async refusalOf(number: number, reason: string): Promise<Failure> {
    const { table, changes } = this.load;
    const all = storedColumnsOf(this.load);
    const keys = table.keys.flatMap((key) => findNamed(all, key) ?? []);
    const named = keys.length > 0 ? keys : (changes?.keys ?? all.slice(0, SHOWN_COLUMNS));
    const own = `s.n = ${number}`;
    const [values] = await this.ask(
      `SELECT ${named.map((column) => this.staged(column)).join(', ')} FROM ${this.stage} s WHERE ${own}`,
    );
    if (!values) return new Failure('database', `${tableName(table)} refuses the load. ${reason}`);
    const row = listed(named, values.map(cut));
    const isRepeated = keys.length > 0 && keys.length === table.keys.length && /duplicate/i.test(reason);
    const isInsert = this.load.mode !== 'upsert' && isRepeated;
    if (
      isInsert &&
      (await this.count(`${own} AND ${this.having('normal', 'insert')} AND NOT ${this.isMissing(keys)}`)) > 0
    )
      return duplicateKey(table, row);
    return new Failure('database', `${tableName(table)} refuses row ${number} (${row}). ${reason}`);
  }

  protected override get findsDuplicates(): boolean {
    return super.findsDuplicates && this.dialect.tables.rereadsScratch;
  }

  protected override get identity(): Column | undefined {
    return super.identity ?? [...this.storings].find(([, { column }]) => column.isIdentity)?.[0];
  }

  protected async ask(sql: string, isFirstEnough = false): Promise<Value[][]> {
    return (await this.server.transaction()).rows(isFirstEnough ? this.dialect.limited(sql, '1') : sql);
  }

  protected async change(sql: string): Promise<number> {
    return (await this.server.transaction()).run(sql);
  }

  protected operand(column: Column): Operand {
    const { nullable = true, isIdentity } = findNamed(this.load.table.columns, column.name) ?? {};
    return { sql: this.staged(column), type: column.type, isGiven: !nullable && !isIdentity };
  }

  protected groupsOf(column: Column): string[] {
    const sql = this.shown(column);
    return [...new Set([sql, keyOf({ ...this.operand(column), sql }, this.dialect)])];
  }

  /** A key as the table will tell it from others: without padding, rounded, or by the collation that was opted in to. */
  protected shown(key: Column): string {
    const { dialect, load } = this;
    const sql = this.staged(key);
    if (!this.stored) return sql;
    const storing = storingOf(load.table, this.stored, key.name, dialect);
    const { column, stored, declared } = storing;
    if (column.collation !== undefined && this.loader.database.settings.keepsCollation)
      return dialect.text.collated(sql, column.collation);
    if (stored.isPadded) return dialect.text.withoutBlanks('rtrim', sql);
    return declared.isRounded ? (stored.write?.(sql) ?? dialect.cast(sql, stored.type)) : sql;
  }

  protected match(columns: readonly Column[]): string {
    const { dialect } = this;
    const tests = columns.map((column) => {
      const storing = this.storings.get(column) as Storing;
      const [given, own] = [this.operand(column), `t.${storing.name}`];
      const { collation, isRequired } = storing.column;
      const stored = { ...ownValue(own, storing), isGiven: isRequired };
      const value = written(storing, given.sql);
      const isNeverNull = isRequired === true || given.isGiven === true;
      const { isPadded } = storing.stored;
      // The stored form finds the rows through an index. Only a collation makes it find too many.
      const hint = `${own} = ${collation === undefined ? value : dialect.text.collated(value, collation)}`;
      if (isNeverNull && collation === undefined && (storing.stored.kin ?? column.type.kind !== 'varchar')) return hint;
      const trimmed = isPadded ? { ...given, sql: dialect.text.withoutBlanks('rtrim', given.sql) } : given;
      if (collation === undefined) return same(stored, trimmed, true, dialect);
      if (this.loader.database.settings.keepsCollation)
        return isNeverNull ? hint : `(${hint} OR ${own} IS NULL AND ${given.sql} IS NULL)`;
      const exact = same({ ...stored, stored: undefined }, trimmed, true, dialect);
      return isNeverNull ? `${hint} AND ${exact}` : exact;
    });
    return tests.join(' AND ');
  }

  protected addRounds(round: string): Promise<void> {
    return this.restage(`SELECT s.*, ${round} AS round FROM ${this.stage} s`);
  }

  private async restage(query: string): Promise<void> {
    const stage = this.server.scratchName();
    await this.server.hold(stage, this.dialect.tables.hold(stage, query));
    this.stage = stage;
  }

  protected delete(on: string): Promise<number> {
    return this.change(this.dialect.tables.delete({ table: this.table, stage: this.stage, on }));
  }

  protected update(on: string, changes: Changes): Promise<number> {
    const { table, stage } = this;
    const settings = this.valuesOf(changes.updated.filter((column) => column !== this.identity));
    return settings.length > 0
      ? this.change(this.dialect.tables.update({ table, stage, on }, settings))
      : this.count(on, `${table} t, ${stage} s`);
  }

  protected valuesOf(columns: readonly Column[]): [column: string, value: string][] {
    return columns.map((column) => {
      const storing = this.storings.get(column) as Storing;
      return [storing.name, written(storing, this.staged(column))];
    });
  }

  /** The rows that bring their own number go first, so that the server does not give it to another. */
  protected async insert(where: string): Promise<number> {
    const { identity, table } = this;
    const all = storedColumnsOf(this.load);
    const isNumbered = identity !== undefined || this.load.table.columns.some(({ isIdentity }) => isIdentity);
    const parts = (columns: readonly Column[], which: string): [string, string] => {
      const values = this.valuesOf(columns);
      const query = `SELECT ${values.map(([, value]) => value).join(', ')} FROM ${this.stage} s WHERE ${which}${isNumbered ? ' ORDER BY s.n' : ''}`;
      return [values.map(([name]) => name).join(', '), query];
    };
    const plain = ([names, query]: [string, string]): Promise<number> =>
      this.change(`INSERT INTO ${table} (${names})\n${query}`);
    if (!identity) return plain(parts(all, where));
    const [given, lacking] = ['IS NOT NULL', 'IS NULL'].map(
      (test) => `${where} AND ${this.staged(identity)} ${test}`,
    ) as [string, string];
    const { column } = this.storings.get(identity) as Storing;
    let rows = 0;
    if ((await this.count(given)) > 0) {
      const numbered = column.isIdentity
        ? this.dialect.tables.insertNumbered?.(table, ...parts(all, given), column.name)
        : undefined;
      if (numbered?.before) await this.change(numbered.before);
      try {
        rows = await (numbered ? this.change(numbered.insert) : plain(parts(all, given)));
      } catch (error) {
        if (numbered?.isSetting && numbered.after)
          await this.server.connection.runToEnd(numbered.after).catch(() => (this.server.isSpoilt = true));
        throw error;
      }
      if (numbered?.after) await this.change(numbered.after);
    }
    return (
      rows +
      (await plain(
        parts(
          all.filter((each) => each !== identity),
          lacking,
        ),
      ))
    );
  }

  protected settle(): Promise<void> {
    return this.server.settle();
  }
}

function cut(value: Value | undefined): Value {
  return value && value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : (value ?? null);
}
