import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { eventually, start } from '../support/command-line';
import { tableFile } from '../support/flows';
import { cannotRun } from '../support/needs';
import { refused, Sandbox, table } from '../support/sandbox';
import { useServer } from '../support/servers';

/** It numbers its rows on from the table's, and waits in the middle while there is a file `hold`. */
const PROJECT = {
  ...tableFile('t', 'id int'),
  hold: '',
  'held.function.yaml': `returns: int\nscript: print('held'); while (file_exists('hold') = 1) sleep(20); return 1;`,
  'Job.job.yaml': 'steps: [{ run: Flow }]',
  'Flow.dataflow.yaml': `
    steps:
      Rows: { type: row_generation, count: 2 }
      New: { type: query, from: Rows, where: held() = 1, select: { id: "cast(NULL, 'int')" } }
      Keyed: { type: key_generation, from: New, table: DWH.t, column: id }
      Load: { type: target, from: Keyed, table: DWH.t }
      Copy: { type: target, from: Keyed, file: all.csv, mode: append }`,
};

for (const name of ['duckdb', 'postgres'] as const)
  describe(`two runs of one job on ${name}`, () => {
    const fresh = useServer(name);
    let project: Sandbox;
    let runs: ReturnType<typeof start>[];

    beforeEach(async () => {
      project = await fresh(PROJECT);
      const run = () => start(process.execPath, [CLI, 'run', 'Job'], project.folder);
      runs = [run()];
      await eventually(() => runs[0].output.stdout, 'the first run');
      runs.push(run());
      await eventually(() => runs[1].output.stderr.includes('Flow waits for Flow of run 1, which loads'), 'the second');
    });
    afterEach(() => Promise.all(runs.map(({ child, finished }) => (child.kill('SIGKILL'), finished))));

    async function assertLoaded(...ids: string[]) {
      assert.deepEqual(await project.query('select id from t order by id'), table(...ids));
      assert.equal(project.read('all.csv'), ['id', ...ids, ''].join('\n'));
      assert.deepEqual(
        [project.list('.').filter((file) => file.endsWith('.tmp')), project.list('.rowline/holdings_v1')],
        [[], []],
      );
    }

    it('take turns at its targets', async () => {
      project.remove('hold');
      for (const { status, stderr } of await Promise.all(runs.map(({ finished }) => finished)))
        assert.equal(status, 0, stderr);
      await assertLoaded('1', '2', '3', '4');
    });

    it('do not wait for one that is killed', async () => {
      runs[0].child.kill('SIGKILL');
      await runs[0].finished;
      project.remove('hold');
      assert.equal((await runs[1].finished).status, 0);
      await assertLoaded('1', '2');
    });
  });

describe('a run that is killed right after its commit', () => {
  it('is not loaded again by its recovery, though a run beside it has committed the same step since', async () => {
    const project = new Sandbox({
      ...PROJECT,
      'Job.job.yaml': `
        variables: { $g_Id: int }
        steps: [{ script: if ($g_Id = 1) held(); }, { run: Flow, with: { $p_Id: $g_Id } }]`,
      'Flow.dataflow.yaml': `
        parameters: { $p_Id: int }
        steps:
          Row: { type: row_generation }
          New: { type: query, from: Row, select: { id: $p_Id } }
          Load: { type: target, from: New, table: DWH.t }`,
    });
    const first = start(process.execPath, [CLI, 'run', 'Job', '--set', 'g_Id=1'], project.folder);
    try {
      await eventually(() => first.output.stdout, 'the first run');
      const dying = ['--require', require.resolve('../support/die-at-commit.cjs'), CLI, 'run', 'Job'];
      const second = start(process.execPath, [...dying, '--set', 'g_Id=2'], project.folder, { DIE: 'after' });
      assert.notEqual((await second.finished).status, 0);
    } finally {
      project.remove('hold');
    }
    assert.equal((await first.finished).status, 0);
    await project.run('Job', { recover: true });
    assert.deepEqual(await project.query('select id from t order by id'), table('1', '2'));
  });
});

