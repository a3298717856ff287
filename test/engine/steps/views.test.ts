import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { rowline } from '../../support/command-line';
import { tableFile } from '../../support/flows';
import { Sandbox, table } from '../../support/sandbox';

const viewing = (steps: string) =>
  new Sandbox({
    ...tableFile('t', 'id int; kind varchar; n int'),
    'Flow.dataflow.yaml': `steps:\n  In: { type: source, table: DWH.t }\n${steps}\n  View: { type: target, from: Out, table: DWH.s.v, mode: view }`,
  });
const FILL = `create table t (id int, kind text, n int); insert into t values (1, 'a', 5), (2, 'a', 7), (3, 'it''s', 1), (4, null, 2), (5, 'b', null)`;

describe('a target with mode: view', () => {
  const STEPS = `
  Some: { type: query, from: In, where: "kind in ('a', 'it''s', 'b') and not n between 2 and 6" }
  Most: { type: query, from: Some, group_by: [kind], having: count(*) > 0, select: { kind, top: max(n) } }
  Out: { type: query, from: In, join: [{ left: Most, on: Most.kind = In.kind }], where: id != 2, select: [id, top] }`;

  it('has the rows of its input, also later ones, and under another file name', async () => {
    const project = viewing(STEPS);
    await project.query(FILL);
    await project.run();
    await project.run('Flow', { isDebugged: true });
    assert.deepEqual(await project.query('from s.v order by id'), table('1,7', '3,1', '4,', '5,'));
    renameSync(join(project.folder, 'dwh.duckdb'), join(project.folder, 'other.duckdb'));
    project.write({ 'Other.datastore.yaml': 'type: duckdb\npath: other.duckdb' });
    assert.deepEqual(
      await project.query(`insert into t values (6, 'a', 9); from s.v where id = 1`, {}, 'Other'),
      table('1,9'),
    );
    assert.match((await project.explain()).statements[0].sql ?? '', /LEFT JOIN \(SELECT/);
  });

  it("has a test's rows there", async () => {
    const test =
      'run: Flow\nsources: { In: [{ id: 1, kind: a, n: 8 }] }\nexpect: { tables: { DWH.s.v: [{ id: 1, top: 8 }] } }';
    const { stdout, stderr } = await rowline(viewing(STEPS).write({ 'T.test.yaml': test }).folder, 'test');
    assert.match(stdout + stderr, /^pass/);
  });

  it('compares dates with constants', async () => {
    const project = viewing(
      `  Out: { type: query, from: In, where: "day > '2020-01-01' and at < cast('2021-01-01', 'datetime')", select: [id] }`,
    );
    await project.write(tableFile('t', 'id int; day date; at datetime'))
      .query(`create table t (id int, day date, "at" timestamp);
      insert into t values (1, '2020-01-01', '2020-05-05'), (2, '2020-01-02', '2020-12-31 23:59:59'), (3, '2020-01-02', '2021-01-01')`);
    await project.run();
    assert.deepEqual(await project.query('from s.v'), table('2'));
  });

  it('replaces no table', async () => {
    const project = viewing('  Out: { type: query, from: In }');
    await project.query(`${FILL}; create schema s; create table s.v (a int)`);
    assert.match(await project.failure(), /DWH.s.v is a table/);
  });

  for (const [steps, message] of [
    ['Out: { type: query, from: In, add: { m: n / 2 } }', /Step Out does more than a view can/],
    ['Out: { type: query, from: In, where: upper(kind) = kind }', /does more than a view can/],
    ['Out: { type: query, from: In }\n  Load: { type: target, from: In, file: a.csv }', /all its targets are views/],
  ] as const)
    it(`is refused with ${steps.replace('\n', '')}`, () =>
      assert.throws(() => viewing(`  ${steps}`).launch(), message));
});
