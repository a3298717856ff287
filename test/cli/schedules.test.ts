import assert from 'node:assert/strict';
import { recentRuns } from '../../engine/workspace/history';
import { readRunLog } from '../../engine/workspace/run-log';
import { CLI } from '../../scripts/paths';
import { eventually, rowline } from '../support/command-line';
import { example } from '../support/examples';
import { useMailServer } from '../support/mail-server';
import { useReceiver } from '../support/receiver';
import { Sandbox } from '../support/sandbox';
import { listening } from '../support/serving';

describe('schedules under rowline serve', () => {
  const [{ mails, settings }, { posts, address }] = [useMailServer(), useReceiver()];
  const started: Awaited<ReturnType<typeof listening>>[] = [];
  const serving = async ({ folder }: Sandbox, ...more: string[]) => {
    started.push(await listening(folder, [CLI, 'serve', '--port', '0', ...more]));
    return started.at(-1)!;
  };
  afterEach(() => Promise.all(started.splice(0).map(({ child, finished }) => (child.kill('SIGKILL'), finished))));

  const runsOf = ({ folder }: Sandbox) => recentRuns(folder, { limit: 100 }).reverse();
  const jobWith = (schedule: object, steps: string[], more: object = {}) =>
    new Sandbox({
      ...settings(),
      'in/a.csv': 'a',
      'Job.job.yaml': JSON.stringify({
        variables: { $g_Name: 'varchar' },
        steps: steps.map((script) => ({ script })),
        schedules: { Own: schedule },
        notify: [{ on: ['success', 'failure'], webhook: address() }],
        ...more,
      }),
    });
  const ON_ARRIVAL = { file: 'in/*.csv', settle: '0s' };

  it('run the warehouse example, and mail its failure once the retries are spent', async () => {
    const project = example('warehouse');
    const { port } = JSON.parse(settings()['rowline.yaml']).smtp;
    project.write({
      'rowline.yaml': project.read('rowline.yaml').replace('1025', port).replace('localhost', '127.0.0.1'),
      'Delta_Load.job.yaml': project
        .read('Delta_Load.job.yaml')
        .replace('30 2 * * *', '"* * * * * *"')
        .replace('10m', '0s'),
    });
    const first = await serving(project);
    await eventually(() => mails.length > 0);
    first.child.kill('SIGKILL');
    await first.finished;
    assert.deepEqual(mails[0].to, ['operators@example.com']);
    assert.match(
      mails[0].text,
      /Subject: Delta_Load has failed.*There is no time mark.*Run 3 started.*Schedule: Nightly/s,
    );
    await project.run('Initial_Load', { set: [['g_Until', '2025-03-01']] });
    await serving(project);
    await eventually(() =>
      runsOf(project).some(
        ({ object, status, rows }) => object === 'Delta_Load' && status === 'succeeded' && rows > 10,
      ),
    );
  });

  it('never let a job overlap itself, with two servers and a run by hand', async () => {
    const project = jobWith({ cron: '* * * * * *', set: { $g_Name: 'Ann' } }, ['print($g_Name); sleep(1800);']);
    const [first, second] = [await serving(project), await serving(project)];
    await eventually(() => runsOf(project).length >= 2);
    first.child.kill('SIGKILL');
    await eventually(() => runsOf(project).length >= 4);
    assert.match(second.output.stderr, /The schedules are run by process/);
    const runs = runsOf(project);
    for (const [at, { started: own }] of runs.entries())
      if (at > 0) assert.ok(own >= readRunLog(project.folder, runs[at - 1].run).at(-1)!.time);
    assert.ok(readRunLog(project.folder, 1).some((event) => event.kind === 'print' && event.message === 'Ann'));

    const slow = jobWith(ON_ARRIVAL, ['sleep(60000);']);
    await serving(slow);
    await eventually(() => runsOf(slow).length === 1);
    assert.match((await rowline(slow.folder, 'run', 'Job')).stderr, /Job is running already, as run 1/);
  });

  it('take turns where a job has two, and wait for a job that runs theirs', async () => {
    const schedules = { First: { cron: '* * * * * *' }, Second: { cron: '* * * * * *' } };
    const project = jobWith({}, ['sleep(1100);'], { schedules });
    await serving(project);
    await eventually(() => runsOf(project).length >= 3);
    const [a, b, c] = runsOf(project).map(({ schedule }) => schedule);
    assert.deepEqual([a === b, a === c], [false, true]);

    const slow = jobWith(ON_ARRIVAL, ['sleep(60000);']).write({ 'Outer.job.yaml': 'steps: [{ run: Job }]' });
    await serving(slow);
    await eventually(() => runsOf(slow).length === 1);
    assert.match((await rowline(slow.folder, 'run', 'Outer')).stderr, /Job is running already, as run 1/);
  });

  it('retry by recovery, after a crash of the server too', async () => {
    const project = jobWith({ ...ON_ARRIVAL, retries: 2, retry_after: '0s' }, [
      "print('first');",
      "if (job_run_id() = 1) sleep(60000); if (job_run_id() = 2) raise_exception('No');",
    ]);
    const first = await serving(project);
    await eventually(
      () =>
        project.has('.rowline/recovery/job.1.jsonl') &&
        project.read('.rowline/recovery/job.1.jsonl').includes('finished') &&
        project.read('.rowline/schedules_v1.json').includes('"run":1'),
    );
    first.child.kill('SIGKILL');
    await first.finished;
    await serving(project);
    await eventually(() => posts.length > 0);
    assert.deepEqual(
      runsOf(project).map(({ status }) => status),
      ['killed', 'failed', 'succeeded'],
    );
    assert.equal(
      [1, 2, 3].flatMap((run) => readRunLog(project.folder, run)).filter(({ kind }) => kind === 'print').length,
      1,
    );
    assert.deepEqual(
      posts.map(({ body }) => [body.event, body.run, body.schedule]),
      [['success', 3, 'Own']],
    );
  });

  it('make up for missed runs with one, or say that they are skipped', async () => {
    for (const missed of ['run', 'skip']) {
      const project = jobWith({ cron: '0 0 29 2 *', time_zone: 'UTC', missed, late_after: '9999d' }, ['print(1);'], {
        notify: { on: ['success', 'late'], webhook: address() },
      });
      const state = { trigger: 'at 0 0 29 2 * in UTC', handled: Date.parse('2015-01-01'), files: {} };
      await serving(project.write({ '.rowline/schedules_v1.json': JSON.stringify({ 'job.own': state }) }));
      await eventually(() => posts.length > 0);
      assert.deepEqual(
        [posts.pop()!.body.event, runsOf(project).length],
        missed === 'run' ? ['success', 1] : ['late', 0],
      );
    }
  });

  it('say once that a run is late', async () => {
    await serving(
      jobWith({ ...ON_ARRIVAL, late_after: '1s' }, ['sleep(3000);'], {
        notify: { on: ['late', 'success'], webhook: address() },
      }),
    );
    await eventually(() => posts.at(-1)?.body.event === 'success');
    assert.deepEqual(
      posts.map(({ body }) => `${body.event} ${body.status}`),
      ['late running', 'success succeeded'],
    );
  });

  it('are not started if one is faulty, and not run with --no-schedules', async () => {
    assert.match(
      (await rowline(jobWith({ cron: '61 * * * *' }, ['print(1);']).folder, 'serve')).stderr,
      /This is no cron pattern/,
    );
    const { output } = await serving(jobWith({ cron: '61 * * * *' }, ['print(1);']), '--no-schedules');
    assert.equal(output.stderr, '');
  });

  it('log a notice that fails, send the others, and keep the outcome', async () => {
    const notify = [
      { on: 'success', email: 'nobody@example.com', webhook: `${address()}/refusing/s3cret` },
      { on: 'success', email: 'ann@example.com' },
    ];
    const project = jobWith(ON_ARRIVAL, ['print(1);'], { notify });
    await rowline(project.folder, 'run', 'Job');
    assert.equal(mails.length, 0);
    assert.equal((await rowline(project.folder, 'run', 'Job', '--notify')).status, 0);
    assert.deepEqual([mails.length, runsOf(project)[1].status, runsOf(project)[1].warnings], [1, 'succeeded', 2]);
    assert.doesNotMatch(project.read('.rowline/runs/2.jsonl'), /s3cret/);
  });
});
