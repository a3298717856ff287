import assert from 'node:assert/strict';
import { Project } from '../../../engine/project/project';
import { BASE_FILES } from '../../support/sandbox';

const AROUND = {
  ...BASE_FILES,
  'DWH.in.table.yaml': 'keys: [id]\ncolumns: { id: int, n: int, code: varchar(4), name: varchar(20), note: varchar }',
  'DWH.out.table.yaml':
    'keys: [key]\ncolumns: { key: bigint, must: { type: bigint, nullable: false }, short: varchar(8) }',
};

function warnings(files: Record<string, string>) {
  return new Project(Object.entries({ ...AROUND, ...files }))
    .diagnostics()
    .map(({ code }) => code)
    .join();
}

/** The step Last, and then a mapping of its rows that is loaded. */
function loads(expected: string, mapping: string, steps = 'Last: { type: peek, from: In }', link = 'Last') {
  it(`${expected || 'none'}: ${mapping} after ${steps.split('\n').at(-1)}`, () => {
    const text = `parameters: { $p: int }
steps:
  In: { type: source, table: DWH.in }
  ${steps.replaceAll('\n', '\n  ')}
  Map:
    type: query
    from: ${link}
    select:
      ${mapping}
  Load: { type: target, from: Map, table: DWH.out }`;
    assert.equal(warnings({ 'Flow.dataflow.yaml': text }).replace(/,?(unused-variable|row-leak),?/g, ''), expected);
  });
}

describe('the warning of NULL in a required column', () => {
  const WARNS = 'may-be-null';
  for (const value of [
    'n',
    'n + 1',
    'nullif(id, 0)',
    'abs(n)',
    'null',
    'nvl(n, n)',
    'ifthenelse(id > 0, 1, null)',
    'ifthenelse(n > 0, 1, n)',
    'max(n)',
  ])
    loads(WARNS, `must: ${value}`);
  for (const value of [
    'id',
    'id * 2',
    'nvl(n, 0)',
    'ifthenelse(n is null, 0, n)',
    'ifthenelse(n > 0, n, 0)',
    'count(n)',
    'is_valid_int(name)',
    'length(name || code)',
    '$p',
    'gen_row_num_by_group(n)',
  ])
    loads('', `must: ${value}`, 'Last: { type: sort, from: In, order_by: id }');

  const filter = (condition: string) => `Last: { type: query, from: In, where: "${condition}" }`;
  for (const condition of [
    'n is not null',
    'n > 0 and id > 0',
    'n in (1, 2)',
    'n = 1 or n = 2',
    'not (n is null or id = 1)',
  ])
    loads('', 'must: n', filter(condition));
  for (const condition of ['n is null', 'n > 0 or id > 0', 'nvl(n, 0) = 0', 'not (n > 0 and id = 1)'])
    loads(WARNS, 'must: n', filter(condition));

  for (const condition of ['nvl(n, 0) != 0', 'nvl(n, 0) = 1', 'is_valid_int(n) = 1', 'is_valid_int(n)'])
    loads('', 'must: n', filter(condition));
  for (const condition of ['nvl(n, 0) != 1', 'is_valid_int(n) = 0']) loads(WARNS, 'must: n', filter(condition));

  const rule = (keys: string) => `Last: { type: validation, from: In, rules: { R: { check: n > 0, ${keys} } } }`;
  loads('', 'must: n', rule('on_fail: fail'), 'Last.pass');
  loads(WARNS, 'must: n', rule('on_fail: fail'), 'Last.fail');
  loads(WARNS, 'must: n', rule('ignore_null: true'), 'Last.pass');
  loads(WARNS, 'must: n', rule('on_fail: both'), 'Last.pass');
  loads('', 'must: n', rule('on_fail: both, substitute: { n: 0 }'), 'Last.pass');
  const split = 'Last: { type: case, from: In, cases: { Empty: n is null, Big: id > 9 } }';
  loads(WARNS, 'must: n', split, 'Last.Empty');
  loads('', 'must: n', split, 'Last.otherwise');
  loads(
    '',
    'must: n',
    'Last: { type: transformer, from: In, outputs: { Full: { where: n is not null } } }',
    'Last.Full',
  );
  loads(
    WARNS,
    'must: id',
    'None: { type: query, from: In, add: { id: null } }\nLast: { type: merge, from: [In, None] }',
  );
  loads('', 'key: id', 'Last: { type: change_capture, before: In, after: In, keys: [id] }');

  const join = (kind: string) =>
    `Last: { type: query, from: In, join: [{ ${kind}: In, as: B, on: B.id = In.n }], select: { other: B.id } }`;
  loads('', 'key: other', join('inner'));
  loads(WARNS, 'key: other', join('left'));
  const lookup = (onMiss: string) =>
    `Last: { type: lookup, from: In, reference: In, as: B, on: B.n = In.n, on_miss: ${onMiss}, add: { other: B.id } }`;
  loads(WARNS, 'key: other', lookup('keep'));
  for (const onMiss of ['drop', 'fail', 'reject']) loads('', 'key: other', lookup(onMiss));
  loads('', 'key: n');

  const lacking = (steps: string, create: boolean) =>
    warnings({
      'DWH.t.table.yaml': `create: ${create}\nkeys: [id]\ncolumns: { id: int, must: { type: int, nullable: false } }`,
      'Flow.dataflow.yaml': `steps:
        In: { type: source, table: DWH.in }
        Q: { type: query, from: In, select: [id] }
        ${steps}
        T: { type: target, from: Last, table: DWH.t }`,
    });
  it('is given for a column that the input lacks, unless the database may have a default', () => {
    assert.deepEqual(
      [true, false].map((create) => lacking('Last: { type: peek, from: Q }', create)),
      [WARNS, ''],
    );
  });
  it('is given for one that a comparison fills with NULL', () => {
    assert.equal(lacking('Last: { type: table_comparison, from: Q, table: DWH.t, keys: id }', false), WARNS);
  });
});

