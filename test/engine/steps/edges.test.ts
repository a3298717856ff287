import assert from 'node:assert/strict';
import { flowOver, inputFiles, type Input } from '../../support/flows';
import { refused, table } from '../../support/sandbox';

describe('a SQL source', () => {
  async function source(sql: string, columns = '{ name: varchar(3), id: int }') {
    const sandbox = flowOver(
      {},
      `S: { type: source, datastore: DWH, sql: "${sql}", columns: ${columns} }`,
      {},
      'parameters: { $p: varchar }',
    );
    await sandbox.query("create table t as from (values (1, 'a''b', 1.5), (2, 'long', 2)) v(ID, name, rate)");
    return Object.assign(sandbox, { got: () => sandbox.rows('S', { set: [['p', "a'b"]] }) });
  }

  it('finds its columns by name, with values filled in as text', async () => {
    assert.deepEqual(await (await source('from t where name = {$p}; -- done')).got(), [["a'b", '1']]);
  });

  it('refuses a value that does not fit, a missing column and a statement that is no query', async () => {
    await refused((await source('from t')).got(), /column name holds 'long'.*varchar\(3\)/);
    await refused((await source('from t', '{ rate: int }')).got(), /rate/);
    await refused((await source('select id from t')).got(), /name/);
    await refused((await source('select name, id, 2 as id from t')).got(), /two columns 'id'/);
    const changing = await source('delete from t returning *');
    assert.match(await changing.failure('Flow', { set: [['p', '']] }), /Step S/);
    assert.deepEqual(await changing.query('select count(*) from t'), table('2'));
  });
});

describe('date_generation', () => {
  const dates = async (keys: string) => (await flowOver({}, `D: { type: date_generation, ${keys} }`).rows('D')).join();

  it('gives each day, week or month up to its end', async () => {
    assert.equal(await dates('start: 2024-02-28, end: 2024-03-01'), '2024-02-28,2024-02-29,2024-03-01');
    assert.equal(await dates('start: 2024-01-01, end: 2024-01-21, every: week'), '2024-01-01,2024-01-08,2024-01-15');
    assert.equal(await dates('start: 2024-01-30, end: 2024-04-29, every: month'), '2024-01-30,2024-02-29,2024-03-30');
    assert.equal(await dates('start: 9999-11-30, end: 9999-12-31, every: month'), '9999-11-30,9999-12-31');
    assert.equal(await dates('start: 2024-01-02, end: 2024-01-01'), '');
  });

  it('refuses a NULL', () => refused(dates(`start: 2024-01-01, end: "cast(null, 'date')"`), /Step D.*NULL/));
});

describe('lookup', () => {
  const looking = (keys: string) =>
    flowOver(
      { In: ['k int', '1', '2', '3'], Ref: ['k int; v varchar', '1,a', '3,b', '3,c'] },
      `L: { type: lookup, from: In, reference: Ref, on: Ref.k = In.k, add: { v: Ref.v }${keys} }`,
    ).rows('L');

  it('names the row that has several matches, or none', async () => {
    await refused(looking(''), /Step L, on: Ref has several rows for \(k: 3\).*pick/);
    await refused(looking(', pick: v desc, on_miss: fail'), /Step L.*\(k: 2\)/);
  });
});

describe('hierarchy_flattening', () => {
  const flattened = (rows: string[], keys = '') =>
    flowOver(
      { In: ['p varchar; c varchar', ...rows] },
      `H: { type: hierarchy_flattening, from: In, parent: p, child: c${keys} }`,
    ).rows('H');

  it('names the nodes of a cycle, whether or not a root leads to it', async () => {
    await refused(flattened(['x,y', 'a,b', 'b,c', 'c,a', 'c,d']), /cycle.* child of the next: 'a', 'c', 'b'\./);
    await refused(
      flattened(['r,a', 'a,b', 'b,a'], ', mode: horizontal, max_depth: 9, longest_path: true'),
      /cycle.*: 'a', 'b'\./,
    );
    await refused(flattened(['a,a']), /cycle.*: 'a'\./);
  });

  it('names a node that is too deep', async () => {
    await refused(flattened(['a,b', 'b,c', 'c,d'], ', max_depth: 2'), /\bd\b.*max_depth|max_depth.*\bd\b/);
    await refused(flattened(Array.from({ length: 1001 }, (_, at) => `${at},${at + 1}`)), /1001/);
  });
});

