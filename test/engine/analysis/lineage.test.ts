import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { lineageOf, mappingsOf } from '../../../engine/analysis/lineage';
import { spotText } from '../../../engine/analysis/lineage/spots';
import { Project } from '../../../engine/project/project';
import { exportLineage } from '../../../engine/tools/lineage-export';
import { example } from '../../support/examples';
import { temporaryFolder } from '../../support/folders';
import { BASE_FILES } from '../../support/sandbox';

/** A project whose dataflow has these steps between the tables a and b, and the table out. */
function projectOf(steps: string, more: Record<string, string> = {}) {
  const flow = `steps:\n  A: { type: source, table: DWH.a }\n  ${steps.replaceAll('\n', '\n  ')}\n  Load: { type: target, from: Out, table: DWH.out, mode: recreate }`;
  const files = {
    'DWH.a.table.yaml': 'columns: { id: int, x: int, y: int }',
    'DWH.b.table.yaml': 'columns: { id: int, z: int }',
  };
  const project = new Project(Object.entries({ ...BASE_FILES, ...files, 'Flow.dataflow.yaml': flow, ...more }));
  assert.deepEqual(
    project.diagnostics(['Flow.dataflow.yaml']).filter(({ severity }) => severity === 'error'),
    [],
  );
  return project;
}

function endsOf(project: Project, name: string, more = {}) {
  const { hops, isImpact } = lineageOf(project, { name, ...more });
  const ends = hops.flatMap(({ from, to }) => (isImpact ? to : (from ?? []))).filter(({ kind }) => kind !== 'link');
  return [...new Set(ends.map(spotText))].sort().join(' ').replaceAll('DWH.', '');
}

const B = 'B: { type: source, table: DWH.b }\n';

describe('lineage', () => {
  for (const [steps, sources] of [
    ['Out: { type: query, from: A, where: y > 0, select: { v: x + 1 } }', 'a.x'],
    ['Out: { type: query, from: A, select: { v: "ifthenelse(y > 0, x, 0)" } }', 'a.x a.y'],
    ['Out: { type: query, from: A, group_by: [id], select: { v: sum(x) } }', 'a.x'],
    ['Out: { type: query, from: A, select: { v: 1 } }', ''],
    ['Out: { type: query, from: A, rename: { v: x } }', 'a.x'],
    [`${B}Out: { type: lookup, from: A, reference: B, on: A.id = B.id, add: { v: B.z } }`, 'a.id b.id b.z'],
    [`Out: { type: query, from: A, select: { v: "lookup(DWH.b, z, null, 'NO_CACHE', id, A.x)" } }`, 'a.x b.id b.z'],
    [
      `${B}P: { type: query, from: A, select: { v: x } }\nQ: { type: query, from: B, select: { v: z } }\nOut: { type: merge, from: [P, Q] }`,
      'a.x b.z',
    ],
    [
      'S: { type: sort, from: A, order_by: id }\nOut: { type: query, from: S, select: { v: previous_row_value(y) } }',
      'a.y',
    ],
    ['N: { type: nest, from: A, column: n, select: [x] }\nOut: { type: query, from: N, select: { v: n.x } }', 'a.x'],
    [
      'S: { type: source, datastore: DWH, sql: select z as v from b, columns: { v: int } }\nOut: { type: query, from: S }',
      'b.z',
    ],
  ])
    it(`finds ${sources || 'no source'} behind ${steps.replace(/.*\n/s, '')}`, () =>
      assert.equal(endsOf(projectOf(steps), 'DWH.out.v'), sources));

  const second = {
    'Next.dataflow.yaml':
      'steps:\n  In: { type: source, table: DWH.out }\n  Q: { type: query, from: In, select: { w: v * 2 } }\n  File: { type: target, from: Q, file: out/w.csv }',
  };
  const project = () => projectOf('Out: { type: query, from: A, where: y > 0, select: { v: x + 1, id: id } }', second);

  it('has each hop with its expression, across tables', () => {
    const { hops } = lineageOf(project(), { name: 'out/w.csv.W' });
    assert.deepEqual(
      hops.map(({ to, expression }) => `${spotText(to)} ${expression}`.trim()),
      [
        'out/w.csv.w',
        'Next.File.w',
        'Next.Q.w v * 2',
        'Next.In.v',
        'DWH.out.v',
        'Flow.Load.v',
        'Flow.Out.v x + 1',
        'Flow.A.x',
      ],
    );
  });

  it('follows values and conditions on to all that they affect', () => {
    assert.equal(endsOf(project(), 'DWH.a.x', { isImpact: true }), 'out.v out/w.csv.w');
    assert.equal(endsOf(project(), 'DWH.a.y', { isImpact: true }), 'out.* out/w.csv.*');
    assert.equal(endsOf(project(), 'DWH.out.v', { withConditions: true }), 'a.* a.x a.y');
    const asked = projectOf(
      'S: { type: source, datastore: DWH, sql: select z as v from b, columns: { v: int } }\nOut: { type: query, from: S }',
    );
    assert.equal(endsOf(asked, 'DWH.b.z', { isImpact: true }), 'out.* out.v');
    const sorted = projectOf('Out: { type: query, from: A, select: { v: x }, order_by: [y] }');
    assert.equal(endsOf(sorted, 'DWH.a.y', { isImpact: true }), 'out.*');
  });

  it('names what it has left out, and what it does not know', () => {
    const faulty = projectOf('Out: { type: query, from: A }', {
      'Bad.dataflow.yaml': 'steps: { Q: { type: query, from: None } }',
    });
    assert.deepEqual(lineageOf(faulty, { name: 'DWH.out' }).skipped, ['Bad']);
    assert.throws(() => lineageOf(faulty, { name: 'DWH.out.idd' }), /DWH.out has no column 'idd'. Did you mean 'id'/);
  });

  it("tells a type 2 column's own sources from what only chooses its versions", () => {
    const warehouse = example('warehouse').launch().project;
    assert.equal(
      endsOf(warehouse, 'DWH.dim_customer.city').replace('dim_customer.city ', ''),
      'stage.customer.city [$$Inbox]/customers.csv.city',
    );
    const amount = mappingsOf(warehouse, warehouse.runnable('Load_Sales')).find(
      ({ target }) => target.column === 'amount',
    );
    assert.deepEqual(
      [amount?.sources.map(spotText), amount?.rules],
      [['DWH.stage.sale.quantity', 'DWH.stage.sale.price'], ['Facts: amount = quantity * price']],
    );
  });

  it('is exported to a workbook, in which a formula is text', async () => {
    const path = join(temporaryFolder(), 'lineage.xlsx');
    await exportLineage(
      lineageOf(projectOf('Out: { type: query, from: A, select: { v: +x+1 } }'), { name: 'Flow.Out.v' }),
      path,
    );
    const sheet = (await new ExcelJS.Workbook().xlsx.readFile(path)).worksheets[0];
    assert.deepEqual(
      [sheet.name, ...(sheet.getRow(2).values as string[]).slice(2, 5)],
      ['Lineage', 'Flow.Out.v', 'Flow.A.x', '+x+1'],
    );
  });
});
