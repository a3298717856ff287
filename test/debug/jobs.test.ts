import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/command-line';
import { Sandbox } from '../support/sandbox';
import { SLOW_LOAD } from '../support/slow-load';
import { Debugger, type Wish } from './client';
import { FLOW, shop } from './shop';

const JOB = 'Main.job.yaml';

const nested = () =>
  shop({
    [JOB]: `
      variables: { $g_N: { type: int, default: 1 }, $g_Name: varchar, $g_Day: date }
      steps:
        - script: |
            $g_N = twice($g_N);
            print('n is [$g_N]');
        - run: Inner
          with: { $p_In: $g_N }
        - script: print('[$g_Name] [$g_Day]');`,
    'Inner.workflow.yaml': `
      parameters: { $p_In: int }
      variables: { $v_Round: { type: int, default: 0 } }
      steps:
        - while: $v_Round < $p_In
          do:
            - script: $v_Round = $v_Round + 1;
        - run: Flow`,
    'twice.function.yaml': `
      parameters: { $p: int }
      returns: int
      script: |
        if ($p > 100) return $p;
        return $p * 2;`,
  });

const debug = (project: Sandbox, breakpoints: Record<string, Wish[]> = {}, launch = {}, errors = false) =>
  new Debugger(project.folder).start(JOB, breakpoints, launch, errors);

