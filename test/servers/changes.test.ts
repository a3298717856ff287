import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { table } from '../support/sandbox';
import { useServer, type Project } from '../support/servers';
import { fill, flow, json } from './kit';

const ITEM = { id: 'int', name: 'varchar', price: 'decimal(30,2)', seen: 'datetime' };

describe("changes from PostgreSQL's log", function () {
  this.timeout(300_000);
  const fresh = useServer('postgres');
  let project: Project;
  let name: string;
  const copying = (more = {}, datastore = 'Copy') =>
    flow(
      project,
      {
        Log: { type: 'source', table: 'DWH.item', changes: name },
        Changes: {
          type: 'map_cdc_operation',
          from: 'Log',
          sequence: 'DI_SEQUENCE_NUMBER',
          operation: 'DI_OPERATION_TYPE',
        },
        Load: { type: 'target', from: 'Changes', table: `${datastore}.copy` },
      },
      more,
    );
  const copied = (datastore = 'Copy') => project.query('select id, name from copy order by 1', {}, datastore);

  beforeEach(async () => {
    const copy = json({ create: true, keys: ['id'], columns: ITEM });
    project = await fresh({
      'Copy.datastore.yaml': 'type: duckdb\npath: copy.duckdb',
      'Copy.copy.table.yaml': copy,
      'DWH.copy.table.yaml': copy,
    });
    name = `nightly_${randomBytes(4).toString('hex')}`;
    await fill(project, 'item', ITEM, [], ['id']);
    const [, first, second] = /With wal_level = logical, run (.*), and then (.*)\.$/.exec(await copying().failure())!;
    for (const sql of [first, second]) await project.query(sql);
  });
  afterEach(() => project.query(`select pg_drop_replication_slot('${name}')`));

  for (const datastore of ['Copy', 'DWH']) {
    it(`are each loaded once into ${datastore}, and stay to be read until a load commits`, async () => {
      await project.query(`insert into item values (1, 'one', 1234567890123456789012345678.91, '2024-01-31 23:59:59.000001'),
        (2, 'two', null, null), (3, 'three', null, null)`);
      await project.query("begin; insert into item values (9, 'never'); rollback");
      assert.equal((await copying({}, datastore).rows('Log')).length, 3);
      const audit = { labels: { $n: { count: 'Log' } }, rules: [{ check: '$n = 0' }] };
      assert.match(await copying({ audit }, datastore).failure(), /audit rule/);
      assert.equal((await copying({}, datastore).run()).counts.Log, 3);
      assert.deepEqual(
        await project.query('select price, seen from copy where id = 1', {}, datastore),
        table('1234567890123456789012345678.91,2024-01-31 23:59:59.000001'),
      );
      assert.equal((await project.run()).counts.Log, 0);

      await project.query(
        "update item set name = 'eins' where id = 1; delete from item where id = 2; update item set id = 4 where id = 3",
      );
      await project.run();
      assert.deepEqual(await copied(datastore), table('1,eins', '4,three'));
      assert.deepEqual(await project.rows('Log'), []);
    });
  }

  it('follow keys that move, whatever the replica identity, and a table that had another name', async () => {
    await project.query("alter table item replica identity full; insert into item values (1, 'a'), (2, 'b'), (3, 'c')");
    await copying().run();
    await project.query(`update item set id = 10 where id = 1; update item set id = 1 where id = 2;
      alter table item rename to other; delete from other where id = 3; alter table other rename to item`);
    await project.run();
    assert.deepEqual(await copied(), table('1,b', '10,a'));
  });

  it('have one reader for a subscription', () => {
    copying().write({ 'Second.dataflow.yaml': project.read('Flow.dataflow.yaml') });
    assert.throws(() => project.launch(), /Second has the subscription nightly_\w+ too/);
    project.write({ 'Second.dataflow.yaml': 'steps: { Rows: { type: row_generation } }' });
  });

  it('are refused where the log lacks something', async () => {
    await project.query("insert into item select 1, string_agg(md5(n::text), '') from generate_series(1, 900) n");
    await project.run();
    await project.query('update item set price = 1');
    assert.match(await project.failure(), /without the value of name. Set its REPLICA IDENTITY to FULL/);
    await project.query(`select pg_replication_slot_advance('${name}', pg_current_wal_lsn())`);
    assert.match(await project.failure(), /has moved past changes that were never loaded here/);
  });

  it('give the earlier values where the table logs them, and end at a truncate', async () => {
    await project.query(
      "alter table item replica identity full; insert into item values (1, 'one'); update item set name = 'eins'",
    );
    assert.deepEqual(await project.rows('Log'), table('1,one,,,1,I', '1,one,,,2,B', '1,eins,,,2,U'));
    await project.query('truncate item');
    assert.match(await project.failure(), /public.item was truncated/);
  });
});
