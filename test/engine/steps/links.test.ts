import assert from 'node:assert/strict';
import { refused, Sandbox, table } from '../../support/sandbox';

const flow = (steps: string) => new Sandbox({ 'Flow.dataflow.yaml': steps });

describe('a table source', () => {
  for (const [type, stored] of [
    ['double', "'nan'::double"],
    ['date', "'infinity'::date"],
    ['int', '1.5'],
    ['varchar(2)', "'abc'"],
  ]) {
    it(`refuses ${stored} as ${type}`, async () => {
      const sandbox = flow('steps: { S: { type: source, table: DWH.t } }').write({
        'DWH.t.table.yaml': `columns: { c: ${type} }`,
      });
      await sandbox.query(`create table t as select ${stored} as c`);
      await refused(sandbox.rows('S'), /DWH.t.c holds .* does not fit/);
    });
  }
});

describe('row_generation', () => {
  it('counts from its start, and goes round its cycles', async () => {
    const sandbox = flow(
      'steps: { R: { type: row_generation, count: 4, start: -1, cycle: { c: [a, "007", "it\'s"] } } }',
    );
    assert.deepEqual(await sandbox.rows('R'), table('-1,a', '0,007', "1,it's", '2,a'));
  });

  it('refuses a negative count', async () => {
    const sandbox = flow(`
      parameters: { $p_Count: int }
      steps:
        R: { type: row_generation, count: $p_Count }
        T: { type: target, from: R, file: out.csv }`);
    assert.match(await sandbox.failure('Flow', { set: [['p_Count', '-1']] }), /^Flow.dataflow.yaml:3:.*-1/);
  });
});

describe('case and merge', () => {
  const split = (firstMatch: boolean) =>
    flow(`
      steps:
        R: { type: row_generation, count: 6 }
        N: { type: query, from: R, select: { n: "nullif(DI_ROW_ID, 0)" } }
        Split: { type: case, from: N, first_match: ${firstMatch}, cases: { Even: n % 2 = 0, Big: n > 3 } }
        All: { type: merge, from: [Split.Even, Split.Big, Split.otherwise] }
        T: { type: target, from: All, file: out.csv }`);
  const outputs = async (sandbox: Sandbox) => [
    (await sandbox.rows('Split.Even')).flat(),
    (await sandbox.rows('Split.Big')).flat(),
    (await sandbox.rows('Split.otherwise')).flat(),
  ];

  it('send a row to its first match, and one whose conditions are NULL to otherwise', async () => {
    assert.deepEqual(await outputs(split(true)), [['2', '4'], ['5'], [null, '1', '3']]);
  });

  it('send it to every match if asked, and count each link', async () => {
    assert.deepEqual(await outputs(split(false)), [
      ['2', '4'],
      ['4', '5'],
      [null, '1', '3'],
    ]);
    const { counts } = await split(false).run();
    assert.deepEqual(counts, { R: 6, N: 6, 'Split.Even': 2, 'Split.Big': 2, 'Split.otherwise': 3, All: 7, T: 7 });
  });

  it('match columns by name, and widen their types', async () => {
    const sandbox = flow(`
      steps:
        R: { type: row_generation }
        A: { type: query, from: R, select: { n: 1, s: "'a'" } }
        B: { type: query, from: R, select: { S: "'bbb'", N: 2.25 } }
        M: { type: merge, from: [A, B] }`);
    assert.deepEqual((await sandbox.rows('M')).sort(), table('1.00,a', '2.25,bbb'));
  });

  it('lose no row to a random condition', async () => {
    const { counts } = await flow(`
      steps:
        R: { type: row_generation, count: 50000 }
        Split: { type: case, from: R, cases: { Heads: rand() < 0.5 } }
        M: { type: merge, from: [Split.Heads, Split.otherwise] }
        Once: { type: query, from: M, distinct: true }
        T: { type: target, from: Once, file: out.csv }`).run();
    assert.deepEqual([counts.M, counts.Once, counts['Split.Heads'] + counts['Split.otherwise']], [50000, 50000, 50000]);
  });
});

describe('links', () => {
  it('are counted exactly, whatever the engine does with filters and limits', async () => {
    const { counts } = await flow(`
      steps:
        R: { type: row_generation, count: 300000 }
        Even: { type: query, from: R, where: DI_ROW_ID % 2 = 0 }
        Sixth: { type: query, from: Even, where: DI_ROW_ID % 3 = 0 }
        First: { type: query, from: Sixth, limit: 5 }
        Unused: { type: query, from: R, where: DI_ROW_ID < 7 }
        T: { type: target, from: First, table: DWH.t, mode: recreate }`).run();
    assert.deepEqual(counts, { R: 300000, Even: 150000, Sixth: 50000, First: 5, Unused: 7, T: 5 });
  });

  it('can feed a target and a limit at once', async () => {
    const { counts } = await flow(`
      steps:
        R: { type: row_generation, count: 200000 }
        All: { type: target, from: R, file: all.csv }
        First: { type: query, from: R, limit: 3 }
        Sample: { type: target, from: First, file: sample.csv }`).run('Flow', { signal: AbortSignal.timeout(30_000) });
    assert.deepEqual([counts.All, counts.Sample], [200000, 3]);
  });

  it('keep an order through later steps into every file', async () => {
    const sandbox = flow(`
      steps:
        R: { type: row_generation, count: 400000 }
        Down: { type: query, from: R, order_by: DI_ROW_ID desc }
        Split: { type: case, from: Down, cases: { Odd: DI_ROW_ID % 2 = 1 } }
        A: { type: target, from: Split.Odd, file: odd.csv }
        B: { type: target, from: Down, file: all.csv }`);
    await sandbox.run();
    const down = Array.from({ length: 400000 }, (_, at) => 399999 - at);
    assert.ok(sandbox.read('all.csv') === `DI_ROW_ID\n${down.join('\n')}\n`);
    assert.ok(sandbox.read('odd.csv') === `DI_ROW_ID\n${down.filter((n) => n % 2).join('\n')}\n`);
  });

  it('do not let a later expression see rows that an earlier step has filtered out', async () => {
    const sandbox = flow(`
      steps:
        R: { type: source, file: in.csv, format: F }
        Valid: { type: query, from: R, where: "is_valid_int(s) = 1" }
        N: { type: query, from: Valid, select: { n: "cast(s, 'int')" } }
        NotZero: { type: query, from: N, where: n * n + 1 != 1 }
        Big: { type: query, from: NotZero, where: 10 / n > 1 }`);
    sandbox.write({ 'F.format.yaml': 'columns: { s: varchar }', 'in.csv': `s\n${'x\n0\n5\n20\n'.repeat(20000)}` });
    assert.equal((await sandbox.rows('Big')).length, 20000);
  });

  it('may form a long chain of diamonds', async () => {
    const steps: Record<string, object> = { M0: { type: 'row_generation', count: 10 } };
    for (let at = 1; at <= 30; at++) {
      steps[`C${at}`] = { type: 'case', from: `M${at - 1}`, cases: { Low: `DI_ROW_ID < ${at % 10}` } };
      steps[`M${at}`] = { type: 'merge', from: [`C${at}.Low`, `C${at}.otherwise`] };
    }
    assert.equal((await flow(JSON.stringify({ steps })).rows('M30')).length, 10);
  });
});
