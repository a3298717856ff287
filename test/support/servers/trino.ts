import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeFiles } from '../folders';
import { fromConda } from '../programs';
import { freePort, Processes } from './process';
import { ask, serverOf } from './server';

const properties = (values: Record<string, unknown>) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');

/** A coordinator that does no work on rows, and one worker. `lake` is an Iceberg catalog in a folder, and `memory` can only insert. */
export async function startTrino() {
  const home = fromConda('trino-server', join('opt', 'trino-server', 'lib'));
  if (!home) return undefined;
  const [trino, processes] = [join(home, 'opt', 'trino-server'), new Processes()];
  const { folder } = processes;
  mkdirSync(join(folder, 'plugin'));
  for (const plugin of ['iceberg', 'memory'])
    symlinkSync(join(trino, 'plugin', plugin), join(folder, 'plugin', plugin));
  writeFiles(folder, {
    'catalog/memory.properties': properties({ 'connector.name': 'memory' }),
    'catalog/lake.properties': properties({
      'connector.name': 'iceberg',
      'iceberg.catalog.type': 'TESTING_FILE_METASTORE',
      'hive.metastore.catalog.dir': pathToFileURL(join(folder, 'lake')),
      'iceberg.extended-statistics.enabled': false,
    }),
  });
  const ports = { coordinator: await freePort(), worker: await freePort() };
  for (const [node, port] of Object.entries(ports)) {
    const own =
      node === 'coordinator'
        ? { coordinator: true, 'node-scheduler.include-coordinator': false }
        : { coordinator: false };
    writeFiles(folder, {
      [`${node}.properties`]: properties({
        ...own,
        'node.id': node,
        'node.environment': 'test',
        'node.bind-ip': '127.0.0.1',
        'node.internal-address': '127.0.0.1',
        'http-server.http.port': port,
        'http-server.log.enabled': false,
        'discovery.uri': `http://127.0.0.1:${ports.coordinator}`,
        'plugin.dir': join(folder, 'plugin'),
        'catalog.config-dir': join(folder, 'catalog'),
      }),
    });
    const quick = [
      '-Xmx2G',
      '-XX:TieredStopAtLevel=1',
      '-XX:ReservedCodeCacheSize=512M',
      '-XX:+UseG1GC',
      '-Xshare:auto',
      '-Djdk.attach.allowAttachSelf=true',
    ];
    processes.start(
      join(home, 'bin', 'java'),
      ...quick,
      '-cp',
      join(trino, 'lib', '*'),
      `-Dconfig=${node}.properties`,
      'io.trino.server.TrinoServer',
    );
  }
  const settings = {
    type: 'trino',
    host: '127.0.0.1',
    port: ports.coordinator,
    catalog: 'lake',
    schema: 'information_schema',
    user: 'etl',
  };
  await processes.until(async () =>
    assert.deepEqual(await ask(settings, "select count(*) from system.runtime.nodes where state = 'active'"), [['2']]),
  );
  return serverOf(settings, { stop: () => processes.stop() }, 'schema');
}
