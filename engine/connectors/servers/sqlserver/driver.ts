import type { Connection } from 'tedious';
import type { ColumnMetadata } from 'tedious/lib/token/colmetadata-token-parser';
import type { Value } from '../../../algebra/scalar';
import { sqlserver } from '../../../sql/servers/sqlserver';
import type { BulkTarget, Driver, Receiver, ServerSettings, Trouble, Wire } from '../driver';
import { spooledRows } from '../../spool';
import { withStrings } from '../statements';
import { messageOf } from '../tls';
import { bulkSql, SESSION } from './bulk';
import { catalog } from './catalog';
import { changes } from './changes';
import { ConnectionPool, Request, RequestError, TYPES } from './library';
import { procedures } from './procedures';
import { configOf } from './settings';
import { sqlTypeOf, textOf } from './values';

export const driver: Driver = { connect, troubleOf, procedures, changes };

/** A pool would put a new connection in the place of a lost one, outside the transaction. So its only one is kept out. */
type Lender = ConnectionPool & {
  acquire(requester: object): Promise<Connection>;
  release(connection: Connection): void;
};

async function connect(settings: ServerSettings): Promise<Wire> {
  const pool = new ConnectionPool(configOf(settings)) as Lender;
  // The statement that is running, or the next, fails with it.
  pool.on('error', () => undefined);
  await pool.connect();
  const wire = new SqlServerWire(pool, await pool.acquire(pool));
  try {
    await wire.send(SESSION, { columns: () => undefined, row: ([schema]) => (wire.schema = schema ?? wire.schema) });
    return wire;
  } catch (error) {
    await wire.close();
    throw error;
  }
}

/** NULL in a required column, a check or a foreign key, a key twice, and a trigger's own errors. */
const CONSTRAINT_ERRORS = [515, 547, 550, 2601, 2627];
const FIRST_OWN_ERROR = 50_000;
/** Overflows, failed conversions, text that would be cut, a key that is too long, and a division by zero. */
const VALUE_ERRORS = [220, 232, 241, 242, 244, 245, 248, 295, 298, 517, 1946, 2628, 8114, 8115, 8134, 8152, 8169, 9807];
const FATAL_CLASS = 20;

function troubleOf(error: Error): Trouble {
  const first = error instanceof AggregateError ? (error.errors[0] as Error) : error;
  const { number, class: severity = 0 } = first instanceof RequestError ? first : { number: undefined };
  if (number === undefined || severity >= FATAL_CLASS)
    return { kind: (first as RequestError).code === 'ECANCEL' ? 'other' : 'connection', message: messageOf(error) };
  const isValue = VALUE_ERRORS.includes(number) || (number >= 9400 && number < 9500);
  return {
    kind: isValue ? 'value' : CONSTRAINT_ERRORS.includes(number) || number >= FIRST_OWN_ERROR ? 'constraint' : 'other',
    message: first.message,
  };
}

class SqlServerWire implements Wire {
  readonly dialect = sqlserver;
  readonly catalog = catalog;
  /** The driver would pass decimals through a double, so rows go as text into a table of their own first. */
  readonly loadsAnyTable = false;
  readonly spelling = {};
  schema = 'dbo';

  constructor(
    private readonly pool: Lender,
    private readonly connection: Connection,
  ) {}

  send(sql: string, receiver?: Receiver): Promise<number> {
    return new Promise((resolve, reject) => {
      let [changed, sqlTypes]: [number, string[]] = [0, []];
      let failure: Error | undefined;
      const request = new Request(sql, (error) => {
        const reason = error ?? failure;
        return reason ? reject(reason) : resolve(changed);
      });
      request.on('columnMetadata', (given) => {
        const columns = (given as ColumnMetadata[]).map((column) => ({
          name: column.colName,
          sqlType: sqlTypeOf(column),
        }));
        sqlTypes = columns.map(({ sqlType }) => sqlType);
        receiver?.columns(columns);
      });
      request.on('row', (values: readonly { readonly value: unknown }[]) => {
        try {
          if (!failure) receiver?.row(values.map(({ value }, at) => textOf(value, sqlTypes[at] ?? '')));
        } catch (error) {
          failure = error as Error;
        }
      });
      // What a trigger changes is told by another event.
      request.on('done', (rows) => (changed = rows ?? changed));
      // A batch keeps its temporary tables and settings, which a call of sp_executesql would not.
      this.connection.execSqlBatch(request);
    });
  }

  /** Without its N, a string loses the characters that the database's code page lacks. */
  asUser(sql: string): string {
    return withStrings(sql, (string, hasPrefix) => (hasPrefix || /^[\0-\x7f]*$/.test(string) ? string : `N${string}`));
  }

  async load(target: BulkTarget, path: string): Promise<number> {
    const { table, lengths, create, convert, drop } = bulkSql(target);
    const isBlob = target.columns.map(({ type }) => type.kind === 'blob');
    await this.send(create);
    await new Promise<void>((resolve, reject) => {
      const bulk = this.connection.newBulkLoad(table, { keepNulls: true, lockTable: true }, (error) =>
        error ? reject(error) : resolve(),
      );
      lengths.forEach((length, at) =>
        bulk.addColumn(`f${at}`, isBlob[at] ? TYPES.VarBinary : TYPES.NVarChar, { length, nullable: true }),
      );
      this.connection.execBulkLoad(bulk, eachRow(path, isBlob));
    });
    const rows = await this.send(convert);
    await this.send(drop);
    return rows;
  }

  /** The driver knows only what the server chooses to announce. */
  async isInTransaction(): Promise<boolean> {
    let depth: Value | undefined;
    await this.send('SELECT @@TRANCOUNT', { columns: () => undefined, row: (values) => ([depth] = values) });
    return depth !== '0';
  }

  cancel(): Promise<void> {
    this.connection.cancel();
    return Promise.resolve();
  }

  async close(): Promise<void> {
    this.connection.close();
    this.pool.release(this.connection);
    await this.pool.close();
  }
}

async function* eachRow(path: string, isBlob: readonly boolean[]): AsyncGenerator<(Value | Buffer)[]> {
  for await (const batch of spooledRows(path))
    yield* batch.map((row) =>
      row.map((value, at) => (isBlob[at] && value !== null ? Buffer.from(value, 'hex') : value)),
    );
}
