import assert from 'node:assert/strict';
import type { CodeAction } from 'vscode-languageserver/node';
import { AROUND, fixture, flow, plainly, query, type Editor, type Texts } from './editor';

const actionsOf = (editor: Editor, only?: string[]) =>
  editor.ask<CodeAction[]>('codeAction', { context: { diagnostics: [], only } });

/** The action of this title gives these files. Unless something is `left`, the project then has no problem at all. */
function does(title: string, texts: Texts, expected: Record<string, string | null>, left?: RegExp) {
  fixture(
    `${title}: ${/.*‸.*/.exec(Object.values(texts).join('\n'))?.[0].trim().slice(0, 70)}`,
    texts,
    async (editor) => {
      const actions = await actionsOf(editor);
      const action =
        actions.find((each) => each.title === title) ??
        assert.fail(JSON.stringify([actions.map((each) => each.title), editor.problems()]));
      assert.deepEqual(editor.apply(action.edit ?? assert.fail(action.disabled?.reason)), plainly(expected));
      assert.deepEqual(
        editor.problems().filter((problem) => !left?.test(problem)),
        [],
      );
    },
  );
}

function proposes(title: string, texts: Texts, ...titles: string[]) {
  fixture(title, texts, async (editor) =>
    assert.deepEqual(
      (await actionsOf(editor, ['quickfix'])).map((each) => each.title),
      titles,
    ),
  );
}

const inQuery = (title: string, before: string, after: string) => does(title, query(before), query(after));
const job = (text: string): Texts => ({ 'Job.job.yaml': text });

