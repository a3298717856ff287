import assert from 'node:assert/strict';
import { flowOver, tableFile } from '../../support/flows';
import { table, type Sandbox } from '../../support/sandbox';

const LOG = 'seq int; op varchar; id int; name varchar';
const TABLE = tableFile('t', 'id int; name varchar; note varchar');

async function stored(sandbox: Sandbox, definition = 'id int, name varchar, note varchar') {
  await sandbox.query(
    `create table t (${definition}); insert into t values (1, 'a', 'x'), (2, 'b', 'y'), (null, 'n', 'z')`,
  );
  return sandbox;
}

/** Each change of the log goes on by itself to a target. */
function applying(changes: string[], keys = '', between = 'Rows: { type: peek, from: Changes, rows: 0 }') {
  const steps = `
    Changes: { type: map_cdc_operation, from: In, sequence: seq, operation: op }
    ${between}
    Load: { type: target, from: Rows, table: DWH.t, keys: id${keys} }`;
  return flowOver({ In: [LOG, ...changes.map((change, at) => `${at},${change}`)] }, steps, TABLE);
}

const rowsOf = (sandbox: Sandbox) => sandbox.query('from t order by id, name');
const tallyOf = ({ texts }: Awaited<ReturnType<Sandbox['run']>>) => /\((.*)\)/.exec(texts('finish')[0])?.[1];

describe('a target that applies operations', () => {
  it('finds a NULL key, and keeps the columns that the input lacks', async () => {
    const sandbox = await stored(applying(['U,,N', 'D,1,', 'I,3,c']));
    assert.equal(tallyOf(await sandbox.run()), '1 insert, 1 update, 1 delete');
    assert.deepEqual(await rowsOf(sandbox), table('2,b,y', '3,c,', ',N,z'));
  });

  it('performs those of one key in their order', async () => {
    const sandbox = await stored(applying(['D,1,', 'I,1,b', 'U,1,c', 'U,1,d', 'I,5,e', 'D,5,', 'U,2,f', 'D,2,']));
    assert.equal(tallyOf(await sandbox.run()), '2 inserts, 3 updates, 3 deletes');
    assert.deepEqual(await rowsOf(sandbox), table('1,d,', ',n,z'));
  });

  it('warns of updates and deletes that find no row', async () => {
    const { warnings } = await (await stored(applying(['U,7,x', 'D,8,', 'U,1,a']))).run();
    assert.deepEqual(warnings, ['Step Load: 2 rows to update or delete had no stored row in DWH.t.']);
  });

  it('refuses over 1,000 on one key', async () => {
    assert.match(await applying(Array(1001).fill('U,1,x')).failure(), /1,001 rows .* \(id: 1\).*map_cdc_operation/);
  });

  it('writes a change of letter case to a column that ignores it', async () => {
    const sandbox = await stored(applying(['U,1,A']), 'id int, name varchar collate nocase, note varchar');
    await sandbox.run();
    assert.deepEqual((await rowsOf(sandbox))[0], ['1', 'A', 'x']);
  });

  it('tells keys and values apart by letter case, although the stored columns do not', async () => {
    const sandbox = flowOver(
      { In: ['name varchar; note varchar', 'A,x', 'b,Y'] },
      `
      Changes: { type: table_comparison, from: In, table: DWH.t, keys: name }
      Load: { type: target, from: Changes, table: DWH.t, keys: name }`,
      TABLE,
    );
    await stored(sandbox, 'id int, name varchar collate nocase, note varchar collate nocase');
    await sandbox.query("insert into t values (4, 'B', 'other')");
    assert.equal(tallyOf(await sandbox.run()), '1 insert, 1 update, 0 deletes');
    assert.deepEqual(await rowsOf(sandbox), table('1,a,x', '2,b,Y', '4,B,other', ',A,x', ',n,z'));
  });

  it('takes what a map_operation makes of them', async () => {
    const between =
      'Rows: { type: map_operation, from: Changes, map: { update: insert, delete: update, insert: discard } }';
    const sandbox = await stored(applying(['U,1,new', 'D,2,gone', 'I,3,c'], '', between));
    await sandbox.run();
    assert.deepEqual(await rowsOf(sandbox), table('1,a,x', '1,new,', '2,gone,y', ',n,z'));
  });

  it('runs before and after in its transaction', async () => {
    const sql = (after: string) => `, before: "delete from t where name = {$$Name}", after: "${after}"`;
    const settings = { 'rowline.yaml': 'version: 1\nparameters: { $$Name: c }' };
    const sandbox = await stored(applying(['I,3,c'], sql("update t set note = 'seen' where id = 3")).write(settings));
    await sandbox.run();
    await sandbox.run();
    assert.deepEqual(await rowsOf(sandbox), table('1,a,x', '2,b,y', '3,c,seen', ',n,z'));

    const commented = await stored(applying(['I,3,c'], sql('-- delete from t')).write(settings));
    await commented.run();
    assert.deepEqual(await rowsOf(commented), table('1,a,x', '2,b,y', '3,c,', ',n,z'));

    for (const after of ['from nowhere', 'commit; from nowhere']) {
      const failing = await stored(applying(['I,3,c', 'D,1,'], sql(after)).write(settings));
      assert.match(await failing.failure(), /Step Load.*(nowhere|transaction)/);
      assert.deepEqual(await rowsOf(failing), table('1,a,x', '2,b,y', ',n,z'));
    }
  });
});

