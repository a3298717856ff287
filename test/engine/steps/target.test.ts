import assert from 'node:assert/strict';
import { Sandbox, table } from '../../support/sandbox';

const PEOPLE =
  'create: true\nkeys: [id]\ncolumns: { id: int, name: { type: varchar(3), nullable: false }, note: varchar }';

function loading(rows: string, ...targets: string[]) {
  const steps = targets.map((keys, at) => `  T${at}: { type: target, from: In, ${keys} }\n`);
  return new Sandbox({
    'DWH.people.table.yaml': PEOPLE,
    'In.format.yaml': 'columns: { name: varchar, id: int }',
    'in.csv': `id,name\n${rows}\n`,
    'Flow.dataflow.yaml': `steps:\n  In: { type: source, file: in.csv, format: In }\n${steps.join('')}`,
  });
}

const people = (sandbox: Sandbox) => sandbox.query('select * from people order by id');

describe('a table target', () => {
  it('makes its table, matches columns by name and inserts', async () => {
    const sandbox = loading('1,Ada', 'table: DWH.people');
    await sandbox.run();
    await sandbox.write({ 'in.csv': 'id,name\n2,Bo' }).run();
    assert.deepEqual(await people(sandbox), table('1,Ada,', '2,Bo,'));
  });

  it("leaves a column that the input lacks to the table's default", async () => {
    const sandbox = loading('1,Ada', 'table: DWH.people');
    await sandbox.query("create table people (note varchar default 'new', id int, name varchar)");
    await sandbox.run();
    assert.deepEqual(await people(sandbox), table('new,1,Ada'));
  });

  it('replaces rows with rows of the same key', async () => {
    const sandbox = loading('1,Ada\n2,Bo', 'table: DWH.people, mode: replace');
    await sandbox.run();
    await sandbox.write({ 'in.csv': 'id,name\n2,Cy' }).run();
    assert.deepEqual(await people(sandbox), table('2,Cy,'));
  });

  it("recreates a template table, in a schema, with its input's columns", async () => {
    const sandbox = loading('1,Ada', 'table: DWH.stage.t, mode: recreate');
    await sandbox.query('create schema stage; create table stage.t as select 1.5 as old');
    await sandbox.run();
    assert.deepEqual(await sandbox.query('select *, typeof(id) from stage.t'), table('Ada,1,INTEGER'));
  });

  it('reads its own table as it was before', async () => {
    const sandbox = loading('1,Ada', 'table: DWH.people').write({
      'Shift.dataflow.yaml': `
        steps:
          Old: { type: source, table: DWH.people }
          New: { type: query, from: Old, add: { id: id + 1 } }
          T: { type: target, from: New, table: DWH.people, mode: replace }`,
    });
    await sandbox.run();
    await sandbox.run('Shift');
    assert.deepEqual(await people(sandbox), table('2,Ada,'));
  });

  it('holds to a declared key that the database does not know', async () => {
    const sandbox = loading('7,Ada', 'table: DWH.people');
    await sandbox.query("create table people as select 7 as id, 'Bo' as name, '' as note");
    assert.match(await sandbox.failure(), /DWH.people.*id: 7/);
  });

  it('refuses a stored column that would round', async () => {
    const sandbox = loading('1,Ada', 'table: DWH.people');
    await sandbox.query('create table people (id float, name varchar, note varchar)');
    assert.match(await sandbox.failure(), /people.id is FLOAT/);
  });

  it('names a missing table, and leaves no database behind', async () => {
    const sandbox = loading('1,Ada', 'table: DWH.people').write({
      'DWH.people.table.yaml': PEOPLE.replace('true', 'false'),
    });
    assert.match(await sandbox.failure(), /^Flow.dataflow.yaml:3:.*DWH.people.*create/);
    assert.ok(!sandbox.has('dwh.duckdb'));
  });
});

