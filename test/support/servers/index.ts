import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../folders';
import { cannotRun } from '../needs';
import { Sandbox } from '../sandbox';
import { startMariaDb } from './mariadb';
import { ODBC_MODULES, throughOdbc } from './odbc';
import { startPostgres } from './postgres';
import { serverOf, settingsIn, type Settings, type TestServer } from './server';
import { startTrino } from './trino';

const STARTERS = {
  postgres: () => startPostgres(),
  mysql: startMariaDb,
  sqlserver: () => Promise.resolve(undefined),
  trino: startTrino,
  odbc: (): Promise<TestServer | undefined> => obtain('postgres').then((postgres) => postgres && throughOdbc(postgres)),
};

export type ServerName = keyof typeof STARTERS;

const started = new Map<ServerName, Promise<TestServer | undefined>>();

/** The server that ROWLINE_TEST_POSTGRES or the like names, or else one that is started now. */
export function obtain(name: ServerName) {
  const address = process.env[`ROWLINE_TEST_${name.toUpperCase()}`];
  if (!started.has(name))
    started.set(
      name,
      address
        ? Promise.resolve(serverOf(settingsIn(address), {}, name === 'trino' ? 'schema' : 'database'))
        : STARTERS[name](),
    );
  return started.get(name)!;
}

export async function stopServers() {
  for (const server of await Promise.allSettled([...started.values()]))
    if (server.status === 'fulfilled') await server.value?.stop();
  started.clear();
}

/** Those of these that tests can run on. SQL Server has no package, and so has to be named. */
export function available<T extends string>(...names: T[]) {
  const { ROWLINE_TEST_SQLSERVER, ROWLINE_TEST_WITHOUT } = process.env;
  return names.filter((name) => name !== ROWLINE_TEST_WITHOUT && (name !== 'sqlserver' || ROWLINE_TEST_SQLSERVER));
}

export type Project = Sandbox & { readonly settings: Settings };

/** For a suite. It gives what makes a project whose datastore DWH is an empty database of that kind. */
export function useServer(name: ServerName | 'duckdb') {
  before(async function () {
    this.timeout(1_800_000);
    if (name !== 'duckdb' && !(await obtain(name))) cannotRun(this, `no ${name} server can be installed here.`);
  });
  return (files?: Files, more?: Settings) => projectOn(name, files, more);
}

export async function projectOn(name: ServerName | 'duckdb', files: Files = {}, more: Settings = {}): Promise<Project> {
  const own = name === 'duckdb' ? { type: 'duckdb', path: 'dwh.duckdb' } : await (await obtain(name))!.fresh();
  const settings = { ...own, ...more };
  const sandbox = new Sandbox({ 'DWH.datastore.yaml': JSON.stringify(settings), ...files });
  if (name === 'odbc') symlinkSync(ODBC_MODULES, join(sandbox.folder, 'node_modules'), 'junction');
  return Object.assign(sandbox, { settings });
}
