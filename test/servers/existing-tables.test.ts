import assert from 'node:assert/strict';
import { table } from '../support/sandbox';
import { useServer } from '../support/servers';
import { declare, flow, json, loading, rowsIn, stored } from './kit';

for (const name of ['postgres', 'mysql'] as const) {
  describe(`a key that ${name} stores in a form of its own`, () => {
    const fresh = useServer(name);

    it('deletes no other row, and takes no two rows for one', async () => {
      const project = await fresh();
      await project.query(`create table seen (k ${name === 'mysql' ? 'datetime' : 'timestamp'}(0) primary key, v int);
        insert into seen values ('2024-01-01 10:00:00', 1); create table code (k char(5) primary key, v int); insert into code values ('a', 1)`);
      const [seen, code] = [
        { k: 'datetime', v: 'int' },
        { k: 'varchar(5)', v: 'int' },
      ];
      declare(project, 'seen', seen, { keys: ['k'] });
      flow(project, {
        ...rowsIn(project, 'In', seen, table('2024-01-01 10:00:00.3,1')),
        Gone: { type: 'map_operation', from: 'In', map: { normal: 'delete' } },
        Load: { type: 'target', from: 'Gone', table: 'DWH.seen' },
      });
      assert.match(await project.failure(), /k is 2024-01-01 10:00:00.3, which would be rounded/);

      const upsert = { mode: 'upsert' };
      declare(project, 'seen', { ...seen, k: { type: 'datetime', rounded: true } }, { keys: ['k'] });
      const close = table('2024-01-01 10:00:00.1,5', '2024-01-01 10:00:00.2,6');
      assert.match(await loading(project, 'seen', seen, close, upsert).failure(), /2 rows for DWH.seen have the key/);
      declare(project, 'code', code, { keys: ['k'] });
      assert.match(
        await loading(project, 'code', code, table('a ,5', 'a,6'), upsert).failure(),
        /2 rows for DWH.code have the key/,
      );
      if (name === 'mysql') {
        project.write({ 'DWH.datastore.yaml': json({ ...project.settings, collation: 'database' }) });
        assert.match(
          await loading(project, 'code', code, table('A,5', 'a,6'), upsert).failure(),
          /2 rows for DWH.code have the key/,
        );
      }
      assert.deepEqual(
        [await stored(project, 'seen'), await stored(project, 'code')],
        [table('2024-01-01 10:00:00,1'), table('a,1')],
      );
    });
  });
}

for (const name of ['postgres', 'mysql'] as const) {
  describe(`a table on ${name} that has a foreign key`, () => {
    const fresh = useServer(name);
    const columns = { id: 'int', boss: 'int' };
    const rows = table('1,2', '2,3', '7,99', '3,4', '8,7', '4,', '5,1');

    it('is read as it was before a cascade that another target sets off', async () => {
      const project = await fresh();
      await project.query(`create table head (id int primary key); insert into head values (1);
        create table line (id int, foreign key (id) references head (id) on delete cascade); insert into line values (1), (1)`);
      for (const each of ['head', 'line', 'kept']) declare(project, each, { id: 'int' });
      await flow(project, {
        ...rowsIn(project, 'In', { id: 'int' }, table('5')),
        Lines: { type: 'source', table: 'DWH.line' },
        Keep: { type: 'target', from: 'Lines', table: 'DWH.kept' },
        Load: { type: 'target', from: 'In', table: 'DWH.head', mode: 'replace' },
      }).run();
      assert.deepEqual(await stored(project, 'kept'), table('1', '1'));
    });

    it('rejects the orphans and their children, and no child of a later parent', async () => {
      const project = await fresh();
      await project.query('create table emp (id int primary key, boss int, foreign key (boss) references emp (id))');
      declare(project, 'emp', columns, { keys: ['id'] });
      if (name === 'postgres')
        assert.match(await loading(project, 'emp', columns, rows).failure(), /refuses the load.*\(boss\)=\(99\)/);
      await loading(project, 'emp', columns, rows, { on_error: 'reject' }).run();
      assert.deepEqual(await stored(project, 'emp'), table('1,2', '2,3', '3,4', '4,', '5,1'));
    });
  });
}

