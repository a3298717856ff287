import assert from 'node:assert/strict';
import { join } from 'node:path';
import { withFormat } from '../../../engine/tools/import-file/unformatted';
import { profileOf } from '../../../engine/tools/profile';
import { viewData } from '../../../engine/tools/view-data';
import type { DataView } from '../../../engine/tools/view-data/data-view';
import type { Choice, Setting, Subject } from '../../../engine/tools/view-data/types';
import type { Launch } from '../../../engine/runtime/launch';
import { loadProject } from '../../../engine/workspace/project-folder';
import { rowline } from '../../support/command-line';
import { flowOver, tableFile } from '../../support/flows';
import { refused, Sandbox, table } from '../../support/sandbox';

const ALL: Choice = { filters: [], sort: [] };
const link = (name: string): Subject => ({ dataflow: 'Flow.dataflow.yaml', link: name });
const numbers = (count: number) => Array.from({ length: count }, (_, at) => at);

async function viewing<T>(
  sandbox: Sandbox,
  subject: Subject,
  work: (view: DataView) => Promise<T>,
  more: Partial<Launch> = {},
) {
  const results: T[] = [];
  const launch = { project: loadProject(sandbox.folder), folder: sandbox.folder, ...more };
  await viewData(launch, subject, { use: async (view) => void results.push(await work(view)) });
  return results[0];
}

const firstPage = (sandbox: Sandbox, subject: Subject, choice = ALL) =>
  viewing(sandbox, subject, (view) => view.page(choice, 0));

