import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Client, DatabaseError, type Connection, type FieldDef, type Submittable } from 'pg';
import type { Value } from '../../../algebra/scalar';
import { identifier } from '../../../sql/dialect';
import type { ServerDialect } from '../../../sql/servers/dialect';
import { postgres } from '../../../sql/servers/postgres';
import type { BulkTarget, Driver, Receiver, ServerSettings, Spooled, Trouble, Wire } from '../driver';
import type { Follower } from '../../spool';
import { messageOf, tlsOf } from '../tls';
import { catalog } from './catalog';
import { changes } from './changes';
import { copyOut } from './copy-out';
import { procedures } from './procedures';
import { showingOf, sqlTypeOf } from './results';

export const driver: Driver = { connect, troubleOf, procedures, changes };

/** They make values read and print the same on every server, and a doubled quote the only escape. */
const SESSION = [
  "DateStyle = 'ISO, YMD'",
  "IntervalStyle = 'postgres'",
  "TimeZone = 'UTC'",
  'extra_float_digits = 3',
  "bytea_output = 'hex'",
  'standard_conforming_strings = on',
];

/** Otherwise the statement of a killed run would go on, and hold its locks against the recovery. */
const WATCHFUL = 'SET client_connection_check_interval = 2000';

async function connect(settings: ServerSettings): Promise<Wire> {
  const client = await connected(settings);
  try {
    const path = settings.schema === undefined ? [] : [`search_path = ${identifier(settings.schema)}, public`];
    await client.query([...SESSION, ...path].map((setting) => `SET ${setting}`).join('; '));
    // Servers before version 14 and those on Windows lack the setting.
    await client
      .query(WATCHFUL)
      .catch((error: unknown) => (error instanceof DatabaseError ? undefined : Promise.reject(error as Error)));
    const facts =
      "SELECT pg_backend_pid() AS pid, coalesce(current_schema(), 'public') AS schema, getdatabaseencoding() AS encoding";
    const [{ pid = 0, schema = '', encoding = '' } = {}] = (
      await client.query<{ pid?: number; schema?: string; encoding?: string }>(facts)
    ).rows;
    return new PostgresWire(client, settings, pid, schema, postgres(encoding));
  } catch (error) {
    await client.end();
    throw error;
  }
}

async function connected(settings: ServerSettings): Promise<Client> {
  const { host, port = 5432, database, user, timeoutSeconds } = settings;
  const client = new Client({
    host,
    port,
    database,
    user,
    password: settings.password(),
    ssl: tlsOf(settings) ?? false,
    application_name: 'Rowline',
    keepAlive: true,
    keepAliveInitialDelayMillis: 60_000,
    connectionTimeoutMillis: timeoutSeconds && (timeoutSeconds + 1) * 1000,
  });
  // The statement that is running, or the next, fails with it.
  client.on('error', () => undefined);
  await client.connect();
  return client;
}

function troubleOf(error: Error): Trouble {
  if (!(error instanceof DatabaseError)) return { kind: 'connection', message: messageOf(error) };
  const { code = '', message, detail, severity } = error;
  const isLost = severity === 'FATAL' || /^(08|57P)/.test(code);
  const kind = isLost
    ? 'connection'
    : code.startsWith('22')
      ? 'value'
      : /^(23|P0001|44)/.test(code)
        ? 'constraint'
        : 'other';
  return { kind, message: detail ? `${message}. ${detail}` : message };
}

class PostgresWire implements Wire {
  readonly loadsAnyTable = true;
  readonly catalog = catalog;
  readonly spelling = { blobPrefix: '\\x', lacksNul: 'PostgreSQL' };
  private status = 'I';
  /** Fails once the connection is lost, which a stream of COPY would not notice. */
  private readonly lost: Promise<never>;

  constructor(
    private readonly client: Client,
    private readonly settings: ServerSettings,
    private readonly pid: number,
    readonly schema: string,
    readonly dialect: ServerDialect,
  ) {
    client.connection.on('readyForQuery', ({ status }: { status: string }) => (this.status = status));
    this.lost = new Promise((_, reject) =>
      client.on('error', reject).on('end', () => reject(new Error('It was closed'))),
    );
    this.lost.catch(() => undefined);
  }

  send(sql: string, receiver?: Receiver): Promise<number> {
    return this.settled(
      new Promise((resolve, reject) => this.client.query(new Statement(sql, receiver, resolve, reject))),
    );
  }

  async extract(sql: string, path: string, follow?: Follower): Promise<Spooled> {
    const copying = (): Promise<number> => this.send(`COPY (\n${sql}\n) TO STDOUT`);
    const { outcome: rows, longest } = await copyOut(this.client.connection.stream, path, follow, copying);
    return { path, rows, longest };
  }

  async load({ table, columns }: BulkTarget, path: string): Promise<number> {
    const { from: copyFrom } = await import('pg-copy-streams');
    const copy = this.client.query(
      copyFrom(`COPY ${table} (${columns.map(({ name }) => name).join(', ')}) FROM STDIN`),
    );
    await this.settled(Promise.race([this.lost, pipeline(createReadStream(path, { highWaterMark: 1 << 18 }), copy)]));
    return copy.rowCount;
  }

  /** An error comes before the word on whether a transaction is open. */
  private async settled<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof DatabaseError) await this.client.query('').catch(() => undefined);
      throw error;
    }
  }

  isInTransaction(): boolean {
    return this.status !== 'I';
  }

  async cancel(): Promise<void> {
    const other = await connected(this.settings);
    await other.query(`SELECT pg_cancel_backend(${this.pid})`).finally(() => other.end());
  }

  close(): Promise<void> {
    // Only a transaction is worth waiting for. Otherwise the server's process merely frees its memory.
    const { stream } = this.client.connection;
    if (!this.isInTransaction()) stream.once('finish', () => stream.destroy());
    return this.client.end();
  }
}

/** The driver's own would hold all rows, and tell nothing of a result that has none. */
class Statement implements Submittable {
  private changed = 0;
  private shown: (((text: string) => string) | undefined)[] = [];
  private error?: Error;

  constructor(
    private readonly sql: string,
    private readonly receiver: Receiver | undefined,
    private readonly resolve: (changed: number) => void,
    readonly handleError: (error: Error) => void,
  ) {}

  submit(connection: Connection): void {
    connection.query(this.sql);
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.shown = fields.map((field) => showingOf(sqlTypeOf(field)));
    this.receiver?.columns(fields.map((field) => ({ name: field.name, sqlType: sqlTypeOf(field) })));
  }

  handleDataRow({ fields }: { fields: Value[] }): void {
    try {
      if (!this.error)
        this.receiver?.row(fields.map((text, at) => (text === null ? text : (this.shown[at]?.(text) ?? text))));
    } catch (error) {
      this.error = error as Error;
    }
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.changed = Number(/\d+$/.exec(text)?.[0] ?? 0);
  }

  handleReadyForQuery(): void {
    if (this.error) this.handleError(this.error);
    else this.resolve(this.changed);
  }

  handleCopyInResponse(connection: Connection & { sendCopyFail(message: string): void }): void {
    connection.sendCopyFail('Load a file with a dataflow');
  }

  handleCopyData(): void {}

  handleEmptyQuery(): void {}
}
