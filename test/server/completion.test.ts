import assert from 'node:assert/strict';
import { CompletionItemKind as Kind, type CompletionItem, type TextEdit } from 'vscode-languageserver/node';
import { ERROR_CLASSES } from '../../engine/algebra/failure';
import { fixture, flow, query, type Editor, type Texts } from './editor';

const complete = (editor: Editor) => editor.ask<CompletionItem[]>('completion');

/** These are all that it offers of this kind, or all that it offers. */
function offers(title: string, texts: Texts, labels: string, kind?: Kind) {
  fixture(title, texts, async (editor) => {
    const items = (await complete(editor)).filter((item) => kind === undefined || item.kind === kind);
    assert.equal(items.map(({ label }) => label).join(' '), labels);
  });
}

/** After choosing the label, the file has this text, with the stops of the snippet. */
function writes(title: string, texts: Texts, label: string, expected: string) {
  fixture(title, texts, async (editor) => {
    const items = await complete(editor);
    const item = items.find((each) => each.label === label) ?? assert.fail(items.map((each) => each.label).join());
    const edits = [item.textEdit as TextEdit, ...(item.additionalTextEdits ?? [])];
    const text = editor.apply({ changes: { [editor.uriOf(editor.file)]: edits } })[editor.file];
    assert.ok(text?.includes(expected), text ?? '');
  });
}

const COLUMNS = 'id name country';
const job = (text: string): Texts => ({ 'Job.job.yaml': text });
const CALLEE = {
  'Load.workflow.yaml': 'parameters: { $p_Day: date, $p_Rows: int }\nvariables: { $l_At: int }\nsteps: []',
};

