import assert from 'node:assert/strict';
import { table } from '../../support/sandbox';
import { declare, fill, flow, loading, rowsIn, stored } from '../kit';
import { except, type Fresh, type Kind } from './contract';

const ITEM = { id: 'int', name: 'varchar(9)' };
const LOG = { ...ITEM, op: 'varchar(1)', step: 'int' };

export function loads(name: Kind, fresh: Fresh) {
  const withItems = async (more = {}) => {
    const project = await fresh({}, more);
    await fill(project, 'item', ITEM, table('1,one', '2,two'), ['id']);
    return project;
  };
  const tally = ({ events }: { events: { kind: string; links?: readonly { target?: string }[] }[] }) =>
    events.flatMap((event) => (event.kind === 'finish' ? (event.links ?? []) : [])).find(({ target }) => target);

  it('upserts, replaces and recreates', async () => {
    const project = await withItems();
    const outcome = await loading(project, 'item', ITEM, table('2,zwei', '3,'), { mode: 'upsert' }).run();
    assert.deepEqual(tally(outcome), { link: 'Load', target: 'DWH.item', rows: 2, inserts: 1, updates: 1, deletes: 0 });
    assert.deepEqual(await stored(project, 'item'), table('1,one', '2,zwei', '3,'));
    assert.match(
      await loading(project, 'item', ITEM, table('4,a', '4,b'), { mode: 'upsert' }).failure(),
      /2 rows for DWH.item have the key \(id: 4\)/,
    );

    const replaced = await loading(project, 'item', ITEM, table('1,eins'), { mode: 'replace' }).run();
    assert.deepEqual(tally(replaced), {
      link: 'Load',
      target: 'DWH.item',
      rows: 1,
      inserts: 1,
      updates: 0,
      deletes: 3,
    });
    await loading(project, 'stage.copy', ITEM, table('5,five'), { mode: 'recreate' }).run();
    await loading(project, 'stage.copy', { other: 'date' }, table('2024-02-29'), { mode: 'recreate' }).run();
    assert.deepEqual(
      [
        await stored(project.write({ 'Maker.dataflow.yaml': project.read('Flow.dataflow.yaml') }), 'stage.copy'),
        await stored(project, 'item'),
      ],
      [table('2024-02-29'), table('1,eins')],
    );
  });

  it('applies operations in their order', async () => {
    const project = await withItems();
    const outcome = await flow(project, {
      ...rowsIn(
        project,
        'Log',
        LOG,
        table('1,,D,1', '1,again,I,2', '2,zwei,U,3', '3,three,I,4', '3,drei,U,5', '9,none,U,6'),
      ),
      Changes: { type: 'map_cdc_operation', from: 'Log', sequence: 'step', operation: 'op' },
      Load: { type: 'target', from: 'Changes', table: 'DWH.item' },
    }).run();
    assert.deepEqual(await stored(project, 'item'), table('1,again', '2,zwei', '3,drei'));
    assert.deepEqual(tally(outcome), { link: 'Load', target: 'DWH.item', rows: 6, inserts: 2, updates: 2, deletes: 1 });
    assert.match(outcome.warnings.join(), /1 row to update or delete had no stored row/);
  });

  it('finds a row by a key that is NULL', async () => {
    const project = await fresh();
    await fill(project, 'item', ITEM, table('1,', '2,two'));
    await loading(project, 'item', ITEM, table('10,', '20,two', '30,new'), { mode: 'upsert', keys: ['name'] }).run();
    assert.deepEqual(await stored(project, 'item'), table('10,', '20,two', '30,new'));
  });

  it('names a key that is there twice, and loads nothing', async () => {
    const project = await withItems();
    assert.match(
      await loading(project, 'item', ITEM, table('3,three', '2,again', '4,four')).failure(),
      /DWH.item .*\(id: 2\)/,
    );
    assert.deepEqual(await stored(project, 'item'), table('1,one', '2,two'));
  });

  it('holds a declared key that the database does not know', async () => {
    const project = await fresh();
    await fill(project, 'item', ITEM, table('1,one'));
    declare(project, 'item', ITEM, { keys: ['id'] });
    assert.match(await loading(project, 'item', ITEM, table('1,again')).failure(), /two rows with the key \(id: 1\)/);
    assert.deepEqual(await stored(project, 'item'), table('1,one'));
  });

  it('leaves every target as it was when a later one fails, or an audit does', async () => {
    const project = await withItems();
    await loading(project, 'made', ITEM, table('7,old'), { mode: 'recreate' }).run();
    declare(project, 'missing', ITEM);
    const steps = {
      ...rowsIn(project, 'In', ITEM, table('2,again')),
      // Behind ODBC a table is dropped before it is made again.
      Made: { type: 'target', from: 'In', table: 'DWH.made', mode: name === 'odbc' ? 'replace' : 'recreate' },
      Missing: { type: 'target', from: 'In', table: 'DWH.missing' },
      Item: { type: 'target', from: 'In', table: 'DWH.item' },
    };
    declare(project, 'made', ITEM, {});
    const audit = { labels: { $n: { count: 'In' } }, rules: [{ check: '$n > 1' }] };
    assert.match(await flow(project, steps, { audit }).failure(), /audit rule/);
    assert.match(await flow(project, steps).failure(), /id: 2/);
    assert.deepEqual(await stored(project, 'made'), table('7,old'));
    const names = (await project.tables()).map((each) => each.name);
    // On MySQL, the other databases are schemas.
    assert.deepEqual(names.filter((each) => each.split('.').length === 2).sort(), ['DWH.item', 'DWH.made']);
  });

  it('reads a table as it was before the dataflow that replaces it', async () => {
    const project = await withItems();
    declare(project, 'other', ITEM);
    await flow(project, {
      Item: { type: 'source', table: 'DWH.item' },
      Moved: { type: 'query', from: 'Item', add: { id: "cast(id + 10, 'int')" } },
      Replace: { type: 'target', from: 'Moved', table: 'DWH.item', mode: 'replace' },
      Keep: { type: 'target', from: 'Item', table: 'DWH.other' },
    }).run();
    assert.deepEqual(
      [await stored(project, 'item'), await stored(project, 'other')],
      [table('11,one', '12,two'), table('1,one', '2,two')],
    );
  });

  except(name, 'trino')("runs before and after in the load's transaction", async () => {
    const project = await withItems();
    const around = { before: 'delete from item where id = 1', after: "update item set name = 'seen' where id = 3" };
    await loading(project, 'item', ITEM, table('1,new', '3,three'), around).run();
    assert.deepEqual(await stored(project, 'item'), table('1,new', '2,two', '3,seen'));
    assert.match(
      await loading(project, 'item', ITEM, table('4,four'), { ...around, after: 'update nowhere set a = 1' }).failure(),
      /Load, after/,
    );
    assert.match(
      await loading(project, 'item', ITEM, table('4,four'), { before: 'commit' }).failure(),
      /cannot begin or end one/,
    );
    assert.deepEqual(await stored(project, 'item'), table('1,new', '2,two', '3,seen'));
  });

  except(name, 'odbc')(
    'numbers the rows of an identity column, also after rows that bring their own number',
    async () => {
      const project = await fresh();
      declare(project, 'dim', { sk: { type: 'int', identity: true }, ...ITEM }, { create: true, keys: ['sk'] });
      await loading(project, 'dim', ITEM, table('1,one', '2,two')).run();
      await loading(project, 'dim', { sk: 'int', ...ITEM }, table('10,3,three')).run();
      await flow(project, {
        ...rowsIn(project, 'In', ITEM, table('2,zwei', '4,four')),
        Changes: { type: 'table_comparison', from: 'In', table: 'DWH.dim', keys: ['id'] },
        Load: { type: 'target', from: 'Changes', table: 'DWH.dim' },
      }).run();
      assert.deepEqual(await stored(project, 'dim'), table('1,1,one', '2,2,zwei', '10,3,three', '11,4,four'));
    },
  );

  const withCheck = async () => {
    const project = await fresh();
    await project.query('create table item (id int primary key, name varchar(9), check (id < 100))');
    declare(project, 'item', ITEM, { keys: ['id'] });
    return project;
  };

  except(
    name,
    'trino',
    'duckdb',
  )('names the row that the database refuses', async () => {
    const project = await withCheck();
    const rows = Array.from({ length: 50 }, (_, at) => [String(at === 36 ? 136 : at), 'x']);
    const { error, events } = await loading(project, 'item', ITEM, rows).attempt();
    assert.match(error, /Step Load: DWH.item refuses row 37 \(id: 136\)\. .*constraint/i);
    assert.ok(events.some((event) => event.kind === 'error' && event.class === 'database'));
    assert.deepEqual(await stored(project, 'item'), []);
  });

  except(name, 'odbc')('sends rows that cannot be loaded to rejects, which another table takes', async () => {
    const hasChecks = name !== 'trino' && name !== 'duckdb';
    const project = await (hasChecks ? withCheck() : fresh());
    declare(project, 'item', ITEM, { create: true, keys: ['id'] });
    await loading(project, 'item', ITEM, table('1,one')).run();
    declare(project, 'bad', { id: 'int', name: 'varchar', error: 'varchar' });
    const rows = table(
      '1,taken',
      '2,two',
      '3,far too long',
      ',no key',
      '4,four',
      '4,twice',
      ...(hasChecks ? ['100,checked'] : []),
    );
    const { counts } = await flow(project, {
      ...rowsIn(project, 'In', { id: 'int', name: 'varchar' }, rows),
      Load: { type: 'target', from: 'In', table: 'DWH.item', on_error: 'reject' },
      Keep: { type: 'target', from: 'Load.rejects', table: 'DWH.bad' },
    }).run();
    assert.deepEqual(await stored(project, 'item'), table('1,one', '2,two', '4,four'));
    const why = {
      taken: /key|duplicate/i,
      'far too long': /too many for varchar\(9\)/,
      'no key': /is NULL/,
      twice: /key|duplicate/i,
      ...(hasChecks && { checked: /constraint/i }),
    };
    const bad = await stored(project, 'bad');
    assert.deepEqual(bad.map((row) => row[1]).sort(), Object.keys(why).sort());
    for (const [, row, error] of bad) assert.match(error!, why[row as keyof typeof why]!);
    assert.equal(counts['Load.rejects'], bad.length);
  });

  except(name, 'trino')('keeps what commit_every has committed', async () => {
    const project = await withCheck();
    const rows = table('1,a', '2,b', '3,c', '4,d', '5,e', '100,f');
    await loading(project, 'item', ITEM, rows, { mode: 'upsert', commit_every: 2 }).failure();
    assert.deepEqual(await stored(project, 'item'), rows.slice(0, 4));
  });

  it('refuses a table that has drifted, before it writes', async () => {
    const project = await fresh();
    await fill(project, 'price', { id: 'int', amount: 'decimal(9,1)' }, table('1,1.5'));
    const wanted = { id: 'int', amount: 'decimal(9,2)' };
    declare(project, 'price', wanted);
    assert.match(
      await loading(project, 'price', wanted, table('2,1.25')).failure(),
      /DWH.price.amount is .*\(9,1\), which cannot hold every decimal\(9,2\)/,
    );
    declare(project, 'price', { id: 'int', amounts: 'decimal(9,1)' });
    assert.match(
      await loading(project, 'price', { id: 'int', amounts: 'int' }, table('2,1')).failure(),
      /has no column 'amounts', but has 'amount'/,
    );
  });

  it('puts the tables of a schema where the configuration says', async () => {
    const schema = `renamed_${Math.random().toString(36).slice(2)}`;
    const project = await fresh({}, { schemas: { stage: schema } });
    await fill(project, 'stage.item', ITEM, table('1,one'));
    assert.deepEqual(await project.query(`select id, name from ${schema}.item`), table('1,one'));
  });
}
