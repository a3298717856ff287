import assert from 'node:assert/strict';
import type * as lsp from 'vscode-languageserver/node';
import { fixture, flow, query, type Texts } from './editor';

const finding =
  (method: string, params = {}) =>
  (title: string, texts: Texts) =>
    fixture(title, texts, async (editor) => {
      assert.deepEqual(editor.placesOf(await editor.ask<lsp.Location[]>(method, params)), editor.marked.sort());
    });
const format = (columns: string): Texts => ({ 'Customer.format.yaml': `columns: { ${columns} }` });

describe('go to definition', () => {
  const leads = finding('definition');
  leads('from a column to its format, through steps that pass it on', {
    ...format('id: int, «name»: varchar'),
    ...flow(
      'A: { type: query, from: Customers, select: [name] }\nB: { type: query, from: A, select: { name: } }\nC: { type: sort, from: B, order_by: na‸me }',
    ),
  });
  leads(
    'from a column to its mapping',
    flow(
      'A: { type: query, from: Customers, add: { «name»: upper(name) } }\nB: { type: peek, from: A, columns: [‸name] }',
    ),
  );
  leads(
    'from a column to the step that generates it',
    flow('«R»: { type: row_generation }\nB: { type: query, from: R, where: DI_R‸OW_ID > 0 }'),
  );
  leads('from a column of a template table to the dataflow that makes it', {
    'Make.dataflow.yaml':
      'steps:\n  R: { type: row_generation, cycle: { «a»: [x] } }\n  T: { type: target, from: R, table: DWH.made, mode: recreate }',
    ...flow('S: { type: source, table: DWH.made }\nQ: { type: query, from: S, select: [‸a] }'),
  });
  leads('from a column into the container that adds it', {
    'C.container.yaml':
      'inputs: { In: {} }\noutputs: { Out: Q }\nsteps: { Q: { type: query, from: In, add: { «n»: 1 } } }',
    ...flow('C: { type: container, use: C, inputs: { In: Customers } }\nQ: { type: query, from: C, where: ‸n = 1 }'),
  });
  leads(
    'from a qualifier to its step',
    flow('«A»: { type: peek, from: Customers }\nB: { type: query, from: A, where: ‸A.id > 0 }'),
  );
  leads('from a qualifier to its alias', query('as: «c»\nwhere: ‸c.id > 0'));
  leads(
    'from a link to its output',
    flow('C: { type: case, from: Customers, cases: { «Big»: id > 9 } }\nP: { type: peek, from: C.B‸ig }'),
  );
  leads('from a table to its file', {
    'DWH.t.table.yaml': '«»columns: { a: int }',
    ...flow('S: { type: source, table: DWH.main.‸t }'),
  });
  leads('from a datastore to its file', {
    'DWH.datastore.yaml': '«»type: duckdb\npath: a',
    ...flow('S: { type: source, table: D‸WH.country }'),
  });
  leads('from a call to its function', {
    'f.function.yaml': '«»returns: int\nscript: return 1;',
    'Job.job.yaml': 'steps: [{ script: print(‸f()); }]',
  });
  leads('from an argument to its parameter', {
    'W.workflow.yaml': 'parameters: { «$p»: int }\nsteps: []',
    'Job.job.yaml': 'steps: [{ run: W, with: { $‸p: 1 } }]',
  });
  leads('from a global to each job that declares it', {
    'A.job.yaml': 'variables: { «$g»: int }\nsteps: [{ run: Flow }]',
    'B.job.yaml': 'variables: { «$g»: int }\nsteps: [{ run: Flow }]',
    'C.job.yaml': 'variables: { $g: int }\nsteps: []',
    ...query("where: name = 'a[$‸g]'"),
  });
  leads('from a script to the step that it counts', {
    ...flow('«Q»: { type: peek, from: Customers }'),
    'Job.job.yaml': "steps:\n  - script: print(link_rows('Flow', '‸Q'));",
  });
  leads(
    'in a file whose YAML is broken',
    flow('«A»: { type: peek, from: Customers\nB:\n  typ\n  type: peek\n  from: ‸A'),
  );
});

describe('find references', () => {
  const finds = finding('references', { context: { includeDeclaration: true } });
  finds('of a column, with the links that load it', {
    ...format('id: int, «na‸me»: varchar'),
    ...flow(
      `
          Q: { type: query, from: Customers, where: "«NAME» > 'name'", select: [id, «name»] }
          T: { type: target, from: «Q», table: DWH.customer }
          P: { type: query, from: Countries, select: [name] }`,
    ),
    'Other.dataflow.yaml':
      'steps:\n  S: { type: source, file: a, format: Customer }\n  Q:\n    type: query\n    from: S\n    add: { a: \'"«name»"\' }',
  });
  finds("of a table's column", {
    'DWH.t.table.yaml': 'keys: [«a»]\ncolumns: { «‸a»: int }',
    'Job.job.yaml': "steps:\n  - script: print(lookup(DWH.t, «a», 0, 'NO_CACHE', '«a»', 1));",
  });
  finds(
    'of a step',
    flow(
      '«‸A»: { type: peek, from: Customers }\nB: { type: query, from: «A», where: «a».id > 0 }',
      'audit: { labels: { $N: { sum: «A».id } } }\n',
    ),
  );
  finds(
    'of an output',
    flow(
      'C: { type: case, from: Customers, cases: { «Big»: id > 9 } }\nQ: { type: query, from: C.«Big», where: «B‸ig».id > 0 }',
    ),
  );
  finds('of a variable, and not of another of its name', {
    'Job.job.yaml':
      "variables: { «$‸g»: int }\nsteps:\n  - script: «$g» = 1; print('[«$g»]');\n  - run: W\n  - run: Flow",
    'W.workflow.yaml': 'variables: { $g: int }\nsteps: [{ script: $g = 2; }]',
    ...query('where: id = «$g»'),
  });
  finds('of a built-in function', {
    ...query('where: «up‸per»(name) = «UPPER»(country)'),
    'Job.job.yaml': "steps: [{ script: print(«upper»('a')); }]",
  });
  finds('of the object whose file the cursor is in', {
    'DWH.t.table.yaml': '‸columns: { a: int }',
    'Job.job.yaml': "steps:\n  - script: truncate_table('DWH.«t»');",
    ...flow('S: { type: source, table: DWH.«t» }'),
  });
});

