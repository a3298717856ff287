import type { Value } from '../../../algebra/scalar';
import type { Type } from '../../../algebra/types';
import type { ServerDialect } from '../../../sql/servers/dialect';
import { odbc } from '../../../sql/servers/odbc';
import type { Catalog, Driver, Receiver, ServerSettings, Trouble, Wire } from '../driver';
import { isQuery } from '../statements';
import { catalogOf, schemasOf } from './catalog';
import { loadLibrary, type OdbcConnection, type OdbcError, type Parameter, type Result } from './library';
import { sqlTypeOf, textOf } from './results';

export const driver: Driver = {
  connect,
  troubleOf,
  procedures: { call: (name, args) => `{call ${name}(${args.map(({ sql }) => sql).join(', ')})}` },
};

/** Out of a larger block, the package leaves a row that the driver could not fetch, and says nothing. */
const FETCHED_ROWS = 1;

async function connect(settings: ServerSettings): Promise<Wire> {
  const { connection: given = '', user, projectFolder, address, timeoutSeconds } = settings;
  const library = loadLibrary(projectFolder, address.datastore);
  const braced = (key: string, value: string | undefined): string[] =>
    value === undefined ? [] : [/^\w*$/.test(value) ? `${key}=${value}` : `${key}={${value.replaceAll('}', '}}')}}`];
  const connectionString = [
    given.replace(/;\s*$/, ''),
    ...braced('UID', user),
    ...braced('PWD', settings.password()),
  ].join(';');
  const connection = await library.connect({ connectionString, loginTimeout: timeoutSeconds, fetchArray: true });
  // A database stores a name without quotes in the case that its own schemas are in.
  const schemas = await schemasOf(connection).catch(() => []);
  const isUpper = schemas.length > 0 && schemas.every((schema) => schema === schema.toUpperCase());
  const newName = (name: string): string =>
    !/^[a-z_]\w*$/i.test(name) ? name : isUpper ? name.toUpperCase() : name.toLowerCase();
  return new OdbcWire(connection, { ...odbc, tables: { ...odbc.tables, newName } }, settings.schema ?? '');
}

function troubleOf(error: Error): Trouble {
  const [{ state, message } = { state: '08', message: error.message }] = (error as OdbcError).odbcErrors ?? [];
  const kind = /^(08|57P|HYT01)/.test(state)
    ? 'connection'
    : state.startsWith('22')
      ? 'value'
      : state.startsWith('23')
        ? 'constraint'
        : 'other';
  return { kind, message };
}

class OdbcWire implements Wire {
  readonly catalog: Catalog;
  readonly loadsAnyTable = false;
  readonly spelling = {};
  private hasBegun = false;

  constructor(
    private readonly connection: OdbcConnection,
    readonly dialect: ServerDialect,
    readonly schema: string,
  ) {
    this.catalog = catalogOf(connection);
  }

  async send(sql: string, receiver?: Receiver): Promise<number> {
    const { connection } = this;
    // Transactions are the driver's business, whatever its database calls them.
    if (sql === this.dialect.tables.begin) await connection.beginTransaction();
    else if (sql === 'COMMIT' || sql === 'ROLLBACK')
      await (sql === 'COMMIT' ? connection.commit() : connection.rollback());
    else return isQuery(sql) ? this.stream(sql, receiver) : deliver(await connection.query(sql), receiver, true);
    this.hasBegun = sql === this.dialect.tables.begin;
    return 0;
  }

  private async stream(sql: string, receiver: Receiver | undefined): Promise<number> {
    const cursor = await this.connection.query(sql, { cursor: true, fetchSize: FETCHED_ROWS });
    try {
      for (let isFirst = true; isFirst || !cursor.noData; isFirst = false)
        deliver(await cursor.fetch(), receiver, isFirst);
      return 0;
    } finally {
      await cursor.close();
    }
  }

  async sendWith(
    sql: string,
    values: readonly { readonly value: Value; readonly type: Type }[],
    receiver?: Receiver,
  ): Promise<number> {
    const parameters = values.map(({ value, type }): Parameter => {
      if (value === null) return null;
      return type.kind === 'blob' ? Buffer.from(value, 'hex') : value;
    });
    return deliver(await this.connection.query(sql, parameters), receiver, true);
  }

  isInTransaction(): boolean {
    return this.hasBegun;
  }

  cancel(): Promise<void> {
    return this.connection.cancel();
  }

  async close(): Promise<void> {
    // Some drivers commit what is open when they disconnect.
    if (this.hasBegun) await this.connection.rollback().catch(() => undefined);
    await this.connection.close();
  }
}

function deliver(result: Result, receiver: Receiver | undefined, isFirst: boolean): number {
  const { columns, count } = result;
  if (isFirst && columns.length > 0)
    receiver?.columns(columns.map((column) => ({ name: column.name, sqlType: sqlTypeOf(column) })));
  for (const row of result) receiver?.row(columns.map((column, at) => textOf(row[at], column)));
  return Math.max(0, count);
}
