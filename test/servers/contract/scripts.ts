import assert from 'node:assert/strict';
import { table } from '../../support/sandbox';
import { fill, json, stored } from '../kit';
import { except, type Fresh, type Kind } from './contract';

const PROCEDURES: Partial<Record<Kind, string>> = {
  postgres: `create procedure add_note(n int, inout word varchar, out half numeric) language plpgsql as
    $$ begin insert into note values (n, word); word := word || '!'; half := n * 0.5; end $$`,
  mysql: `create procedure add_note(n int, inout word varchar(9), out half decimal(9,2))
    begin insert into note values (n, word); set word = concat(word, '!'), half = n * 0.5; end`,
  sqlserver: `create procedure add_note @n int, @word nvarchar(9) output, @half decimal(9,2) output as
    begin insert into note values (@n, @word); set @word = @word + '!'; set @half = @n * 0.5; return 7; end`,
};

export function scripts(name: Kind, fresh: Fresh) {
  const job = (script: string, variables = {}) => ({ 'Job.job.yaml': json({ variables, steps: [{ script }] }) });

  it('runs sql(), in which a value stays a value', async () => {
    const project = await fresh();
    await fill(project, 'note', { id: 'int', word: 'varchar(40)' }, []);
    const word = "Łódź \\'); drop table note; --\\";
    const script = `sql('DWH', 'insert into note values (1, {$v})');
      print(sql('DWH', 'select word from note')); print(nvl(sql('DWH', 'select id from note where id = 2'), 'none'));
      print(total_rows(DWH.note) || lookup(DWH.note, id, 0, 'NO_CACHE', word, $v) || truncate_table(DWH.note) || total_rows(DWH.note));`;
    const { printed } = await project.write(job(script, { $v: 'varchar' })).run('Job', { set: [['v', word]] });
    assert.deepEqual(printed, [word, 'none', '1110']);
  });

  except(name, 'odbc')("gives every digit of a query's values", async () => {
    const project = await fresh();
    const rows = table('9007199254740993,-1234567890123456789.0123456789,2024-01-31 23:59:59.999999,00:00:01');
    await fill(project, 'exact', { a: 'bigint', b: 'decimal(29,10)', c: 'datetime', d: 'time' }, rows);
    assert.deepEqual(await project.query('select a, b, c, d from exact'), rows);
  });

  except(name, 'odbc')('gives the rows of the last of several queries', async () => {
    const project = await fresh();
    await fill(project, 'note', { id: 'int' }, []);
    const sql =
      'select 1 as n; insert into note values (5); select max(id) as n from note; insert into note values (6)';
    assert.deepEqual(await project.query(sql), table('5'));
  });

  it('does nothing for SQL that is all comments, and refuses SQL that is all in quotes', async () => {
    const project = await fresh(job("print(nvl(sql('DWH', $v), 'none'));", { $v: 'varchar' }));
    for (const sql of ['-- drop table note', '/* not; today */'])
      assert.deepEqual((await project.run('Job', { set: [['v', sql]] })).printed, ['none']);
    assert.match(await project.failure('Job', { set: [['v', "'drop table note'"]] }), /syntax|mismatched/i);
  });

  it("gives the database's error the class database", async () => {
    const project = await fresh(
      job(`try sql('DWH', 'select * from nowhere'); catch (all) print(error_number() || ' ' || error_message());`),
    );
    assert.match((await project.run('Job')).printed.join(), /^1002 .*nowhere/);
  });

  except(
    name,
    'trino',
    'odbc',
  )('refuses to drop in silence what SQL leaves uncommitted', async () => {
    const project = await fresh();
    await fill(project, 'note', { id: 'int' }, []);
    const begin = name === 'sqlserver' ? 'begin transaction' : 'begin';
    await assert.rejects(project.query(`${begin}; insert into note values (1)`), /does not commit it/);
    assert.deepEqual(await stored(project, 'note'), []);
  });

  except(
    name,
    'duckdb',
    'trino',
    'odbc',
  )('calls a stored procedure, which gives values back', async () => {
    const script = "print(call_procedure('DWH', 'ADD_NOTE', 5, $word, $half)); print('[$word] [$half]');";
    const project = await fresh(job(script, { $word: { type: 'varchar', default: "'it''s'" }, $half: 'decimal(9,2)' }));
    await fill(project, 'note', { id: 'int', word: 'varchar(9)' }, []);
    await project.query(PROCEDURES[name]!);
    assert.deepEqual((await project.run('Job')).printed, [name === 'sqlserver' ? '7' : '0', "it's! 2.50"]);
    assert.deepEqual(await stored(project, 'note'), table("5,it's"));
    assert.match(
      await project.write(job("call_procedure('DWH', 'nothing');")).failure('Job'),
      /DWH has no procedure nothing/,
    );
  });
}