describe('quick fixes', () => {
  describe('the nearest name', () => {
    inQuery("Change to 'name'", "where: upper(Customers.‸nmae) = 'A'", "where: upper(Customers.name) = 'A'");
    inQuery("Change to 'name'", 'select:\n  ‸nmae:', 'select:\n  name:');
    inQuery("Change to 'upper'", "where: ‸uper(name) = 'A'", "where: upper(name) = 'A'");
    inQuery("Change to 'where'", '‸wehre: id > 0', 'where: id > 0');
    inQuery("Change to 'Customers'", 'where: ‸Customer.id > 0', 'where: Customers.id > 0');
    inQuery("Change to 'true'", 'distinct: "‸ture"', 'distinct: "true"');
    does("Change to 'peek'", flow('P: { type: ‸peak, from: Customers }'), flow('P: { type: peek, from: Customers }'));
    does(
      "Change to 'DWH.country'",
      flow('S: { type: source, table: ‸DWH.contry }'),
      flow('S: { type: source, table: DWH.country }'),
    );
    does(
      "Change to 'varchar'",
      { 'F.format.yaml': 'columns: { a: ‸varchr(5) }' },
      { 'F.format.yaml': 'columns: { a: varchar(5) }' },
    );
    does(
      "Change to '$g_Count'",
      job('variables: { $g_Count: int }\nsteps: [{ script: ‸$g_Cuont = 1; }]'),
      job('variables: { $g_Count: int }\nsteps: [{ script: $g_Count = 1; }]'),
    );
    does(
      "Rename the file to 'A.job.yaml'",
      { 'A.job.yml': '‸steps: []' },
      { 'A.job.yml': null, 'A.job.yaml': 'steps: []' },
    );
    proposes(
      'each input that has the column',
      query("join: [{ cross: Countries }]\nwhere: ‸name = 'A'"),
      "Change to 'Customers.name'",
      "Change to 'Countries.name'",
    );
    proposes('none that is far off', query('where: ‸turnover > 0'));
  });

  describe('YAML quoting', () => {
    const quotes = (before: string, after: string, value = /".*"/.exec(after)?.[0]) =>
      inQuery(`Write ${value}`, before, after);
    does(
      'Write "decimal(9,2)"',
      { 'F.format.yaml': 'columns: { a: ‸decimal(9,2), b: int }' },
      { 'F.format.yaml': 'columns: { a: "decimal(9,2)", b: int }' },
    );
    quotes('select: { a: ‸nvl(id, 0) }', 'select: { a: "nvl(id, 0)" }');
    quotes("add: { a: nvl(name, 'x'‸), b: 1 }", `add: { a: "nvl(name, 'x')", b: 1 }`);
    inQuery("Write the text 'Ann'", 'where: name = ‸"Ann"', "where: name = 'Ann'");
    quotes("add: { a: '‸Hello' }", `add: { a: "'Hello'" }`);
    quotes("add: { a: ‸'2024-01-31' }", `add: { a: "'2024-01-31'" }`);
    quotes("where: 'A' ‸= name # first", `where: "'A' = name" # first`);
    quotes("add: { a: 'A' ‸|| name, b: 1 }", `add: { a: "'A' || name", b: 1 }`);
    quotes("where: ‸name = 'a: b'", `where: "name = 'a: b'"`);
    quotes("where: name = ‸'no #1'", `where: "name = 'no #1'"`);
    const file = (path: string) => ({
      'rowline.yaml': 'version: 1\nparameters: { $$In: a }',
      ...flow(`S:\n  type: source\n  format: Customer\n  file: ${path}`),
    });
    does(
      'Write "[$$In]/a.csv"',
      file('[$$In]‸/a.csv'),
      flow('S:\n  type: source\n  format: Customer\n  file: "[$$In]/a.csv"'),
    );
    does('Write "*.csv"', file('‸*.csv'), flow('S:\n  type: source\n  format: Customer\n  file: "*.csv"'));
    does(
      'Double the backslashes',
      file('"C:‸\\data\\new.csv"'),
      flow('S:\n  type: source\n  format: Customer\n  file: "C:\\\\data\\\\new.csv"'),
      /absolute/,
    );
    does(
      'Keep the line ends, with |',
      job('steps:\n  - script: >\n      print(1); ‸# first\n      print(2);\n'),
      job('steps:\n  - script: |\n      print(1); # first\n      print(2);\n'),
    );
  });

  describe('a missing variable', () => {
    does(
      'Declare $g_Day as a variable (datetime)',
      job('# Nightly\n\nsteps:\n  - script: ‸$g_Day = sysdate();\n'),
      job('# Nightly\n\nvariables:\n  $g_Day: datetime\nsteps:\n  - script: $g_Day = sysdate();\n'),
    );
    does(
      'Declare $p_Id as a parameter (int)',
      query('where: id = ‸$p_Id + $p_A', 'parameters: { $p_A: int }\n'),
      query('where: id = $p_Id + $p_A', 'parameters: { $p_A: int, $p_Id: int }\n'),
    );
    does(
      'Declare $g_Id as a global of Job (int)',
      { ...query('where: id = ‸$g_Id'), ...job('variables:\nsteps: [{ run: Flow }]') },
      job('variables: { $g_Id: int }\nsteps: [{ run: Flow }]'),
    );
    does('Declare $$Out in rowline.yaml', flow('T: { type: target, from: Customers, file: "[‸$$Out]/a.csv" }'), {
      'rowline.yaml': 'version: 1\nparameters:\n  $$Out:\n',
    });
    does(
      "Give $p_Id under 'with'",
      {
        ...query('where: id = $p_Id', 'parameters: { $p_Id: int }\n'),
        ...job('variables: { $p_Id: int }\nsteps:\n  - run: ‸Flow\n'),
      },
      job('variables: { $p_Id: int }\nsteps:\n  - run: Flow\n    with: { $p_Id: $p_Id }\n'),
    );
  });

  describe('a missing object', () => {
    does('Create the dataflow Stage', job('steps: [{ run: ‸Stage }]'), { 'Stage.dataflow.yaml': 'steps: {}\n' });
    does(
      'Create the workflow Stage',
      { 'flows/W.workflow.yaml': 'steps: []', ...job('steps: [{ run: ‸Stage }]') },
      { 'flows/Stage.workflow.yaml': 'steps: []\n' },
    );
    does('Create the datastore Mart', job("steps:\n  - script: sql(‸'Mart', 'select 1');"), {
      'Mart.datastore.yaml': 'type: duckdb\npath: mart.duckdb\n',
    });
    does('Create the container Clean', flow('C: { type: container, use: ‸Clean, inputs: { In: Customers } }'), {
      'Clean.container.yaml': 'inputs:\n  In: {}\nsteps: {}\n',
    });
    does(
      'Create the function grade',
      query('add:\n  s: ‸grade(id, name)'),
      {
        'grade.function.yaml':
          "parameters:\n  $p_1: int\n  $p_2: varchar\nreturns: varchar\nscript: raise_exception('This function is not written yet.');\n",
      },
      /unused-variable/,
    );
    const COLUMNS = 'columns:\n  id: { type: int, nullable: false }\n  name: varchar(50)\n  country: varchar(2)\n';
    does('Create the table DWH.people', flow('T: { type: target, from: Customers, table: ‸DWH.people }'), {
      'DWH.people.table.yaml': `create: true\n${COLUMNS}`,
    });
    does('Create the format Export', flow('T: { type: target, from: Customers, file: a.csv, format: ‸Export }'), {
      'Export.format.yaml': COLUMNS,
    });
    does('Create the table file DWH.q from Q', query('‸where: id > 0'), {
      'DWH.q.table.yaml': `create: true\n${COLUMNS}`,
    });
    does(
      'Create the table file DWH.made from Customers',
      flow('‸T: { type: target, from: Customers, table: DWH.made, mode: recreate }'),
      { 'DWH.made.table.yaml': `create: true\n${COLUMNS.replace('{ type: int, nullable: false }', 'int')}` },
    );
  });

  describe('a missing cast', () => {
    inQuery('Cast to decimal(38,10)', 'where: ‸country + 1 > 0', "where: cast(country, 'decimal(38,10)') + 1 > 0");
    inQuery('Cast to datetime', 'add: { a: year(‸name) }', `add: { a: "year(cast(name, 'datetime'))" }`);
    const load = (steps: string, from = '‸Q') =>
      flow(`${steps}\nT: { type: target, from: ${from}, table: DWH.customer }`);
    does(
      "Cast 'id' to int",
      load('Q:\n  type: query\n  from: Customers\n  select:\n    id: id / 2'),
      load("Q:\n  type: query\n  from: Customers\n  select:\n    id: cast(id / 2, 'int')"),
    );
    const CAST = `\nT_Columns: { type: query, from: Q, add: { id: "cast(id, 'int')" } }`;
    for (const step of [
      'Q: { type: query, from: Customers, select: { id: id / 2 }, distinct: true }',
      'Q: { type: query, from: Customers, select: { id: id / 2 }, order_by: id, limit: 1 }',
      'Q: { type: query, from: Customers, select: &m { id: id / 2 } }\nR: { type: query, from: Customers, select: *m }\nP: { type: peek, from: R }',
    ])
      does("Cast 'id' to int", load(step), load(step + CAST, 'T_Columns'));
    proposes(
      'none on a link that an alias repeats',
      flow(`
        Q: { type: query, from: Customers, select: { id: id / 2 } }
        T: { type: target, from: &q ‸Q, table: DWH.customer }
        U: { type: target, from: *q, file: a.csv }`),
    );
    const narrow = { 'DWH.customer.table.yaml': 'columns: { id: int, name: varchar(9), country: varchar(2) }' };
    does(
      "Cast 'name' to varchar(9)",
      { ...narrow, ...load('Q: { type: query, from: Customers }') },
      load(`Q: { type: query, from: Customers, add: { name: "cast(name, 'varchar(9)')" } }`),
    );
    does(
      "Cast 'name' to varchar(9)",
      { ...narrow, ...load('Q: { type: peek, from: Customers }') },
      load(
        `Q: { type: peek, from: Customers }\nT_Columns: { type: query, from: Q, add: { name: "cast(name, 'varchar(9)')" } }`,
        'T_Columns',
      ),
    );
  });

  does(
    'Map the columns by name, taking contry for country, leaving out line1',
    {
      'Customer.format.yaml':
        'columns: { CustomerID: int, Full Name: varchar, contry: varchar, line1: varchar, day: date }',
      'DWH.t.table.yaml':
        'columns: { day: date, customer_id: int, full_name: varchar, country: varchar, line2: varchar }',
      ...flow('T: { type: target, from: ‸Customers, table: DWH.t }'),
    },
    flow(`
      T_Columns:
        type: query
        from: Customers
        select:
          day:
          customer_id: CustomerID
          full_name: "\\"Full Name\\""
          country: contry
      T: { type: target, from: T_Columns, table: DWH.t }`),
  );

  proposes(
    'guesses no column from a name that is only like it',
    {
      'Customer.format.yaml': 'columns: { id: int, max_price: int, amt: int }',
      'DWH.t.table.yaml': 'columns: { id: int, min_price: int, amount: int }',
      ...flow('T: { type: target, from: ‸Customers, table: DWH.t }'),
    },
    'Map the columns by name, taking amt for amount, leaving out max_price',
    'Map the columns by name, leaving out max_price, amt',
  );

  describe('a join', () => {
    const ON = 'Countries.code = Customers.country';
    inQuery(`Join on ${ON}`, 'join:\n  - left: ‸Countries', `join:\n  - left: Countries\n    on: ${ON}`);
    does(
      `Join on ${ON}`,
      flow('L: { ‸type: lookup, from: Customers, reference: Countries }'),
      flow(`L: { type: lookup, from: Customers, reference: Countries, on: ${ON} }`),
    );
    const joining = (table: string) =>
      flow(
        `S: { type: source, table: DWH.sale }\nJ: { type: source, table: DWH.${table} }\nQ: { type: query, from: S, join: [{ inner: ‸J }] }`,
      );
    proposes(
      'of a table to itself',
      { 'DWH.sale.table.yaml': 'keys: [id]\ncolumns: { id: int, parent_id: int }', ...joining('sale') },
      'Join on J.id = S.parent_id',
      'Join on J.parent_id = S.id',
    );
    const SALE = { 'DWH.sale.table.yaml': 'keys: [id]\ncolumns: { id: int, customer_id: int, day: date, shop: int }' };
    proposes(
      "by the other table's key, and not by two ids",
      { ...SALE, ...joining('customer') },
      'Join on J.id = S.customer_id',
    );
    proposes(
      'by all the columns of a key',
      { ...SALE, 'DWH.plan.table.yaml': 'keys: [shop, day]\ncolumns: { shop: int, day: date }', ...joining('plan') },
      'Join on J.shop = S.shop and J.day = S.day',
      'Join on J.shop = S.shop',
      'Join on J.day = S.day',
    );
  });
});

