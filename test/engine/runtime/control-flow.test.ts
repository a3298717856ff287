import assert from 'node:assert/strict';
import { tableFile } from '../../support/flows';
import { Sandbox, table } from '../../support/sandbox';

const job = (text: string, files = {}) => new Sandbox({ 'Job.job.yaml': text, ...files });
const printed = async (sandbox: Sandbox, options = {}) => (await sandbox.run('Job', options)).printed;

describe('a workflow', () => {
  it('takes values in, gives them back, and keeps its variables to itself', async () => {
    const sandbox = job(
      `
      variables: { $g_A: { type: int, default: 5 }, $g_B: { type: int, default: 6 }, $g_C: { type: varchar, default: "'old'" } }
      steps:
        - { run: Work, with: { $p_In: $g_A, $p_Both: $g_B, $p_Out: $g_C } }
        - { run: Work, with: { $p_In: $g_A, $p_Both: $g_B } }
        - script: print('[$g_A] [$g_B] [$g_C]');`,
      {
        'Work.workflow.yaml': `
          parameters:
            $p_In: int
            $p_Both: { type: int, direction: inout }
            $p_Out: { type: varchar, direction: out }
          variables: { $l_Runs: { type: int, default: 0 } }
          steps:
            - script: |
                $l_Runs = $l_Runs + 1;
                print('{$p_Out} [$l_Runs]');
                $p_Both = $p_Both * $p_In; $p_In = 0; $p_Out = 'new';`,
      },
    );
    assert.deepEqual(await printed(sandbox), ['NULL 1', 'NULL 1', '5 150 new']);
  });

  it('gives nothing back if it fails', async () => {
    const sandbox = job(
      `
      variables: { $g: { type: int, default: 1 } }
      steps:
        - { try: [{ run: Work, with: { $p: $g } }], catch: [{ do: [{ script: print($g); }] }] }`,
      {
        'Work.workflow.yaml': `
          parameters: { $p: { type: int, direction: inout } }
          steps: [{ script: $p = 2; raise_exception('No'); }]`,
      },
    );
    assert.deepEqual(await printed(sandbox), ['1']);
  });

  it('with run_once runs for its first caller, also of two at a time, and again only if it failed', async () => {
    const sandbox = job(
      `
      variables: { $g_Tries: { type: int, default: 0 }, $g_A: int, $g_B: int }
      steps:
        - { try: [{ run: Once }], catch: [{ do: [] }] }
        - parallel: [{ run: Once, with: { $p: $g_A } }, { run: Once, with: { $p: $g_B } }]
        - run: Once
        - script: print('[$g_Tries] [$g_A] [$g_B]');`,
      {
        'Once.workflow.yaml': `
          run_once: true
          parameters: { $p: { type: int, direction: out } }
          steps:
            - script: $g_Tries = $g_Tries + 1; if ($g_Tries = 1) raise_exception('Not yet'); sleep(20); $p = 7;`,
      },
    );
    assert.deepEqual(await printed(sandbox), ['2 7 7']);
  });

  it('that is continuous goes round until its condition holds, at least once', async () => {
    const sandbox = job('variables: { $g: { type: int, default: 0 } }\nsteps: [{ run: Poll }, { run: Poll }]', {
      'Poll.workflow.yaml': 'continuous: { until: $g >= 3 }\nsteps: [{ script: $g = $g + 1; print($g); }]',
    });
    assert.deepEqual(await printed(sandbox), ['1', '2', '3', '4']);
  });

  it('may run itself, and is stopped if it does so without end, whatever would catch its errors', async () => {
    const sandbox = job('variables: { $g_To: int }\nsteps: [{ run: Down, with: { $p: 1 } }]', {
      'Down.workflow.yaml': `
        parameters: { $p: int }
        steps:
          - if: $p != $g_To
            then: [{ try: [{ run: Down, with: { $p: $p + 1 } }], catch: [{ do: [{ script: print('caught'); }] }] }]
          - script: print($p);`,
    });
    assert.deepEqual(await printed(sandbox, { set: [['g_To', '3']] }), ['3', '2', '1']);
    const endless = await sandbox.attempt('Job', { set: [['g_To', '0']] });
    assert.match(endless.error, /^Down.workflow.yaml:4:\d+: .*over 100 levels.*Does Down run itself/);
    assert.deepEqual(endless.printed, []);
  });
});

describe('an object that runs itself twice without end', () => {
  it('is stopped if it is a job', async () => {
    assert.match(
      await job('steps: [{ parallel: [{ run: Job }, { run: Job }] }]').failure('Job'),
      /over 100 levels deep/,
    );
  });

  const STEPS = {
    'in parallel': '{ parallel: [{ run: Self }, { run: Self }] }',
    'in a try and its finally': '{ try: [{ run: Self }], finally: [{ run: Self }] }',
  };
  for (const [where, step] of Object.entries(STEPS)) {
    it(`${where} is stopped with one error, and other objects still tidy up`, async () => {
      const sandbox = job('steps: [{ try: [{ run: Self }], finally: [{ run: Tidy }] }]', {
        'Self.workflow.yaml': `steps: [${step}]`,
        'Tidy.workflow.yaml': "steps: [{ script: print('tidy'); }]",
      });
      const { error, printed } = await sandbox.attempt('Job');
      assert.match(error, /^.*over 100 levels deep.*$/);
      assert.deepEqual(printed, ['tidy']);
    });
  }
});

