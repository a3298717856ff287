import assert from 'node:assert/strict';
import { flowOver, inputFiles, tableFile, type Input } from '../support/flows';
import { useMailServer } from '../support/mail-server';
import { Sandbox, table } from '../support/sandbox';
import { filesOf, tryingPage, under } from './examples';

const INBOX = { 'rowline.yaml': 'version: 1\nparameters: { $$Inbox: in }' };
const VERSIONS = 'customer_key int; customer_id int; city varchar; segment varchar; valid_from date; valid_to date';

describe("the manual's examples of dataflows, in", () => {
  const { mails, settings } = useMailServer();

  tryingPage('dataflows', async (whole, lookup, transformer) => {
    const project = new Sandbox({
      ...INBOX,
      ...filesOf(whole),
      ...tableFile('customer', 'id int; name varchar'),
      'Order.format.yaml': 'columns: { order_id: int, customer_id: int, ordered_on: date, quantity: int, price: int }',
      'in/orders_1.csv':
        'order_id,customer_id,ordered_on,quantity,price\n1,1,2026-02-01,2,500\n2,9,2026-02-01,3,5\n3,1,2025-01-01,1,1',
    });
    await project.query("create table customer as select 1 as id, 'Ann' as name");
    await project.run('Load_Orders', { set: [['p_Since', '2026-01-01']] });
    assert.equal(project.read('out/large.csv'), 'order_id,customer,amount\n1,Ann,1000\n');
    assert.deepEqual(await project.query('from orders'), table('2,unknown,15'));

    const Sales: Input = ['customer_id int; sold_at int', '1,5', '1,10', '2,5'];
    const Customers: Input = ['customer_key int; id int; valid_from int; valid_to int', '7,1,0,10', '8,1,10,99'];
    const keyed = flowOver({ Sales, Customers }, lookup);
    assert.deepEqual(
      [await keyed.rows('Keyed'), await keyed.rows('Keyed.missed')],
      [table('1,5,7', '1,10,8'), table('2,5')],
    );

    const lines = flowOver({ Sorted: ['order_id int; quantity int', '1,4', '1,0', '1,2', '2,3'] }, transformer);
    assert.deepEqual(await lines.rows('Numbered.Lines'), table('1,4,1', '1,2,3', '2,3,1'));
    assert.deepEqual(await lines.rows('Numbered.Empty'), table('1,0'));
  });

  tryingPage('history', async (first, second, fromLog, third) => {
    const products = flowOver(
      { Products: ['product_id int; name varchar', '5,tea'] },
      first,
      tableFile('dim_product', 'product_key int; product_id int; name varchar', ['product_key']),
    );
    await products.run();
    await products.write({ 'Products.csv': 'product_id,name\n5,cocoa\n6,milk' }).run();
    assert.deepEqual(await products.query('from dim_product order by 1'), table('1,5,cocoa', '2,6,milk'));

    const Customers: Input = ['customer_id int; city varchar; segment varchar', '5,Lima,A'];
    const dimension = tableFile('dim_customer', `${VERSIONS}; is_current varchar(1)`, ['customer_key']);
    const snapshots = flowOver({ Customers }, second, dimension, 'parameters: { $p_Day: date }');
    await snapshots.run('Flow', { set: [['p_Day', '2026-01-01']] });
    await snapshots
      .write({ 'Customers.csv': 'customer_id,city,segment\n5,Oslo,A' })
      .run('Flow', { set: [['p_Day', '2026-02-01']] });
    assert.deepEqual(
      await snapshots.query('from dim_customer order by 1'),
      table('1,5,Lima,A,1900-01-01,2026-02-01,N', '2,5,Oslo,A,2026-02-01,9999-12-31,Y'),
    );

    const Feed: Input = [
      'lsn int; op varchar; changed_at date; customer_id int; city varchar',
      '1,I,2026-01-01,5,Lima',
      '2,U,2026-02-01,5,Oslo',
    ];
    const logged = flowOver(
      { Feed },
      `${fromLog}Load: { type: target, from: Versions, table: DWH.dim_customer }`,
      tableFile('dim_customer', 'customer_id int; city varchar; valid_from date; valid_to date', [
        'customer_id',
        'valid_from',
      ]),
    );
    await logged.run();
    assert.deepEqual(
      await logged.query('from dim_customer order by 3'),
      table('5,Lima,2026-01-01,2026-02-01', '5,Oslo,2026-02-01,9999-12-31'),
    );

    const stores = flowOver(
      { Stores: ['store_id int; region varchar', '1,North'] },
      third,
      tableFile('dim_store', 'store_id int; region varchar; previous_region varchar'),
    );
    await stores.run();
    await stores.write({ 'Stores.csv': 'store_id,region\n1,South' }).run();
    assert.deepEqual(await stores.query('from dim_store'), table('1,South,North'));
  });

  tryingPage('containers', async (container, use) => {
    const Customers: Input = ['id int; email varchar', '1, Ann@Example.com', '2,bo@elsewhere.org'];
    const project = flowOver({ Customers }, use, {
      ...filesOf(container),
      ...tableFile('customer', 'id int; email varchar'),
    });
    await project.run();
    assert.deepEqual(await project.query('from customer'), table('1,ann@example.com'));
    assert.equal(project.read('out/review.csv'), 'id,email\n2,bo@elsewhere.org\n');
  });

  tryingPage('audits', async (audit, figures) => {
    const project = new Sandbox({
      'rowline.yaml': JSON.stringify({
        ...JSON.parse(settings()['rowline.yaml']),
        parameters: { $$Operators: 'ops@example.com' },
      }),
      ...inputFiles({ Customers: ['credit int', '10', '20', '-1'] }),
      ...tableFile('customer', 'credit int'),
      'Load_Customers.dataflow.yaml': `steps:
  Customers: { type: source, file: Customers.csv, format: Customers }
  Clean: { type: query, from: Customers, where: credit > 0 }
  Load: { type: target, from: Clean, table: DWH.customer }\n${audit}`,
      'Job.workflow.yaml': `variables: { $l_Read: int, $l_New: int, $l_Total: int }\n${under('steps', `${figures}- script: print('[$l_Read] [$l_New] [$l_Total]');`)}`,
    });
    await project.query('create table alarm (read int, kept int)');
    assert.match(await project.failure('Job'), /audit rule/);
    assert.deepEqual(
      [await project.query('from alarm'), mails.map(({ to }) => to)],
      [table('3,2'), [['ops@example.com']]],
    );
    assert.deepEqual((await project.write({ 'Customers.csv': 'credit\n10\n20' }).run('Job')).printed, ['2 2 30']);
  });

  tryingPage('custom-functions', async (initials) => {
    const project = flowOver(
      { In: ['name varchar', 'ada king lovelace'] },
      'Out: { type: query, from: In, select: { short: initials(name) } }',
      filesOf(initials),
    );
    assert.deepEqual(await project.rows('Out'), table('A.K.L.'));
  });

  tryingPage('editing', async (renamed) => {
    const project = flowOver(
      { Customers: ['last_name varchar', 'King'] },
      renamed,
      tableFile('customer', 'surname varchar'),
    );
    await project.run();
    assert.deepEqual(await project.query('select surname from customer'), table('King'));
  });

  tryingPage('tables', async (declared, query) => {
    const project = flowOver(
      { In: ['id int; name varchar', '1,Ann'] },
      'Load: { type: target, from: In, table: DWH.customer }',
      filesOf(declared),
    );
    await project.run();
    await project.query("alter table customer add changed_at date default '2026-02-01'");
    project.write({ 'Flow.dataflow.yaml': `parameters: { $p_Since: date }\n${under('steps', query)}` });
    const since = (day: string) => project.rows('Recent', { set: [['p_Since', day]] });
    assert.deepEqual([await since('2026-01-31'), await since('2026-02-01')], [table('1,Ann'), []]);
  });

  tryingPage('cleansing', async (step, products) => {
    const Delivered: Input = [
      'name varchar; phone varchar; country varchar; born varchar; product varchar',
      'ADA KING,020 7946 0958,GB,10/12/1985,grn tea 250 gr',
    ];
    const [row] = await flowOver({ Delivered }, step, filesOf(products)).rows('Cleansed');
    assert.deepEqual(
      ['Ada', 'King', '+442079460958', '1985-12-10', 'Green Tea', '250 g'].filter((value) => !row.includes(value)),
      [],
    );
  });

  tryingPage('matching', async (step) => {
    const Cleansed: Input = [
      'given varchar; family varchar; born date; country varchar; updated int; email varchar; phone varchar; is_mobile int',
      'Jon,Smithson,1980-01-02,GB,1,jon@example.com,1,0',
      'John,Smithsen,1980-01-02,GB,2,,2,1',
      'Ada,King,1980-01-02,GB,3,,,0',
    ];
    const { names, rows } = await flowOver({ Cleansed }, step).preview('Matched.best');
    const shown = rows.map((row) => ['given', 'email', 'phone'].map((name) => row[names.indexOf(name)]));
    assert.deepEqual(shown.sort(), table('Ada,,', 'John,jon@example.com,2'));
  });
});