describe('the warning of text that may not fit', () => {
  for (const value of [
    'name',
    'note',
    "lookup(DWH.in, name, 'x', 'NO_CACHE', id, n)",
    'upper(name)',
    'code || code || 1 || code',
    "nvl(code, 'not available')",
    'substr(name, 1, 9)',
  ])
    loads('may-not-fit', `short: ${value}`);
  for (const value of [
    'code',
    'code || code',
    "nvl(code, 'none')",
    'upper(substr(name, 1, 8))',
    "cast(note, 'varchar(8)')",
    "to_char(sysdate(), 'YYYY')",
    'n',
  ])
    loads('', `short: ${value}`);
});

describe('the warning of what is not used', () => {
  const flow = (more: string) => ({
    'Flow.dataflow.yaml': `steps:\n  In: { type: source, table: DWH.in }\n  Q: { type: query, from: In }\n${more}`,
  });
  const TARGET = '  T: { type: target, from: In, file: a.csv }\n';
  it('spares the last step of a dataflow without a target', () => assert.equal(warnings(flow('')), ''));
  it('spares a step that an audit measures', () =>
    assert.equal(warnings(flow(`${TARGET}audit: { labels: { $N: { sum: Q.n } } }`)), ''));
  it('spares a peek', () => assert.equal(warnings(flow(`${TARGET}  P: { type: peek, from: Q }`)), ''));

  const job = { 'Job.job.yaml': 'variables: { $g: int }\nsteps: [{ run: Flow }]' };
  it('sees a global that only a function of a dataflow reads', () => {
    const calling = flow('  R: { type: query, from: Q, where: f() = 1 }');
    assert.equal(warnings({ ...job, ...calling, 'f.function.yaml': 'returns: int\nscript: return $g;' }), '');
    assert.equal(
      warnings({ ...job, ...calling, 'f.function.yaml': 'returns: int\nscript: return 1;' }),
      'unused-variable',
    );
  });
  it('sees a stage variable that nothing reads', () => {
    const stage = (output: string) =>
      flow(
        `  T: { type: transformer, from: Q, variables: { $v: { type: int, value: n } }, outputs: { A: { ${output} } } }`,
      );
    assert.deepEqual([warnings(stage('')), warnings(stage('where: $v > 0'))], ['unused-variable', '']);
  });
});
