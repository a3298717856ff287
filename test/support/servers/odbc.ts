import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../../../scripts/paths';
import { fromDebian } from '../programs';
import type { TestServer } from './server';

const DRIVER = 'PostgreSQL Unicode';
const FOLDER = join(CACHE, 'odbc');

/** A project finds the package where it has this as its `node_modules`. */
export const ODBC_MODULES = join(FOLDER, 'node_modules');

/** PostgreSQL once more, through its ODBC driver. */
export function throughOdbc(postgres: TestServer): TestServer | undefined {
  const hasDriver = () =>
    existsSync('/usr/include/sql.h') &&
    existsSync('/etc/odbcinst.ini') &&
    readFileSync('/etc/odbcinst.ini', 'utf8').includes(DRIVER);
  const hasPackage = () => existsSync(join(ODBC_MODULES, 'odbc', 'lib', 'bindings'));
  if (!hasDriver()) fromDebian('unixodbc-dev', 'odbc-postgresql');
  if (hasDriver() && !hasPackage()) {
    mkdirSync(FOLDER, { recursive: true });
    const env = { ...process.env, npm_config_build_from_source: 'true' };
    spawnSync('npm', ['install', '--prefix', FOLDER, '--no-audit', '--no-fund', '--silent', 'odbc@2.6.0'], {
      env,
      stdio: 'inherit',
    });
  }
  if (!hasDriver() || !hasPackage()) return undefined;
  return {
    async fresh() {
      const { host, port, database, user, password } = await postgres.fresh();
      const connection = `Driver={${DRIVER}};Server=${host};Port=${port};Database=${database};BoolsAsChar=0;CommLog=0`;
      return { type: 'odbc', connection, user, password, schema: 'public' };
    },
    stop: () => Promise.resolve(),
  };
}
