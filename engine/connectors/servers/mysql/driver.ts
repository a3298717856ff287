import {
  createConnection,
  type Connection,
  type FieldPacket,
  type QueryError,
  type QueryOptions,
  type ResultSetHeader,
} from 'mysql2';
import { createReadStream } from 'node:fs';
import { connect as connectTo, type Socket } from 'node:net';
import type { Value } from '../../../algebra/scalar';
import type { ServerDialect } from '../../../sql/servers/dialect';
import { exactCollation, mysql, SORTED_CHARACTERS } from '../../../sql/servers/mysql';
import type { BulkTarget, Driver, Receiver, ServerSettings, Spooled, Trouble, Wire } from '../driver';
import { insertsOf } from '../inserts';
import { Spool } from '../../spool';
import { messageOf, tlsOf } from '../tls';
import { catalog } from './catalog';
import { procedures } from './procedures';
import { sqlTypeOf, textOf } from './results';

export const driver: Driver = { connect, troubleOf, procedures };

/** A value that does not fit is an error, and a doubled quote is the only escape. */
const MODES = ['STRICT_ALL_TABLES', 'NO_BACKSLASH_ESCAPES'];
const FLOW_MODES = [
  ...MODES,
  'NO_AUTO_VALUE_ON_ZERO',
  'NO_ZERO_DATE',
  'NO_ZERO_IN_DATE',
  'ERROR_FOR_DIVISION_BY_ZERO',
  'NO_ENGINE_SUBSTITUTION',
];
const IN_TRANSACTION = 1;
const INSERT_CHARACTERS = 500_000;

async function connect(settings: ServerSettings, purpose: 'flow' | 'user'): Promise<Wire> {
  const wire = new MySqlWire(await connected(settings), settings);
  await wire.setUp(purpose).catch(async (error: unknown) => {
    await wire.close();
    throw error;
  });
  return wire;
}

function connected(settings: ServerSettings): Promise<Connection> {
  const { host, port = 3306, database, user, timeoutSeconds } = settings;
  const tls = tlsOf(settings);
  const connection = createConnection({
    host,
    port,
    database,
    user,
    password: settings.password(),
    ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
    charset: 'utf8mb4',
    connectTimeout: timeoutSeconds && (timeoutSeconds + 1) * 1000,
    stream: () => socketTo(host, port),
    multipleStatements: true,
    connectAttributes: { program_name: 'Rowline' },
  });
  return new Promise((resolve, reject) => connection.on('error', reject).on('connect', () => resolve(connection)));
}

/** For an IP address the driver names no host to TLS, and Node then checks the certificate against `_host`, or else localhost. */
function socketTo(host: string, port: number): Socket {
  const socket = connectTo({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 });
  return Object.assign(socket, { _host: host });
}

/** No default, a cut value, a trigger's signal, and MySQL's and MariaDB's failed checks. */
const ROW_ERRORS = [1364, 1265, 1366, 1644, 3819, 4025];
/** The server is going down, or the connection was killed. */
const LOST_ERRORS = [1053, 1927, 4031];

function troubleOf(error: Error): Trouble {
  const { sqlState, errno = 0, fatal } = error as Partial<QueryError>;
  if (fatal || sqlState === undefined || sqlState.startsWith('08') || LOST_ERRORS.includes(errno))
    return { kind: 'connection', message: messageOf(error) };
  const kind = sqlState.startsWith('22')
    ? 'value'
    : (sqlState.startsWith('23') && errno !== 1052) || ROW_ERRORS.includes(errno)
      ? 'constraint'
      : 'other';
  return { kind, message: error.message };
}

class MySqlWire implements Wire {
  /** LOAD DATA LOCAL skips a row that breaks a constraint. */
  readonly loadsAnyTable = false;
  readonly catalog = catalog;
  readonly spelling = {};
  readonly schema: string;
  dialect: ServerDialect = mysql();
  private readsFiles = false;
  private status = 0;
  private onLost?: (error: Error) => void;

  constructor(
    private readonly connection: Connection,
    private readonly settings: ServerSettings,
  ) {
    this.schema = settings.database;
    connection.on('error', (error: Error) => this.onLost?.(error));
  }

