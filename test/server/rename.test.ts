import assert from 'node:assert/strict';
import type { WorkspaceEdit } from 'vscode-languageserver/node';
import { AROUND, fixture, flow, plainly, query, type Texts } from './editor';
import { refuses, renames } from './renaming';

const moved = (from: string, to: string, text = AROUND[from]) => ({ [from]: null, [to]: text });

describe('rename', () => {
  fixture(
    'starts from the name at the cursor',
    flow('S: { type: source, table: "DWH.«coun‸try»" }'),
    async (editor) => {
      const found = await editor.ask<{ range: never; placeholder: string }>('prepareRename');
      assert.deepEqual([editor.placesOf([found]), found.placeholder], [editor.marked, 'country']);
    },
  );

  renames(
    'a step',
    {
      ...flow(
        '«‸A»: { type: peek, from: Customers }\nB: { type: query, from: "«A»", where: «a».id > 0 }',
        'audit: { labels: { $N: { sum: «A».id } } }\n',
      ),
      'Job.job.yaml': "steps:\n  - script: print(link_rows('Flow', '«A»'));",
    },
    'Seen',
  );
  renames(
    'a step, to a name that needs quotes',
    flow('‸A: { type: peek, from: Customers }\nB: { type: query, from: A, where: A.id > 0 }'),
    'a, b',
    flow('a, b: { type: peek, from: Customers }\nB: { type: query, from: "a, b", where: "\\"a, b\\".id > 0" }'),
  );
  renames(
    'an output',
    flow(
      'C: { type: case, from: Customers, cases: { «Big»: id > 9 } }\nQ: { type: query, from: C.«B‸ig», where: «Big».id > 0 }',
    ),
    'Large',
  );
  renames('an alias', query('as: «c»\nwhere: «‸c».id > 0'), 'cu');
  const container = (input: string, output: string, step: string) => ({
    'C.container.yaml': `
          inputs: { ${input}: {} }
          outputs: { ${output}: ${step} }
          steps: { ${step}: { type: query, from: ${input}, where: ${input}.id > 0 } }`,
    ...flow(
      `U: { type: container, use: C, inputs: { ${input}: Customers } }\nQ: { type: query, from: U.${output}, where: ${output}.id > 0 }`,
      `audit: { labels: { $N: { count: U/${step} } } }\n`,
    ),
  });
  const atFirst = (texts: Texts) => ({ ...texts, 'C.container.yaml': texts['C.container.yaml'].replace('«', '«‸') });
  renames("a container's input", atFirst(container('«In»', 'Out', 'F')), 'Rows');
  renames("a container's output", atFirst(container('In', '«Out»', 'F')), 'Rows');
  renames("a container's step", atFirst(container('In', 'Out', '«F»')), 'Rows');
  renames(
    'a parameter, with its arguments',
    {
      'W.workflow.yaml': "parameters: { «$p»: int }\nsteps:\n  - script: |\n      print('[«$p»] $p' || «$‸P»);",
      'Job.job.yaml': 'variables: { $p: int }\nsteps: [{ run: W, with: { «$p»: $p } }]',
    },
    '$p_Id',
  );
  renames(
    'a global, in each job that shares a dataflow',
    {
      'A.job.yaml': 'variables: { «$‸g»: int }\nsteps: [{ run: Flow }]',
      'B.job.yaml': 'variables: { «$g»: int }\nsteps: [{ run: Flow }, { run: W }]',
      'W.workflow.yaml': 'steps: [{ script: «$g» = 1; }]',
      'C.job.yaml': 'variables: { $g: int }\nsteps: []',
      ...query('where: id = «$g»'),
    },
    '$g_Id',
  );
  renames(
    'a substitution parameter',
    {
      'rowline.yaml':
        'version: 1\nparameters: { «$$‸In»: a }\nsmtp: { host: "[«$$In»]", from: a }\nconfigurations: { p: { parameters: { «$$In»: b } } }',
      'DWH.datastore.yaml': 'type: duckdb\npath: "[«$$In»]/a"',
      ...query('where: name = «$$In»'),
    },
    '$$Inbox',
  );
  renames(
    'an audit label',
    {
      ...flow('', 'audit: { labels: { «$‸N»: { count: Customers } }, rules: [{ check: «$N» > 0 }] }\n'),
      'Job.job.yaml': "steps:\n  - script: print(audit_label('Flow', '«$N»'));",
    },
    '$Read',
  );
  renames(
    'a declaration, to the name that its uses already have',
    { 'Job.job.yaml': 'variables: { «$‸g_Cuont»: int }\nsteps: [{ script: $g_Count = 1; }]' },
    '$g_Count',
  );
  renames(
    'a name in an expression that is half written',
    query('where: «$‸p» > (1 +', 'parameters: { «$p»: int }\n'),
    '$q',
  );

  renames(
    'a format, and its file',
    { 'F.dataflow.yaml': 'steps: { S: { type: source, file: a.csv, format: «‸Customer» } }' },
    'Client',
    moved('Customer.format.yaml', 'Client.format.yaml'),
  );
  renames(
    'a table',
    {
      'Job.job.yaml': "steps:\n  - script: print(total_rows(DWH.«country») + total_rows('DWH.«country»'));",
      ...flow('S: { type: source, table: DWH.«‸country» }'),
    },
    'geo.land',
    moved('DWH.country.table.yaml', 'DWH.geo.land.table.yaml'),
  );
  renames(
    'a template table',
    flow(
      'T: { type: target, from: Customers, table: DWH.«made», mode: recreate }\nS: { type: source, table: DWH.«‸made» }',
    ),
    'stage',
  );
  renames(
    'a function',
    { 'a/f.function.yaml': 'returns: int\nscript: return 1;', ...query('where: id = «‸f»()') },
    'one',
    moved('a/f.function.yaml', 'a/one.function.yaml', 'returns: int\nscript: return 1;'),
  );
  const TABLES = {
    ...moved('DWH.country.table.yaml', 'Mart.country.table.yaml'),
    ...moved('DWH.customer.table.yaml', 'Mart.customer.table.yaml'),
  };
  renames(
    'a datastore, and the files of its tables',
    {
      'Job.job.yaml': "steps:\n  - script: sql('«‸DWH»', 'select 1');",
      ...flow('S: { type: source, table: «DWH».country }'),
    },
    'Mart',
    { ...TABLES, ...moved('DWH.datastore.yaml', 'Mart.datastore.yaml', 'type: duckdb\npath: dwh.duckdb\n') },
  );

  refuses('a name that is taken', flow('‸A: { type: peek, from: Customers }'), 'customers', /twice/);
  refuses(
    'a name that would hide a global',
    {
      'Job.job.yaml': 'variables: { $g: int }\nsteps: [{ run: Flow }]',
      ...query('where: $‸p = $g', 'parameters: { $p: { type: int, default: 1 } }\n'),
    },
    '$g',
    /already stands for something else/,
  );
  refuses(
    'a name that would hide a built-in',
    {
      'f.function.yaml': 'parameters: { $a: varchar }\nreturns: varchar\nscript: return $a;',
      'Job.job.yaml': "steps: [{ script: print(upper('a')); }]",
      ...query('where: name = ‸f(name)'),
    },
    'upper',
    /Job.job.yaml/,
  );
  refuses(
    'a built-in name',
    flow('R: { type: row_generation }\nQ: { type: query, from: R, select: [DI_‸ROW_ID] }'),
    'n',
    /given by Rowline/,
  );
  refuses(
    "what is no file's name",
    flow('S: { type: source, file: a.csv, format: ‸Customer }'),
    '../a',
    /name of a file/,
  );

  describe('of a file', () => {
    const moving = (title: string, texts: Texts, from: string, to: string, expected: Record<string, string | null>) =>
      fixture(title, texts, async (editor) => {
        const files = [{ oldUri: editor.uriOf(from), newUri: editor.uriOf(to) }];
        const edit = await editor.connection.sendRequest<WorkspaceEdit | null>('workspace/willRenameFiles', { files });
        assert.deepEqual(editor.apply(edit ?? {}), plainly(expected));
      });
    const job = (name: string) => ({
      'Job.job.yaml': `steps:\n  - run: ${name}\n  - script: print(rows_inserted('${name}'));`,
    });
    moving(
      'updates its users',
      { ...query('limit: 1'), ...job('Flow') },
      'Flow.dataflow.yaml',
      'flows/Load.dataflow.yaml',
      job('Load'),
    );
    moving(
      'leaves them alone if it only moves',
      { ...query('limit: 1'), ...job('Flow') },
      'Flow.dataflow.yaml',
      'flows/Flow.dataflow.yaml',
      {},
    );
    const refusing = (title: string, texts: Texts, from: string, to: string, message: RegExp) =>
      fixture(title, texts, async (editor) => {
        const files = [{ oldUri: editor.uriOf(from), newUri: editor.uriOf(to) }];
        assert.equal(await editor.connection.sendRequest('workspace/willRenameFiles', { files }), null);
        assert.match(editor.messages.join(), message);
      });
    refusing(
      'warns of a name that is taken',
      { ...query('limit: 1'), ...job('Flow') },
      'Flow.dataflow.yaml',
      'a/Job.dataflow.yaml',
      /already the name/,
    );
    refusing(
      'warns of a function that would hide a built-in',
      {
        'f.function.yaml': 'parameters: { $a: varchar }\nreturns: varchar\nscript: return $a;',
        ...query('where: upper(name) = f(name)'),
      },
      'f.function.yaml',
      'upper.function.yaml',
      /already stands for something else/,
    );
    const reading = (table: string) => flow(`S: { type: source, table: ${table} }`);
    moving(
      'follows a table to another datastore',
      reading('DWH.country'),
      'DWH.country.table.yaml',
      'Mart.land.table.yaml',
      reading('Mart.land'),
    );
    moving("takes a datastore's tables along", reading('DWH.country'), 'DWH.datastore.yaml', 'Mart.datastore.yaml', {
      ...reading('Mart.country'),
      ...TABLES,
    });
  });
});
