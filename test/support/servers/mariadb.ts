import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian, onPath } from '../programs';
import { freePort, Processes } from './process';
import { ask, inEnvironment, PASSWORD, serverOf } from './server';

function programs() {
  const [server, installer] = [onPath('mariadbd') ?? '/usr/sbin/mariadbd', onPath('mariadb-install-db')];
  return existsSync(server) && installer ? { server, installer } : undefined;
}

export async function startMariaDb() {
  if (!programs()) fromDebian('mariadb-server');
  const found = programs();
  if (!found) return undefined;
  const processes = new Processes(true);
  const [data, port] = [`--datadir=${join(processes.folder, 'data')}`, await freePort()];
  const login = `create user etl@'127.0.0.1' identified by '${PASSWORD.replaceAll("'", "''")}';\ngrant all on *.* to etl@'127.0.0.1' with grant option;\n`;
  writeFileSync(join(processes.folder, 'login.sql'), `${login}create database start;\n`);
  processes.run(found.installer, '--no-defaults', data, '--skip-test-db');
  // As many servers are: text that ignores case, and no error for a value that does not fit.
  const habits = ['--character-set-server=utf8mb4', '--sql-mode=', '--default-time-zone=+13:00'];
  const files = [`--socket=${join(processes.folder, 'socket')}`, `--init-file=${join(processes.folder, 'login.sql')}`];
  processes.start(
    found.server,
    '--no-defaults',
    data,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    '--skip-name-resolve',
    '--innodb-flush-log-at-trx-commit=0',
    ...habits,
    ...files,
  );
  const settings = {
    type: 'mysql',
    host: '127.0.0.1',
    port,
    database: 'start',
    user: 'etl',
    password: inEnvironment(PASSWORD),
  };
  await processes.until(() => ask(settings, 'select 1'));
  return serverOf(settings, { stop: () => processes.stop() });
}
