import assert from 'node:assert/strict';
import { Progress } from '../../cli/output/progress';
import { CLI } from '../../scripts/paths';
import { eventually, rowline, start } from '../support/command-line';
import { cannotRun } from '../support/needs';
import { Sandbox, table } from '../support/sandbox';
import { SLOW_LOAD } from '../support/slow-load';

describe('a long run', () => {
  let sandbox: Sandbox;
  let running: ReturnType<typeof start>;

  beforeEach(async () => {
    sandbox = new Sandbox(SLOW_LOAD);
    await sandbox.run('Slow', { set: [['Rows', '3']] });
    running = start(process.execPath, [CLI, 'run', 'Slow'], sandbox.folder);
    await eventually(() => sandbox.list('out').length > 1, 'the temporary file');
  });
  afterEach(() => {
    running.child.kill('SIGKILL');
    return running.finished;
  });

  const assertUnchanged = async () => {
    assert.deepEqual(await sandbox.query('from t'), table('0', '1', '2'));
    assert.equal(sandbox.read('out/t.csv'), 'DI_ROW_ID\n0\n1\n2\n');
  };

  it('leaves its targets as they were on Ctrl-C', async function () {
    if (process.platform === 'win32') cannotRun(this, 'Node cannot send Ctrl-C on Windows.');
    running.child.kill('SIGINT');
    const { status, stderr } = await running.finished;
    assert.deepEqual([status, /Slow was cancelled/.test(stderr), sandbox.list('out')], [1, true, ['t.csv']]);
    await assertUnchanged();
  });

  it('leaves them as they were when it is killed, and blocks no later run', async () => {
    running.child.kill('SIGKILL');
    await running.finished;
    await assertUnchanged();
    await sandbox.run('Slow', { set: [['Rows', '1']] });
    assert.deepEqual(await sandbox.query('from t'), table('0'));
  });

  it('is named to another process that finds its database locked', async () => {
    const { status, stderr } = await rowline(sandbox.folder, 'run', 'Slow');
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`^Slow.dataflow.yaml:4:.*DWH is locked.*PID ${running.child.pid}.*dwh.duckdb`));
  });
});

describe('the progress line', () => {
  it('is drawn on a terminal, and erased before a message', async () => {
    const screen = [''];
    const terminal = {
      isTTY: true,
      columns: 80,
      write: (text: string) => screen.push(...(screen.pop() + text).split('\n')),
      cursorTo: () => true,
      clearLine: () => (screen[screen.length - 1] = ''),
    };
    const progress = new Progress(terminal as never);
    progress.begin('Load');
    progress.listener?.(0.5);
    await eventually(() => /^Load █{12}░{12} 50% \d+ s$/.test(screen[0]));
    progress.say('Done.');
    progress.stop();
    assert.deepEqual(screen, ['Done.', '']);
  });
});