describe('a transformer', () => {
  const transforming = (input: Input, variables: object, rest = '') =>
    flowOver(
      { In: input },
      `T: ${JSON.stringify({ type: 'transformer', from: 'In', variables, outputs: { Out: { select: { v: '$v' } } } })}`,
      {},
      rest,
    );

  it('lets a variable that reads itself use constants and parameters', async () => {
    const sandbox = transforming(
      ['day varchar', '02.01.2024', '01.01.2024', '05.01.2024'],
      {
        $v: { type: 'date', initial: '$p_From + 1', value: "greatest($v, to_date(day, 'DD.MM.' || $p_Year), $p_From)" },
      },
      `parameters: { $p_Year: { type: varchar, default: "'YYYY'" }, $p_From: { type: date, default: "'2024-01-02'" } }`,
    );
    assert.deepEqual(await sandbox.rows('T.Out'), table('2024-01-03', '2024-01-03', '2024-01-05'));
  });

  it('takes many variables that read each other across rows', async () => {
    const chain = Array.from({ length: 40 }, (_, at) => [`$v${at + 1}`, { type: 'int', value: `$v${at} + 1` }]);
    const sandbox = transforming(['n int', '1', '2', '3'], {
      $v0: { type: 'int', value: 'nvl($v, 0) + n' },
      ...Object.fromEntries(chain),
      $v: { type: 'int', value: '$v40' },
    });
    assert.deepEqual(await sandbox.rows('T.Out'), table('41', '83', '126'));
  });
});

describe('a container', () => {
  const SCALE = {
    'Scale.container.yaml': `
      parameters: { $p_By: { type: int, default: 2 } }
      inputs: { Rows: { columns: { n: int } } }
      outputs: { Big: Split.Big, Small: Split.otherwise }
      steps:
        Scaled: { type: query, from: Rows, add: { n: 12 / n * $p_By } }
        Split: { type: case, from: Scaled, cases: { Big: n > 12 } }`,
    'Twice.container.yaml': `
      inputs: { Rows: {} }
      outputs: { All: Both }
      steps:
        Inner: { type: container, use: Scale, inputs: { Rows: Rows } }
        Both: { type: merge, from: [Inner.Big, Inner.Small] }`,
  };
  const using = (...rows: string[]) =>
    flowOver(
      { In: ['name varchar; n int', ...rows] },
      `
      A: { type: container, use: Scale, inputs: { Rows: In }, with: { $p_By: 3 } }
      B: { type: container, use: Twice, inputs: { Rows: In } }
      Whole: { type: query, from: B, select: { name: name, n: "cast(n, 'int')" }, order_by: name }
      T: { type: target, from: Whole, file: out.csv }`,
      SCALE,
    );

  it('works anew for each use, passes other columns through, and counts its links', async () => {
    const sandbox = using('a,1', 'b,3', 'c,12');
    assert.deepEqual(await sandbox.rows('A.Small'), table('b,12.000000', 'c,3.000000'));
    const { counts } = await sandbox.run();
    assert.equal(sandbox.read('out.csv'), 'name,n\na,24\nb,8\nc,2\n');
    assert.deepEqual([counts['A.Big'], counts['B/Inner/Split.otherwise'], counts.B], [1, 2, 3]);
  });

  it('names its own file and its use when a row fails', async () => {
    assert.match(
      await using('a,0').failure(),
      /^Scale.container.yaml:5:\d+: Step (A|B\/Inner)\/Scaled, column n: .*zero/,
    );
  });
});

describe('the trace of a dataflow', () => {
  const sandbox = () =>
    flowOver(
      {},
      `
      Bad: { type: source, file: In.csv, format: In, on_error: reject }
      Split: { type: case, from: Bad, cases: { Odd: id % 2 = 1 } }
      Look: { type: peek, from: Bad, rows: 2, columns: name }`,
      inputFiles({ In: ['id int; name varchar', '1,', '2,b', '3,c', 'x,d'] }),
    );

  it('has the rows of a peek, and those that ended at an output that nothing reads', async () => {
    const { texts, warnings } = await sandbox().run();
    assert.deepEqual(texts('row'), ['Flow.Look: name: NULL', "Flow.Look: name: 'b'"]);
    assert.deepEqual(warnings, [
      '1 row ended at Bad.rejects, which nothing reads.',
      '1 row ended at Split.otherwise, which nothing reads.',
    ]);
  });

  it('has the first rows of every link if it is asked to', async () => {
    const { events } = await sandbox().run('Flow', { traceRows: 1 });
    const links = events.flatMap((event) => (event.kind === 'row' ? [event.link] : []));
    assert.deepEqual([...new Set(links)].sort(), ['Bad', 'Bad.rejects', 'Look', 'Split.Odd', 'Split.otherwise']);
  });
});