describe('a dataflow that fails', () => {
  const FILES = ['file: out/a.csv', 'file: out/b.csv, mode: append', 'file: out/c.parquet'];
  const cases: [string, string, RegExp][] = [
    ['a duplicate key', '5,Bo\n5,Cy', /DWH.people.*id: 5/],
    ['a text that is too long', '5,Dora', /name.*'Dora' has 4 characters/],
    ['a NULL that is not allowed', '5,', /name.*NULL/],
    ['a NULL key', ',Bo', /id.*NULL/],
    ['a bad row', '5,Bo\nx,Cy', /in.csv:3: id: 'x'/],
  ];
  for (const [cause, rows, message] of cases) {
    for (const others of [[], ['table: DWH.copy, mode: recreate', 'table: Other.copy, mode: recreate']]) {
      it(`of ${cause} leaves its files and ${others.length + 1} tables as they were`, async () => {
        const sandbox = loading('1,Ada', ...FILES, ...others, 'table: DWH.people, mode: replace');
        await sandbox.write({ 'Other.datastore.yaml': 'type: duckdb\npath: other.duckdb' }).run();
        const state = async () => [
          sandbox.list('out').map((file) => [file, sandbox.read(`out/${file}`)]),
          await people(sandbox),
          others.length > 0 && [await sandbox.query('from copy'), await sandbox.query('from copy', {}, 'Other')],
        ];
        const before = await state();
        assert.match(await sandbox.write({ 'in.csv': `id,name\n${rows}` }).failure(), message);
        assert.deepEqual(await state(), before);
      });
    }
  }
});

describe('a file target', () => {
  it('appends below one header, also to a file without a last line end', async () => {
    const sandbox = loading('2,Bo', 'file: out.csv, mode: append').write({ 'out.csv': 'name,id\nAda,1' });
    assert.equal((await sandbox.run()).counts.T0, 1);
    assert.equal(sandbox.read('out.csv'), 'name,id\nAda,1\nBo,2\n');
  });

  it('does not append to a file with other columns', async () => {
    const sandbox = loading('2,Bo', 'file: out.csv, mode: append').write({ 'out.csv': 'a,b\n1,2\n' });
    assert.match(await sandbox.failure(), /out.csv/);
    assert.equal(sandbox.read('out.csv'), 'a,b\n1,2\n');
  });

  it('appends to a Parquet file', async () => {
    const sandbox = loading('1,Ada', 'file: out.parquet, mode: append');
    await sandbox.run();
    assert.equal((await sandbox.write({ 'in.csv': 'id,name\n2,Bo' }).run()).counts.T0, 1);
    assert.deepEqual(await sandbox.query(`from ${sandbox.sqlPath('out.parquet')}`), table('Ada,1', 'Bo,2'));
  });

  it('quotes only where it has to, and may replace the file that it reads', async () => {
    const sandbox = loading('1,"a"\n2,""\n3,\n4,"a,""b"""\n5,"a\nb"\n6,# é', 'file: in.csv');
    await sandbox.run();
    assert.equal(sandbox.read('in.csv'), 'name,id\na,1\n"",2\n,3\n"a,""b""",4\n"a\nb",5\n# é,6\n');
  });

  it('refuses a mask, and a NULL in its path', async () => {
    assert.match(await loading('1,a', 'file: out/*.csv').failure(), /out\/\*.csv is a mask/);
    const sandbox = loading('1,a', 'file: "[$g_Name].csv"').write({
      'Job.job.yaml': 'variables: { $g_Name: varchar }\nsteps: [{ run: Flow }]',
    });
    assert.match(await sandbox.failure('Job'), /\$g_Name is NULL/);
  });

  it('refuses a character that its encoding lacks', async () => {
    const sandbox = loading('1,€\n2,Ж', 'file: out.csv, format: Out').write({
      'Out.format.yaml': 'encoding: windows-1252',
    });
    assert.match(await sandbox.failure(), /Ж.*windows-1252|windows-1252.*Ж/);
    assert.ok(!sandbox.has('out.csv'));
  });
});
