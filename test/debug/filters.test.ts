import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { flowOver, tableFile } from '../support/flows';
import { temporaryFolder } from '../support/folders';
import { table } from '../support/sandbox';
import { Debugger } from './client';
import { debugFlow, ORDERS, shop } from './shop';

describe('a filter on a link', () => {
  for (const key of ['Orders', 'flow.orders']) {
    it(`named ${key} lets only matching rows go on`, async () => {
      const session = await debugFlow(shop(), [{ at: 'Load:' }], { filters: { [key]: "customer = 'a'" } });
      assert.equal(await session.stop(), 'breakpoint: Load, row 1');
      assert.equal((await session.values()).id, '4');
      assert.deepEqual(await session.go('continue'), ['end']);
    });
  }

  it('can be on a named output', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      'Split: { type: case, from: Orders, cases: { Large: amount > 100 } }\nSeen: { type: peek, from: Split.Large }',
    );
    const session = await debugFlow(project, [{ at: 'Seen:' }], { filters: { 'Flow.Split.Large': 'id > 3' } });
    assert.deepEqual(await session.allStops(), ['breakpoint: Seen, row 1']);
  });

  const mirror = async () => {
    const project = flowOver(
      { Orders: ORDERS },
      `
      Changes: { type: table_comparison, from: Orders, table: DWH.orders, keys: [id], detect_deletes: true }
      Load: { type: target, from: Changes, table: DWH.orders }
      File: { type: target, from: Orders, file: out/orders.csv }`,
      {
        ...tableFile('orders', ORDERS[0], ['id']),
        'old.txt': 'old',
        'Main.job.yaml': `
          steps:
            - run: Flow
            - script: |
                sql('DWH', 'create or replace table mark as select count(*) as n from orders');
                print(sql('DWH', 'select n from mark'));
                file_delete('old.txt');
                exec('${process.execPath.replaceAll('\\', '/')}', 'touch.js', 8);`,
        'touch.js': "require('fs').writeFileSync('touched.txt', '')",
      },
    );
    await project.run();
    return project;
  };

  it('leaves nothing behind, though later steps see the work of earlier ones', async () => {
    const project = await mirror();
    const [temporary, files, written] = [temporaryFolder(), project.list('.'), project.read('out/orders.csv')];
    const session = await new Debugger(project.folder, { TMPDIR: temporary, TEMP: temporary }).start(
      'Main.job.yaml',
      {},
      { filters: { Orders: 'id < 3' } },
    );
    await session.allStops();
    assert.deepEqual([session.exitCode, session.output('stdout')], [0, ['2']]);
    assert.deepEqual(
      await project.query(
        "select count(*), (select count(*) from information_schema.tables where table_name = 'mark') from orders",
      ),
      table('5,0'),
    );
    assert.deepEqual(
      [project.list('.'), project.read('out/orders.csv'), project.list('.rowline/runs').length],
      [files, written, 1],
    );
    assert.deepEqual(readdirSync(temporary), []);
    const withheld = session.output('console').filter((line) => line.startsWith('Not done'));
    for (const [at, deed] of [/orders.csv/, /file_delete/, /exec/].entries()) assert.match(withheld[at], deed);
  });

  const printedBy = async (script: string) => {
    const project = shop({
      'in/a.txt': '',
      'in/b.txt': '',
      'Main.job.yaml': JSON.stringify({ steps: [{ run: 'Flow' }, { script }] }),
    });
    const files = [project.list('.'), project.list('in')];
    const session = await new Debugger(project.folder).start('Main.job.yaml', {}, { filters: { Orders: 'id < 3' } });
    await session.allStops();
    assert.deepEqual([session.exitCode, project.list('.'), project.list('in')], [0, ...files]);
    return session.output('stdout');
  };

  it('leaves out just the statements that write files', async () => {
    const statements = [
      "explain analyze copy sales to 'a.csv'",
      "select $$it's$$, e'\\''; copy sales to 'b.csv'",
      "copy sales to 'c.csv'; insert into sales (town) values ('copy; to')",
      "attach 'd.duckdb'; delete from sales",
    ];
    const calls = statements.map((sql) => `sql('DWH', '${sql.replace(/['\\]/g, '$&$&')}');`).join('');
    assert.deepEqual(await printedBy(`${calls} print(sql('DWH', 'select count(*) from sales'));`), ['2']);
  });

  it('lets a loop over an inbox end, and gives what a successful call would', async () => {
    const loop = "while (file_exists('in/*.txt') = 1) begin print(file_move('in/*.txt', 'done/')); end";
    assert.deepEqual(await printedBy(`${loop} print(exec('none', '', 8) || '.');`), ['1', '      0: .']);
  });

  it('keeps everything with commitFiltered', async () => {
    const project = await mirror();
    const session = await new Debugger(project.folder).start(
      'Main.job.yaml',
      {},
      { filters: { Orders: 'id < 3' }, commitFiltered: true },
    );
    await session.allStops();
    assert.deepEqual(await project.query('select count(*), (select n from mark) from orders'), table('2,2'));
    assert.deepEqual(
      [project.has('old.txt'), project.has('touched.txt'), project.read('out/orders.csv').trim().split('\n').length],
      [false, true, 3],
    );
    assert.equal(session.output('console')[0], 'warning: Only the rows where id < 3 go on from Flow.Orders.');
  });
});
