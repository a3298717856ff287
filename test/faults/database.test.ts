import assert from 'node:assert/strict';
import { CLI } from '../../scripts/paths';
import { eventually, start } from '../support/command-line';
import { tableFile } from '../support/flows';
import { cannotRun } from '../support/needs';
import { listening, relayTo } from '../support/relay';
import { Sandbox, table } from '../support/sandbox';
import { useServer } from '../support/servers';
import { startPostgres } from '../support/servers/postgres';
import { differences, NIGHTLY, outcomeOf, soundOutcomeOf } from './nightly';

const RECOVER = { recover: true };
const PROJECT = {
  ...tableFile('t', 'n int'),
  'Job.job.yaml': 'steps: [{ try: [{ run: Flow }], catch: [{ do: [{ run: Flow }] }] }]',
  'Flow.dataflow.yaml': `
    steps:
      Row: { type: row_generation }
      One: { type: query, from: Row, select: { n: 1 } }
      Load: { type: target, from: One, table: DWH.t }
      Copy: { type: target, from: One, file: all.csv, mode: append }`,
};

async function assertLoadedOnce(project: Sandbox) {
  assert.deepEqual([await project.query('select n from t'), project.read('all.csv')], [table('1'), 'n\n1\n']);
}

for (const name of ['postgres', 'mysql'] as const)
  describe(`a connection to ${name} that is lost`, () => {
    const fresh = useServer(name);
    for (const moment of ['before', 'after'] as const)
      it(`${moment} the server has got the commit leaves the rows and files to a recovery`, async () => {
        const project = await fresh(PROJECT);
        const via = (more: object) =>
          project.write({ 'DWH.datastore.yaml': JSON.stringify({ ...project.settings, ...more }) });
        const relay = relayTo(
          project.settings,
          (piece) => project.has('all.csv') && piece.includes('COMMIT') && moment,
        );
        await listening(relay, async (port) =>
          assert.match(await via({ port }).failure('Job'), /was lost.* may have been committed\. Go on with --recover/),
        );
        await via({}).run('Job', RECOVER);
        await assertLoadedOnce(project);
      });
  });

describe('PostgreSQL', function () {
  this.timeout(300_000);
  const fresh = useServer('postgres');
  const killedWhen = async (project: Sandbox, isDue: () => Promise<boolean>) => {
    const { child, finished } = start(process.execPath, [CLI, 'run', 'Job'], project.folder);
    await eventually(isDue).finally(() => child.kill('SIGKILL'));
    await finished;
  };
  const sleepers =
    "select count(*) from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";

  it("does not go on with a killed run's statement", async () => {
    const flow = PROJECT['Flow.dataflow.yaml'].replace('DWH.t', '$&, after: select pg_sleep(1000)');
    const project = await fresh({ ...PROJECT, 'Flow.dataflow.yaml': flow });
    await killedWhen(project, async () => (await project.query(sleepers))[0][0] === '1');
    await project.write(PROJECT).run('Job', RECOVER);
    await assertLoadedOnce(project);
  });

  it("is waited for while it is still committing a killed run's rows", async () => {
    const project = await fresh(PROJECT);
    await project.run('Job');
    project.remove('all.csv');
    await project.query(`truncate t;
      create function slow() returns trigger language plpgsql as
        $$ begin set client_connection_check_interval = 0; perform pg_sleep(1.5); return null; end $$;
      create function defer() returns trigger language plpgsql as $$ begin set constraints all deferred; return null; end $$;
      create trigger defer before update on rowline_commits_v1 execute function defer();
      create constraint trigger slow after update on rowline_commits_v1 initially deferred for each row execute function slow()`);
    await killedWhen(project, async () => (await project.query(sleepers))[0][0] === '1');
    assert.match((await project.run('Job', RECOVER)).texts('note').join(), /Flow had finished/);
    await assertLoadedOnce(project);
  });

  it('may be restarted under a job, which is then recovered', async function () {
    const server = (await startPostgres()) ?? cannotRun(this, 'no postgres server can be installed here.');
    try {
      const made = async () => new Sandbox({ ...NIGHTLY, 'DWH.datastore.yaml': JSON.stringify(await server.fresh()) });
      const [sound, project] = [await made(), await made()];
      await sound.run('Nightly');
      const { output, finished } = start(process.execPath, [CLI, 'run', 'Nightly'], project.folder);
      await eventually(() => output.stderr.includes('Close_Day finished'));
      await server.restart();
      const { status, stderr } = await finished;
      assert.deepEqual(
        [status, /error: .*(connection to DWH was lost|DWH cannot connect)/.test(stderr)],
        [1, true],
        stderr,
      );
      await project.run('Nightly', RECOVER);
      assert.deepEqual(differences(await outcomeOf(project), await soundOutcomeOf(sound)), []);
    } finally {
      await server.stop();
    }
  });
});

describe('a DuckDB file whose making was cut short', () => {
  it('is made again, but a file of another kind is left alone', async () => {
    for (const start of ['', '\0\0\0\0\0\0\0\0DUCK'.padEnd(4096, '\0')]) {
      const project = new Sandbox({ ...PROJECT, 'dwh.duckdb': start });
      await project.run();
      await assertLoadedOnce(project);
    }
    const other = new Sandbox({ ...PROJECT, 'dwh.duckdb': 'my notes' });
    assert.match(await other.failure(), /DWH cannot be opened/);
    assert.equal(other.read('dwh.duckdb'), 'my notes');
  });
});
