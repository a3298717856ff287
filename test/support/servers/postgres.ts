import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromConda, onPath } from '../programs';
import { freePort, Processes } from './process';
import { ask, inEnvironment, PASSWORD, serverOf } from './server';

const DEBIAN = '/usr/lib/postgresql';

function programsFolder() {
  const folders = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin', 'initdb'))
    : [];
  const initdb = folders.findLast(existsSync) ?? onPath('initdb');
  const conda = initdb ? undefined : fromConda('postgresql', join('bin', 'initdb'));
  return initdb ? dirname(initdb) : conda && join(conda, 'bin');
}

/** `prepare` may put files into the server's folder, and gives more settings. */
export async function startPostgres(prepare: (processes: Processes) => string[] = () => []) {
  const programs = programsFolder();
  if (!programs) return undefined;
  const processes = new Processes(true);
  const [data, port] = [join(processes.folder, 'data'), await freePort()];
  writeFileSync(join(processes.folder, 'password'), PASSWORD);
  // Its collation orders text otherwise than by code point, as most databases' do.
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
  processes.run(
    join(programs, 'initdb'),
    '-D',
    data,
    '-U',
    'etl',
    '--pwfile=password',
    '--auth=scram-sha-256',
    '--no-sync',
    ...locale,
  );
  const options = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    'wal_level=logical',
    'max_wal_size=4GB',
    'TimeZone=Pacific/Auckland',
    'DateStyle=German',
  ];
  processes.start(
    join(programs, 'postgres'),
    '-D',
    data,
    '-p',
    String(port),
    ...[...options, ...prepare(processes)].flatMap((option) => ['-c', option]),
  );
  const settings = {
    type: 'postgres',
    host: '127.0.0.1',
    port,
    database: 'postgres',
    user: 'etl',
    password: inEnvironment(PASSWORD),
  };
  const started = () => processes.until(() => ask(settings, 'select 1'));
  await started();
  return {
    ...serverOf(settings, { stop: () => processes.stop('SIGQUIT'), programs }),
    /** As after a crash: it stops at once, and recovers from its log. */
    restart: () => processes.restart('SIGQUIT').then(started),
  };
}
