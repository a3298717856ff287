import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { flowOver, tableFile, type Input } from '../support/flows';
import { temporaryFolder } from '../support/folders';
import { Sandbox } from '../support/sandbox';
import { Debugger } from './client';
import { debugFlow, FLOW, shop } from './shop';

const TEXTS: Input = ['id int; text varchar', '1,10', '2,20', '3,oops', '4,40', '5,again'];
const LOAD = 'Load: { type: target, from: Made, table: DWH.t, mode: recreate }';

describe('the exception breakpoint', () => {
  const STEPS = {
    'a mapping': `Made: { type: query, from: Rows, select: { n: "cast(text, 'int')" } }`,
    'a where': `Made: { type: query, from: Rows, where: "cast(text, 'int') > 0" }`,
    'an aggregate': `Made: { type: query, from: Rows, select: { n: "sum(cast(text, 'int'))" } }`,
    'a sort key': `Made: { type: query, from: Rows, order_by: ["cast(text, 'int')"] }`,
    'a stage variable': `Made: { type: query, from: T.Out }\nT: { type: transformer, from: Rows, variables: { $S: { type: int, initial: 0, value: "$S + cast(text, 'int')" } }, outputs: { Out: { add: { s: $S } } } }`,
    'a function that runs outside the query': `Made: { type: query, from: Rows, select: { n: loud(text) } }`,
  };
  const loud = "parameters: { $p: varchar }\nreturns: int\nscript: print($p); return cast($p, 'int');";
  for (const [place, step] of Object.entries(STEPS)) {
    it(`stops on the row whose conversion fails in ${place}`, async () => {
      const project = flowOver({ Rows: TEXTS }, `${step}\n${LOAD}`, { 'loud.function.yaml': loud });
      const session = await debugFlow(project, [], {}, true);
      assert.equal(await session.stop(), 'exception: Rows, row 3');
      assert.deepEqual(await session.values(), { id: '3', text: "'oops'" });
      assert.match((await session.ask('exceptionInfo')).description, /'oops'/);
      assert.deepEqual(await session.go('continue'), ['end']);
      assert.equal(session.exitCode, 1);
      assert.deepEqual(session.output('stdout'), place.includes('outside') ? ['10', '20', 'oops'] : []);
    });
  }

  it("stops at the mapping's line after the rows before it, from where one can step back", async () => {
    const step = "Made:\n  type: query\n  from: Rows\n  select:\n    n: cast(text, 'int')";
    const session = await debugFlow(flowOver({ Rows: TEXTS }, `${step}\n${LOAD}`), [{ at: 'Load:' }], {}, true);
    assert.equal(await session.stop(), 'breakpoint: Load, row 1');
    assert.deepEqual(await session.go('continue', 'continue'), ['breakpoint: Load, row 2', 'exception: Rows, row 3']);
    assert.equal((await session.places())[0], 'Rows, row 3 @ Flow.dataflow.yaml:7');
    assert.deepEqual(await session.go('stepBack', 'stepIn'), ['step: Rows, row 2', 'step: Made, row 2']);
  });

  it('finds the first of several bad rows among many', async () => {
    const project = flowOver(
      {},
      `
      Rows: { type: row_generation, count: 400000, start: 1 }
      Made: { type: query, from: Rows, select: { n: "cast(ifthenelse(DI_ROW_ID in (287654, 390000), 'x' || DI_ROW_ID, '1'), 'int')" } }
      ${LOAD}`,
    );
    const session = await debugFlow(project, [], {}, true);
    assert.equal(await session.stop(), 'exception: Rows, row 287654');
    assert.match((await session.ask('exceptionInfo')).description, /x287654/);
  });

  it('stops on the bad row of a file', async () => {
    const project = flowOver({ Made: ['id int; n int', '1,10', '2,oops', '3,30'] }, LOAD);
    const session = await debugFlow(project, [{ at: 'Load:' }], {}, true);
    assert.deepEqual(
      [await session.stop(), ...(await session.go('continue'))],
      ['breakpoint: Load, row 1', 'exception: Made, row 2'],
    );
    assert.deepEqual(
      [await session.values(), await session.values('Came From')],
      [
        { id: '2', n: 'NULL' },
        { file: 'Made.csv', line: '3' },
      ],
    );
    assert.match((await session.ask('exceptionInfo')).description, /Made.csv:3: n: 'oops'/);
    assert.deepEqual([await session.go('continue'), session.exitCode], [['end'], 1]);
  });

  it('stops on the row that does not fit its target', async () => {
    const project = flowOver(
      { Rows: TEXTS },
      'Load: { type: target, from: Rows, table: DWH.t }',
      tableFile('t', 'id int; text varchar(4)'),
    );
    assert.equal(await (await debugFlow(project, [], {}, true)).stop(), 'exception: Rows, row 5');
  });

  it('stops at the step where no row is to blame', async () => {
    const project = shop({ 'Customers.csv': 'other,header\n' });
    const session = await debugFlow(project, [], {}, true);
    assert.match(await session.stop(), /^exception: Flow Customers: /);
    assert.deepEqual(await session.go('continue'), ['end']);
  });

  it('does not stop while it is off', async () => {
    const session = await debugFlow(flowOver({ Rows: TEXTS }, `${STEPS['a mapping']}\n${LOAD}`), [{ at: 'Load:' }]);
    assert.deepEqual(await session.allStops(), ['breakpoint: Load, row 1', 'breakpoint: Load, row 2']);
    assert.match(session.output('stderr')[0], /^Flow.dataflow.yaml:3:.*'oops'/);
  });
});