describe('the steps of a job', () => {
  it('choose, repeat and are bypassed, where NULL is not true', async () => {
    const sandbox = job(`
      variables: { $g: { type: int, default: 0 }, $g_Null: int }
      steps:
        - while: $g < 4
          do:
            - script: $g = $g + 1;
            - if: $g % 2 = 0
              then: [{ script: print('even ' || $g);, bypass: $g = 4 }]
              else: [{ script: print('odd ' || $g); }]
        - { if: $g_Null = 1, then: [{ script: print('then'); }], else: [{ script: print('else'); }] }
        - { while: $g_Null = 1, do: [{ script: print('never'); }] }
        - { script: print('not bypassed');, bypass: $g_Null = 1 }`);
    const { printed, texts } = await sandbox.run('Job');
    assert.deepEqual(printed, ['odd 1', 'even 2', 'odd 3', 'else', 'not bypassed']);
    assert.match(texts('note').join(), /^The script at Job.job.yaml:7:\d+ is bypassed.$/);
  });

  it('run another job, which has globals of its own', async () => {
    const sandbox = job(
      `
      variables: { $g: { type: int, default: 1 } }
      steps: [{ run: Other, with: { $g: $g + 10 } }, { run: Other }, { run: Show }]`,
      {
        'Other.job.yaml': 'variables: { $g: { type: int, default: 2 } }\nsteps: [{ run: Show }, { script: $g = 99; }]',
        'Show.workflow.yaml': `steps: [{ script: "print(job_name() || ' ' || $g);" }]`,
      },
    );
    assert.deepEqual(await printed(sandbox), ['Other 11', 'Other 2', 'Job 1']);
  });

  it('wait for a file that another branch makes', async () => {
    const sandbox = job(
      `
      steps:
        - parallel:
            - script: print(wait_for_file('in/*.csv', 0)); print(wait_for_file('in/*.CSV', -1, 5));
            - script: sleep(50); file_copy('a.csv', 'in/');`,
      { 'a.csv': '' },
    );
    assert.deepEqual(await printed(sandbox), ['0', '1']);
  });
});

describe('try', () => {
  const CAUSES = {
    execution: ['script: print(1 / 0);', 1001, /zero/],
    database: [`script: "sql('DWH', 'from nowhere');"`, 1002, /nowhere/],
    file_format: ['run: Read, with: { $p_File: "\'bad.csv\'" }', 1004, /bad.csv:2/],
    file_access: ['run: Read, with: { $p_File: "\'none.csv\'" }', 1005, /none.csv/],
    audit: ['run: Read, with: { $p_File: "\'empty.csv\'" }', 1020, /\$Rows > 0/],
    raised: ["script: raise_exception('Mine');", 1021, /^Mine$/],
  } as const;
  const READ = {
    'In.format.yaml': 'columns: { id: int }',
    'bad.csv': 'id\nx\n',
    'empty.csv': 'id\n',
    'Read.dataflow.yaml': `
      parameters: { $p_File: varchar }
      steps: { In: { type: source, file: "[$p_File]", format: In } }
      audit: { labels: { $Rows: { count: In } }, rules: [{ check: $Rows > 0 }] }`,
  };

  for (const [errorClass, [step, number, message]] of Object.entries(CAUSES)) {
    it(`gives an error of the class ${errorClass} to the first catch that names it`, async () => {
      const others = Object.keys(CAUSES).filter((each) => each !== errorClass);
      const sandbox = job(
        `
        steps:
          - try: [{ ${step} }, { script: print('went on'); }]
            catch:
              - { errors: [${others.join()}], do: [{ script: print('wrong class'); }] }
              - { errors: ${errorClass}, do: [{ script: print(error_number()); print(error_message()); }] }
              - do: [{ script: print('second catch'); }]
            finally: [{ script: print(error_message() is null); }]`,
        READ,
      );
      const { printed, texts } = await sandbox.run('Job');
      assert.deepEqual(printed.toSpliced(1, 1), [String(number), 'true']);
      assert.match(printed[1], message);
      assert.equal(texts('caught').length, 1);
    });
  }

  it('does finally after an error that nothing catches, or that a catch raises', async () => {
    const sandbox = job(`
      steps:
        - try:
            - try: [{ script: raise_exception('First'); }]
              catch: [{ errors: database, do: [{ script: print('wrong class'); }] }]
              finally: [{ script: print('inner'); }]
          catch: [{ do: [{ script: print(error_context()); raise_exception('After ' || error_message()); }] }]
          finally: [{ script: print('outer'); }]
        - script: print('went on');`);
    const { printed, error } = await sandbox.attempt('Job');
    assert.deepEqual(printed, ['inner', 'Job.job.yaml:3:25', 'outer']);
    assert.match(error, /After First$/);
  });

  it('logs both errors if finally fails too', async () => {
    const sandbox = job(
      `steps: [{ try: [{ script: raise_exception('A'); }], finally: [{ script: raise_exception('B'); }] }]`,
    );
    assert.match(await sandbox.failure('Job'), /A\n.*B$/);
  });

  it('does not catch a cancelling', async () => {
    const sandbox = job(
      `steps: [{ try: [{ script: sleep(60000); }], catch: [{ do: [{ script: print('caught'); }] }] }]`,
    );
    const { status, printed } = await sandbox.attempt('Job', { signal: AbortSignal.timeout(200) });
    assert.deepEqual([status, printed], ['cancelled', []]);
  });
});