describe('a run that is killed while it adds to a file', () => {
  const adding = (n: number) => `
    steps:
      Row: { type: row_generation }
      New: { type: query, from: Row, select: { n: ${n} } }
      Copy: { type: target, from: New, file: all.csv, mode: append }`;

  for (const [what, files, left, expected] of [
    ['that it has made', {}, 'n\n1\n', 'n\n1\n2\n'],
    ['that has none of its rows yet', { 'all.csv': 'n\n0\n' }, 'n\n0\n', 'n\n0\n2\n'],
  ] as const)
    it(`${what} is not recovered at the cost of another run's rows`, async () => {
      const project = new Sandbox({ 'One.dataflow.yaml': adding(1), 'Two.dataflow.yaml': adding(2), ...files });
      const args = ['--require', require.resolve('../support/die-at-commit.cjs'), CLI, 'run', 'One'];
      assert.notEqual((await start(process.execPath, args, project.folder, { DIE: 'after' }).finished).status, 0);
      await project.write({ 'all.csv': left }).run('Two');
      await refused(
        project.run('One', { recover: true }),
        /adding rows to .*all\.csv, and that file has changed since/,
      );
      assert.equal(project.read('all.csv'), expected);
    });

  describe('with a part of its rows in the file', () => {
    const lines = (rows: number) => `n\n0\n${Array.from({ length: rows }, (_, at) => `${at + 1}\n`).join('')}`;
    async function killedAfter(rows: number) {
      const many = adding(1)
        .replace('row_generation', 'row_generation, count: 5000')
        .replace('n: 1', 'n: gen_row_num()');
      const project = new Sandbox({ 'One.dataflow.yaml': many, 'Two.dataflow.yaml': adding(2), 'all.csv': lines(0) });
      const args = ['--require', require.resolve('../support/die-at-commit.cjs'), CLI, 'run', 'One'];
      await start(process.execPath, args, project.folder, { DIE: 'after' }).finished;
      assert.equal(project.read('all.csv'), lines(5000));
      return project.write({ 'all.csv': lines(rows) });
    }

    it('is recovered, however few they are', async () => {
      const project = await killedAfter(3);
      await project.run('One', { recover: true });
      assert.equal(project.read('all.csv'), lines(5000));
    });

    it('is warned of by a run that starts afresh, which leaves no temporary file', async () => {
      const project = await killedAfter(3);
      assert.match(
        (await project.run('One')).texts('warning').join(),
        /Run 1 died while it was adding rows to .*all\.csv/,
      );
      assert.deepEqual(
        project.list('.').filter((file) => file.endsWith('.tmp')),
        [],
      );
    });

    it("keeps another run's rows that follow many of them", async () => {
      const project = await killedAfter(3000);
      await project.run('Two');
      await refused(project.run('One', { recover: true }), /that file has changed since/);
      assert.equal(project.read('all.csv'), `${lines(3000)}2\n`);
    });
  });
});

describe('a DuckDB file that is removed while it is loaded', () => {
  it('fails the load, and does not take the rows with it', async function () {
    if (process.platform === 'win32') cannotRun(this, 'Windows does not remove a file that is open.');
    const project = new Sandbox(PROJECT);
    const { output, finished } = start(process.execPath, [CLI, 'run', 'Job'], project.folder);
    await eventually(() => output.stdout, 'the run');
    project.remove('dwh.duckdb');
    project.remove('hold');
    assert.match((await finished).stderr, /dwh\.duckdb was removed while DWH had it open/);
    assert.equal(project.has('all.csv'), false);
  });
});

describe('a run that is suspended while its file takes its place', () => {
  for (const mode of ['append', 'replace'])
    it(`changes nothing when it wakes after its recovery, with ${mode}`, async function () {
      if (process.platform === 'win32') cannotRun(this, 'Windows has no signal that suspends a process.');
      const project = new Sandbox({
        'all.csv': 'n\n0\n',
        'One.dataflow.yaml': `
          steps:
            Row: { type: row_generation }
            New: { type: query, from: Row, select: { n: 1 } }
            Copy: { type: target, from: New, file: all.csv, mode: ${mode} }`,
      });
      const args = ['--require', require.resolve('../support/die-at-commit.cjs'), CLI, 'run', 'One'];
      const { child, output, finished } = start(process.execPath, args, project.folder, { DIE: 'asleep' });
      try {
        await eventually(() => output.stdout, 'the commit');
        utimesSync(join(project.folder, '.rowline/recovery/one.1.jsonl'), 0, 0);
        await project.run('One', { recover: true });
      } finally {
        child.kill('SIGCONT');
      }
      await finished;
      assert.equal(project.read('all.csv'), mode === 'append' ? 'n\n0\n1\n' : 'n\n1\n');
      assert.match(output.stderr, /another has recovered it/);
    });
});
