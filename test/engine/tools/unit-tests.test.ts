import assert from 'node:assert/strict';
import { SaxesParser } from 'saxes';
import { withoutOtherFiles } from '../../../engine/connectors/duckdb/other-files';
import { runTests } from '../../../engine/tools/unit-tests';
import { testText } from '../../../engine/tools/unit-tests/create';
import { junitXml } from '../../../engine/tools/unit-tests/junit';
import type { TestResult } from '../../../engine/tools/unit-tests/types';
import { loadProject } from '../../../engine/workspace/project-folder';
import { example } from '../../support/examples';
import type { Files } from '../../support/folders';
import { Sandbox } from '../../support/sandbox';

// Nothing listens on that port, so a test that reached for its datastore would fail.
const FILES: Files = {
  'DWH.datastore.yaml': '{ type: postgres, host: localhost, port: 1, database: dwh, user: etl, schema: sales }',
  'DWH.totals.table.yaml': "keys: [city]\ncolumns: { city: varchar(5), total: 'decimal(9,2)', day: date }",
  'Sale.format.yaml': "columns: { city: varchar(5), amount: 'decimal(9,2)', parts: int }",
  'Flow.dataflow.yaml': `
    parameters: { $p_Least: { type: int, default: 0 } }
    steps:
      Sales: { type: source, file: in.csv, format: Sale, on_error: reject }
      Bad: { type: target, from: Sales.rejects, file: out/bad.csv }
      Totals:
        type: query
        from: Sales
        where: amount >= $p_Least
        group_by: [city]
        select: { city: city, total: "cast(sum(amount / nvl(parts, 1)), 'decimal(9,2)')", day: "cast(sysdate(), 'date')" }
        order_by: [city]
      Load: { type: target, from: Totals, table: DWH.totals, mode: upsert }`,
};
const GIVEN = 'run: Flow\nsources:\n  Sales: |\n    city, amount\n    Ulm, 1.5\n    Ulm, 2\n    Bonn, 4\n';

async function resultsIn(project: Sandbox) {
  const launch = { project: loadProject(project.folder), folder: project.folder };
  const results: TestResult[] = [];
  for await (const result of runTests(launch, launch.project.sources.all('test'))) results.push(result);
  return results;
}

async function outcomeOf(test: string, files: Files = {}) {
  const project = new Sandbox({ ...FILES, 'T.test.yaml': test, ...files });
  const [{ outcome, problems }] = await resultsIn(project);
  assert.ok(!project.has('out') && !project.has('.rowline') && !project.has('dwh.duckdb'));
  return [outcome, ...problems.map(({ message }) => message)].join('\n');
}

