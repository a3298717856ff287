import assert from 'node:assert/strict';
import { rowline } from '../support/command-line';
import { flowOver, tableFile } from '../support/flows';
import type { Sandbox } from '../support/sandbox';
import { CUSTOMERS, debugFlow, ORDERS, shop } from './shop';

async function trace({ folder }: Sandbox, link: string, condition: string) {
  const { status, stdout, stderr } = await rowline(folder, 'trace', `Flow.${link}`, '--where', condition);
  assert.equal(status, 0, stderr);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) =>
      line
        .trim()
        .replace(/ +/, ' ')
        .replace(/ \(Flow.dataflow.yaml:\d+:\d+\)$/, ''),
    );
}

describe('rowline trace', () => {
  it('shows the way of a row back to its source lines and forward to its target, and loads nothing', async () => {
    const project = shop();
    assert.deepEqual(await trace(project, 'Placed', 'id = 4'), [
      "from Customers, row 1 (Customers.csv:2): code: 'a', town: 'Ulm'",
      "from Orders, row 4 (Orders.csv:5): id: 4, customer: 'a', amount: 400.00",
      "from Big, row 3: id: 4, customer: 'a', amount: 400.00",
      "at Placed, row 2: id: 4, town: 'Ulm', gross: 800.00",
      "to Load, row 2: id: 4, town: 'Ulm', gross: 800.00",
      'Load: It goes into DWH.sales.',
    ]);
    assert.equal(project.has('dwh.duckdb'), false);
  });

  for (const [link, condition, reason] of [
    ['Orders', 'id = 1', 'Big: The where `amount > $p_Least` is false.'],
    ['Orders', 'id = 5', 'Big: The where `amount > $p_Least` is NULL.'],
    ['Orders', 'id = 3', 'Placed: It has no partner in the join to Customers, by `code = customer`.'],
    ['Customers', "code = 'c'", 'Placed: It has no partner in the join to Customers, by `code = customer`.'],
  ]) {
    it(`says why the row of ${link} with ${condition} ends`, async () => {
      assert.equal((await trace(shop(), link, condition)).at(-1), reason);
    });
  }

  const CASES: [step: string, id: number, ...lines: RegExp[]][] = [
    ['type: query, join: [{ inner: Customers, on: code = customer }], where: id > 3', 3, /no partner/],
    ['type: query, join: [{ inner: Customers, on: code = customer }], where: id > 3', 2, /The where `id > 3` is false/],
    [
      'type: validation, rules: { Known: { check: "customer != \'x\'" }, Fine: { check: id > 0 } }',
      3,
      /^S: It fails the rule Known\.$/,
      /^to S.fail, row 1/,
    ],
    [
      'type: query, group_by: [customer], select: { customer: customer, total: sum(amount) }',
      4,
      /folded into a group/,
      /^to S, row 1: customer: 'a', total: 410.00/,
    ],
    [
      'type: query, group_by: [customer], select: [customer], having: count(*) > 1',
      3,
      /The having `count\(\*\) > 1` is false/,
    ],
    ['type: query, order_by: [id desc], limit: 2', 1, /after the limit of 2/],
    ['type: remove_duplicates, keys: [customer]', 4, /not the first row of its key/],
    [
      'type: lookup, reference: Customers, on: code = customer, on_miss: drop',
      3,
      /no partner in the lookup in Customers/,
    ],
    ['type: case, cases: { Small: amount < 100 }', 2, /meets none of the cases/, /^to S.otherwise/],
    ['type: query, select: { n: 1 / (id - 2) }, on_error: reject', 2, /It is rejected.*zero/i, /^to S.rejects/],
    ['type: query, where: 1 / (id - 2) > 0', 4, /The dataflow fails first.*zero/i],
  ];
  for (const [step, id, ...expected] of CASES) {
    it(`explains row ${id} in { ${step} }`, async () => {
      const lines = await trace(
        flowOver({ Orders: ORDERS, Customers: CUSTOMERS }, `S: { from: Orders, ${step} }`),
        'Orders',
        `id = ${id}`,
      );
      for (const pattern of expected)
        assert.ok(
          lines.some((line) => pattern.test(line)),
          lines.join('\n'),
        );
      assert.ok(lines.filter((line) => /^S: (?!Nothing reads|It is folded)/.test(line)).length <= 1, lines.join('\n'));
    });
  }

  it('says that a row is unchanged in a comparison, and shows the operation of one that is not', async () => {
    const steps =
      'Changes: { type: table_comparison, from: Orders, table: DWH.orders, keys: [id] }\nLoad: { type: target, from: Changes, table: DWH.orders }';
    const project = flowOver({ Orders: ORDERS }, steps, tableFile('orders', ORDERS[0], ['id']));
    await project.run();
    project.write({ 'Orders.csv': 'id,customer,amount\n1,a,10.00\n2,b,222.00\n' });
    assert.deepEqual((await trace(project, 'Orders', 'id = 1')).slice(1), [
      'Changes: It is unchanged in the comparison.',
    ]);
    assert.match((await trace(project, 'Orders', 'id = 2'))[1], /^to Changes, row 1 \(update\)/);
  });

  it('lists the first rows of a large group, and finds lines in a large file', async () => {
    const rows = Array.from({ length: 120_000 }, (_, id) => `${id},${id % 2 ? 'odd' : 'even'}`);
    const project = flowOver(
      { Rows: ['id int; kind varchar', ...rows] },
      'S: { type: query, from: Rows, where: id >= 100000, group_by: [kind], select: { kind: kind, n: count(*) } }',
    );
    const lines = await trace(project, 'S', "kind = 'odd'");
    assert.deepEqual(
      [lines[0], lines[10]],
      ["from Rows, row 100002 (Rows.csv:100003): id: 100001, kind: 'odd'", 'from Rows: 9,990 more rows'],
    );
  });

  it('gives JSON, says how many rows match, and refuses a wrong condition', async () => {
    const { folder } = shop();
    const some = await rowline(folder, 'trace', 'Flow.Orders', '--where', 'id > 1', '--limit', '1', '--json');
    const { count, traces } = JSON.parse(some.stdout);
    assert.deepEqual(
      [count, traces.length, traces[0].entries[0].rows],
      [4, 1, [{ number: 2, values: ['2', 'b', '200.00'], source: { file: 'Orders.csv', line: 3 } }]],
    );
    assert.match(some.stderr, /holds for 4 rows/);
    assert.match((await rowline(folder, 'trace', 'Flow.Big', '--where', 'id = 1')).stderr, /No row of Big/);
    const wrong = await rowline(folder, 'trace', 'Flow.Big', '--where', 'idd = 1');
    assert.deepEqual([wrong.status, /Did you mean '?id/.test(wrong.stderr)], [1, true]);
  });

  it('is what the debugger gives for the row that it has stopped at, or for another', async () => {
    const session = await debugFlow(shop(), [{ at: 'Big:', condition: 'id = 3' }]);
    await session.stop();
    assert.match((await session.ask('rowlineTrace')).entries.at(-1).reason, /no partner/);
    assert.match((await session.ask('rowlineTrace', { link: 'Orders', row: 0 })).entries.at(-1).reason, /is false/);
  });
});
