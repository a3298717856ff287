import assert from 'node:assert/strict';
import { fixture, flow, query } from './editor';
import { refuses, renames } from './renaming';

const MAKE = 'A: { type: query, from: Customers, select: { id: , ‸name: upper(name) } }';
const MADE = MAKE.replace('‸name', 'title');

describe('rename of a column', () => {
  renames(
    'carries on downstream, and stops at a mapping',
    flow(
      `
          A: { type: query, from: Customers, add: { «‸n»: id } }
          B: { type: query, from: A, select: [«n»], order_by: [«n» desc] }
          C: { type: query, from: B, add: { «n»: «n» + 1 } }
          D: { type: query, from: C, select: { n: C.«n» } }
          E: { type: sort, from: D, order_by: n }`,
    ),
    'rank',
  );
  const before = (steps: string, after: string, title: string) =>
    renames(title, flow(`${MAKE}\n${steps}`), 'title', flow(`${MADE}\n${after}`));
  const LOAD = 'T: { type: target, from: B, table: DWH.customer }';
  before(
    `B: { type: query, from: A, select: { id: , name: } }\n${LOAD}`,
    `B: { type: query, from: A, select: { id: , name: title } }\n${LOAD}`,
    "leaves a mapping for a table's name",
  );
  before(
    `B: { type: query, from: A, select: [A.id, name] }\n${LOAD}`,
    `B: { type: query, from: A, select: { id: A.id, name: title } }\n${LOAD}`,
    'turns a list into mappings for that',
  );
  before(
    `B:\n  type: query\n  from: A\n  select:\n  - id # the key\n  - name\n${LOAD}`,
    `B:\n  type: query\n  from: A\n  select:\n    id: # the key\n    name: title\n${LOAD}`,
    'also in block style',
  );
  before(
    `B:\n  type: query\n  from: A\n  where: name > '' # some\n${LOAD}`,
    `B:\n  type: query\n  from: A\n  where: title > '' # some\n  rename: { name: title }\n${LOAD}`,
    'renames it back in a query that has no select',
  );
  before(
    '# Last\nT: { type: target, from: A, file: a.csv }',
    'T_Columns: { type: query, from: A, rename: { name: title } }\n# Last\nT: { type: target, from: T_Columns, file: a.csv }',
    "adds a query for a file's header",
  );
  before(
    'M: { type: merge, from: [A, B] }\nB: { type: query, from: Customers, select: [id, name] }',
    'M: { type: merge, from: [A, B] }\nB: { type: query, from: Customers, select: { id, title: name } }',
    'maps the other inputs of a merge',
  );
  before(
    'P: { type: pivot, from: A, columns: [name] }',
    'P_Columns: { type: query, from: A, rename: { name: title } }\nP: { type: pivot, from: P_Columns, columns: [name] }',
    'keeps a name that a pivot turns into data',
  );

  const COMMENTED = 'B:\n  type: query\n  from: A\n  select: [\n    id, # the key\n    name ]\n';
  before(
    COMMENTED + LOAD,
    `${COMMENTED.replace('name', 'title')}T_Columns: { type: query, from: B, rename: { name: title } }\n${LOAD.replace('B', 'T_Columns')}`,
    'keeps the comments of a list in brackets',
  );
  renames(
    'that a container wants of rows which another passes on',
    {
      'In.container.yaml': 'inputs: { R: { columns: { «‸id»: int } } }\nsteps: {}',
      'Out.container.yaml': 'inputs: { R: {} }\nsteps:\n  N: { type: container, use: In, inputs: { R: R } }',
    },
    'key',
    {
      'Out.container.yaml':
        'inputs: { R: {} }\nsteps:\n  N_Columns: { type: query, from: R, rename: { key: id } }\n  N: { type: container, use: In, inputs: { R: N_Columns } }',
    },
  );
  renames('in a format, back to its header', { 'F.format.yaml': 'columns:\n  ‸b: { type: int, header: a }' }, 'a', {
    'F.format.yaml': 'columns:\n  a: int',
  });
  renames('in a format, where its type is an alias', { 'F.format.yaml': 'columns: { a: &t int, ‸b: *t }' }, 'c', {
    'F.format.yaml': 'columns: { a: &t int, c: { type: *t, header: b } }',
  });
  renames('in a format, where its type has an anchor', { 'F.format.yaml': 'columns: { ‸a: &t int, b: *t }' }, 'c', {
    'F.format.yaml': 'columns: { c: { type: &t int, header: a }, b: *t }',
  });
  fixture('says where an error may hide a use', flow(`${MAKE}\nB: { type: querry, from: A }`), async (editor) => {
    await editor.ask('rename', { newName: 'title' });
    assert.match(editor.messages.join(), /errors in Flow.dataflow.yaml/);
  });
  refuses(
    'a name that would replace a column which passes through a container',
    {
      'C.container.yaml':
        'inputs: { In: {} }\noutputs: { Out: Q }\nsteps: { Q: { type: query, from: In, add: { ‸n: 1 } } }',
      ...flow('C: { type: container, use: C, inputs: { In: Customers } }\nT: { type: target, from: C, file: a.csv }'),
    },
    'country',
    /In Flow.dataflow.yaml/,
  );

  const FORMAT = { 'Customer.format.yaml': 'columns:\n  id: int\n  ‸name: varchar(50) # full\n' };
  renames('in a format keeps its header', { ...FORMAT, ...query("where: «name» > ''") }, 'title', {
    'Customer.format.yaml': 'columns:\n  id: int\n  title: { type: varchar(50), header: name } # full\n',
  });
  renames(
    'in a format that has no header',
    { 'Customer.format.yaml': 'header: false\ncolumns: { «‸name»: varchar }', ...query("where: «name» > ''") },
    'title',
  );
  renames(
    'in a table has its loads give the new name',
    {
      'DWH.customer.table.yaml': 'keys: [«id»]\ncolumns: { «‸id»: int }',
      ...flow(
        'Q: { type: query, from: Customers, select: { «id»: id + 1 } }\nT: { type: target, from: Q, table: DWH.customer, mode: upsert, keys: [«id»] }',
      ),
    },
    'key',
  );
  fixture(
    'in a table says that the database has to follow',
    { 'DWH.t.table.yaml': 'columns: { ‸a: int }' },
    async (editor) => {
      await editor.ask('rename', { newName: 'b' });
      assert.match(editor.messages.join(), /DWH.t in the database still has 'a'/);
    },
  );
  renames(
    'to a name that needs quotes',
    flow(
      'A: { type: query, from: Customers, add: { ‸n: id } }\nB:\n  type: query\n  from: A\n  where: n > 0\n  order_by: [1 + n]\n  select: [n]',
    ),
    'Row no',
    flow(
      `
          A: { type: query, from: Customers, add: { Row no: id } }
          B:
            type: query
            from: A
            where: "\\"Row no\\" > 0"
            order_by: [1 + "Row no"]
            select: [Row no]`,
    ),
  );

  refuses(
    'a name that a later step would replace',
    flow('A: { type: query, from: Customers, add: { ‸n: 1 } }\nB: { type: query, from: A, add: { m: 2 } }'),
    'm',
    /already stands for something else/,
  );
  refuses(
    'a name that would replace an input column',
    query('add: { ‸n: 1 }'),
    'country',
    /already stands for something else/,
  );
  refuses(
    'a name that a join would make ambiguous',
    flow(
      'A: { type: query, from: Customers, select: { ‸n: 1 } }\nB: { type: query, from: A, join: [{ cross: Countries }], where: n > 0 }',
    ),
    'code',
    /Several inputs/,
  );
  refuses(
    "a name that the source's SQL gives",
    flow('S: { type: source, datastore: DWH, sql: select 1 as n, columns: { ‸n: int } }'),
    'm',
    /The SQL gives/,
  );
});
