import assert from 'node:assert/strict';
import { appendFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { askToAbort, recentRuns } from '../../../engine/workspace/history';
import { detailOf } from '../../../engine/workspace/run-detail';
import { allRuns, latestRunOf, logPath } from '../../../engine/workspace/run-log';
import { CLI } from '../../../scripts/paths';
import { eventually, rowline, start } from '../../support/command-line';
import { Sandbox } from '../../support/sandbox';

const FILES = {
  'In.format.yaml': 'columns: { id: int, price: int }',
  'in.csv': 'id,price\n1,5\n2,-1\n3,-2\n4,\n',
  'Flow.dataflow.yaml': `
    steps:
      In: { type: source, file: in.csv, format: In }
      Checked:
        type: validation
        from: In
        rules: { Positive: { check: price > 0 }, Known: { check: id < 9 }, Given: { check: price is not null, on_fail: pass } }
      Good: { type: target, from: Checked.pass, file: good.csv }
      Bad: { type: target, from: Checked.fail, file: bad.csv }
    audit: { labels: { $Bad: { count: Bad } }, rules: [{ check: $Bad < 9 }, { check: $Bad = 0, on_fail: warn }] }`,
  'Job.job.yaml': `
    variables: { $g_Day: date, $g_Password: varchar, $g_Fetched: { type: varchar, default: get_env('PATH') }, $g_Own: varchar }
    steps: [{ run: Flow }]`,
  'Slow.job.yaml': "steps: [{ script: print('Here'); sleep(60000); }]",
  'Quick.job.yaml': 'steps: [{ script: print(1); }]',
  'Broken.job.yaml': "steps: [{ script: raise_exception('No'); }]",
};
const projectWith = (history = '{}') => new Sandbox({ ...FILES, 'rowline.yaml': `version: 1\nhistory: ${history}` });
const listed = ({ folder }: Sandbox, wanted = {}) =>
  recentRuns(folder, { limit: 20, ...wanted }).map(({ run, status }) => `${run} ${status}`);

describe('the history', () => {
  it('hides what is computed from a secret', async () => {
    const variables =
      '{ $g_Token: varchar, $g_A: { type: varchar, default: $g_Token }, $g_B: { type: varchar, default: $g_A } }';
    const project = projectWith().write({ 'Own.job.yaml': `variables: ${variables}\nsteps: [{ script: print(1); }]` });
    await project.run('Own', { set: [['g_Token', 's3cret']] });
    assert.doesNotMatch(project.read('.rowline/runs/1.jsonl'), /s3cret/);
  });

  it('goes on showing a run as running when a later one of its job has ended', async () => {
    const job = 'variables: { $g_Wait: { type: int, default: 0 } }\nsteps: [{ script: sleep($g_Wait); }]';
    const project = projectWith().write({ 'Own.job.yaml': job });
    const first = project.run('Own', { set: [['g_Wait', '60000']] }).catch(() => undefined);
    await eventually(() => project.has('.rowline/recovery/own.1.jsonl'));
    await project.run('Own');
    assert.ok(project.has('.rowline/recovery/own.1.jsonl'));
    assert.deepEqual(listed(project), ['2 succeeded', '1 running']);
    askToAbort(project.folder, 1);
    await first;
  });

  it("finds a job's latest run behind the damaged log of another", async () => {
    const project = projectWith();
    await project.run('Quick');
    await project.run('Job');
    appendFileSync(logPath(project.folder, 2), 'damaged\n');
    assert.deepEqual(latestRunOf(project.folder, 'quick'), { run: 1, status: 'succeeded' });
    assert.throws(() => latestRunOf(project.folder, 'Job'), /This line is damaged/);
  });

  it('keeps variables, counts, audits and the failures of each rule, and no secret', async () => {
    const project = projectWith('{ sample_rows: 2, hide: [g_Own] }');
    await project.run('Job', {
      set: [
        ['g_Day', '2024-01-02'],
        ['g_Password', 's3cret'],
        ['g_Own', 's3cret'],
      ],
    });
    const { variables, rows, spans, dataflows } = detailOf(project.folder, 1);
    assert.deepEqual(variables, [
      { name: '$g_Day', value: '2024-01-02' },
      { name: '$g_Password' },
      { name: '$g_Fetched' },
      { name: '$g_Own' },
    ]);
    assert.doesNotMatch(project.read('.rowline/runs/1.jsonl'), /s3cret/);
    assert.deepEqual(
      [rows, spans.map(({ object }) => object), dataflows.map(({ object }) => object)],
      [4, ['Job', 'Flow'], ['Flow']],
    );
    assert.deepEqual(
      spans[1].audits?.map(({ holds }) => holds),
      [true, false],
    );
    assert.deepEqual(
      spans[1].failures?.map(({ rule, rows: count, samples }) => [rule, count, samples.join(' ')]),
      [
        ['Positive', 3, '2,-1 3,-2'],
        ['Known', 0, ''],
        ['Given', 1, '4,'],
      ],
    );
  });

  it('does not compute for a sample what a run would not', async () => {
    const project = projectWith().write({
      'Flow.dataflow.yaml': `
        steps:
          In: { type: source, file: in.csv, format: In }
          More: { type: query, from: In, add: { unused: 1 / (id - 2) } }
          Checked: { type: validation, from: More, rules: { Positive: { check: price > 0, on_fail: pass } } }
          Few: { type: query, from: Checked.pass, select: [id] }
          Out: { type: target, from: Few, file: out.csv }`,
    });
    await project.run();
    assert.deepEqual(detailOf(project.folder, 1).spans[0].failures?.[0].columns, ['id', 'price']);
  });

  it('is written by several processes at once', async () => {
    const project = projectWith();
    await Promise.all(Array.from({ length: 6 }, () => rowline(project.folder, 'run', 'Quick')));
    assert.deepEqual(
      listed(project),
      [6, 5, 4, 3, 2, 1].map((run) => `${run} succeeded`),
    );
    assert.match(
      (await rowline(project.folder, 'history', 'quick', '--limit', '1')).stdout,
      /^run,object,started,status,.*\n6,Quick,20.*Z,succeeded,[^\n]*\n$/,
    );
  });

  it('removes what is past its retention, but not what a recovery needs', async () => {
    const project = projectWith('{ keep_runs: 3, keep_for: 2d }');
    await project.failure('Broken');
    for (let round = 0; round < 4; round++) await project.run('Quick');
    assert.deepEqual(allRuns(project.folder), [1, 3, 4, 5]);
    for (const run of [3, 4, 5]) utimesSync(logPath(project.folder, run), 0, Date.now() / 1000 - 3 * 86_400);
    await project.run('Quick');
    assert.deepEqual(listed(project), ['6 succeeded', '1 failed']);
  });

  it("keeps a job's latest success, so that a recovery does not run it again", async () => {
    const project = projectWith('{ keep_runs: 1 }');
    await project.run('Quick');
    for (let round = 0; round < 2; round++) await project.failure('Broken');
    assert.match((await project.run('Quick', { recover: true })).texts('note').join(), /Run 1 .* nothing to recover/);
  });

  it('lists logs of earlier versions, across gaps and beside a damaged one', async () => {
    const old = (run: number) =>
      `{"time":"2024-01-01T00:00:00.000Z","kind":"run","version":1,"run":${run},"object":"Old"}\n{"time":"2024-01-01T00:00:02.000Z","kind":"end","object":"Old","status":"failed","seconds":2}\n`;
    const project = projectWith().write({ '.rowline/runs/7.jsonl': old(7), '.rowline/runs/900.jsonl': old(900) });
    for (let round = 0; round < 2; round++) await project.run('Quick');
    appendFileSync(logPath(project.folder, 901), 'not JSON\n');
    assert.deepEqual(listed(project), ['902 succeeded', '901 unreadable', '900 failed', '7 failed']);
    rmSync(join(project.folder, '.rowline', 'latest-run'));
    assert.deepEqual(listed(project, { status: 'failed', limit: 1 }), ['900 failed']);
  });

  it("aborts another process's run, and tells one that was killed", async () => {
    const project = projectWith();
    const running = async () => {
      const started = start(process.execPath, [CLI, 'run', 'Slow'], project.folder);
      await eventually(() => started.output.stdout.includes('Here'));
      return started;
    };
    const first = await running();
    assert.deepEqual(listed(project), ['1 running']);
    askToAbort(project.folder, 1);
    assert.equal((await first.finished).status, 1);
    const second = await running();
    second.child.kill('SIGKILL');
    await second.finished;
    assert.deepEqual(listed(project), ['2 killed', '1 cancelled']);
    assert.throws(() => askToAbort(project.folder, 2), /Run 2 is not running/);
  });
});
