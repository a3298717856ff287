import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { eventually, rowline, start } from '../support/command-line';
import { listening, relayTo } from '../support/relay';
import { Sandbox, table } from '../support/sandbox';
import { available, useServer, type Project } from '../support/servers';
import { startPostgres } from '../support/servers/postgres';
import { inEnvironment, type Settings } from '../support/servers/server';
import { fill, flow, json, loading, stored } from './kit';

const ITEM = { id: 'int', name: 'varchar(40)' };
const RUNNING: Record<string, [slow: string, count: string]> = {
  postgres: [
    'select pg_sleep(100), 1 as n',
    "select count(*) from pg_stat_activity where state = 'active' and query like '%pg_' || 'sleep(100)%'",
  ],
  mysql: [
    'select sleep(100) as n',
    "select count(*) from information_schema.processlist where info like concat('%sle', 'ep(100)%')",
  ],
  trino: [
    'select count(*) as n from unnest(sequence(1, 9999)) a(x), unnest(sequence(1, 9999)) b(y), unnest(sequence(1, 9999)) c(z) where x + y = z * rand()',
    "select count(*) from system.runtime.queries where state = 'RUNNING' and query like '%z * ' || 'rand()%'",
  ],
};

function withSettings(project: Project, more: Settings = {}) {
  return project.write({ 'DWH.datastore.yaml': json({ ...project.settings, ...more }) });
}

async function errorOf(project: Sandbox) {
  const { events, error } = await project.attempt();
  return `${events.flatMap((event) => (event.kind === 'error' ? [event.class] : [])).join()}: ${error}`;
}

for (const name of available('postgres', 'mysql', 'sqlserver', 'trino')) {
  describe(`a fault on ${name}`, function () {
    this.timeout(300_000);
    const fresh = useServer(name);
    let project: Project;
    before(async () => fill((project = await fresh()), 'item', ITEM, table('1,one'), ['id']));
    beforeEach(() => loading(project, 'item', ITEM, table('2,two'), { mode: 'replace' }));
    afterEach(async () => assert.deepEqual(await stored(withSettings(project), 'item'), table('1,one')));

    if (name !== 'trino') {
      it('names a refused login, and shows the password nowhere', async () => {
        const password = 'wrong-Pa55word';
        assert.match(
          await errorOf(withSettings(project, { password: inEnvironment(password) })),
          /^connection: .*DWH cannot connect to .*(denied|failed)/,
        );
        const said = [
          await rowline(project.folder, 'run', 'Flow', '--json'),
          await rowline(project.folder, 'explain', 'Flow'),
        ];
        const kept = readdirSync(join(project.folder, '.rowline'), { recursive: true, encoding: 'utf8' })
          .map((file) => join(project.folder, '.rowline', file))
          .filter((path) => statSync(path).isFile());
        assert.ok(kept.length > 0);
        assert.ok(!json([said, kept.map((path) => readFileSync(path, 'utf8'))]).includes(password));
      });
    }

    it('gives up on a server that does not answer', () =>
      listening(
        () => undefined,
        async (port) =>
          assert.match(
            await errorOf(withSettings(project, { port, timeout: 1 })),
            /^connection: .*No answer came within 1 s/,
          ),
      ));

    // Trino's answers name its own address, which leads past the relay.
    if (name !== 'trino') {
      it('loads nothing over a connection that is cut on the way', () =>
        listening(
          relayTo(project.settings, (_, from) => from.bytesRead > 500_000 && 'after'),
          async (port) => {
            flow(withSettings(project, { port, host: '127.0.0.1' }), {
              Many: { type: 'row_generation', count: 200_000 },
              Items: { type: 'query', from: 'Many', select: { id: "cast(DI_ROW_ID, 'int')", name: "'some name'" } },
              Load: { type: 'target', from: 'Items', table: 'DWH.item', mode: 'replace' },
            });
            assert.match(await errorOf(project), /^connection: .*Step Load: The connection to DWH was lost/);
          },
        ));
    }

    if (name in RUNNING) {
      const [sql, count] = RUNNING[name];
      const slow = () =>
        flow(project, {
          Slow: { type: 'source', datastore: 'DWH', sql, columns: { n: 'bigint' } },
          Items: { type: 'query', from: 'Slow', select: { id: "cast(n, 'int')" } },
          Load: { type: 'target', from: 'Items', table: 'DWH.item', mode: 'replace' },
        });
      const isRunning = async () => (await withSettings(project).query(count))[0][0] !== '0';

      it('stops a statement on the server when the run is cancelled', async () => {
        const controller = new AbortController();
        const running = slow().attempt('Flow', { signal: controller.signal });
        await eventually(isRunning);
        controller.abort();
        assert.equal((await running).status, 'cancelled');
        await eventually(async () => !(await isRunning()));
      });

      it("stops one after the datastore's query_timeout", async () => {
        slow();
        assert.match(await errorOf(withSettings(project, { query_timeout: 4 })), /^database: .*stopped after 4 s/);
        await eventually(async () => !(await isRunning()));
      });
    }

    if (name !== 'trino') {
      it('loads once when a job is killed right after its commit, and recovered', async () => {
        const own = await fresh({ 'Job.job.yaml': 'steps: [{ run: Flow }]' });
        await fill(own, 'log', ITEM, table('1,one'));
        const args = ['--require', require.resolve('../support/die-at-commit.cjs'), CLI, 'run', 'Job'];
        assert.notEqual((await start(process.execPath, args, own.folder, { DIE: 'after' }).finished).status, 0);
        assert.equal((await rowline(own.folder, 'run', 'Job', '--recover')).status, 0);
        assert.deepEqual(await stored(own, 'log'), table('1,one', '1,one'));
      });
    }
  });
}

