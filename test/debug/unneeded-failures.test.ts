import assert from 'node:assert/strict';
import { rowline } from '../support/command-line';
import { flowOver, tableFile, type Input } from '../support/flows';
import { table } from '../support/sandbox';
import { debugFlow } from './shop';

const Rows: Input = ['id int; text varchar', '1,10', '2,20', '3,oops', '4,0', '5,50'];
const WIDE = `Wide: { type: query, from: Rows, add: { n: "cast(text, 'int')", tag: gen_uuid() } }`;
const LOAD = 'Load: { type: target, from: Made, table: DWH.t, mode: recreate }';
const FAILS = /^⚠ Fails if needed. Step Wide, column n: 'oops' does not convert to int/;

describe('a value that fails, and that a run does not need', () => {
  const WAYS = {
    'is left out': ['Made: { type: query, from: Wide, select: [id, tag] }', [1, 2, 3, 4, 5]],
    'is in a row that is dropped': [`Made: { type: query, from: Wide, where: "text != 'oops'" }`, [1, 2, 4, 5]],
    'feeds another that is left out': [
      'More: { type: query, from: Wide, add: { m: n + 1 } }\nMade: { type: query, from: More, select: [id, tag] }',
      [1, 2, 3, 4, 5],
    ],
    'passes a sort': [
      'Down: { type: query, from: Wide, order_by: [id desc] }\nMade: { type: query, from: Down, select: [id, tag] }',
      [5, 4, 3, 2, 1],
    ],
    'passes a join': [
      `Two: { type: row_generation, count: 2, start: 3 }
Both: { type: query, from: Wide, join: [{ inner: Two, on: DI_ROW_ID = id }], select: [id, n, tag] }
Made: { type: query, from: Both, select: [id, tag] }`,
      [3, 4],
    ],
    'passes a merge': [
      `Nine: { type: query, from: Rows, where: id = 1, select: { id: 9, text: text, n: 9, tag: gen_uuid() } }
All: { type: merge, from: [Nine, Wide] }
Made: { type: query, from: All, select: [id, tag], order_by: [id] }`,
      [1, 2, 3, 4, 5, 9],
    ],
  } as const;
  for (const [way, [steps, ids]] of Object.entries(WAYS)) {
    it(`hides no row and changes none, where it ${way}`, async () => {
      const project = flowOver({ Rows }, `${WIDE}\n${steps}\n${LOAD}`);
      await project.run();
      const session = await debugFlow(project, [{ at: 'Load:' }], {}, true);
      const shown = [];
      for (; await session.halt(); await session.ask('continue')) {
        const { id, tag } = await session.values();
        shown.push([id, tag.slice(1, -1)]);
      }
      assert.deepEqual([session.exitCode, shown.map(([id]) => Number(id))], [0, ids]);
      assert.deepEqual(await project.query('select id, tag from t order by id'), shown.sort());
    });
  }

  it('is shown with its message, and so is what reads it', async () => {
    const project = flowOver({ Rows }, `${WIDE}\n${WAYS['feeds another that is left out'][0]}\n${LOAD}`);
    const session = await debugFlow(project, [{ at: 'More:', hitCondition: '3' }]);
    await session.stop();
    const { n, m } = await session.values();
    assert.match(n, FAILS);
    assert.match(m, /Step More, column m: Step Wide, column n: 'oops'/);
    assert.match(await session.evaluate('n * 2'), FAILS);
    await session.go('continue');
    const { stdout } = await rowline(project.folder, 'trace', 'Flow.Rows', '--where', 'id = 3');
    assert.match(stdout, /n: ⚠ Fails if needed[^]*It goes into DWH.t/);
  });

  for (const step of ['another', 'the same']) {
    it(`is not blamed for a failure in ${step} step`, async () => {
      const share = 'share: 100 / (id - 4)';
      const steps =
        step === 'another'
          ? `${WIDE}\nMade: { type: query, from: Wide, select: { ${share} } }`
          : `${WIDE.replace('tag: gen_uuid()', share)}\nMade: { type: query, from: Wide, select: [share] }`;
      const session = await debugFlow(flowOver({ Rows }, `${steps}\n${LOAD}`), [], {}, true);
      assert.match(await session.stop(), /^exception: \w+, row 4$/);
      assert.match((await session.ask('exceptionInfo')).description, /column share: .*zero/);
      await session.go('continue');
      assert.match(session.output('stderr')[0], /column share: .*zero/);
    });
  }

  it('in a table ends the rows that are shown, and says so', async () => {
    const project = flowOver(
      {},
      `Stored: { type: source, table: DWH.wide }\nMade: { type: query, from: Stored, select: [id] }\n${LOAD}`,
      {
        ...tableFile('wide', 'id int; text varchar(2)'),
        'Fill.job.yaml': `steps:\n  - script: sql('DWH', 'create table wide as select 1 as id, ''long'' as text');`,
      },
    );
    await project.run('Fill');
    const session = await debugFlow(project, [{ at: 'Load:' }], {}, true);
    await session.allStops();
    assert.deepEqual([session.exitCode, await project.query('from t')], [0, table('1')]);
    assert.match(session.output('console')[0], /later rows of the dataflow cannot be shown/);
  });
});