describe('highlights', () => {
  finding('documentHighlight')(
    'the same column, and not another of its name',
    query('join: [{ inner: Countries, on: Countries.name = Customers.«na‸me» }]\nselect: { name: Customers.«name» }'),
  );
});

const CALLS = {
  'Job.job.yaml': "steps:\n  - run: Stage\n  - script: print(link_rows('Flow', 'Q'));",
  'Stage.workflow.yaml': 'steps: [{ run: Flow }, { parallel: [{ run: Flow }] }]',
  'f.function.yaml': 'returns: int\nscript: return 1;',
  ...query('where: id = f()', '‸'),
};

describe('the call hierarchy', () => {
  fixture('leads from a dataflow up to its jobs, and down to its functions', CALLS, async (editor) => {
    const incoming = (item: lsp.CallHierarchyItem) =>
      editor.connection.sendRequest<lsp.CallHierarchyIncomingCall[]>('callHierarchy/incomingCalls', { item });
    const [item] = await editor.ask<lsp.CallHierarchyItem[]>('prepareCallHierarchy');
    const callers = await incoming(item);
    assert.deepEqual(
      callers.map(({ from, fromRanges }) => [from.name, from.detail, fromRanges.length]),
      [['Stage', 'workflow', 2]],
    );
    assert.deepEqual(
      (await incoming(callers[0].from)).map(({ from }) => from.name),
      ['Job'],
    );
    const called = await editor.connection.sendRequest<lsp.CallHierarchyOutgoingCall[]>('callHierarchy/outgoingCalls', {
      item,
    });
    assert.deepEqual(
      called.map(({ to }) => to.name),
      ['f'],
    );
  });
});

describe('code lenses', () => {
  const lenses = (title: string, texts: Texts, ...titles: string[]) =>
    fixture(title, texts, async (editor) => {
      assert.deepEqual(
        (await editor.ask<lsp.CodeLens[]>('codeLens')).map(({ command }) => command?.title),
        titles,
      );
    });
  lenses(
    'execute and draw a dataflow, and count its usages',
    CALLS,
    'Execute',
    'Debug',
    'Diagram',
    'SQL',
    '3 usages',
    'View Data',
    'View Data',
  );
  lenses(
    'view each output of a step',
    flow('‸Split: { type: case, from: Customers, cases: { Low: id < 9 } }'),
    ...['Execute', 'Debug', 'Diagram', 'SQL', '0 usages', 'View Data', 'View Low', 'View otherwise'],
  );
  lenses(
    'count those of a format',
    { ...query('limit: 1'), 'Customer.format.yaml': '‸columns: { id: int }' },
    'View Data',
    '1 usage',
  );
});

describe('symbols', () => {
  const outline = (symbols: lsp.DocumentSymbol[]): string =>
    symbols
      .map(
        ({ name, detail, children = [] }) =>
          `${name}${detail ? `<${detail}>` : ''}${children.length ? `(${outline(children)})` : ''}`,
      )
      .join(' ');
  const outlines = (title: string, texts: Texts, expected: string) =>
    fixture(title, texts, async (editor) => assert.equal(outline(await editor.ask('documentSymbol')), expected));
  outlines(
    'of a dataflow',
    query('select:\n  ‸id:\n  n: id + 1\nwhe', 'parameters: { $p: int }\n'),
    '$p<int> Customers<source> Q<query>(id n<id + 1>)',
  );
  outlines(
    'of a job',
    {
      'Job.job.yaml':
        '‸steps:\n  - if: 1 = 1\n    then: [{ run: Flow }]\n  - try: [{ script: print(1); }]\n    catch: [{ do: [] }]',
    },
    'if<1 = 1>(Flow<run>) try(script<print(1);> catch)',
  );
  fixture('of the workspace, objects first', query('limit: 1'), async (editor) => {
    const found = await editor.connection.sendRequest<lsp.SymbolInformation[]>('workspace/symbol', { query: 'custom' });
    assert.deepEqual(
      found.map(({ name, containerName }) => `${name} ${containerName}`),
      ['Customer format', 'DWH.customer table', 'Customers Flow'],
    );
  });
});