describe('a launch', () => {
  const refusal = async (launch: object, project = shop(), program = FLOW) => {
    const session = new Debugger(project.folder);
    return session.start(program, {}, launch).then(
      () => assert.fail('It has started.'),
      ({ message }) => message,
    );
  };

  it('is refused with the reason', async () => {
    assert.match(await refusal({ program: undefined }), /'program' has to be the path/);
    assert.match(await refusal({}, shop(), 'Orders.format.yaml'), /is no job, workflow or dataflow/);
    assert.match(await refusal({ set: { p_Lest: '1' } }), /Did you mean '?p_Least/);
    assert.match(await refusal({ set: { p_Least: 2 ** 60 } }), /Put a long number in quotes/);
    assert.match(await refusal({ configuration: 'Prod' }), /Prod/);
    assert.match(await refusal({ filters: { Ordres: 'true' } }), /names no step.*Did you mean '?Orders/);
    assert.match(await refusal({ filters: { Orders: 'idd = 1' } }), /The filter on Orders: .*idd/);
    assert.match(
      await refusal({}, new Sandbox({ [FLOW]: 'steps: { A: { type: query, from: B } }' })),
      /has 1 error.*\n.*no step 'B'/,
    );
  });

  it('takes a configuration, and breakpoints that come before it', async () => {
    const project = shop({
      'rowline.yaml':
        'version: 1\nparameters: { $$Where: dev }\nconfigurations: { Prod: { parameters: { $$Where: prod } } }',
    });
    const session = new Debugger(project.folder);
    await session.ask('initialize');
    assert.equal((await session.breakAt(FLOW, { at: 'Load:' }))[0].verified, true);
    await session.ask('configurationDone');
    await session.ask('launch', { program: `${project.folder}/${FLOW}`, configuration: 'Prod' });
    await session.stop();
    assert.deepEqual(await session.values('Substitution Parameters'), { $$Where: "'prod'" });
  });

  it('without debugging passes all breakpoints', async () => {
    const project = shop();
    assert.deepEqual(await (await debugFlow(project, [{ at: 'Load:' }], { noDebug: true })).allStops(), []);
    assert.deepEqual(await project.query('select count(*) from sales'), [['2']]);
  });
});

describe('ending a debug session', () => {
  const ways = {
    Stop: (session: Debugger) => session.end(),
    terminate: async (session: Debugger) => [await session.ask('terminate'), await session.end()],
    'the editor going away': (session: Debugger) => (session.child.stdin.end(), session.closed),
  };
  for (const [name, end] of Object.entries(ways)) {
    it(`by ${name} leaves the targets as they were, and no process, lock or file`, async () => {
      const project = shop();
      project.write({
        [FLOW]: project.read(FLOW).replace('  Load:', '  File: { type: target, from: Placed, file: out.csv }\n  Load:'),
      });
      await project.run('Flow', { set: [['p_Least', '300']] });
      const [temporary, files, written] = [temporaryFolder(), project.list('.'), project.read('out.csv')];
      const session = new Debugger(project.folder, { TMPDIR: temporary, TEMP: temporary });
      await session.start(FLOW, { [FLOW]: [{ at: 'Load:', hitCondition: '2' }] });
      await session.stop();
      // As View Data does.
      assert.deepEqual(await project.query('select id from sales'), [['4']]);
      await end(session);
      assert.equal(session.child.exitCode, 0);
      assert.deepEqual([await project.query('select id from sales'), project.read('out.csv')], [[['4']], written]);
      assert.deepEqual([project.list('.'), readdirSync(temporary)], [files, []]);
      await project.run();
    });
  }
});
