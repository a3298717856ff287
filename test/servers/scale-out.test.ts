import assert from 'node:assert/strict';
import { table } from '../support/sandbox';
import { useServer } from '../support/servers';
import { assertPushed, declare, flow, stored } from './kit';

describe('a dataflow whose sources and target are on Trino', function () {
  this.timeout(300_000);
  const fresh = useServer('trino');

  it('joins and aggregates on the worker', async () => {
    const project = await fresh();
    await project.query(
      'create table sale as select cast(n % 2 as int) shop, n amount from unnest(sequence(1, 1000)) t(n)',
    );
    await project.query("create table shop as select * from (values (0, 'even'), (1, 'odd')) t(id, name)");
    declare(project, 'sale', { shop: 'int', amount: 'bigint' }, {});
    declare(project, 'shop', { id: 'int', name: 'varchar' }, {});
    declare(project, 'total', { name: 'varchar', total: 'decimal(38,0)' });
    const outcome = await flow(project, {
      Sales: { type: 'source', table: 'DWH.sale' },
      Shops: { type: 'source', table: 'DWH.shop' },
      Totals: {
        type: 'query',
        from: 'Sales',
        join: [{ inner: 'Shops', on: 'id = shop' }],
        group_by: ['name'],
        select: { name: 'name', total: 'sum(amount)' },
      },
      Load: { type: 'target', from: 'Totals', table: 'DWH.total' },
    }).run();
    assertPushed(outcome);
    assert.deepEqual(await stored(project, 'total'), table('even,250500', 'odd,250000'));
    const onWorkers = `select sum(t.raw_input_rows) from system.runtime.queries q
      join system.runtime.tasks t on t.query_id = q.query_id join system.runtime.nodes n on n.node_id = t.node_id
      where not n.coordinator and regexp_like(q.query, '(?s)^(INSERT|CREATE).*${String(project.settings.schema)}.*JOIN.*GROUP BY')`;
    assert.ok(Number((await project.query(onWorkers))[0][0]) >= 1002);
  });
});
