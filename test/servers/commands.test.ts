import assert from 'node:assert/strict';
import { problemsIn } from '../../engine/workspace/problems';
import { loadProject } from '../../engine/workspace/project-folder';
import { rowline } from '../support/command-line';
import { Sandbox } from '../support/sandbox';
import { useServer, type Project } from '../support/servers';
import { declare, flow, json } from './kit';

describe('the commands for a database server', () => {
  const fresh = useServer('postgres');
  let project: Project;
  const said = async (...args: string[]) => {
    const { status, stdout, stderr } = await rowline(project.folder, ...args);
    return `${status} ${stdout}${stderr}`;
  };
  before(async () => {
    project = await fresh();
    await project.query(`create table item (id int primary key, name varchar(9)); create table copy (like item);
      insert into item values (1, 'one'), (2, 'two')`);
  });

  it('list tables, import them, and follow their drift', async () => {
    assert.match(
      await said('import', 'table', 'DWH'),
      /^0 name,kind,imported\nDWH.copy,table,false\nDWH.item,table,false/,
    );
    assert.match(await said('import', 'table', 'DWH', '*'), /^0 [^]*DWH.item.table.yaml/);
    assert.match(await said('reconcile'), /^0 [^]*No drift in 2 tables/);
    await project.query('alter table copy add added date');
    assert.match(await said('reconcile', 'DWH'), /^1 [^]*DWH.copy,added,missing,date/);
    assert.match(await said('reconcile', 'DWH.copy', '--update'), /^0 /);
    assert.match(project.read('DWH.copy.table.yaml'), /added: date/);
  });

  it('explain what is pushed, why a step is not, and what --no-pushdown leaves', async () => {
    const steps = (name: string) => ({
      Items: { type: 'source', table: 'DWH.item' },
      Few: { type: 'query', from: 'Items', where: 'id > 1', select: { id: 'id', name } },
      Load: { type: 'target', from: 'Few', table: 'DWH.copy' },
    });
    flow(project, steps('name'));
    assert.match(await said('explain', 'Flow'), /^0 [^]*INSERT INTO "public"."copy"[^]*WHERE [^]*"id" > /);
    assert.doesNotMatch(await said('explain', 'Flow', '--no-pushdown'), /WHERE [^\n]*"id" > /);
    flow(project, steps('soundex(name)'));
    assert.match(await said('explain', 'Flow'), /Few .*DuckDB.*soundex/);
    assert.match(await said('run', 'Flow', '--no-pushdown'), /^0 /);
  });
});

describe('validation', () => {
  const codesIn = (project: Sandbox) => problemsIn(loadProject(project.folder)).map(({ code }) => code);
  const server = { type: 'sqlserver', host: 'localhost', database: 'dwh', user: 'etl', password: { env: 'P' } };

  it('warns about a join or a key that ignores case, unless the datastore takes its own collation', () => {
    const project = new Sandbox({ 'DWH.datastore.yaml': json(server) });
    declare(project, 'shop', { code: { type: 'varchar(5)', ignores_case: true } }, {});
    const joining = (on: string) => ({
      A: { type: 'source', table: 'DWH.shop' },
      B: { type: 'source', table: 'DWH.shop' },
      Both: { type: 'query', from: 'A', join: [{ inner: 'B', on }], select: { code: 'A.code' } },
      Write: { type: 'target', from: 'Both', file: 'out.csv' },
    });
    assert.deepEqual(codesIn(flow(project, joining('upper(A.code) = upper(B.code)'))), []);
    const upsert = { type: 'target', from: 'Both', table: 'DWH.shop', mode: 'upsert', keys: ['code'] };
    assert.deepEqual(codesIn(flow(project, { ...joining('A.code = B.code'), Write: upsert })), [
      'ignores-case',
      'ignores-case',
    ]);
    assert.deepEqual(codesIn(project.write({ 'DWH.datastore.yaml': json({ ...server, collation: 'database' }) })), []);
  });

  it("finds a datastore's missing and misplaced keys, and a password that is written out", () => {
    const messages = (more: object) =>
      problemsIn(loadProject(new Sandbox({ 'DWH.datastore.yaml': json({ ...server, ...more }) }).folder))
        .map(({ message }) => message)
        .join();
    assert.equal(messages({}), '');
    assert.match(messages({ login: 'domain' }), /'domain'/);
    assert.match(messages({ type: 'postgres', instance: 'SALES' }), /'instance'/);
    assert.match(messages({ password: 'open-sesame' }), /^(?!.*open-sesame).*env/);
  });
});
