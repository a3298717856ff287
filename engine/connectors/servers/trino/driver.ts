import { isLosslessNumber, parse, stringify } from 'lossless-json';
import * as http from 'node:http';
import * as https from 'node:https';
import { text as textIn } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../../algebra/failure';
import type { Value } from '../../../algebra/scalar';
import { trino } from '../../../sql/servers/trino';
import { MOST_WAIT_SECONDS, secondsAsked } from '../../retry-after';
import {
  withoutZeros,
  type BulkTarget,
  type Driver,
  type Receiver,
  type ServerSettings,
  type Trouble,
  type Wire,
} from '../driver';
import { insertsOf } from '../inserts';
import { statementsIn } from '../statements';
import { messageOf, tlsOf } from '../tls';
import { catalog } from './catalog';

export const driver: Driver = {
  connect,
  troubleOf,
  procedures: { call: (name, args) => `CALL ${name}(${args.map(({ sql }) => sql).join(', ')})` },
};

/** A statement may have a million characters unless the cluster says otherwise. */
const INSERT_CHARACTERS = 400_000;
/** The protocol asks to try again after these. */
const [BUSY, MOST_TRIES] = [[429, 502, 503, 504], 50];

/** The lists of `name=value` that a client keeps: the header that it sends each in, and those that add and remove an entry. */
const KEPT = [
  { sent: 'X-Trino-Session', adding: 'x-trino-set-session', removing: 'x-trino-clear-session' },
  { sent: 'X-Trino-Prepared-Statement', adding: 'x-trino-added-prepare', removing: 'x-trino-deallocated-prepare' },
  { sent: 'X-Trino-Role', adding: 'x-trino-set-role', removing: '' },
];

/** An answer of Trino's client protocol. Its numbers are kept as they were written, since a bigint may not fit a double. */
interface Page {
  readonly nextUri?: string;
  readonly columns?: readonly { readonly name: string; readonly type: string }[];
  readonly data?: readonly (readonly unknown[])[];
  readonly updateType?: string;
  readonly updateCount?: unknown;
  readonly error?: { readonly message: string; readonly errorName: string };
}

class QueryError extends Error {
  constructor(
    message: string,
    readonly errorName: string,
  ) {
    super(message);
  }
}

async function connect(settings: ServerSettings): Promise<Wire> {
  if (settings.tls === 'off' && settings.password() !== undefined)
    throw new Failure(
      'connection',
      `The password of ${settings.address.datastore} would go to Trino unencrypted. Set 'tls', or leave the password out.`,
    );
  const wire = new TrinoWire(settings);
  await wire.send('SELECT 1').catch(async (error: unknown) => {
    await wire.close();
    throw error;
  });
  return wire;
}

function troubleOf(error: Error): Trouble {
  if (!(error instanceof QueryError)) return { kind: 'connection', message: messageOf(error) };
  const { errorName, message } = error;
  const isValue = /^(DIVISION_BY_ZERO|NUMERIC_VALUE_OUT_OF_RANGE|INVALID_(CAST|FUNCTION)_ARGUMENT)$/.test(errorName);
  return { kind: isValue ? 'value' : errorName === 'CONSTRAINT_VIOLATION' ? 'constraint' : 'other', message };
}

class TrinoWire implements Wire {
  readonly dialect = trino;
  readonly catalog = catalog;
  readonly loadsAnyTable = false;
  readonly spelling = {};
  readonly schema: string;
  private readonly agent: http.Agent;
  private readonly headers: Record<string, string>;
  private readonly lists = KEPT.map((names) => ({ ...names, entries: new Map<string, string>() }));
  private readonly closing = new AbortController();
  private next?: string;

