import assert from 'node:assert/strict';
import { appendFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL_VERSION, readJournal, takeOverJournal } from '../../../engine/workspace/journal-file';
import { eventually, rowline, start } from '../../support/command-line';
import { CLI } from '../../../scripts/paths';
import { tableFile } from '../../support/flows';
import { cannotRun } from '../../support/needs';
import { refused, Sandbox, table } from '../../support/sandbox';

/** The step that fails for as long as the file `broken` is there. */
const TRAP = `{ script: if (file_exists('broken') = 1) raise_exception('Broken'); }`;
const RECOVER = { recover: true };

const ADD = `
  parameters: { $p_N: int }
  steps:
    R: { type: row_generation }
    Q: { type: query, from: R, select: { n: $p_N } }
    T: { type: target, from: Q, table: DWH.t }`;
const add = (n: number | string) => `{ run: Add, with: { $p_N: ${n} } }`;

class Broken extends Sandbox {
  constructor(job: string, files = {}) {
    super({ 'Job.job.yaml': job, 'Add.dataflow.yaml': ADD, ...tableFile('t', 'n int'), broken: '', ...files });
  }

  async failed(options = {}) {
    assert.match(await this.failure('Job', options), /Broken/);
    return this;
  }

  recover(options = {}) {
    rmSync(join(this.folder, 'broken'), { force: true });
    return this.run('Job', { ...RECOVER, ...options });
  }

  async loaded() {
    return (await this.query('select n from t order by n')).join();
  }
}

