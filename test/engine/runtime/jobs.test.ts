import assert from 'node:assert/strict';
import { readRunLog } from '../../../engine/workspace/run-log';
import { refused, Sandbox, table } from '../../support/sandbox';

describe('a job', () => {
  const nested = () =>
    new Sandbox({
      'rowline.yaml': `
        version: 1
        parameters: { $$Site: test }
        configurations:
          prod: { parameters: { $$Site: live } }
          other: { datastores: { DWH: prod } }`,
      'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb\nconfigurations: { prod: { path: "[$$Site].duckdb" } }',
      'Job.job.yaml': `
        variables:
          $g_N: { type: int, default: 1 + 1 }
          $g_Text: varchar
        steps:
          - script: while ($g_N < 4) $g_N = $g_N + 1;
          - { run: inner, with: { $p_N: $g_N * 10 } }
          - script: print('[$g_N] {$g_Text}');`,
      'Inner.workflow.yaml': `
        parameters: { $p_N: int }
        steps:
          - script: if ($g_Text is null) $g_Text = 'it''s [$p_N]'; else $g_N = 0;
          - run: Flow`,
      'flows/Flow.dataflow.yaml': `
        steps:
          R: { type: row_generation }
          Q: { type: query, from: R, select: { j: job_name(), w: workflow_name(), d: dataflow_name(), n: $g_N, site: $$Site } }
          T: { type: target, from: Q, table: DWH.t, mode: recreate }`,
    });

  it('shares its globals with all that it runs', async () => {
    const sandbox = nested();
    assert.deepEqual((await sandbox.run('job')).printed, ["4 'it''s 40'"]);
    assert.deepEqual(await sandbox.query('from t'), table('Job,Inner,Flow,4,test'));
  });

  it('takes values that are set as text, and never scans them again', async () => {
    const sandbox = nested();
    const { printed } = await sandbox.run('Job', {
      set: [
        ['G_TEXT', "[$g_N]'"],
        ['$$Site', '[$g_N]'],
      ],
    });
    assert.deepEqual(printed, ["0 '[$g_N]'''"]);
    assert.deepEqual(await sandbox.query('select site from t'), table('[$g_N]'));
  });

  it('follows its configuration', async () => {
    const sandbox = nested();
    await sandbox.run('Job', { configuration: 'PROD' });
    await sandbox.run('Job', { configuration: 'other' });
    assert.deepEqual(
      sandbox.list('.').filter((file) => file.endsWith('.duckdb')),
      ['live.duckdb', 'test.duckdb'],
    );
    assert.deepEqual(await sandbox.query('select site from t', { configuration: 'prod' }), table('live'));
  });

  it('refuses what it does not know', async () => {
    await refused(nested().attempt('Job', { configuration: 'prd' }), /'prod'/);
    await refused(nested().attempt('Job', { set: [['g_Txet', '']] }), /'g_Text'/);
    assert.match(await nested().failure('Job', { set: [['g_N', '1.5']] }), /\$g_N.*'1.5'/);
    assert.match(await nested().failure('Inner'), /\$p_N.*--set/);
  });

  it('stops at the statement that fails, and logs its place', async () => {
    const sandbox = new Sandbox({
      'Job.job.yaml': `
        variables: { $g: varchar(2) }
        steps:
          - script: |
              print('before');
              $g = job_name();
              print('after');`,
    });
    const { printed, error } = await sandbox.attempt('Job');
    assert.deepEqual(printed, ['before']);
    assert.match(error, /^Job.job.yaml:5:\d+: .*'Job' has 3 characters/);
    assert.deepEqual(
      readRunLog(sandbox.folder).map(({ kind }) => kind),
      ['run', 'start', 'print', 'error', 'end'],
    );
  });

  it('can be cancelled in an endless loop', async () => {
    const sandbox = new Sandbox({ 'Job.job.yaml': 'steps: [{ script: while (1 = 1) begin end }]' });
    assert.equal((await sandbox.attempt('Job', { signal: AbortSignal.timeout(100) })).status, 'cancelled');
  });
});

describe('an error in a dataflow', () => {
  it('names the column whose value overflows', async () => {
    const sandbox = new Sandbox({
      'Flow.dataflow.yaml': `
        steps:
          R: { type: row_generation, count: 5 }
          Q:
            type: query
            from: R
            select:
              fine: DI_ROW_ID + 1
              huge: DI_ROW_ID * 4611686018427387904
              good: DI_ROW_ID * 2
          T: { type: target, from: Q, file: out.csv }`,
    });
    assert.match(await sandbox.failure(), /^Flow.dataflow.yaml:8:\d+: Step Q, column huge: Overflow/);
  });
});

describe('a preview', () => {
  it('reads a missing table as empty, and changes nothing', async () => {
    const sandbox = new Sandbox({
      'DWH.t.table.yaml': 'create: true\ncolumns: { id: int }',
      'Flow.dataflow.yaml': 'steps: { S: { type: source, table: DWH.t }, T: { type: target, from: S, file: out.csv } }',
    });
    const before = sandbox.list('.');
    assert.deepEqual(await sandbox.rows('T'), []);
    assert.deepEqual(sandbox.list('.'), before);
  });
});

describe('a run log', () => {
  const VERSION_1 = [
    '{"time":"2026-01-01T00:00:00.000Z","kind":"run","version":1,"run":7,"object":"Flow"}',
    '{"time":"2026-01-01T00:00:01.000Z","kind":"finish","object":"Flow","seconds":1,"links":[{"link":"T","rows":3,"target":"DWH.t"}]}',
  ];

  it('of version 1 opens, also if its last line was never finished', () => {
    const sandbox = new Sandbox({ '.rowline/runs/7.jsonl': `${VERSION_1.join('\n')}\n{"time":` });
    assert.deepEqual(
      readRunLog(sandbox.folder),
      VERSION_1.map((line) => JSON.parse(line)),
    );
  });

  it('of a later version is refused', () => {
    const sandbox = new Sandbox({ '.rowline/runs/7.jsonl': `${VERSION_1[0].replace(':1,', ':99,')}\n` });
    assert.throws(() => readRunLog(sandbox.folder), /Update Rowline/);
  });
});