describe('an upsert', () => {
  const upserting = (...rows: string[]) =>
    stored(
      flowOver(
        { In: ['id int; name varchar', ...rows] },
        'Load: { type: target, from: In, table: DWH.t, keys: id, mode: upsert }',
        TABLE,
      ),
    );

  it('inserts or updates by key, where NULL matches NULL', async () => {
    const sandbox = await upserting('2,B', ',N', '3,c');
    assert.equal(tallyOf(await sandbox.run()), '1 insert, 2 updates, 0 deletes');
    assert.deepEqual(await rowsOf(sandbox), table('1,a,x', '2,B,y', '3,c,', ',N,z'));
  });

  it('refuses two rows with one key, whether or not it is stored', async () => {
    assert.match(await (await upserting('9,a', '9,a')).failure(), /Step Load: 2 rows for DWH.t have the key \(id: 9\)/);
    assert.match(await (await upserting(',a', ',b')).failure(), /\(id: NULL\)/);
  });
});

describe('the update that closes a version', () => {
  const COLUMNS = 'id int; k int; a varchar; b varchar; open varchar';

  async function closed(between: string, target = 'dim', output = 'Between') {
    const sandbox = flowOver(
      { In: ['k int; a varchar; b varchar', '1,new,new'] },
      `
      Changes: { type: table_comparison, from: In, table: DWH.dim, keys: k, generated_key: id }
      Versions: { type: history_preserving, from: Changes, current_flag: open }
      Between: { from: Versions, ${between} }
      Keyed: { type: key_generation, from: ${output}, table: DWH.dim, column: id }
      Load: { type: target, from: Keyed, table: DWH.${target} }`,
      { ...tableFile('dim', COLUMNS, ['id']), ...tableFile('mirror', COLUMNS, ['id']) },
    );
    await sandbox.query(`create table dim as from (values (1, 1, 'a', 'b', 'Y'), (2, 2, 'c', 'd', 'Y')) v(id, k, a, b, open);
      create table mirror as select * replace ('stale' as a) from dim`);
    await sandbox.run();
    return (await sandbox.query(`from ${target} where open = 'N'`)).join();
  }

  it('writes what later steps have changed, and all of it to another row or table', async () => {
    assert.equal(await closed('type: query, add: { a: upper(a) }'), '1,1,A,b,N');
    assert.equal(await closed('type: query, add: { a: b, b: a }'), '1,1,b,a,N');
    assert.equal(await closed('type: query, add: { id: id + 1 }'), '2,1,a,b,N');
    const substituting = "type: validation, rules: { R: { check: a = 'new', on_fail: pass, substitute: { a: b } } }";
    assert.equal(await closed(substituting, 'dim', 'Between.pass'), '1,1,b,b,N');
    assert.equal(await closed('type: query', 'mirror'), '1,1,a,b,N');
  });
});