describe('a recovery', () => {
  it('starts a first run, skips what has finished however often it fails, and does nothing after a success', async () => {
    const sandbox = new Broken(`steps: [${add(1)}, { script: print('once'); }, ${TRAP}, ${add(2)}]`);
    await sandbox.failed(RECOVER);
    await sandbox.failed(RECOVER);
    const { printed, texts } = await sandbox.recover();
    assert.deepEqual(printed, []);
    assert.match(texts('run')[0], /Run 3 of Job, recovering run 2/);
    assert.match(texts('note')[0], /^Add had finished/);
    assert.match((await sandbox.recover()).texts('note').join(), /Run 3 of Job succeeded, so there is nothing/);
    assert.equal(await sandbox.loaded(), '1,2');
    assert.deepEqual(sandbox.list('.rowline/recovery'), []);
  });

  it('gives variables, settings and figures back, but not what the failed script assigned', async () => {
    const sandbox = new Broken(
      `
      variables: { $g_Id: { type: varchar, default: gen_uuid() }, $g_N: int, $g_Set: varchar, $g_Out: "decimal(5,2)" }
      steps:
        - script: $g_N = 1; print($g_Id);
        - ${add(1)}
        - { run: Work, with: { $p_Out: $g_Out, $p_In: rand() } }
        - script: print($g_Id); print('[$g_N] [$g_Set] [$g_Out] [$$Site] ' || rows_inserted('Add'));`,
      {
        'rowline.yaml':
          'version: 1\nparameters: { $$Site: a }\nconfigurations: { prod: { parameters: { $$Site: b } } }',
        'Work.workflow.yaml': `
          parameters: { $p_In: double, $p_Out: { type: "decimal(5,2)", direction: out } }
          variables: { $l_Copy: double }
          steps:
            - script: $l_Copy = $p_In; $p_Out = 1.5;
            - script: $g_N = $g_N + 1; if (file_exists('broken') = 1) raise_exception('Broken');
            - script: print($l_Copy = $p_In);`,
      },
    );
    const first = await sandbox.attempt('Job', { configuration: 'prod', set: [['g_Set', 'x']] });
    assert.deepEqual((await sandbox.recover()).printed, ['true', first.printed[0], '2 x 1.50 b 1']);
  });

  it('goes on in the round and the branch that failed, although the conditions now say otherwise', async () => {
    const sandbox = await new Broken(`
      variables: { $g: { type: int, default: 0 } }
      steps:
        - if: file_exists('broken') = 1
          then:
            - while: $g < 3
              do: [{ script: $g = $g + 1; }, ${add('$g')}, { if: $g = 2, then: [${TRAP}] }, ${add('$g * 10')}]
          else: [${add(99)}]`).failed();
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1,2,3,10,20,30');
  });

  it('asks a condition again that led to nothing finished, unless it has an effect', async () => {
    for (const [keys, loaded] of [
      [`if: "file_exists('broken') = 1", then`, '2'],
      [`if: "file_delete('token') = 1", then`, '1,2'],
      [`while: "file_delete('token') = 1", do`, '1,2'],
      [`bypass: "file_delete('token') = 0", steps`, '1,2'],
    ]) {
      const sandbox = await new Broken(`steps: [{ ${keys}: [${TRAP}, ${add(1)}] }, ${add(2)}]`, { token: '' }).failed();
      await sandbox.recover();
      assert.equal(await sandbox.loaded(), loaded, keys);
    }
  });

  it('is refused if a workflow that is under way has got other arguments', async () => {
    const sandbox = await new Broken('steps: [{ run: Work, with: { $p: 1 } }]', {
      'Work.workflow.yaml': `parameters: { $p: int }\nsteps: [${add('$p')}, ${TRAP}]`,
    }).failed();
    await refused(
      sandbox.write({ 'Job.job.yaml': 'steps: [{ run: Work, with: { $p: 2 } }]' }).recover(),
      /had begun, and its definition/,
    );
  });

  it('happens once if two are started together', async () => {
    const sandbox = await new Broken(`steps: [${TRAP}, ${add(1)}]`).failed();
    await Promise.allSettled([sandbox.recover(), sandbox.recover()]);
    assert.equal(await sandbox.loaded(), '1');
  });

  it('stops a run that was only suspended from going on', async function () {
    if (process.platform === 'win32') cannotRun(this, 'Windows has no signal that suspends a process.');
    const wait = `{ script: "print('waiting'); while (file_exists('broken') = 1) sleep(10);" }`;
    const sandbox = new Broken(`steps: [${wait}, ${add(1)}]`);
    const { child, output, finished } = start(process.execPath, [CLI, 'run', 'Job'], sandbox.folder);
    try {
      await eventually(() => output.stdout);
      child.kill('SIGSTOP');
      utimesSync(join(sandbox.folder, '.rowline/recovery/job.1.jsonl'), 0, 0);
      await sandbox.recover();
    } finally {
      child.kill('SIGCONT');
    }
    assert.match((await finished).stderr, /another has recovered it/);
    assert.equal(await sandbox.loaded(), '1');
  });

  it('is not begun from a journal that has grown since it was read', async () => {
    const { folder } = await new Broken(`steps: [${add(1)}, ${TRAP}]`).failed();
    const { length } = readJournal(folder, 'Job', 1)!.entries;
    assert.equal(takeOverJournal(folder, 'Job', 1, length), true);
    appendFileSync(join(folder, '.rowline/recovery/job.1.jsonl'), '{"kind":"finished","path":"/1"}\n');
    assert.equal(takeOverJournal(folder, 'Job', 1, length), false);
  });

  it('repeats only the parallel branches that had not finished, and no run_once', async () => {
    const sandbox = await new Broken(
      `steps: [{ parallel: [${add(1)}, { steps: [{ run: Once }, ${TRAP}, ${add(3)}] }] }, { run: Once }]`,
      { 'Once.workflow.yaml': `run_once: true\nsteps: [${add(2)}]` },
    ).failed();
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1,2,3');
  });

  it('repeats the whole of a unit that had not finished, with the values that it began with', async () => {
    const sandbox = await new Broken(
      'variables: { $g: { type: int, default: 0 } }\nsteps: [{ run: Unit }, { run: Unit }]',
      {
        'Unit.workflow.yaml': `
        recover_as_unit: true
        steps: [{ script: $g = $g + 1; }, ${add('$g')}, { if: $g = 2, then: [${TRAP}] }]`,
      },
    ).failed();
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1,2,2');
  });

  it('goes back into a try whose catch raised the error again, and does its finally again', async () => {
    const sandbox = await new Broken(`
      steps:
        - try: [${add(1)}, ${TRAP}, ${add(2)}]
          catch: [{ do: [${add(8)}, { script: raise_exception(error_message()); }] }]
          finally: [${add(9)}]`).failed();
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1,2,8,9,9');
  });

  it('takes a mended step, new comments and another layout', async () => {
    const sandbox = await new Broken(`steps: [${add(1)}, ${TRAP}]`).failed();
    sandbox.write({
      'Job.job.yaml': `# Mended\nsteps:\n  - run: Add\n    description: First\n    with: { $p_N: 1 }\n  - ${add(2)}`,
      'Add.dataflow.yaml': `${ADD} # Loads it`,
    });
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1,2');
  });

  const CHANGES = {
    'its arguments': { 'Job.job.yaml': `steps: [${add(5)}, ${TRAP}]` },
    'its place': { 'Job.job.yaml': `steps: [${TRAP}, ${add(1)}]` },
    'its dataflow': { 'Add.dataflow.yaml': ADD.replace('n: $p_N', 'n: twice($p_N) + 1') },
    'a function of its dataflow': { 'twice.function.yaml': 'parameters: { $p: int }\nreturns: int\nscript: return 0;' },
  };
  for (const [what, files] of Object.entries(CHANGES)) {
    it(`is refused if a finished step has changed in ${what}`, async () => {
      const sandbox = await new Broken(`steps: [${add(1)}, ${TRAP}]`, {
        'Add.dataflow.yaml': ADD.replace('n: $p_N', 'n: twice($p_N)'),
        'twice.function.yaml': 'parameters: { $p: int }\nreturns: int\nscript: return 2 * $p;',
      }).failed();
      await refused(sandbox.write(files).recover(), /Run 1 cannot be recovered: step .*1 of Job.* has changed since/);
      assert.equal(await sandbox.loaded(), '2');
    });
  }

  it('takes a new value only for a variable that no finished step has changed, and no other configuration', async () => {
    const sandbox = await new Broken(
      `variables: { $g_A: int, $g_B: int }\nsteps: [{ script: $g_A = 1; }, ${TRAP}, ${add('$g_A + $g_B')}]`,
      { 'rowline.yaml': 'version: 1\nconfigurations: { prod: {} }' },
    ).failed({ set: [['g_B', '10']] });
    await refused(sandbox.recover({ set: [['g_A', '2']] }), /changed \$g_a, so it cannot be set anew/i);
    await refused(sandbox.recover({ configuration: 'prod' }), /it had no configuration/);
    assert.match((await sandbox.recover({ set: [['g_B', '20']] })).warnings.join(), /g_b is set anew/i);
    assert.equal(await sandbox.loaded(), '21');
  });

  it('is refused while the run goes on, and takes over once that is killed', async () => {
    const sandbox = new Broken(
      `steps: [${add(1)}, { script: "print('waiting'); while (file_exists('broken') = 1) sleep(10);" }]`,
    );
    const { child, output, finished } = start(process.execPath, [CLI, 'run', 'Job'], sandbox.folder);
    try {
      await eventually(() => output.stdout);
      assert.match((await rowline(sandbox.folder, 'run', 'Job', '--recover')).stderr, /still running, as process \d+/);
    } finally {
      child.kill('SIGKILL');
      await finished;
    }
    await sandbox.recover();
    assert.equal(await sandbox.loaded(), '1');
  });

  for (const earlier of [1, 2])
    it(`reads a journal of version ${earlier}, and refuses one that is too new`, async () => {
      const sandbox = new Broken(`variables: { $g: int }\nsteps: [{ script: $g = 1; }, { script: print($g); }]`);
      const step = { object: 'Job', address: '/0', fingerprint: '676e25ab7a77eb19e4b22ad95b72d9c3' };
      const stored = (version: number) => ({
        '.rowline/runs/4.jsonl':
          '{"time":"2026-01-01T00:00:00.000Z","kind":"run","version":2,"run":4,"object":"Job"}\n',
        '.rowline/recovery/job.4.jsonl': [
          { kind: 'head', version, host: 'elsewhere', pid: 1, set: [] },
          { kind: 'set', path: '/0', frame: '', name: '$g', value: '42', order: 1 },
          { kind: 'finished', path: '/0', step },
        ]
          .map((line) => `${JSON.stringify(line)}\n`)
          .join(''),
      });
      await refused(sandbox.write(stored(JOURNAL_VERSION + 1)).recover(), /Update Rowline/);
      utimesSync(join(sandbox.write(stored(earlier)).folder, '.rowline/recovery/job.4.jsonl'), 0, 0);
      assert.deepEqual((await sandbox.recover()).printed, ['42']);
    });
});