describe("PostgreSQL's own habits", () => {
  const fresh = useServer('postgres');

  it('never moves a sequence backwards', async () => {
    const project = await fresh();
    await project.query('create table dim (id int generated always as identity (start with 1000) primary key, v int)');
    declare(project, 'dim', { id: { type: 'int', identity: true }, v: 'int' }, { keys: ['id'] });
    for (const rows of [table('5,1', ',2'), table('1001,3', ',4')])
      await loading(project, 'dim', { id: 'int', v: 'int' }, rows).run();
    assert.deepEqual(await stored(project, 'dim'), table('5,1', '1000,2', '1001,3', '1002,4'));
  });

  it('replaces a partition with rows of its own table', async () => {
    const project = await fresh();
    await project.query(`create table whole (id int) partition by range (id);
      create table part partition of whole for values from (0) to (10); insert into whole values (1), (2)`);
    for (const each of ['whole', 'part']) declare(project, each, { id: 'int' }, {});
    await flow(project, {
      All: { type: 'source', table: 'DWH.whole' },
      Load: { type: 'target', from: 'All', table: 'DWH.part', mode: 'replace' },
    }).run();
    assert.deepEqual(await stored(project, 'whole'), table('1', '2'));
  });

  it('checks a deferred constraint before another database commits, and cuts no "char"', async () => {
    const project = await fresh({
      'Other.datastore.yaml': 'type: duckdb\npath: other.duckdb',
      'Other.copy.table.yaml': json({ create: true, columns: { id: 'int', boss: 'int' } }),
    });
    await project.query(
      'create table emp (id int primary key, boss int references emp deferrable initially deferred, c "char")',
    );
    declare(project, 'emp', { id: 'int', boss: 'int', c: 'varchar' }, {});
    assert.match(
      await loading(project, 'emp', { id: 'int', c: 'varchar' }, table('1,xyz')).failure(),
      /would be changed by "char"/,
    );
    flow(project, {
      ...rowsIn(project, 'In', { id: 'int', boss: 'int' }, table('1,99')),
      First: { type: 'target', from: 'In', table: 'Other.copy' },
      Load: { type: 'target', from: 'In', table: 'DWH.emp' },
    });
    assert.match(await project.failure(), /Step Load: .*foreign key/);
    assert.deepEqual(await project.query("select 1 from duckdb_tables where table_name = 'copy'", {}, 'Other'), []);
  });
});

describe("MySQL's own habits", () => {
  const fresh = useServer('mysql');

  it('recreates no table that another refers to', async () => {
    const project = await fresh();
    await project.query(
      'create table head (id int primary key); create table line (id int, foreign key (id) references head (id))',
    );
    const failure = await loading(project, 'head', { id: 'int' }, table('1'), { mode: 'recreate' }).failure();
    assert.match(failure, /DWH.head cannot be recreated, because line has a foreign key to it/);
  });

  it('says so when a procedure commits the load', async () => {
    const project = await fresh();
    await project.query('create procedure shut() commit and chain');
    declare(project, 'item', { id: 'int' });
    const failure = await loading(project, 'item', { id: 'int' }, table('1'), { after: 'call shut()' }).failure();
    assert.match(failure, /has ended the load's transaction, so DWH may keep what had been loaded/);
  });

  it('names the old table that it cannot drop after a recreate', async () => {
    const project = await fresh();
    await project.query('create table head (id int primary key)');
    const after = 'set session transaction read only';
    const outcome = await loading(project, 'head', { id: 'int' }, table('1'), { mode: 'recreate', after }).run();
    assert.match(outcome.texts('warning').join(), /Run this there: DROP TABLE/);
  });

  it('takes only the very members of an enum or a set', async () => {
    const project = await fresh();
    await project.query("create table pick (id int, e enum('a', 'it''s (b)', '1'), s set('x', 'y'))");
    const columns = { id: 'int', e: 'varchar', s: 'varchar' };
    declare(project, 'pick', columns, {});
    const good = [
      ['1', "it's (b)", 'x,y'],
      ['2', '1', ''],
      ['3', null, null],
    ];
    const bad = [...['2', 'A', 'a '].map((e) => ['4', e, null]), ...['y,x', 'X', '1'].map((s) => ['5', null, s])];
    await loading(project, 'pick', columns, [...good, ...bad], { on_error: 'reject' }).run();
    assert.deepEqual(await stored(project, 'pick'), good);
  });

  it('computes nothing from a date with zeros', async () => {
    const project = await fresh();
    await project.query("set sql_mode = ''; create table old (d date); insert into old values ('2024-00-10')");
    declare(project, 'old', { d: 'date' }, {});
    flow(project, {
      Old: { type: 'source', table: 'DWH.old' },
      Years: { type: 'query', from: 'Old', select: { y: 'year(d)' } },
      Load: { type: 'target', from: 'Years', table: 'DWH.years', mode: 'recreate' },
    });
    assert.match(await project.failure(), /holds '2024-00-10'/);
  });
});