describe('View Data', () => {
  const MIXED = flowOver.bind(undefined, {
    In: [
      'id int; name varchar; amount decimal(38,2); day date',
      '1,Ann,123456789012345678901234567890123456.78,2024-01-31',
      '2,"",0.10,2024-02-01',
      '3,,,',
      '4,=1+1,-5.00,2024-02-01',
      "5,O'ann %,0.10,2023-12-31",
    ],
  });

  it('has types, exact numbers, and NULL apart from the empty text', async () => {
    const { columns, rows, total } = await firstPage(MIXED(''), link('In'));
    assert.deepEqual(
      columns.map(({ type }) => type),
      ['int', 'varchar', 'decimal(38,2)', 'date'],
    );
    assert.deepEqual(
      [total, rows[0][2], rows[1][1], rows[2][1]],
      [5, '123456789012345678901234567890123456.78', '', null],
    );
  });

  it('filters by text, by comparisons and by NULL', async () => {
    const cases: [number, string, string][] = [
      [1, 'ANN', '1,5'],
      [1, "'", '5'],
      [1, '%', '5'],
      [1, '=', '2'],
      [1, "'=1'", '4'],
      [1, '!= Ann', '2,3,4,5'],
      [1, 'null', '3'],
      [1, 'is not NULL', '1,2,4,5'],
      [0, '> 3.5', '4,5'],
      [2, '0.1', '2,5'],
      [2, '<-1', '4'],
      [2, '> 0.099', '1,2,5'],
      [2, '>= 0.101', '1'],
      [2, '< 0.101', '2,4,5'],
      [2, '> -5.001', '1,2,4,5'],
      [2, '<= -5.001', ''],
      [2, '0.101', ''],
      [2, `< 1${'0'.repeat(40)}`, '1,2,4,5'],
      [2, `< -1${'0'.repeat(40)}`, ''],
      [2, '123456789012345678901234567890123456.77', ''],
      [3, '2024-02', '2,4'],
      [3, '<= 2024-1-31', '1,5'],
    ];
    await viewing(MIXED(''), link('In'), async (view) => {
      for (const [column, typed, ids] of cases) {
        const { rows } = await view.page({ sort: [], filters: Object.assign([], { [column]: typed }) }, 0);
        assert.equal(rows.map(([id]) => id).join(), ids, typed);
      }
      await refused(view.page({ sort: [], filters: ['1; drop'] }, 0), /filter of id needs a number/);
      await refused(view.page({ sort: [], filters: ['', '', '', '> soon'] }, 0), /filter of day needs a date/);
    });
  });

  it('sorts, filters and pages all rows, not just those that it has shown', async () => {
    const sandbox = flowOver({ In: ['n int; odd int', ...numbers(9000).map((n) => `${n},${n % 2}`)] }, '');
    await viewing(sandbox, link('In'), async (view) => {
      const shown = async (choice: Choice, offset: number) => {
        const page = await view.page(choice, offset);
        return [page.offset, page.rows.length, page.rows[0]?.[0], page.total, page.unfiltered];
      };
      assert.deepEqual(await shown(ALL, 0), [0, 1000, '0', undefined, undefined]);
      assert.deepEqual(await shown({ filters: ['> 8990'], sort: [] }, 0), [0, 9, '8991', 9, undefined]);
      const sort = [{ column: 1, isDescending: true }];
      assert.deepEqual(await shown({ filters: ['>= 100'], sort }, 4000), [4000, 1000, '8101', 8900, 9000]);
      assert.deepEqual(await shown({ filters: [], sort: [{ column: 0, isDescending: true }] }, 0), [
        0,
        1000,
        '8999',
        9000,
        9000,
      ]);
      assert.deepEqual(await shown(ALL, Number.MAX_SAFE_INTEGER), [8000, 1000, '8000', 9000, 9000]);
    });
  });

  describe('on a file with a bad row far down', () => {
    const rows = [...numbers(20_000).map(String), 'bad'];
    const over = (steps: string) => flowOver({ In: ['n int', ...rows], Few: ['k int', '0', '1'] }, steps);

    it('reads no further than the first page needs, and finds the row once all are wanted', async () => {
      for (const keys of ['where: n % 2 = 0, add: { at: gen_row_num() }', 'join: { left: Few, on: k = n % 3 }']) {
        await viewing(over(`Q: { type: query, from: In, ${keys} }`), link('Q'), async (view) => {
          assert.equal((await view.page(ALL, 0)).rows.length, 1000);
          await refused(view.page(ALL, 1000), /In.csv:20002/);
        });
      }
    });

    it('reads all of it where later rows could change the first', async () => {
      for (const keys of [
        'from: In, select: { n, times: count(*) }, group_by: n',
        'from: In, order_by: n desc',
        'from: In, join: { cross: Few }, limit: 6000',
        'from: In, add: { next: next_row_value(n) }',
        'from: Few, join: { left: In, on: k = n % 2 }',
        'from: In, join: { right: Few, on: k = n % 2 }',
      ])
        await refused(firstPage(over(`Q: { type: query, ${keys} }`), link('Q')), /In.csv:20002/);
    });
  });

  it('profiles each column of the rows that the filters keep', async () => {
    const { rows, columns } = await viewing(MIXED(''), link('In'), (view) => profileOf(view, ['> 1']));
    const [id, name, amount, day] = columns;
    assert.deepEqual([rows, name.nulls, name.distinct, name.smallest, name.largest], [4, 1, 3, '', "O'ann %"]);
    assert.deepEqual(amount.commonest, [
      { value: '0.10', count: 2 },
      { value: '-5.00', count: 1 },
    ]);
    assert.deepEqual(
      id.histogram.map(({ range, count }) => ({ range, count })),
      ['2', '3', '4', '5'].map((range) => ({ range, count: 1 })),
    );
    assert.deepEqual(
      [day.histogram[0], day.histogram.at(-1)!].map(({ range, count }) => ({ range, count })),
      [
        { range: '2023-12-31', count: 1 },
        { range: '2024-02-01', count: 2 },
      ],
    );
  });

  it('shows and profiles every type, with and without rows', async () => {
    const values = [
      '1.5e300',
      'null',
      'true',
      'sysdate()',
      'systime()',
      "num_to_interval(1, 'D')",
      "cast('0A', 'blob')",
      "cast(0.5, 'decimal(2,2)')",
    ];
    const select = JSON.stringify(Object.fromEntries(values.map((value, at) => [`v${at}`, value])));
    for (const count of [0, 3]) {
      const sandbox = flowOver(
        {},
        `R: { type: row_generation, count: ${count} }\nQ: { type: query, from: R, select: ${select} }`,
      );
      await viewing(sandbox, link('Q'), async (view) => {
        const [page, profile] = [await view.page(ALL, 0), await profileOf(view)];
        assert.deepEqual(
          profile.columns.map(({ largest }) => largest),
          page.rows[0] ?? values.map(() => null),
        );
      });
    }
  });

  it('exports the chosen rows exactly, or so that a spreadsheet runs none of them', async () => {
    const sandbox = MIXED('');
    const choice = { filters: ['> 1'], sort: [{ column: 0, isDescending: true }] };
    await viewing(sandbox, link('In'), async (view) => {
      for (const style of ['csv', 'spreadsheet', 'parquet'] as const)
        assert.equal(await view.export(choice, join(sandbox.folder, style), style), 4);
    });
    const exact =
      'id,name,amount,day\n5,O\'ann %,0.10,2023-12-31\n4,=1+1,-5.00,2024-02-01\n3,,,\n2,"",0.10,2024-02-01\n';
    assert.deepEqual([sandbox.read('csv'), sandbox.read('spreadsheet')], [exact, exact.replace('=1', "'=1")]);
    assert.deepEqual(
      await sandbox.query(`select sum(amount) from read_parquet(${sandbox.sqlPath('parquet')})`),
      table('-4.80'),
    );
  });

  it('shows a link of a half-built dataflow, unless what feeds it has an error', async () => {
    const sandbox = MIXED('Bad: { type: query, from: In, where: nope }\nLoad: { type: target, from: Bad }');
    assert.equal((await firstPage(sandbox, link('In'))).total, 5);
    await refused(firstPage(sandbox, link('Load')), /'nope'/);
  });

  it('says which operation each row has, after a step that sets them, and makes no database', async () => {
    const steps =
      'Changes: { type: table_comparison, keys: n, from: In, table: DWH.t }\nLoad: { type: target, from: Changes, table: DWH.t }';
    const sandbox = flowOver({ In: ['n int', '1'] }, steps, tableFile('t', 'n int', ['n']));
    assert.deepEqual(
      [(await firstPage(sandbox, link('Changes'))).rows, sandbox.has('dwh.duckdb')],
      [table('insert,1'), false],
    );
  });

  it('asks only for the parameters and globals that the rows depend on', async () => {
    const sandbox = flowOver(
      { In: ['n int', '1', '2', '3'] },
      'Q: { type: query, from: In, where: n between $p_Low and $g_High }',
      {
        'Job.job.yaml':
          'variables: { $g_High: { type: int, default: 2 }, $g_Other: int }\nsteps: [{ run: Flow, with: { $p_Low: 1 } }]',
      },
      'parameters: { $p_Low: int }',
    );
    let asked: readonly Setting[] = [];
    const launch = { project: loadProject(sandbox.folder), folder: sandbox.folder };
    await viewData(launch, link('Q'), {
      onSettings: (settings) => (asked = settings),
      use: () => assert.fail('It has not waited.'),
    });
    assert.deepEqual(
      asked.map(({ name, isNeeded }) => [name, isNeeded]),
      [
        ['$p_Low', true],
        ['$g_High', false],
      ],
    );
    const set = Object.entries({ $p_Low: '2', $g_High: '', $p_Gone: 'x' });
    assert.deepEqual((await viewing(sandbox, link('Q'), (view) => view.page(ALL, 0), { set })).rows, table('2'));
    assert.equal((await firstPage(sandbox, link('In'))).total, 3);
  });

  it('shows a table, and holds no database open meanwhile', async () => {
    const sandbox = new Sandbox(tableFile('t', 'n int'));
    await sandbox.query('create table t as select 7 n');
    await viewing(sandbox, { table: 'DWH.t' }, async (view) => {
      assert.deepEqual((await view.page(ALL, 0)).rows, table('7'));
      assert.equal((await rowline(sandbox.folder, 'query', 'DWH', 'delete from t')).status, 0);
    });
  });

  it('shows a file that has no format as the text that it holds', async () => {
    const sandbox = new Sandbox({ "it's [x].csv": 'Prices\ncode;price\n007;1,50\n' });
    const [project, warnings] = [loadProject(sandbox.folder), [] as string[]];
    const subject = await withFormat({ project, folder: sandbox.folder }, { file: "it's [x].csv" }, (text) =>
      warnings.push(text),
    );
    assert.deepEqual((await viewing(sandbox, subject, (view) => view.page(ALL, 0), { project })).rows, [
      ['007', '1,50'],
    ]);
    assert.deepEqual(warnings, ['What stands above line 2 is passed over.']);
  });

  it('can be cancelled', async () => {
    const sandbox = flowOver(
      {},
      "R: { type: row_generation, count: 100000000000 }\nQ: { type: query, from: R, where: md5(DI_ROW_ID) = '' }",
    );
    await refused(
      viewing(sandbox, link('Q'), (view) => view.page(ALL, 0), { signal: AbortSignal.timeout(500) }),
      /Cancelled/,
    );
  });
});