describe('completion', () => {
  describe('of columns', () => {
    for (const keys of [
      'where: ‸',
      'where: na‸',
      'where: id > 0 and upper(‸',
      'where: "\'😀\\u00e9\' = ‸"',
      'where: "id = ‸',
      "where: 'id = ‸'",
      'where: |\n  id > 0 and\n  ‸',
      'where: >-\n  id > 0\n\n  and c‸ is null',
      'where: id > 0\n  and ‸',
      'where: Customers.‸',
      'where: Customers.‸ > 0\nlimit: [',
      'select: [‸]',
      'select: [‸',
      'select:\n  - ‸',
      'select:\n  ‸',
      'select: { a: nvl(id, ‸) }',
      'select:\n  a: ‸\n  b: 1 +',
      'drop: [‸]',
      'rename: { a: ‸ }',
      'group_by: ‸',
      'wher\nlimit: {}\norder_by: [‸ desc]',
    ])
      offers(JSON.stringify(keys), query(keys), COLUMNS, Kind.Field);

    offers(
      'in a flow mapping that is not closed',
      flow('Q: { type: query, from: Customers, where: ‸\nR: { type: peek, from: Q }'),
      COLUMNS,
      Kind.Field,
    );
    offers(
      'in a step that lacks a required key',
      flow('L: { type: lookup, from: Customers, reference: Countries, add: { a: Countries.‸ } }'),
      'code name',
    );
    offers(
      'that reach this very step',
      flow('A: { type: query, from: Customers, select: { key: id, n: 1 } }\nB: { type: sort, from: A, order_by: [‸] }'),
      'key n',
      Kind.Field,
    );
    offers(
      'with a qualifier where two inputs have one',
      query('join: [{ left: Countries, on: ‸ }]'),
      'id Customers.name country code Countries.name',
      Kind.Field,
    );
    offers('of the output first, in order_by', query('select: { n: id }\norder_by: ‸'), `n ${COLUMNS}`, Kind.Field);
    offers(
      'of a named output',
      flow(
        'V: { type: validation, from: Customers, rules: { R: { check: id > 0 } } }\nP: { type: peek, from: V.violations, columns: [‸] }',
      ),
      'DI_ROWID DI_RULENAME DI_COLUMNNAME',
    );
    offers(
      'of the table, for keys',
      flow('T: { type: target, from: Customers, table: DWH.country, keys: [‸] }'),
      'code name',
    );
    offers("of a table's own file", { 'DWH.t.table.yaml': 'keys: [‸]\ncolumns: { a: int, b: int }' }, 'a b');
    offers('of the table in a lookup call', query('add:\n  a: lookup(DWH.country, ‸)'), 'code name');
    offers(
      'of a link in an audit label',
      flow('P: { type: peek, from: Customers }', 'audit: { labels: { $A: { sum: P.‸ } } }\n'),
      'P.id P.name P.country',
      Kind.Field,
    );
    offers(
      'that the target wants, and select lacks',
      flow(
        'Q:\n  type: query\n  from: Customers\n  select:\n    name:\n    ‸\nT: { type: target, from: Q, table: DWH.country }',
      ),
      'id country code',
    );
    offers(
      'while the format is half written',
      { 'Customer.format.yaml': 'columns:\n  id: int\n  nam\n  day: { type: date', ...query('where: ‸') },
      'id nam day',
      Kind.Field,
    );
    offers(
      'that a container declares',
      {
        'C.container.yaml':
          'inputs: { In: { columns: { a: int } } }\nsteps: { Q: { type: query, from: In, where: ‸ } }',
      },
      'a',
      Kind.Field,
    );

    for (const step of [
      'table_comparison, table: DWH.customer, compare: [‸]',
      'history_preserving, effective: ‸',
      'lookup, on: ‸',
      'reverse_pivot, columns: [‸]',
      'hierarchy_flattening, child: ‸',
      'validation, rules: { R: { check: ‸ } }',
    ])
      offers(`before the other keys of ${step}`, flow(`S: { from: Customers, type: ${step} }`), COLUMNS, Kind.Field);
    offers('not right after a text', query("where: name = 'a'‸"), '');
    offers('not where an operator belongs', query("where: name = 'a' ‸"), '', Kind.Field);
    offers("not between a key's colon and its value", query('where:‸ id > 0'), '');
    writes('before a comment', query('where: ‸# soon'), 'name', 'where: name # soon');

    fixture('shows their types and inputs', query('where: ‸'), async (editor) => {
      const details = (await complete(editor)).slice(0, 2).map(({ detail }) => detail);
      assert.deepEqual(details, ['int not null · Customers', 'varchar(50) · Customers']);
    });
    const odd = { 'Customer.format.yaml': 'columns: { Order date: date }' };
    writes(
      'quotes an odd name for the expression',
      { ...odd, ...query('where: 1 < Or‸') },
      'Order date',
      'where: 1 < "Order date"\n',
    );
    writes(
      'and for YAML, where it comes first',
      { ...odd, ...query('where: Or‸ > 1') },
      'Order date',
      'where: "\\"Order date\\" > 1"\n',
    );
    writes('and not in a list of names', { ...odd, ...query('select: [‸]') }, 'Order date', 'select: [Order date]');
    writes('replaces the whole word', query('where: upper(co‸untri) = 1'), 'country', 'upper(country) = 1');
  });

  describe('of keys and values', () => {
    offers(
      'the keys that a step lacks, the required first',
      flow('S:\n  type: sort\n  ‸\n  from: Customers'),
      'order_by key_change description',
    );
    offers('the same in flow style', flow('S: { type: sort, from: Customers, ‸ }'), 'order_by key_change description');
    offers('a key that is half typed', flow('S:\n  type: sort\n  fr‸\n  order_by: id'), 'from key_change description');
    offers('in an empty file', { 'DWH.t.table.yaml': '‸' }, 'columns keys foreign_keys create description');
    offers('in a new item of a list', query('join:\n  - ‸'), 'inner left right full cross as on');
    offers(
      "in a column's long form",
      { 'F.format.yaml': 'columns:\n  a: { type: int, ‸ }' },
      'nullable header pattern description',
    );
    offers('deep in a job', job('steps:\n  - try:\n      - run: Flow\n    catch:\n      - ‸'), 'do errors description');
    offers(
      'choices',
      flow('T: { type: target, from: Customers, file: a.csv, mode: ‸ }'),
      'apply upsert replace recreate view append',
    );
    offers('only the keys that go with the others', job('steps:\n  - run: Flow\n    ‸'), 'with bypass description');
    offers('classes of errors', job('steps:\n  - script: try print(1); catch (‸'), `all ${ERROR_CLASSES.join(' ')}`);
    writes(
      'a step that reads the last output above',
      flow('T: { type: target, from: Customers, file: a.csv }\nP: { type: ‸ }'),
      'peek',
      'from: ${1:Customers} }',
    );
    offers('flags', query('distinct: ‸'), 'true false');
    offers('nothing in a description', query('description: the na‸'), '');
    offers('nothing in a comment', query('# the na‸'), '');
    offers('nothing in a text constant', query("where: name = 'na‸'"), '');
    writes('a key with its colon', query('wh‸'), 'where', '    where: \n');
    writes('a key that opens a block', query('‸'), 'join', '    join:\n      - \n');
    writes(
      'a type, in quotes where YAML needs them',
      { 'F.format.yaml': 'columns: { a: de‸ }' },
      'decimal(p,s)',
      '{ a: "decimal(${1:18},${2:2})" }',
    );
    writes(
      "a step's type with the required keys",
      flow('L:\n  type: ‸'),
      'lookup',
      '    type: lookup\n    from: ${1:Customers}\n    reference: $2\n    on: $3\n',
    );
    writes(
      'the same in flow style',
      flow('L: { type: ‸ }'),
      'source (file)',
      'L: { type: source, file: $1, format: $2 }',
    );
    writes(
      'a whole step',
      flow('so‸'),
      'sort',
      '  ${1:Sort}:\n    type: sort\n    from: ${2:Customers}\n    order_by: [$3]\n',
    );
  });

  describe('of names', () => {
    offers(
      'steps and their outputs',
      flow(
        'C: { type: case, from: Customers, cases: { Big: id > 9 } }\nT: { type: target, from: C.Big, file: a.csv }\nQ: { type: query, from: ‸ }',
      ),
      'Customers C.Big C.otherwise',
    );
    writes(
      'an output after its step',
      flow('C: { type: case, from: Customers, cases: { Big: id > 9 } }\nQ: { type: query, from: "C.‸" }'),
      'C.Big',
      'from: "C.Big" }',
    );
    offers('steps, before the type is written', flow('Q:\n  from: ‸'), 'Customers');
    writes(
      'a variable, with the bracket that its text lacks',
      query("where: name = '[$‸'", 'parameters: { $p: int }\n'),
      '$p',
      "'[$p]'",
    );
    offers('formats', flow('S: { type: source, file: a.csv, format: ‸ }'), 'Customer');
    offers(
      'tables, template ones too',
      flow('T: { type: target, from: Customers, table: DWH.made, mode: recreate }\nS: { type: source, table: DWH.‸ }'),
      'DWH.country DWH.customer DWH.made',
    );
    offers('tables in a call', job('steps:\n  - script: print(total_rows(DWH.‸));'), 'DWH.country DWH.customer');
    offers('what a job can run', { ...CALLEE, ...job('steps:\n  - run: ‸') }, 'Job Load');
    offers(
      'the parameters that with lacks',
      { ...CALLEE, ...job('steps:\n  - run: Load\n    with:\n      $p_Day: null\n      ‸') },
      '$p_Rows',
    );
    offers('the same in flow style', { ...CALLEE, ...job('steps: [{ run: Load, with: { $‸ } }]') }, '$p_Day $p_Rows');
    offers(
      "a container's inputs",
      { 'C.container.yaml': 'inputs: { In: {} }\nsteps: {}', ...flow('C: { type: container, use: C, inputs: { ‸ } }') },
      'In',
    );
    const scoped = {
      'rowline.yaml': 'version: 1\nparameters: { $$Inbox: in }',
      ...job('variables: { $g_Day: date }\nsteps: [{ run: Flow }]'),
    };
    offers(
      'variables in scope',
      { ...scoped, ...query('where: id = $‸', 'parameters: { $p_Id: int }\n') },
      '$p_Id $g_Day $$Inbox',
    );
    offers(
      'stage variables',
      flow(
        'T: { type: transformer, from: Customers, variables: { $n: { type: int, value: $‸ } }, outputs: { A: {} } }',
      ),
      '$n',
    );
    offers('variables in a text', { ...scoped, ...query("where: name = 'a[$‸'") }, '$g_Day $$Inbox');
    offers(
      'variables in a path',
      { ...scoped, ...flow('S: { type: source, file: "[$$‸]/a.csv", format: Customer }') },
      '$g_Day $$Inbox',
    );
    offers(
      'variables in a statement that is not finished',
      job('variables: { $g_A: int }\nsteps:\n  - script: |\n      if ($g_A > 0) begin\n        print($‸'),
      '$g_A',
    );
    fixture("a function's help, once it is asked for", query('where: ‸'), async (editor) => {
      const item = (await complete(editor)).find(({ label }) => label === 'substr');
      assert.match(
        JSON.stringify(await editor.connection.sendRequest('completionItem/resolve', item)),
        /counts from 1/,
      );
    });
    writes('a function, with its brackets', query('where: up‸'), 'upper', 'where: upper($1)\n');
    writes(
      'a custom function',
      { 'initials.function.yaml': 'returns: int\nscript: return 1;', ...job('steps:\n  - script: ini‸') },
      'initials',
      'script: initials($1)',
    );
    writes('a type for cast', query('where: cast(id, ‸)'), 'date', "cast(id, 'date')");
    writes('a datastore for sql', job("steps:\n  - script: sql('‸');"), 'DWH', "sql('DWH');");
    offers(
      "a dataflow's links",
      { ...query('limit: 1'), ...job("steps:\n  - script: print(link_rows('Flow', '‸'));") },
      'Customers Q',
    );
    const files = { ...scoped, 'in/a.csv': '', 'in/old/b.csv': '' };
    offers('files and folders', { ...files, ...flow('S: { type: source, file: "[$$Inbox]/‸" }') }, 'a.csv old');
    writes(
      'a folder, with its slash',
      { ...files, ...flow('S:\n  type: source\n  file: in/o‸') },
      'old',
      'file: in/old/\n',
    );
  });
});