  constructor(private readonly settings: ServerSettings) {
    const { user = '', database, schema = '' } = settings;
    const [tls, password] = [tlsOf(settings), settings.password()];
    this.schema = schema;
    this.agent = tls ? new https.Agent({ ...tls, keepAlive: true }) : new http.Agent({ keepAlive: true });
    this.headers = {
      'X-Trino-User': user,
      'X-Trino-Source': 'Rowline',
      'X-Trino-Catalog': database,
      'X-Trino-Schema': schema,
      'X-Trino-Time-Zone': 'UTC',
      // Without it, times are rounded to milliseconds.
      'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
      ...(password !== undefined && {
        Authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`,
      }),
    };
  }

  async send(sql: string, receiver?: Receiver): Promise<number> {
    let [changed, isKnown] = [0, false];
    try {
      for (let page = await this.ask('POST', '/v1/statement', sql); ; page = await this.ask('GET', this.next)) {
        const { columns, data = [], error, updateType, updateCount } = page;
        this.next = page.nextUri;
        if (error) throw new QueryError(error.message, error.errorName);
        if (isLosslessNumber(updateCount)) changed = Number(updateCount.value);
        if (columns && !updateType) {
          if (!isKnown) receiver?.columns(columns.map(({ name, type }) => ({ name, sqlType: type })));
          isKnown = true;
          for (const row of data) receiver?.row(columns.map(({ type }, at) => textOf(row[at], type)));
        }
        if (this.next === undefined) return changed;
      }
    } catch (error) {
      await this.cancel().catch(() => undefined);
      throw error;
    } finally {
      this.next = undefined;
    }
  }

  async sendAsUser(sql: string, receiver?: Receiver): Promise<number> {
    let changed = 0;
    for (const statement of statementsIn(sql)) changed = await this.send(statement, receiver);
    return changed;
  }

  async load(target: BulkTarget, path: string): Promise<number> {
    let rows = 0;
    for await (const sql of insertsOf(target, path, trino, INSERT_CHARACTERS)) rows += await this.send(sql);
    return rows;
  }

  isInTransaction(): boolean {
    return false;
  }

  async cancel(): Promise<void> {
    if (this.next !== undefined) await this.ask('DELETE', this.next);
  }

  close(): Promise<void> {
    this.closing.abort();
    this.agent.destroy();
    return Promise.resolve();
  }

  /** Whatever address the server names, the request and its password go to the datastore's host. */
  private async ask(method: string, uri: string, body?: string): Promise<Page> {
    const { host, port, tls } = this.settings;
    const { pathname, search } = new URL(uri, 'http://host');
    const headers = { ...this.headers };
    for (const { sent, entries } of this.lists) if (entries.size > 0) headers[sent] = [...entries.values()].join();
    const options = {
      host,
      port: port ?? (tls === 'off' ? 8080 : 443),
      method,
      path: pathname + search,
      agent: this.agent,
    };
    for (let tries = 1, waited = 0; ; tries++) {
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        (tls === 'off' ? http : https)
          .request({ ...options, headers }, resolve)
          .on('error', reject)
          .end(body);
      });
      const [{ statusCode = 0, statusMessage }, text] = [response, await textIn(response)];
      if (statusCode === 200 || method === 'DELETE') {
        this.note(response.headersDistinct);
        return method === 'DELETE' ? {} : (parse(text) as Page);
      }
      // A statement that a gateway gave up on may be running all the same.
      const mayRepeat = BUSY.includes(statusCode) && (method === 'GET' || statusCode === 429 || statusCode === 503);
      const seconds = secondsAsked(response.headers['retry-after'], response.headers.date) ?? 0.1;
      if (!mayRepeat || tries === MOST_TRIES || (waited += seconds) > MOST_WAIT_SECONDS)
        throw new Error(
          `It answered ${statusCode} ${statusMessage}${text.startsWith('<') || !text ? '' : `: ${text.slice(0, 200)}`}`,
        );
      await sleep(seconds * 1000, undefined, { signal: this.closing.signal });
    }
  }

  /** The client keeps the session that USE, SET SESSION, SET ROLE and PREPARE change. */
  private note(headers: NodeJS.Dict<string[]>): void {
    for (const value of headers['x-trino-set-catalog'] ?? []) this.headers['X-Trino-Catalog'] = value;
    for (const value of headers['x-trino-set-schema'] ?? []) this.headers['X-Trino-Schema'] = value;
    for (const { adding, removing, entries } of this.lists) {
      for (const entry of headers[adding] ?? []) entries.set(entry.replace(/=.*/, ''), entry);
      for (const name of headers[removing] ?? []) entries.delete(name);
    }
  }
}

function textOf(value: unknown, type: string): Value {
  if (value === null) return null;
  if (isLosslessNumber(value)) return type === 'double' || type === 'real' ? String(Number(value.value)) : value.value;
  if (typeof value !== 'string') return stringify(value) ?? null;
  if (type === 'varbinary') return Buffer.from(value, 'base64').toString('hex').toUpperCase();
  return type.startsWith('time')
    ? withoutZeros(value).replace(/ UTC$/, '')
    : type.startsWith('char')
      ? value.replace(/ +$/, '')
      : value;
}