describe('TLS', function () {
  this.timeout(300_000);
  useServer('postgres');

  it('takes only a certificate that is trusted and names the host', async () => {
    let certificate = '';
    const server = (await startPostgres(({ folder }) => {
      certificate = join(folder, 'server.crt');
      const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
      spawnSync(
        'openssl',
        ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', 'server.key', '-out', certificate, ...subject],
        { cwd: folder },
      );
      chownSync(join(folder, 'server.key'), statSync(folder).uid, statSync(folder).gid);
      return ['ssl=on', `ssl_cert_file=${certificate}`, `ssl_key_file=${join(folder, 'server.key')}`];
    }))!;
    try {
      const settings = await server.fresh();
      const isEncrypted = (more: Settings) =>
        new Sandbox({ 'DWH.datastore.yaml': json({ ...settings, ...more }) }).query(
          'select ssl from pg_stat_ssl where pid = pg_backend_pid()',
        );
      await assert.rejects(
        isEncrypted({ tls: 'verify' }),
        /Self.signed certificate.*See the datastore's 'tls' and 'certificate'/,
      );
      await assert.rejects(isEncrypted({ tls: 'verify', certificate, host: 'localhost' }), /does not match/);
      for (const more of [{ tls: 'verify', certificate }, { tls: 'encrypt' }])
        assert.deepEqual(await isEncrypted(more), table('true'));
      assert.deepEqual(await isEncrypted({}), table('false'));
    } finally {
      await server.stop();
    }
  });
});

describe('an odbc datastore without its package', () => {
  it('says how to install it', async () => {
    const project = new Sandbox({ 'DWH.datastore.yaml': 'type: odbc\nconnection: DSN=Sales' });
    await assert.rejects(project.query('select 1'), /npm install odbc/);
  });
});

describe('a run that is wholly pushed', function () {
  this.timeout(300_000);
  const fresh = useServer('postgres');

  it('does not load DuckDB', async () => {
    const project = await fresh({
      'spy.cjs':
        "process.on('exit', () => console.log(Object.keys(require.cache).some((file) => file.endsWith('duckdb.node'))));",
    });
    for (const name of ['given', 'copied']) await fill(project, name, ITEM, table('1,one'));
    flow(project, {
      Given: { type: 'source', table: 'DWH.given' },
      Load: { type: 'target', from: 'Given', table: 'DWH.copied' },
    });
    const loadsIt = async (...flags: string[]) =>
      (
        await start(process.execPath, ['--require', './spy.cjs', CLI, 'run', 'Flow', ...flags], project.folder).finished
      ).stdout.trim();
    assert.deepEqual([await loadsIt(), await loadsIt('--no-pushdown')], ['false', 'true']);
    assert.deepEqual(await stored(project, 'copied'), table('1,one', '1,one', '1,one'));
  });
});