describe('a process that is killed as a dataflow commits', () => {
  const TARGETS = {
    table: 'T: { type: target, from: R, table: DWH.t }',
    append: 'A: { type: target, from: R, file: all.csv, mode: append }',
    replace: 'F: { type: target, from: More, file: count.csv }',
  };
  const CASES = [
    ['before', ['table', 'append', 'replace']],
    ['after', ['table', 'append', 'replace']],
    ['before', ['append', 'replace']],
    ['after', ['append', 'replace']],
  ] as const;

  for (const [moment, targets] of CASES) {
    it(`${moment} the commit loads ${targets.join(', ')} once`, async () => {
      const sandbox = new Sandbox({
        ...tableFile('t', 'DI_ROW_ID int'),
        'all.csv': 'DI_ROW_ID\n7\n',
        'count.csv': 'n\n0\n',
        'Count.format.yaml': 'columns: { n: int }',
        'Job.job.yaml': `steps: [{ run: Flow }, { script: "print(link_rows('Flow', 'R'));" }]`,
        'Flow.dataflow.yaml': `
          steps:
            R: { type: row_generation, count: 2 }
            Count: { type: source, file: count.csv, format: Count }
            More: { type: query, from: Count, select: { n: n + 1 } }
            ${targets.map((target) => TARGETS[target]).join('\n            ')}`,
      });
      const args = ['--require', require.resolve('../../support/die-at-commit.cjs'), CLI, 'run', 'Job'];
      const killed = await start(process.execPath, args, sandbox.folder, { DIE: moment }).finished;
      assert.deepEqual([killed.status === 0, killed.stdout, killed.stderr], [false, '', '']);

      assert.deepEqual((await sandbox.run('Job', RECOVER)).printed, ['2']);
      assert.deepEqual([sandbox.read('all.csv'), sandbox.read('count.csv')], ['DI_ROW_ID\n7\n0\n1\n', 'n\n1\n']);
      assert.deepEqual(
        sandbox.list('.').filter((file) => file.endsWith('.tmp')),
        [],
      );
      if (targets[0] === 'table') assert.deepEqual(await sandbox.query('from t order by 1'), table('0', '1'));
    });
  }
});