  async setUp(purpose: 'flow' | 'user'): Promise<void> {
    const [[version, readsFiles, modes] = []] = await this.rows('SELECT version(), @@local_infile, @@sql_mode');
    const isMariaDb = /mariadb/i.test(version ?? '');
    [this.dialect, this.readsFiles] = [mysql(isMariaDb), readsFiles === '1'];
    const own =
      purpose === 'flow'
        ? [...FLOW_MODES, ...(isMariaDb ? ['TIME_ROUND_FRACTIONAL'] : [])]
        : [...MODES, ...(modes ? [modes] : [])];
    const settings = [`sql_mode = '${own.join()}'`, "time_zone = '+00:00'", 'autocommit = 1'];
    if (purpose === 'flow') {
      settings.push(
        `NAMES utf8mb4 COLLATE ${exactCollation(isMariaDb)}`,
        `max_sort_length = ${4 * SORTED_CHARACTERS + 8}`,
        'sql_notes = 0',
      );
      // MariaDB hashes a join only if it is told that it may.
      settings.push(
        'sort_buffer_size = greatest(@@sort_buffer_size, 8388608)',
        ...(isMariaDb
          ? ['join_cache_level = 4', 'join_buffer_size = 16777216', 'join_buffer_space_limit = 268435456']
          : []),
      );
    }
    await this.send(`SET ${settings.join(', ')}`);
  }

  send(sql: string, receiver?: Receiver, options: Partial<QueryOptions> = {}): Promise<number> {
    return new Promise((resolve, reject) => {
      let [changed, fields]: [number, FieldPacket[]] = [0, []];
      let failure: Error | undefined;
      this.onLost = reject;
      this.connection
        .query({ ...options, sql, rowsAsArray: true, typeCast: false })
        .on('fields', (given?: FieldPacket[]) => {
          if (given)
            receiver?.columns((fields = given).map((field) => ({ name: field.name, sqlType: sqlTypeOf(field) })));
        })
        .on('result', (result: ResultSetHeader | (Buffer | null)[]) => {
          try {
            if (!Array.isArray(result)) [changed, this.status] = [result.affectedRows, result.serverStatus];
            else if (!failure) receiver?.row(fields.map((field, at) => textOf(result[at] ?? null, field)));
          } catch (error) {
            failure = error as Error;
          }
        })
        .on('error', reject)
        .on('end', () => (failure ? reject(failure) : resolve(changed)));
    });
  }

  async extract(sql: string, path: string): Promise<Spooled> {
    const spool = new Spool(() => path);
    await this.send(sql, { columns: () => undefined, row: (values) => spool.add(values) });
    await this.refuseWarnings();
    return { path: spool.flush(), rows: spool.rows, longest: spool.longest };
  }

  async load(target: BulkTarget, path: string): Promise<number> {
    let rows = 0;
    if (!this.readsFiles) {
      for await (const sql of insertsOf(target, path, this.dialect, INSERT_CHARACTERS)) rows += await this.send(sql);
      return rows;
    }
    const { table, columns } = target;
    const names = columns.map(({ name, type }, at) => (type.kind === 'blob' ? `@v${at}` : name));
    const blobs = columns.flatMap(({ name, type }, at) => (type.kind === 'blob' ? [`${name} = unhex(@v${at})`] : []));
    const layout = `CHARACTER SET utf8mb4 FIELDS TERMINATED BY '\t' ESCAPED BY '\\' LINES TERMINATED BY '\n'`;
    const sql = `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table} ${layout} (${names.join(', ')})${blobs.length > 0 ? ` SET ${blobs.join(', ')}` : ''}`;
    // Whatever name the server asks for, it gets this file.
    rows = await this.send(sql, undefined, { infileStreamFactory: () => createReadStream(path) });
    await this.refuseWarnings();
    return rows;
  }

  /** Outside an INSERT, the server gives some value in place of one that it cannot compute or read, and a warning. */
  private async refuseWarnings(): Promise<void> {
    const [[, , message] = []] = await this.rows('SHOW WARNINGS LIMIT 1');
    if (message) throw Object.assign(new Error(message), { sqlState: '22000' });
  }

  private async rows(sql: string): Promise<Value[][]> {
    const rows: Value[][] = [];
    await this.send(sql, { columns: () => undefined, row: (values) => rows.push([...values]) });
    return rows;
  }

  isInTransaction(): boolean {
    return (this.status & IN_TRANSACTION) !== 0;
  }

  async cancel(): Promise<void> {
    const other = await connected(this.settings);
    await other
      .promise()
      .query(`KILL QUERY ${this.connection.threadId}`)
      .finally(() => other.end());
  }

  close(): Promise<void> {
    this.onLost?.(new Error('It was closed'));
    // A connection that only drops counts against the client on the server.
    this.connection.end(() => undefined);
    setImmediate(() => this.connection.destroy());
    return Promise.resolve();
  }
}
