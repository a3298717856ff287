import assert from 'node:assert/strict';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { rowline, start } from '../support/command-line';
import { flowOver, tableFile } from '../support/flows';
import { temporaryFolder } from '../support/folders';
import { useMailServer } from '../support/mail-server';
import { Sandbox } from '../support/sandbox';

describe('the command line', () => {
  it('has help for every command', async () => {
    for (const command of ['init', 'validate', 'run', 'preview', 'query', 'log', 'lsp']) {
      const { status, stdout } = await rowline('.', command, '--help');
      assert.deepEqual([status, stdout.startsWith(`Usage: rowline ${command}`)], [0, true]);
    }
  });

  it('exits with 2 on wrong usage, and with 1 outside a project', async () => {
    const folder = temporaryFolder();
    for (const args of [
      ['rum'],
      ['run'],
      ['run', 'A', '--memory', 'lots'],
      ['preview', 'A'],
      ['run', 'A', '--set', 'x'],
    ]) {
      const { status, stdout } = await rowline(folder, ...args);
      assert.deepEqual([status, stdout], [2, '']);
    }
    const { status, stderr } = await rowline(folder, 'validate');
    assert.equal(status, 1);
    assert.match(stderr, /^error: There is no rowline.yaml .*rowline init.*\n$/);
  });

  it('makes a project that runs from any folder inside it, and never over another', async () => {
    const folder = temporaryFolder();
    assert.equal((await rowline(folder, 'init', 'shop')).status, 0);
    assert.equal((await rowline(folder, 'init', 'shop')).status, 1);
    const ran = await rowline(join(folder, 'shop', 'flows'), 'run', 'load_shop', '--set', 'g_Since=2026-02-01');
    assert.deepEqual([ran.status, ran.stdout], [0, 'The revenue since 01 Feb 2026 is in DWH.revenue.\n']);
    const { stdout } = await rowline(folder, 'log', '--monitor', '--project', 'shop');
    assert.match(stdout, /^dataflow,link,rows,.*\nLoad_Sales,Orders,8,.*\nLoad_Sales,Orders.rejects,1,/);
  });

  it('prints problems with their places, and runs nothing that has one', async () => {
    const sandbox = new Sandbox({ 'jobs/Job.job.yaml': "steps:\n  - script: print('a'); prnt('b');\n" });
    const problem = /^jobs\/Job.job.yaml:2:25: error unknown-function: .*'print'/;
    const validated = await rowline(sandbox.folder, 'validate');
    assert.match(validated.stdout, problem);
    const ran = await rowline(sandbox.folder, 'run', 'Job');
    assert.match(ran.stderr, problem);
    assert.deepEqual([validated.status, ran.status, ran.stdout], [1, 1, '']);
    assert.equal(JSON.parse((await rowline(sandbox.folder, 'validate', '--json')).stdout)[0].column, 25);
  });

  it("shows an earlier run's errors", async () => {
    const { folder } = new Sandbox({ 'Job.job.yaml': 'variables: { $n: int }\nsteps: [{ script: print(1 / $n); }]' });
    assert.equal((await rowline(folder, 'run', 'Job', '--set', 'n=0')).status, 1);
    assert.equal((await rowline(folder, 'run', 'Job', '--set', 'n=1')).status, 0);
    assert.match((await rowline(folder, 'log', '1', '--errors')).stdout, /Job.job.yaml:2:\d+,.*Division by zero/);
    assert.doesNotMatch((await rowline(folder, 'log', '--errors')).stdout, /Division/);
  });

  it("shows each link's state, each target's changes, each statement's time and the errors that were caught", async () => {
    const sandbox = flowOver(
      { In: ['id int', '1', '2', '3'] },
      'Load: { type: target, from: In, table: DWH.t, mode: upsert }',
      {
        ...tableFile('t', 'id int', ['id']),
        'Job.job.yaml': `
        steps:
          - { run: Flow }
          - { script: "sql('DWH', 'delete from t where id = 3');" }
          - { run: Flow }
          - { script: file_delete('In.csv'); }
          - { try: [{ run: Flow }], catch: [{ do: [] }] }`,
      },
    );
    assert.match(
      (await rowline(sandbox.folder, 'run', 'Job', '--trace-rows', '1')).stderr,
      /^Flow.In: id: 1\nFlow.Load: id: 1\n/,
    );
    const log = async (view: string) =>
      (await rowline(sandbox.folder, 'log', view)).stdout.replace(/\b\d+\.\d{3}\b/g, 's');
    assert.deepEqual((await log('--monitor')).split('\n').toSpliced(1, 2), [
      'dataflow,link,rows,target,seconds,state,inserts,updates,deletes,statements',
      'Flow,In,3,,s,done,,,,check s query s',
      'Flow,Load,3,DWH.t,s,done,1,2,0,query s keys s update s insert s commit s',
      'Flow,In,,,s,undone,,,,check s',
      'Flow,Load,,,s,undone,,,,',
      '',
    ]);
    assert.match(await log('--errors'), /,Flow,file_access,Flow.dataflow.yaml:2:\d+,.*In.csv.*,true\n$/);
  });

  describe('with the parts that it loads only when they are needed', () => {
    const { mails, settings } = useMailServer();

    it('reads a Japanese encoding, and sends a mail', async () => {
      const { folder } = new Sandbox({
        ...settings(),
        'In.format.yaml': 'encoding: shift_jis\ncolumns: { a: varchar }',
        'in.csv': Buffer.from('610a82a00a', 'hex'),
        'Flow.dataflow.yaml': 'steps: { In: { type: source, file: in.csv, format: In } }',
        'Job.job.yaml': `steps: [{ script: "smtp_to('a@example.com', 'Hi', '');" }]`,
      });
      assert.equal((await rowline(folder, 'preview', 'Flow.In')).stdout, 'a\nあ\n');
      assert.deepEqual([(await rowline(folder, 'run', 'Job')).status, mails.length], [0, 1]);
    });
  });

  it('prints rows as CSV or as JSON, with every digit', async () => {
    const { folder } = new Sandbox();
    const sql = "select 9007199254740993 as n, 2.50 as d, '' as empty, null as nothing, 'a,\"b' as s";
    assert.equal(
      (await rowline(folder, 'query', 'DWH', sql)).stdout,
      'n,d,empty,nothing,s\n9007199254740993,2.50,"",,"a,""b"\n',
    );
    const { stdout } = await rowline(folder, 'query', 'DWH', sql, '--json');
    assert.equal(stdout, '[\n  {"n": 9007199254740993, "d": 2.50, "empty": "", "nothing": null, "s": "a,\\"b"}\n]\n');
  });

  it('prints no infinity as a date', async () => {
    const sql = `select '-infinity'::date a, 'infinity'::date b, 'infinity'::timestamptz c, '-infinity'::timestamp_s d,
      '-infinity'::timestamp e, date '9999-12-31' f`;
    assert.equal(
      (await rowline(new Sandbox().folder, 'query', 'DWH', sql)).stdout,
      'a,b,c,d,e,f\n-infinity,infinity,infinity,-infinity,-infinity,9999-12-31\n',
    );
  });

  it('previews 100 rows, and says that there are more', async () => {
    const { folder } = new Sandbox({ 'Flow.dataflow.yaml': 'steps: { R: { type: row_generation, count: 101 } }' });
    const { stdout, stderr } = await rowline(folder, 'preview', 'Flow.R');
    assert.deepEqual([stdout.trim().split('\n').at(-1), /--limit/.test(stderr)], ['99', true]);
    assert.match((await rowline(folder, 'preview', 'Flow.RR')).stderr, /Did you mean 'R'/);
  });

  it('gives the same values in any time zone and locale', async () => {
    const script =
      "print(cast('2024-03-10 02:30:00', 'datetime') + 1 || ' ' || to_char(cast('2024-05-01', 'date'), 'Month') || ' ' || upper('i') || 1234.5);";
    const { folder } = new Sandbox({ 'Job.job.yaml': JSON.stringify({ steps: [{ script }] }) });
    const { stdout } = await start(process.execPath, [CLI, 'run', 'Job'], folder, {
      TZ: 'America/New_York',
      LC_ALL: 'tr_TR.UTF-8',
    }).finished;
    assert.equal(stdout, '2024-03-11 02:30:00 May I1234.5\n');
  });

  it('reads a file that is large enough for several threads, and finds its one bad row', async () => {
    const rows = `7,${'x'.repeat(97)}\n`.repeat(350_000);
    const sandbox = new Sandbox({
      'F.format.yaml': 'columns: { n: int, s: varchar }',
      'Flow.dataflow.yaml':
        'steps: { In: { type: source, file: in.csv, format: F }, Q: { type: query, from: In, select: { n: sum(n) } } }',
      'in.csv': `n,s\n${rows}1,a\n`,
    });
    assert.equal((await rowline(sandbox.folder, 'preview', 'Flow.Q')).stdout, `n\n${7 * 350_000 + 1}\n`);
    sandbox.write({ 'in.csv': `n,s\n${rows}1.7,a\n` });
    assert.match((await rowline(sandbox.folder, 'preview', 'Flow.Q')).stderr, /in.csv:350002: n: '1.7'/);
  });
});