describe('debugging a job', () => {
  it('steps over statements and steps', async () => {
    const session = await debug(nested(), {}, { stopOnEntry: true });
    assert.equal(await session.stop(), 'entry: Main - script: |');
    assert.deepEqual(await session.go('next', 'next', 'next', 'next', 'next'), [
      'step: Main $g_N = twice($g_N);',
      "step: Main print('n is [$g_N]');",
      'step: Main - run: Inner',
      "step: Main - script: print('[$g_Name] [$g_Day]');",
      'end',
    ]);
  });

  it('steps into and out of functions, workflows and dataflows', async () => {
    const session = await debug(nested(), { [JOB]: [{ at: 'twice' }], 'Inner.workflow.yaml': [{ at: 'run: Flow' }] });
    await session.stop();
    assert.deepEqual(await session.go('stepIn', 'next'), [
      'step: twice if ($p > 100) return $p;',
      'step: twice return $p * 2;',
    ]);
    assert.deepEqual([await session.values('Parameters'), await session.evaluate('$p + $g_N')], [{ $p: '1' }, '2']);
    assert.deepEqual(await session.go('stepOut', 'next', 'stepIn', 'continue', 'stepIn'), [
      "step: Main print('n is [$g_N]');",
      'step: Main - run: Inner',
      'step: Inner - while: $v_Round < $p_In',
      'breakpoint: Inner - run: Flow',
      'step: Customers, row 1',
    ]);
  });

  it('has a call stack from the job down to the link, and leaves the dataflow after its last row', async () => {
    const session = await debug(nested(), { [FLOW]: [{ at: 'Orders:', hitCondition: '5' }] });
    await session.stop();
    const places = [
      'Orders, row 5 @ Flow.dataflow.yaml:2',
      'Flow @ Flow.dataflow.yaml:1',
      'Inner @ Inner.workflow.yaml:7',
      'Main @ Main.job.yaml:6',
    ];
    assert.deepEqual(await session.places(), places);
    assert.deepEqual(await session.values('Globals'), { $g_N: '2', $g_Name: 'NULL', $g_Day: 'NULL' });
    assert.deepEqual(await session.values('Variables', 2), { $v_Round: '2' });
    assert.deepEqual(await session.go('next'), ["step: Main - script: print('[$g_Name] [$g_Day]');"]);
    await assert.rejects(session.ask('stepBack'), /Only rows/);
  });

  it('stops in a function, and goes by conditions, hit counts and log points', async () => {
    const session = await debug(
      nested(),
      {
        'twice.function.yaml': [{ at: '* 2', condition: '$p = 3' }],
        'Inner.workflow.yaml': [
          { at: '+ 1', hitCondition: '5' },
          { at: 'while', logMessage: 'round {$v_Round}', condition: '$v_Round > 4' },
        ],
      },
      { set: { g_N: '3' } },
    );
    assert.equal(await session.stop(), 'breakpoint: twice return $p * 2;');
    await session.go('continue');
    assert.equal(await session.evaluate('$v_Round'), '4');
    assert.deepEqual(await session.go('continue'), ['end']);
    assert.deepEqual(session.output('console').slice(0, 2), ['round 5', 'round 6']);
  });

  it('sets variables, and refuses a value that does not fit', async () => {
    const session = await debug(nested(), { [JOB]: [{ at: 'n is' }] });
    await session.stop();
    const variablesReference = await session.reference('Globals');
    const set = async (name: string, value: string) =>
      (await session.ask('setVariable', { variablesReference, name, value })).value;
    for (const text of ['007', '2026-03-01', 'a b']) assert.equal(await set('$g_Name', text), `'${text}'`);
    assert.equal(await set('$g_Name', 'null'), 'NULL');
    assert.deepEqual(
      [await set('$g_N', '$g_N + 1'), await set('$g_Name', "'it''s [$g_N]'"), await set('$g_Day', '2024-01-31')],
      ['3', "'it''s [$g_N]'", '2024-01-31'],
    );
    await assert.rejects(set('$g_N', 'many'), /'many' does not convert to int/);
    await session.go('continue');
    assert.deepEqual(session.output('stdout'), ['n is 3', "it's [$g_N] 2024-01-31"]);
  });

  it('ends the programs that a program has started, when it is stopped', async () => {
    const project = new Sandbox({
      [JOB]: `steps:\n  - script: exec('${process.execPath.replaceAll('\\', '/')}', 'outer.js', 0);`,
      'outer.js': "require('child_process').spawnSync(process.execPath, ['inner.js'], { stdio: 'inherit' })",
      'inner.js':
        "setInterval(() => require('fs').appendFileSync('beats.txt', '.'), 10); setTimeout(process.exit, 30000)",
    });
    const session = await debug(project, {});
    await eventually(() => project.has('beats.txt'));
    await session.end();
    await sleep(100);
    const beats = project.read('beats.txt');
    await sleep(300);
    assert.equal(project.read('beats.txt'), beats);
  });

  it('stops once at a failing statement, even if a catch takes the error', async () => {
    const project = new Sandbox({
      [JOB]: `
        steps:
          - try:
              - run: Inner
            catch:
              - do:
                  - script: print('caught');`,
      'Inner.workflow.yaml': "steps:\n  - script: |\n      print('before');\n      raise_exception('no stock');",
    });
    const session = await debug(project, {}, {}, true);
    assert.deepEqual(await session.allStops(), ["exception: Inner raise_exception('no stock');"]);
    assert.deepEqual([session.exitCode, session.output('stdout')], [0, ['before', 'caught']]);
  });

  it('lets others read a database that a stopped script has written', async () => {
    const project = new Sandbox({
      [JOB]:
        "steps:\n  - script: |\n      sql('DWH', 'create table t as select 1 as n');\n      sql('DWH', 'insert into t values (2)');",
    });
    const session = await debug(project, { [JOB]: [{ at: 'insert' }] });
    await session.stop();
    assert.deepEqual(await project.query('select count(*) from t'), [['1']]);
    await session.go('continue');
    assert.deepEqual(await project.query('select count(*) from t'), [['2']]);
  });

  it('has a thread for each parallel branch, and each stops by itself', async () => {
    const project = shop({
      [JOB]: `
        steps:
          - parallel:
              - run: Flow
              - script: print('side');
          - script: print('after');`,
    });
    const session = await debug(project, { [JOB]: [{ at: 'side' }], [FLOW]: [{ at: 'Load:', hitCondition: '1' }] });
    const stops = [await session.stop(), await session.stop()];
    assert.deepEqual(stops.sort(), ['breakpoint: Load, row 1', "breakpoint: Main - script: print('side');"]);
    const { threads } = await session.ask('threads');
    assert.deepEqual(
      threads.map(({ name }: { name: string }) => name),
      ['Main', 'Flow', 'The script at Main.job.yaml:4:9'],
    );
    await session.ask('next', { threadId: threads[2].id });
    await eventually(() => session.output('stdout').includes('side'));
    session.threadId = threads[1].id;
    assert.equal((await session.values()).id, '2');
    assert.deepEqual(await session.go('continue'), ["step: Main - script: print('after');"]);
  });

  it('lets one of the paused branches continue alone', async () => {
    const waiting = (file: string) =>
      `{ script: "print('on'); while (file_exists('${file}') = 0) sleep(10); print('${file}');" }`;
    const project = new Sandbox({ [JOB]: `steps: [{ parallel: [${waiting('a')}, ${waiting('b')}] }]` });
    const session = await debug(project);
    await eventually(() => session.output('stdout').length === 2);
    const { threads } = await session.ask('threads');
    await session.ask('pause', { threadId: threads[1].id });
    const stopped = () => session.events.filter(({ event }) => event === 'stopped').map(({ body }) => body.threadId);
    await eventually(() => stopped().includes(threads[1].id) && stopped().includes(threads[2].id));
    project.write({ a: '', b: '' });
    await session.ask('continue', { threadId: threads[1].id, singleThread: true });
    await eventually(() => session.output('stdout').includes('a'));
    assert.ok((await session.ask('stackTrace', { threadId: threads[2].id })).stackFrames.length > 0);
    await session.end();
  });

  it('pauses in a loop', async () => {
    const project = new Sandbox({
      [JOB]:
        'variables: { $g_On: { type: boolean, default: true } }\nsteps:\n  - script: print(1); while ($g_On) sleep(1);',
    });
    const session = await debug(project);
    await eventually(() => session.output('stdout').length);
    assert.match((await session.go('pause'))[0], /^pause: Main/);
    await session.ask('setVariable', {
      variablesReference: await session.reference('Globals'),
      name: '$g_On',
      value: 'false',
    });
    assert.deepEqual(await session.go('continue'), ['end']);
  });

  it('pauses in a long query, and Stop then ends it', async () => {
    const project = new Sandbox({ ...SLOW_LOAD, [JOB]: "steps:\n  - script: print('go');\n  - run: Slow" });
    const session = await debug(project);
    await eventually(() => session.events.some(({ body }) => body?.activity?.kind === 'counts'));
    assert.deepEqual(await session.go('pause'), ['pause: Slow steps:']);
    assert.equal(await session.evaluate('1 + 1'), '2');
    await session.end();
    assert.deepEqual([project.has('out/t.csv'), project.has('dwh.duckdb')], [false, false]);
  });

  it('does nothing further while it is paused, though the call that was under way ends', async () => {
    const project = new Sandbox({ [JOB]: "steps:\n  - script: print('go'); sleep(700); print('on');" });
    const session = await debug(project);
    await eventually(() => session.output('stdout').length);
    await session.go('pause');
    await sleep(1000);
    assert.deepEqual(session.output('stdout'), ['go']);
    assert.deepEqual([await session.go('continue'), session.output('stdout')], [['end'], ['go', 'on']]);
  });
});
