import assert from 'node:assert/strict';
import { table } from '../../support/sandbox';
import type { Project } from '../../support/servers';
import { assertPushed, declare, fill, flow, rowsIn, sorted, statementsOf, stored } from '../kit';
import { except, type Fresh, type Kind } from './contract';

const ORDERS = { id: 'int', customer: 'varchar(5)', day: 'date', amount: 'decimal(9,2)' };
const CUSTOMERS = { code: 'varchar(5)', city: 'varchar(9)' };
const SOURCES = {
  Orders: { type: 'source', table: 'DWH.orders' },
  Customers: { type: 'source', table: 'DWH.customers' },
};
const TOTALS = {
  type: 'query',
  from: 'Orders',
  join: [{ left: 'Customers', on: 'Customers.code = customer' }],
  where: "day >= '2024-01-02'",
  group_by: ['city'],
  select: { city: null, n: 'count(*)', total: 'sum(amount)', mean: 'avg(amount)' },
};
const EXPECTED = table('Oslo,2,5.01,2.50500000', 'oslo,1,4.00,4.00000000', ',2,1.00,1.00000000');

export function pushdown(name: Kind, fresh: Fresh) {
  const computes = name !== 'duckdb' && name !== 'odbc';
  let project: Project;
  before(async () => {
    project = await fresh();
    const orders = table(
      '1,a,2024-01-01,9.00',
      '2,a,2024-01-02,2.00',
      '3,a,2024-01-03,3.01',
      '4,A,2024-01-03,4.00',
      '5,a ,2024-01-04,1.00',
      '6,,2024-01-05,',
    );
    await fill(project, 'orders', ORDERS, orders, ['id']);
    await fill(project, 'customers', CUSTOMERS, table('a,Oslo', 'A,oslo', 'b,Bergen'));
  });
  const totalsInto = (target: string) => ({
    ...SOURCES,
    Totals: { ...TOTALS, select: { ...TOTALS.select, city: 'city' } },
    Load: { type: 'target', from: 'Totals', table: `DWH.${target}`, mode: 'recreate' },
  });
  const made = (target: string) =>
    stored(project.write({ 'Maker.dataflow.yaml': project.read('Flow.dataflow.yaml') }), target);

  it('joins and groups by code point, with and without pushdown', async () => {
    const outcome = await flow(project, totalsInto('totals')).run();
    assert.deepEqual(await made('totals'), EXPECTED);
    if (computes) {
      assertPushed(outcome);
      assert.deepEqual(
        statementsOf(outcome).filter((each) => !/Load|commit/.test(each)),
        [],
      );
      assert.deepEqual(outcome.counts, { Orders: undefined, Customers: undefined, Totals: 3, Load: 3 });
    }
    const unpushed = await project.run('Flow', { pushdown: false });
    assert.deepEqual(unpushed.counts, { Orders: 6, Customers: 3, Totals: 3, Load: 3 });
    assert.deepEqual(await made('totals'), EXPECTED);
  });

  it('counts the links inside a statement on request, for an audit, and for link_rows', async () => {
    assert.deepEqual((await flow(project, totalsInto('totals')).run('Flow', { countLinks: true })).counts, {
      Orders: 6,
      Customers: 3,
      Totals: 3,
      Load: 3,
    });
    flow(project, totalsInto('totals'), { audit: { labels: { $sum: { sum: 'Orders.amount' } } } });
    project.write({
      'Job.job.yaml':
        "steps: [{ run: Flow }, { script: \"print(link_rows('Flow', 'Customers') || ' ' || audit_label('Flow', '$sum'));\" }]",
    });
    assert.deepEqual((await project.run('Job')).printed, ['3 19.01']);
    project.write({ 'Job.job.yaml': 'steps: []' });
  });

  it("sends a filter and the list of columns to a source that is joined with a file's rows", async () => {
    const steps = {
      Orders: SOURCES.Orders,
      ...rowsIn(project, 'Rates', { id: 'int', rate: 'int' }, table('2,10', '3,20', '4,30')),
      Out: {
        type: 'query',
        from: 'Orders',
        join: [{ inner: 'Rates', on: 'Rates.id = Orders.id' }],
        where: "customer = 'a' and amount > 2 and soundex(customer) = 'A000'",
        select: { id: 'Orders.id', rate: 'rate' },
      },
      Write: { type: 'target', from: 'Out', file: 'out.csv' },
    };
    await flow(project, steps).run();
    assert.equal(project.read('out.csv'), 'id,rate\n3,20\n');
    const [{ sql }] = (await project.explain()).statements;
    if (name !== 'duckdb') assert.match(sql!, /^SELECT (?![^]*\bday\b)[^]*WHERE[^]*'a'[^]*amount. > /);
  });

  it('compares, keeps history and generates keys in the database', async () => {
    const dim = { sk: 'int', id: 'int', amount: 'decimal(9,2)', since: 'date', until: 'date' };
    await fill(
      project,
      'dim',
      dim,
      table('1,1,9.00,2020-01-01,9999-12-31', '2,2,1.00,2020-01-01,9999-12-31', '3,7,7.00,2020-01-01,9999-12-31'),
      ['sk'],
    );
    const outcome = await flow(project, {
      Orders: SOURCES.Orders,
      Few: { type: 'query', from: 'Orders', where: 'id <= 3', select: ['id', 'amount'], order_by: ['id'] },
      Changes: { type: 'table_comparison', from: 'Few', table: 'DWH.dim', keys: ['id'], generated_key: 'sk' },
      History: {
        type: 'history_preserving',
        from: 'Changes',
        effective: "cast('2024-06-01', 'date')",
        valid_from: 'since',
        valid_to: 'until',
      },
      Keyed: { type: 'key_generation', from: 'History', table: 'DWH.dim', column: 'sk' },
      Load: { type: 'target', from: 'Keyed', table: 'DWH.dim' },
    }).run();
    const kept = ['1,1,9.00,2020-01-01,9999-12-31', '2,2,1.00,2020-01-01,2024-06-01', '3,7,7.00,2020-01-01,9999-12-31'];
    assert.deepEqual(
      await stored(project, 'dim'),
      table(...kept, '4,2,2.00,2024-06-01,9999-12-31', '5,3,3.01,2024-06-01,9999-12-31'),
    );
    if (computes) assertPushed(outcome);
  });

  it('detects deletes in the database', async () => {
    await fill(project, 'mirror', { id: 'int', amount: 'decimal(9,2)' }, table('1,9.00', '2,0.00', '9,9.00'), ['id']);
    const outcome = await flow(project, {
      Orders: SOURCES.Orders,
      Few: { type: 'query', from: 'Orders', where: 'id <= 3', select: ['id', 'amount'] },
      Changes: { type: 'table_comparison', from: 'Few', table: 'DWH.mirror', keys: ['id'], detect_deletes: true },
      Load: { type: 'target', from: 'Changes', table: 'DWH.mirror' },
    }).run();
    assert.deepEqual(await stored(project, 'mirror'), table('1,9.00', '2,2.00', '3,3.01'));
    if (computes) assertPushed(outcome);
  });

  it("joins a file's rows there after a data_transfer", async () => {
    declare(project, 'picked', { id: 'int', rate: 'int' });
    const outcome = await flow(project, {
      Orders: SOURCES.Orders,
      ...rowsIn(project, 'Rates', { customer: 'varchar(5)', rate: 'int' }, table('A,10', 'a ,20')),
      Moved: { type: 'data_transfer', from: 'Rates', datastore: 'DWH' },
      Out: {
        type: 'query',
        from: 'Orders',
        join: [{ inner: 'Moved', on: 'Moved.customer = Orders.customer' }],
        select: ['id', 'rate'],
      },
      Load: { type: 'target', from: 'Out', table: 'DWH.picked' },
    }).run();
    assert.deepEqual(await stored(project, 'picked'), table('4,10', '5,20'));
    if (computes)
      assert.deepEqual(
        statementsOf(outcome).filter((each) => /transfer|fetch|bulk/.test(each)),
        ['Moved transfer'],
      );
  });

  it('counts a constant as one distinct value', async () => {
    const steps = {
      Orders: SOURCES.Orders,
      Marked: { type: 'query', from: 'Orders', add: { mark: '1' } },
      Out: { type: 'query', from: 'Marked', select: { n: 'count(id)', marks: 'count_distinct(mark)' } },
    };
    assert.deepEqual(await flow(project, steps).rows('Out'), table('6,1'));
  });

  it('fails as DuckDB does, at the step and with the value', async () => {
    const steps = {
      Orders: SOURCES.Orders,
      Out: { type: 'query', from: 'Orders', select: { share: 'amount / (id - 3)' } },
      Load: { type: 'target', from: 'Out', table: 'DWH.shares', mode: 'recreate' },
    };
    assert.match(await flow(project, steps).failure(), /Step Out, column share: Division by zero: 3.01 \/ 0\./);
  });

  except(
    name,
    'duckdb',
    'odbc',
  )('leaves to DuckDB what the server turns out not to compute alike, and says so', async () => {
    await fill(project, 'words', { word: 'varchar(9)' }, table('ÿπa'));
    const steps = {
      Words: { type: 'source', table: 'DWH.words' },
      Out: { type: 'query', from: 'Words', select: { word: 'upper(word)' } },
      Write: { type: 'target', from: 'Out', file: 'out.csv' },
    };
    assert.match(
      (await flow(project, steps).run()).texts('note').join(),
      /Step Write: what leads to it ran in DuckDB, because the server met a value/,
    );
    assert.equal(project.read('out.csv'), 'word\nŸΠA\n');
  });

  it("reads a user's query, in its order if it has one", async () => {
    const source = (sql: string) => ({
      Q: { type: 'source', datastore: 'DWH', sql, columns: { ID: 'bigint', customer: 'varchar(5)' } },
      Out: { type: 'query', from: 'Q', where: "customer = 'a'" },
    });
    assert.deepEqual(
      sorted(await flow(project, source('select customer, id from orders where id > 1;')).rows('Out')),
      table('2,a', '3,a'),
    );
    assert.deepEqual(
      await flow(project, source('with o as (select * from orders) select id, customer from o order by id desc')).rows(
        'Out',
      ),
      table('3,a', '2,a', '1,a'),
    );
    await assert.rejects(
      flow(project, source('select id from orders')).rows('Out'),
      /The query has no column 'customer', only id/,
    );
    await assert.rejects(flow(project, source('delete from orders')).rows('Out'), /A source takes one SELECT/);
  });
}
