import { randomBytes } from 'node:crypto';
import { Sandbox } from '../sandbox';

export type Settings = Record<string, unknown>;

/** A running database server. */
export interface TestServer {
  /** The settings of a datastore for an empty database. */
  fresh(): Promise<Settings>;
  stop(): Promise<void>;
  /** The folder of its client programs, if it has some. */
  readonly programs?: string;
}

export const PASSWORD = "p4ss 'w{o}rd;";

/** Puts a password where a datastore can name it. */
export function inEnvironment(password: string) {
  const env = `TEST_PASSWORD_${Buffer.from(password).toString('hex')}`;
  process.env[env] = password;
  return { env };
}

export function ask(settings: Settings, sql: string) {
  return new Sandbox({ 'DWH.datastore.yaml': JSON.stringify(settings) }).query(sql);
}

/** A server that makes a database for each test, and drops them at the end unless it is thrown away as a whole. */
export function serverOf(
  settings: Settings,
  { stop, programs }: Partial<TestServer> = {},
  key = 'database',
): TestServer {
  const kind = key === 'database' ? 'DATABASE' : 'SCHEMA';
  const made: string[] = [];
  return {
    programs,
    async fresh() {
      const name = `rowline_test_${randomBytes(4).toString('hex')}`;
      await ask(settings, `CREATE ${kind} ${name}`);
      made.push(name);
      return { ...settings, [key]: name };
    },
    async stop() {
      for (const name of stop ? [] : made)
        await ask(settings, `DROP ${kind} ${name}${kind === 'SCHEMA' ? ' CASCADE' : ''}`).catch(() => undefined);
      await stop?.();
    },
  };
}

/** The settings in `type://user:password@host:port/database?key=value`. */
export function settingsIn(address: string): Settings {
  const { protocol, username, password, hostname, port, pathname, searchParams } = new URL(address);
  const type = protocol.slice(0, -1);
  return {
    type,
    host: hostname,
    ...(port && { port: Number(port) }),
    [type === 'trino' ? 'catalog' : 'database']: decodeURIComponent(pathname.slice(1)),
    user: decodeURIComponent(username),
    ...(password && { password: inEnvironment(decodeURIComponent(password)) }),
    ...Object.fromEntries(searchParams),
  };
}
