import type { Value } from '../../algebra/scalar';
import type { ServerType } from '../../algebra/storage';
import type { StoredForeignKey, StoredTable } from '../../algebra/stored';
import type { Type } from '../../algebra/types';
import type { ServerDialect } from '../../sql/servers/dialect';
import type { DatabaseAddress, ListedTable, Schemas } from '../database';
import type { ChangeLog } from './changes';
import type { Procedures } from './procedures';
import type { Follower, Spelling } from '../spool';

/** A datastore's settings, with its variables filled in. */
export interface ServerSettings extends Schemas {
  readonly address: DatabaseAddress;
  readonly type: ServerType;
  readonly host: string;
  readonly port?: number;
  readonly instance?: string;
  /** For Trino, the catalog. */
  readonly database: string;
  readonly connection?: string;
  readonly user?: string;
  /** It is looked up only to connect. */
  password(): string | undefined;
  readonly login: 'sql' | 'domain' | 'entra_password' | 'entra_application' | 'entra_default';
  readonly domain?: string;
  readonly tenant?: string;
  readonly client?: string;
  readonly tls: 'verify' | 'encrypt' | 'off';
  /** The path of a PEM file. */
  readonly certificate?: string;
  readonly timeoutSeconds: number;
  readonly queryTimeoutSeconds?: number;
  readonly keepsCollation: boolean;
  readonly projectFolder: string;
}

/** One kind of database server. */
export interface Driver {
  /** A connection for a user's own SQL keeps the server's habits, as far as those lose no data. */
  connect(settings: ServerSettings, purpose: 'flow' | 'user'): Promise<Wire>;
  /** What one of its errors says. */
  troubleOf(error: Error): Trouble;
  readonly procedures: Procedures;
  readonly changes?: ChangeLog;
}

export interface Trouble {
  /** A `value` or a `constraint` is the fault of some row. */
  readonly kind: 'connection' | 'value' | 'constraint' | 'other';
  readonly message: string;
}

/** An open connection. It does one thing at a time, and gives each value as the text that the language shows it as. */
export interface Wire {
  readonly dialect: ServerDialect;
  readonly catalog: Catalog;
  /** The schema of names that have none. */
  readonly schema: string;
  /** Gives the number of rows that the last statement changed. */
  send(sql: string, receiver?: Receiver): Promise<number>;
  /** The same with a value for each `?`. Only a driver that cannot `load` has it. */
  sendWith?(
    sql: string,
    values: readonly { readonly value: Value; readonly type: Type }[],
    receiver?: Receiver,
  ): Promise<number>;
  /** The same for SQL that a user wrote. Left out where that makes no difference. */
  sendAsUser?(sql: string, receiver?: Receiver): Promise<number>;
  /** A user's query as it has to be written for the server to take it as it is meant. */
  asUser?(sql: string): string;
  /** Writes a query's rows to a spool file. Left out where it has no quicker way than `send`. One that has time to spare may `follow`. */
  extract?(sql: string, path: string, follow?: Follower): Promise<Spooled>;
  readonly spelling: Spelling;
  /** Adds the rows of a spool file to a table, and gives their number. */
  load?(target: BulkTarget, path: string): Promise<number>;
  /** Whether `load` heeds a table's constraints and triggers, and so can fill any table. Otherwise only a scratch table. */
  readonly loadsAnyTable: boolean;
  isInTransaction(): boolean | Promise<boolean>;
  /** Asks the server to stop the statement that is running. */
  cancel(): Promise<void>;
  /** Drops the connection, and with it an open transaction. */
  close(): Promise<void>;
}

export interface Spooled {
  readonly path: string;
  readonly rows: number;
  /** No line has more bytes. */
  readonly longest: number;
}

export interface Receiver {
  /** A result begins. */
  columns(columns: readonly ResultColumn[]): void;
  row(values: readonly Value[]): void;
}

export interface ResultColumn {
  readonly name: string;
  /** As `describe` would name it. */
  readonly sqlType: string;
}

/** Its names are SQL. */
export interface BulkTarget {
  readonly table: string;
  readonly columns: readonly { readonly name: string; readonly type: Type }[];
}

/** A table's place on a server, in the case that it is stored in. */
export interface Path {
  readonly database: string;
  readonly schema: string;
  readonly name: string;
}

export type Ask = (sql: string) => Promise<Value[][]>;

/** What a server says of its tables. */
export interface Catalog {
  /** The parts of a table's name in SQL. */
  partsOf(path: Path): string[];
  schemas(ask: Ask, database: string): Promise<string[]>;
  /** With a name, just those that have it in some letter case. The server's own are left out unless they are asked for. */
  tables(
    ask: Ask,
    database: string,
    wanted?: Pick<Path, 'schema' | 'name'>,
  ): Promise<(ListedTable & { readonly schema: string })[]>;
  describe(
    ask: Ask,
    path: Path,
  ): Promise<Pick<StoredTable, 'columns' | 'keys' | 'whyNoLoad' | 'referrer' | 'isSelfContained'>>;
  foreignKeys(ask: Ask, path: Path): Promise<StoredForeignKey[]>;
}

/** Foreign keys from rows of a constraint's name, a column, and the schema, table and column that it refers to. */
export function foreignKeysIn(rows: readonly Value[][]): StoredForeignKey[] {
  return [...new Set(rows.map(([constraint]) => constraint))].map((constraint) => {
    const own = rows.filter(([name]) => name === constraint).map((row) => row.map(String));
    const [, , schema, name = ''] = own[0] ?? [];
    return { columns: own.map((row) => row[1] ?? ''), table: { schema, name }, keys: own.map((row) => row[4] ?? '') };
  });
}

export function listedIn(rows: readonly Value[][]): (ListedTable & { readonly schema: string })[] {
  return rows.map(([schema, name, isView]) => ({ schema: String(schema), name: String(name), isView: isView === '1' }));
}

/** A time or a datetime without the zeros at the end of its fraction. */
export function withoutZeros(moment: string): string {
  return moment.replace(/(:\d\d)(?:\.0*|(\.\d*[1-9])0*)(?!\d)/, '$1$2');
}