describe('refactorings', () => {
  does(
    'Replicate Customer as Customer_Copy',
    { 'Customer.format.yaml': AROUND['Customer.format.yaml'].replace('columns', '‸columns') },
    { 'Customer_Copy.format.yaml': AROUND['Customer.format.yaml'] },
  );

  const head = (link: string) => `parameters: { $p_Least: int }\naudit: { labels: { $Kept: { count: ${link} } } }\n`;
  const counting = (link: string) =>
    job(`steps:\n  - { run: Flow, with: { $p_Least: 1 } }\n  - script: print(link_rows('Flow', '${link}'));`);
  does(
    'Extract 2 steps into a container',
    {
      ...counting('Kept'),
      ...flow(
        `
        # Only the new ones.
        ‸Kept: { type: query, from: Customers, where: Customers.id >= $p_Least }
        Split:
          type: case
          from: Kept
          cases: { Home: country = 'DE' }‸ # or AT
        A: { type: query, from: Split.Home, where: Home.id > 0 }
        B: { type: merge, from: [A, Split.otherwise] }`,
        head('Kept'),
      ),
    },
    {
      ...counting('Kept_Steps/Kept'),
      ...flow(
        `
        Kept_Steps:
          type: container
          use: Kept_Steps
          with: { $p_Least: $p_Least }
          inputs: { Customers: Customers }
        A: { type: query, from: Kept_Steps.Home, where: Home.id > 0 }
        B: { type: merge, from: [A, Kept_Steps.otherwise] }`,
        head('Kept_Steps/Kept'),
      ),
      'Kept_Steps.container.yaml': `
        parameters:
          $p_Least: int
        inputs:
          Customers:
            columns:
              id: { type: int, nullable: false }
              name: varchar(50)
              country: varchar(2)
        outputs:
          Home: Split.Home
          otherwise: Split.otherwise
        steps:
          # Only the new ones.
          Kept: { type: query, from: Customers, where: Customers.id >= $p_Least }
          Split:
            type: case
            from: Kept
            cases: { Home: country = 'DE' } # or AT`,
    },
  );

  fixture(
    'does not extract steps that a step outside stands between',
    flow('‸A: { type: peek, from: Customers }\nC: { type: peek, from: B }‸\nB: { type: peek, from: A }'),
    async (editor) => {
      const [action] = await actionsOf(editor, ['refactor.extract']);
      assert.match(action.disabled?.reason ?? '', /cycle/);
    },
  );
});
