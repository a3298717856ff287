import assert from 'node:assert/strict';
import type { Control } from '../../../engine/designer/form';
import type { Gesture } from '../../../engine/designer/gestures/gesture';
import { propertiesOf } from '../../../engine/designer/properties';
import type { Path } from '../../../engine/designer/rewrite/paths';
import { trialOf } from '../../../engine/designer/trial';
import { BLANK } from '../../../engine/designer/rewrite/paths';
import { STEP_TYPES } from '../../../engine/steps';
import { Board, changes, FLOW, JOB, SOURCES } from './board';

const Q = ['steps', 'Q'];
const set = (path: Path, value: string): Gesture => ({ kind: 'set', path, value });
const map = (name: string, expression: string): Gesture => ({ kind: 'map', path: Q, columns: [[name, expression]] });
const below = (title: string, gestures: Gesture | Gesture[], diff: string) =>
  changes(title, gestures, diff, FLOW, SOURCES);
const query = (keys: string, more = '') => new Board(`${SOURCES}  Q: { type: query, from: Customers${keys} }\n${more}`);
const propertiesAt = ({ drafts, file }: Board, path: Path) => propertiesOf(drafts, file, path, [])!;

describe('the form', () => {
  it('has a control for every key of every type of step', () => {
    for (const { name, keys } of STEP_TYPES) {
      const { controls } = propertiesAt(new Board(`steps: { Q: { type: ${name} } }`), Q);
      const offered = Object.keys(keys).filter((key) => keys[key].isOffered?.(BLANK, BLANK) ?? true);
      assert.deepEqual(
        controls.map(({ key }) => key),
        [...offered, 'description'],
      );
    }
  });

  it('shows a short form as the long one, and leaves out the keys of other forms', () => {
    const texts = (control: Control): string[] =>
      control.kind === 'text'
        ? [`${control.key}=${control.value}`]
        : (control.kind === 'record' ? control.fields : control.members).flatMap(texts);
    const { controls } = propertiesAt(new Board('variables: { $n: int }\nsteps: [{ run: A }]', JOB), []);
    assert.deepEqual(controls.flatMap(texts), [
      'type=int',
      'default=',
      'description=',
      'max_parallel=',
      'description=',
    ]);
    const step = propertiesAt(new Board('steps: [{ if: true, then: [] }]', JOB), ['steps', 0]);
    assert.deepEqual(step.controls.flatMap(texts), ['if=true', 'bypass=', 'description=']);
  });

  it("offers a problem's quick fixes, and makes one", () => {
    const board = query(', join: [{ left: Countries }]');
    const [problem] = propertiesOf(board.drafts, FLOW, Q, board.flow.nodes[2].problems)!.problems;
    board.do({ kind: 'fix', offset: problem.span.start, title: problem.fixes[0] });
    assert.match(board.text, /\{ left: Countries, on: Countries.code = Customers.country_code \}/);
  });

  it('keeps the selection when a key within a step changes', () => {
    const board = query(', join: [{ inner: Countries }]');
    assert.equal(board.do({ kind: 'rename', path: [...Q, 'join', 0, 'inner'], name: 'cross' }).result, undefined);
    assert.match(board.text, /\{ cross: Countries \}/);
  });

  below(
    'sets, adds and removes values, in their order and with the quotes that they need',
    [
      set([...Q, 'where'], "'a: b' <> name # all"),
      set([...Q, 'having'], "max(name) > 'x'"),
      set([...Q, 'group_by', 0], 'id'),
      set([...Q, 'group_by', 1], 'substr(name, 1, 2)'),
      set([...Q, 'order_by', 0], ''),
      set([...Q, 'limit'], '5'),
    ],
    `
    |  Q:
    |    type: query
    |    from: Customers
    -    having: 'true' # for now
    -    order_by: [id]
    -    limit: "1"
    +    where: "'a: b' <> name # all"
    +    group_by: [id, "substr(name, 1, 2)"]
    +    having: 'max(name) > ''x''' # for now
    +    limit: "5"`,
  );

  changes(
    'writes several lines as a block',
    [set(['steps', 0, 'script'], 'print(1);\nprint(2);'), set(['steps', 1, 'script'], 'if (true)\n  print(3);\n')],
    `
    |steps:
    -  - script: print(1); # hello
    +  - script: |- # hello
    +      print(1);
    +      print(2);
    -  - script: > # folded
    -        print(0);
    +  - script: | # folded
    +        if (true)
    +          print(3);`,
    JOB,
  );

  changes(
    'makes columns, and the long form of one',
    [
      { kind: 'append', path: ['columns'], name: 'price' },
      set(['columns', 'price', 'type'], 'decimal(9,2)'),
      set(['columns', 'price', 'nullable'], 'false'),
      set(['keys', 0], 'id'),
    ],
    `
    |columns:
    |  id: int
    +  price: { type: "decimal(9,2)", nullable: false }
    +keys: [id]`,
    'DWH.new.table.yaml',
  );

  changes(
    'makes variables with their $',
    [
      { kind: 'append', path: ['variables'], name: 'g_Day' },
      { kind: 'rename', path: ['variables', '$g_Day'], name: 'g_Start' },
    ],
    `
    +variables:
    +  $g_Start: varchar
    |steps: []`,
    JOB,
  );

  changes(
    'makes a configuration, and names a secret',
    [
      { kind: 'append', path: ['configurations'], name: 'prod' },
      { kind: 'append', path: ['configurations', 'prod', 'parameters'], name: 'Inbox' },
      set(['configurations', 'prod', 'parameters', '$$Inbox'], 'D:\\in'),
      set(['smtp', 'password', 'secret'], 'MAIL'),
    ],
    `
    |version: 1
    +smtp:
    +  password:
    +    secret: MAIL
    +configurations:
    +  prod:
    +    parameters:
    +      $$Inbox: D:\\in`,
    'rowline.yaml',
  );
});