describe('a unit test', () => {
  it('gives rows, values and a clock, and compares the columns that it names', async () => {
    const test = `${GIVEN}
set: { $p_Least: 2 }
now: 2024-02-29 10:00:00
tables: { DWH.totals: [{ city: Ulm, total: 9 }, { city: Kiel, total: null }] }
expect:
  links: { Totals: { ordered: true, rows: [{ city: Bonn }, { city: Ulm }] }, Bad: [] }
  tables: { DWH.totals: { file: totals.csv } }`;
    assert.equal(
      await outcomeOf(test, {
        'totals.csv': '\uFEFFCITY;total;day\r\n\r\nUlm;2;2024-02-29\r\nKiel;;\r\n"Bonn"; 4.00;2024.2.29\r\n',
      }),
      'passed',
    );
  });

  it('leaves a setting undone that would write a log', () =>
    assert.deepEqual(withoutOtherFiles("PRAGMA profiling_output = 'a.json';SELECT 'set a_output'"), {
      rest: "SELECT 'set a_output'",
      omitted: ['a setting that writes a log'],
    }));

  it('does not take the links of a dataflow that has failed for empty', async () => {
    const test =
      'run: Flow\nsources: { Sales: [{ city: Ulm, amount: 1, parts: 0 }] }\nexpect: { error: zero, links: { Sales: [] } }';
    assert.match(await outcomeOf(test), /^failed\nThe rows of Sales are not known/);
  });

  for (const [expect, said] of [
    [
      '{ links: { Totals: "city,total\\nUlm,3.51\\nBonn,4" } }',
      /^failed\n.*\n {2}differs: +city: Ulm, total: 3.50 \(expected 3.51\)$/,
    ],
    ['{ links: { Sales: "city\\nUlm\\nBonn" } }', /3 rows in place of 2.\n {2}unexpected: city: Ulm$/],
    ['{ links: { Totals: [{ city: Bonn }, { city: Ulm }, { city: "null" }] } }', /missing: +city: "null"$/],
    ['{ links: { Totals: { ordered: true, rows: "city\\nUlm\\nBonn" } } }', /out of order from row 1: city: Bonn$/],
    ['{ tables: { DWH.totals: [] } }', /2 rows in place of 0/],
    ['{ error: zero }', /^failed\nFlow succeeds. Expected an error with 'zero'/],
    ['{ links: { Totals: "city,CITY\\nUlm,Bonn" } }', /^broken\n.*has 'CITY' twice/],
    ['{ tables: { DWH.totals: { ordered: true, rows: [] } } }', /^broken\nA table's rows have no order/],
    ['{ printed: [Hello] }', /missing: +line: Hello/],
    ['{ links: { Totals: [{ total: 3.501 }] } }', /^broken\nTotals, row 1: total: '3.501' is no decimal\(9,2\)/],
    ['{ links: { Totals: "city,total\\nUlm" } }', /^broken\nTotals, row 1: it has 1 values?, and the header 2/],
    ['{ links: { Totals: "city,totl" } }', /^broken\nTotals has no column 'totl'. Did you mean 'total'/],
    ['{ links: { Total: [] } }', /^broken\nFlow has no step or output 'Total'/],
    ['{ links: { Totals: { file: none.csv } } }', /^broken\n.*none.csv/],
    ['{}', /^broken\nThis test expects nothing/],
  ] as const)
    it(`does not pass if it expects ${expect}`, async () =>
      assert.match(await outcomeOf(`${GIVEN}expect: ${expect}`), said));

  it('expects an error, and that the tables stay as they were', async () => {
    const test = (expect: string) =>
      `run: Flow\nsources: { Sales: [{ city: Ulm, amount: 1, parts: 0 }] }\ntables: { DWH.totals: [{ city: Kiel }] }\nexpect: ${expect}`;
    assert.equal(
      await outcomeOf(test('{ error: Division by zero, tables: { DWH.totals: [{ city: Kiel }] } }')),
      'passed',
    );
    assert.match(await outcomeOf(test('{ error: Overflow }')), /fails, but not with 'Overflow'.\n.*Division by zero/);
    assert.match(await outcomeOf(test('{ tables: { DWH.totals: [{ city: Kiel }] } }')), /^failed\nFlow fails/);
  });

  it('does not take a fault in its own rows for the error that it expects', async () =>
    assert.match(
      await outcomeOf('run: Flow\nsources: { Sales: [{ parts: x }] }\nexpect: { error: is no int }'),
      /^broken/,
    ));

  it('runs a job, whose scripts see its tables and change nothing else', async () => {
    const job = `steps:\n  - run: Flow\n  - script: |\n      sleep(600000); exec('node', '-e', 'require("fs").mkdirSync("out")');\n      print(sql('DWH', 'select sum(total) from totals'));`;
    const test = `${GIVEN.replace('run: Flow', 'run: Job').replace('Sales:', 'Flow.Sales:')}expect: { printed: ['7.50'], links: { Flow.Load: "city\\nUlm\\nBonn" } }`;
    assert.equal(await outcomeOf(test, { 'Job.job.yaml': job }), 'passed');
  });

  it('gives nested rows, rows for SQL and for changes, and asks no server', async () => {
    const files = {
      'Order.format.yaml': 'type: json\ncolumns: { tags: { type: int, list: true } }',
      'Flow.dataflow.yaml': `
        steps:
          Asked: { type: source, url: 'http://localhost:1', format: Order }
          Query: { type: source, datastore: DWH, sql: select top 1 n from t, columns: { n: int } }
          Changes: { type: source, table: DWH.totals, changes: feed }`,
    };
    const sources = `Query: [{ n: 1 }], Changes: [{ city: Ulm, DI_OPERATION_TYPE: D, DI_SEQUENCE_NUMBER: 1 }]`;
    const test = (more: string) =>
      `run: Flow\nsources: { ${sources}${more} }\nexpect: { links: { Asked: [{ tags: '[1,2]' }], Query: [{ n: 1 }], Changes: [{ city: Ulm }] } }`;
    assert.equal(await outcomeOf(test(", Asked: [{ tags: '[1, 2]' }]"), files), 'passed');
    assert.match(await outcomeOf(test(''), files), /A test asks no server/);
  });

  it('calls a function', async () => {
    const files = {
      'half.function.yaml':
        "parameters: { $n: int }\nreturns: decimal(9,2)\nscript: if ($n < 0) raise_exception('Too low'); return $n / 2;",
    };
    const cases = '{ with: [3], returns: 1.5 }, { with: [null], returns: null }, { with: [-1], error: Too low }';
    assert.equal(await outcomeOf(`function: half\ncases: [${cases}]`, files), 'passed');
    assert.match(
      await outcomeOf('function: half\ncases: [{ with: [4], returns: 3 }, { with: [-1], returns: 0 }]', files),
      /^failed\nhalf\(4\) gives 2.00. Expected 3.00.\nhalf\(-1\) fails with ".*Too low"/,
    );
  });

  it('keeps apart the tables of tests that run side by side', async () => {
    const test = (n: number) =>
      `run: Flow\nsources: { Sales: [{ city: c${n} }] }\ntables: { DWH.totals: [{ city: t${n} }] }\nexpect: { tables: { DWH.totals: [{ city: t${n} }] } }`;
    const tests = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`T${n}.test.yaml`, test(n)]));
    assert.deepEqual(
      (await resultsIn(new Sandbox({ ...FILES, ...tests }))).map(({ outcome }) => outcome),
      Array(12).fill('passed'),
    );
  });

  it('is reported as JUnit XML, in which values stay text', async () => {
    const project = new Sandbox({
      ...FILES,
      'A&B.test.yaml': `${GIVEN}expect: { links: { Totals: [{ city: "</\\e" }] } }`,
      'C.test.yaml': 'run: None',
    });
    const [parser, seen] = [new SaxesParser(), [] as string[]];
    parser.on('opentag', ({ name, attributes }) =>
      seen.push([name, attributes.name, attributes.failures].filter(Boolean).join(' ')),
    );
    parser.write(junitXml(await resultsIn(project))).close();
    assert.deepEqual(seen, [
      'testsuites 1',
      'testsuite rowline 1',
      'testcase A&B',
      'failure',
      'system-out',
      'testcase C',
      'error',
    ]);
  });

  it('is made from the rows of a link, passes, and fails after a change', async () => {
    const project = new Sandbox({
      ...FILES,
      'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb',
      'DWH.totals.table.yaml': 'create: true\nkeys: [city]\ncolumns: { city: varchar(5), total: double, day: date }',
      'in.csv': 'city,amount,parts\n"a,""b",1.50,\n"",2,\n,3,1\n x ,4,2\n',
    });
    const made = (link: string, rows?: string[][]) => {
      const launch = project.launch();
      return testText(launch, { dataflow: launch.project.runnable('Flow'), link, rows });
    };
    project.write({
      'Flow.dataflow.yaml': String(FILES['Flow.dataflow.yaml']).replace('amount >=', 'city is not null and amount >='),
    });
    project.write({ 'A.test.yaml': await made('Totals'), 'B.test.yaml': await made('Sales', [['Ulm', '8.00', '2']]) });
    assert.match(project.read('A.test.yaml'), /\n +"a,""b", +1.50,/);
    assert.match(project.read('B.test.yaml'), /Load: \|\n.*\n +Ulm, +4,/);
    const outcomes = async () => (await resultsIn(project)).map(({ outcome }) => outcome);
    assert.deepEqual(await outcomes(), ['passed', 'passed']);
    project.write({ 'Flow.dataflow.yaml': project.read('Flow.dataflow.yaml').replace('amount /', 'amount *') });
    assert.deepEqual(await outcomes(), ['failed', 'failed']);
  });

  it('passes for the warehouse example, and sees a fault in its type 2 load', async () => {
    const project = example('warehouse');
    const failed = async () =>
      (await resultsIn(project)).flatMap(({ name, outcome }) => (outcome === 'passed' ? [] : name));
    assert.deepEqual(await failed(), []);
    const file = 'flows/Load_Customers.dataflow.yaml';
    project.write({ [file]: project.read(file).replace('[city, segment]', '[segment]') });
    assert.deepEqual(await failed(), ['Second_Day']);
  });
});