describe('parallel branches', () => {
  const COUNTED = `
    steps:
      - script: $g_Now = $g_Now + 1; $g_Most = greatest($g_Most, $g_Now);
      - script: while ($g_Most < $g_Wanted) sleep(1); sleep(30); $g_Now = $g_Now - 1;`;

  for (const limit of [1, 3, 8]) {
    it(`run ${limit} at a time if that is the limit, however they are nested`, async () => {
      const three = '{ parallel: [{ run: Count }, { run: Count }, { run: Count }] }';
      const sandbox = job(
        `
        max_parallel: ${limit}
        variables: { $g_Now: { type: int, default: 0 }, $g_Most: { type: int, default: 0 }, $g_Wanted: int }
        steps:
          - parallel: [${three}, ${three}, { run: Count }, ${three}]
          - script: print('[$g_Most] [$g_Now]');`,
        { 'Count.workflow.yaml': COUNTED },
      );
      assert.deepEqual(await printed(sandbox, { set: [['g_Wanted', String(limit)]] }), [`${limit} 0`]);
    });
  }

  it('are inside their dataflows at the same time, although they load one database', async () => {
    // Each waits, in the middle of its dataflow, for the other to get there too.
    const meeting = (own: string, other: string) => `
      steps:
        R: { type: row_generation }
        Q:
          type: query
          from: R
          select:
            here: file_copy('rowline.yaml', '${own}.here')
            met: wait_for_file('${other}.here', 20000, 5)
        T: { type: target, from: Q, table: DWH.stage.${own}_rows, mode: recreate }`;
    const sandbox = job('steps: [{ parallel: [{ run: A }, { run: B }] }]', {
      'A.dataflow.yaml': meeting('a', 'b'),
      'B.dataflow.yaml': meeting('b', 'a'),
    });
    await sandbox.query('create schema stage');
    await sandbox.run('Job');
    assert.deepEqual(await sandbox.query('select a.met, b.met from stage.a_rows a, stage.b_rows b'), table('1,1'));
  });

  it('take turns at one table, so that generated keys stay unique', async () => {
    const sandbox = job(`steps: [{ parallel: [${Array(6).fill('{ run: Add }').join()}] }]`, {
      ...tableFile('stage.t', 'k int', ['k']),
      'Add.dataflow.yaml': `
        steps:
          R: { type: row_generation, count: 5000 }
          Q: { type: query, from: R, select: { k: 0 } }
          K: { type: key_generation, from: Q, table: DWH.stage.t, column: k }
          T: { type: target, from: K, table: DWH.stage.t }`,
    });
    await sandbox.run('Job');
    assert.deepEqual(await sandbox.query('select count(*), max(k) from stage.t'), table('30000,30000'));
  });

  it('hand each of their errors to its catch, and fail if one has none', async () => {
    const catching = (classes: string) =>
      job(`
        steps:
          - try:
              - parallel: [{ script: sleep(20); raise_exception('Mine'); }, { script: sleep(200); print(1 / 0); }]
            catch: [{ errors: [${classes}], do: [{ script: print(error_number()); }] }]`).attempt('Job');
    const [both, one] = [await catching('raised, execution'), await catching('raised')];
    assert.deepEqual([both.status, both.printed], ['succeeded', ['1021', '1001']]);
    assert.deepEqual([one.status, one.printed], ['failed', []]);
    assert.match(one.error, /Mine\n.*zero/);
  });

  it('can all add to one row', async () => {
    const add = `{ script: "sql('DWH', 'update t set n = n + (select count(*) // 3000000 from range(3000000) where random() >= 0)');" }`;
    const sandbox = job(`steps: [{ parallel: [${Array(6).fill(add).join()}] }]`);
    await sandbox.query('create table t as select 0 n');
    await sandbox.run('Job');
    assert.deepEqual(await sandbox.query('from t'), table('6'));
  });

  it('go on to their end after one has failed, and no other starts', async () => {
    const sandbox = job(`
      max_parallel: 3
      steps:
        - parallel:
            - script: sleep(20); raise_exception('First');
            - steps: [{ script: sleep(300); }, { script: print('went on'); }]
            - script: sleep(300); raise_exception('Second');
            - script: print('started late');`);
    const { printed, error } = await sandbox.attempt('Job');
    assert.deepEqual(printed, ['went on']);
    assert.match(error, /First\n.*Second$/);
  });
});