describe('the mapping editor', () => {
  const outputs = (board: Board, path = Q) =>
    propertiesAt(board, path).mappings[0].outputs.map(
      ({ name, type, reads }) => `${name} ${type} < ${reads.join(' ')}`,
    );

  it('lists the output with what each column reads, however it is written', () => {
    const joined = ', join: [{ left: Countries, as: c, on: code = country_code }]';
    assert.deepEqual(outputs(query(`${joined}, select: { id, both: "Customers.name || c.name", bad: nope }`)), [
      'id int < Customers.id',
      'both varchar < Customers.name c.name',
      'bad  < ',
    ]);
    assert.deepEqual(outputs(query(`${joined}, select: [id, c.name]`)), [
      'id int < Customers.id',
      'name varchar < c.name',
    ]);
    assert.deepEqual(outputs(query(', add: { name: id, n: 1 }, drop: country_code, rename: { key: id }')), [
      'key int < id',
      'name int < id',
      'n int < ',
    ]);
  });

  it('lists the columns of a nested row, and which of them are read', () => {
    const board = new Board(
      `${SOURCES}  N: { type: nest, from: Countries, column: land, select: [name] }\n  Q: { type: query, from: N, select: { a: land.name || code } }`,
    );
    const [{ columns }] = propertiesAt(board, Q).mappings[0].inputs;
    assert.deepEqual(
      columns.map(({ expression }) => expression),
      ['code', 'land', 'land.name'],
    );
    assert.deepEqual(outputs(board), ['a varchar < land.name code']);
  });

  it("has a mapping for each of a transformer's outputs", () => {
    const board = new Board(
      `${SOURCES}  Q: { type: transformer, from: Countries, outputs: { A: { select: [code] }, B: {} } }`,
    );
    board.do({ kind: 'map', path: [...Q, 'outputs', 'B'], columns: [['n', 'length(name)']] });
    const names = propertiesAt(board, Q).mappings.map(({ link, outputs: own }) =>
      [link, ...own.map(({ name }) => name)].join(),
    );
    assert.deepEqual(names, ['Q.A,code', 'Q.B,code,name,n']);
  });

  below(
    'adds and drops beside the columns that pass through',
    [
      map('short', 'substr(name, 1, 2)'),
      map('name', 'upper(name)'),
      { kind: 'unmap', path: Q, columns: ['id', 'country_code'] },
      map('id', 'id'),
    ],
    `
    |  Q:
    |    type: query
    |    from: Customers
    +    add:
    +      short: substr(name, 1, 2)
    +      name: upper(name)
    +    drop: [country_code]`,
  );

  below(
    'keeps a list for as long as it holds only columns',
    [map('name', 'name'), map('twice', 'id * 2')],
    `
    |  Q:
    |    type: query
    |    from: Customers
    -    select: [Customers.id]
    +    select:
    +      id: Customers.id
    +      name:
    +      twice: id * 2`,
  );

  below(
    'starts afresh once all columns are removed',
    [{ kind: 'unmap', path: Q, columns: ['id', 'name', 'country_code'] }, map('name', 'name')],
    `
    |  Q:
    |    type: query
    |    from: Customers
    +    select:
    +      name:`,
  );

  below(
    "maps the target's columns by name",
    { kind: 'map by name', path: Q },
    `
    |  Q:
    |    type: query
    |    from: Customers
    +    select:
    +      id:
    +      CountryCode: country_code
    |  Load: { type: target, from: Q, table: DWH.report }`,
  );

  it('keeps a column that already reaches the target, even if a joined step has its name', () => {
    const board = query(', join: [{ cross: Countries }]', '  Load: { type: target, from: Q, table: DWH.customer }');
    board.do({ kind: 'map by name', path: Q });
    assert.ok(outputs(board).includes('name varchar < Customers.name'));
  });

  it('tells the names before a rename from those after it', () => {
    query(', rename: { full: name }').refuses(map('name', 'upper(country_code)'), /'name' is renamed to 'full'/);
    const board = query(', drop: name, rename: { name: country_code }');
    board.do(map('name', 'upper(country_code)'));
    assert.deepEqual(outputs(board), ['id int < id', 'name varchar < country_code']);
  });

  it('maps no name that two inputs have', () => {
    const board = query(', join: [{ cross: Countries }], select: {}');
    board.do({ kind: 'map by name', path: Q });
    assert.deepEqual(
      outputs(board).map((each) => each.split(' ')[0]),
      ['id', 'country_code', 'code'],
    );
  });

  for (const [before, after] of [
    [', select: { id }', ', select: { key: id }'],
    [', select: [id]', ', select: { key: id }'],
    ['', ', rename: { key: id }'],
  ]) {
    it(`renames a column of \`${before}\` downstream, and leaves its source alone`, () => {
      const next = (name: string) => `  Next: { type: sort, from: Q, order_by: ${name} }\n`;
      const board = query(before, next('id'));
      const { change } = board.do({ kind: 'rename column', path: Q, column: 'id', name: 'key' });
      assert.deepEqual([board.text, [...change.edits!.keys()]], [query(after, next('key')).text, [FLOW]]);
    });
  }

  it("says so when a rename adds a step that keeps a table's name for the column", () => {
    const board = query(
      '',
      '  Sorted: { type: sort, from: Q, order_by: name }\n  Load: { type: target, from: Sorted, table: DWH.customer }\n',
    );
    const { change } = board.do({ kind: 'rename column', path: Q, column: 'id', name: 'key' });
    assert.deepEqual(change.notices, [
      `The new query Load_Columns in ${FLOW} keeps the name 'id' for the step after it.`,
    ]);
    assert.ok(board.flow.nodes.some(({ name }) => name === 'Load_Columns'));
  });
});

describe('a box that is typed in', () => {
  const tried = (typed: string, column?: string, path: Path = column ? Q : [...Q, 'where']) => {
    const board = query('');
    const trial = trialOf(
      board.drafts,
      FLOW,
      { path, column, text: typed.replace('‸', ''), cursor: typed.indexOf('‸') },
      () => [],
    );
    assert.equal(board.text, query('').text);
    return trial;
  };

  it('completes columns and functions, at their places in its text', () => {
    const { suggestions } = tried("'\"😀\\\\' || cou‸ || 1", 'new');
    const column = suggestions.find(({ label }) => label === 'country_code');
    assert.deepEqual([column?.span, column?.text], [{ start: 11, end: 14 }, 'country_code']);
    const call = suggestions.find(({ label }) => label === 'upper');
    assert.deepEqual([call?.text, call?.cursor], ['upper()', 6]);
  });

  it('completes the name of a step', () => {
    const { suggestions } = tried('‸', undefined, [...Q, 'from']);
    assert.deepEqual(
      suggestions.map(({ text }) => text),
      ['Customers', 'Countries'],
    );
  });

  it('shows its own problems', () => {
    assert.deepEqual(tried('id > 0‸').problems, []);
    const [{ span, message }] = tried('"id" > 0 and nme‸ is null').problems;
    assert.deepEqual(span, { start: 13, end: 16 });
    assert.match(message, /Did you mean 'name'/);
  });
});
