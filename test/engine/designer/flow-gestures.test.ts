import assert from 'node:assert/strict';
import { copied } from '../../../engine/designer/gestures';
import type { Gesture, Slot } from '../../../engine/designer/gestures/gesture';
import { STEP_TYPES } from '../../../engine/steps';
import { dedent } from '../../support/folders';
import { Board, changes, FLOW, SOURCES } from './board';

const step = (name: string, ...rest: (string | number)[]) => ['steps', name, ...rest];
const add = (type: string, at?: Slot): Gesture => ({ kind: 'add', addition: { kind: 'step', type }, at });
const connect = (link: string, to: string, more = {}): Gesture => ({ kind: 'connect', link, step: step(to), ...more });
const below = (title: string, gestures: Gesture | Gesture[], diff: string) =>
  changes(title, gestures, diff, FLOW, SOURCES);

describe('gestures in a dataflow', () => {
  for (const empty of ['steps:', 'steps: {}']) {
    changes(
      `add the first step to \`${empty}\``,
      { kind: 'add', addition: { kind: 'table', name: 'DWH.customer', role: 'source' } },
      `
      -${empty} # nothing yet
      +steps: # nothing yet
      +  Customer:
      +    type: source
      +    table: DWH.customer
      |run_once: true`,
    );
  }

  below(
    'add a step after another, under a free name',
    [add('query', { kind: 'reading', link: 'Customers' }), add('query')],
    `
    +  Query:
    +    type: query
    +    from: Customers
    +  Query_2:
    +    type: query`,
  );

  below(
    "drop a step onto a link, and have the reader's expressions follow",
    add('validation', { kind: 'on', input: step('Q', 'from') }),
    `
    +  Validation:
    +    type: validation
    +    from: Customers
    |  # Only the named ones.
    |  Q:
    |    type: query
    -    from: 'Customers' # as delivered
    -    where: customers.name <> 'Customers.name'
    +    from: 'Validation.pass' # as delivered
    +    where: pass.name <> 'Customers.name'`,
  );

  below(
    'leave an alias as it is',
    add('sort', { kind: 'on', input: step('Q', 'from') }),
    `
    +  Sort:
    +    type: sort
    +    from: Customers
    -  Q: { type: query, from: Customers, as: c, where: c.id > 0 }
    +  Q: { type: query, from: Sort, as: c, where: c.id > 0 }`,
  );

  below(
    'give a target that is dropped onto a link a copy of its rows',
    {
      kind: 'add',
      addition: { kind: 'template table', datastore: 'DWH' },
      at: { kind: 'on', input: step('Q', 'from') },
    },
    `
    +  Target:
    +    type: target
    +    from: Customers
    +    table: DWH.flow
    +    mode: recreate
    |  Q: { type: query, from: Customers }`,
  );

  below(
    'connect the open input first, and then make a join',
    [connect('Customers', 'Q'), connect('Countries', 'Q')],
    `
    |  Q:
    |    type: query
    +    from: Customers
    |    distinct: true
    +    join:
    +      - inner: Countries`,
  );

  below(
    'connect the inputs of a merge, a lookup and a container',
    [connect('Countries', 'M'), connect('M', 'L'), connect('Countries', 'L'), connect('L', 'C')],
    `
    -  M: { type: merge, from: Customers }
    -  L: { type: lookup, on: true }
    -  C: { type: container, use: Clean }
    +  M: { type: merge, from: [Customers, Countries] }
    +  L: { type: lookup, from: M, on: true, reference: Countries }
    +  C: { type: container, use: Clean, inputs: { Rows: L } }`,
  );

  below(
    'move the end of a link to another step',
    connect('Customers', 'B', { leaves: step('A', 'from') }),
    `
    -  A: { type: peek, from: Customers, rows: 3 }
    -  B: { type: peek }
    +  A: { type: peek, rows: 3 }
    +  B: { type: peek, from: Customers }`,
  );

  below(
    'swap two inputs of one step',
    connect('Countries', 'Q', { input: step('Q', 'from'), leaves: step('Q', 'join', 0, 'left') }),
    `
    -  Q: { type: query, from: Customers, join: [{ left: Countries, on: Countries.code = Customers.country_code }] }
    +  Q: { type: query, from: Countries, join: [{ left: Customers, on: Countries.code = Customers.country_code }] }`,
  );

  below(
    'delete a step, keep the comment above it, and close the gap',
    { kind: 'delete', steps: [step('Few')] },
    `
    |  # The part for the report.
    -  Few:
    -    type: query # a filter
    -    from: Customers
    -  Q: { type: query, from: Few, select: [Few.id] }
    +  Q: { type: query, from: Customers, select: [Customers.id] }`,
  );

  for (const names of [
    ['Customers', 'J', 'P'],
    ['P', 'J', 'Customers'],
  ]) {
    changes(
      `delete ${names} without feeding a reader from a joined step`,
      { kind: 'delete', steps: names.map((name) => step(name)) },
      `
      |steps:
      -  Customers: { type: source, table: DWH.customer }
      |  Countries: { type: source, table: DWH.country }
      -  J: { type: query, from: Customers, join: { cross: Countries } }
      -  P: { type: peek, from: Countries }
      -  T: { type: target, from: J, file: t.csv }
      -  U: { type: target, from: P, file: u.csv }
      +  T: { type: target, file: t.csv }
      +  U: { type: target, from: Countries, file: u.csv }`,
    );
  }

  below(
    'leave the qualifiers of a self-join to the link that they name',
    add('peek', { kind: 'on', input: step('Q', 'join', 0, 'left') }),
    `
    +  Peek:
    +    type: peek
    +    from: Customers
    -  Q: { type: query, from: Customers, join: { left: Customers, as: P, on: P.id = Customers.id } }
    +  Q: { type: query, from: Customers, join: { left: Peek, as: P, on: P.id = Customers.id } }`,
  );

  it('do not move a step whose outputs would become one', () => {
    const steps =
      '  Q: { type: query, from: Customers }\n  C: { type: case, from: Q, cases: { Big: id > 5 } }\n  P: { type: peek, from: C.Big }';
    new Board(SOURCES + steps).refuses(
      { kind: 'move', step: step('C'), to: { kind: 'on', input: step('Q', 'from') } },
      /P reads C.Big/,
    );
  });

  below(
    'delete a link together with its join',
    { kind: 'delete', steps: [], links: [step('Q', 'join', 0, 'left'), step('Q', 'join', 1, 'cross')] },
    `
    |  Q:
    |    type: query
    |    from: Customers
    -    join:
    -    - left: Countries
    -      on: code = country_code
    -    - { cross: Countries, as: Other }
    |    distinct: true`,
  );

  below(
    'move a step onto another link',
    { kind: 'move', step: step('P'), to: { kind: 'on', input: step('B', 'from') } },
    `
    -  P: { type: peek, from: Customers }
    -  A: { type: query, from: P }
    -  B: { type: query, from: A }
    +  P: { type: peek, from: A }
    +  A: { type: query, from: Customers }
    +  B: { type: query, from: P }`,
  );

  below(
    'rename a step wherever it is named',
    { kind: 'rename', path: step('A'), name: 'All of them' },
    `
    -  A: { type: query, from: Customers }
    -  B: { type: query, from: A, where: A.id > 0 }
    +  All of them: { type: query, from: Customers }
    +  B: { type: query, from: All of them, where: "\\"All of them\\".id > 0" }`,
  );

  changes(
    'give a container an input, a step and an output',
    [
      { kind: 'add', addition: { kind: 'end', type: 'input' } },
      add('peek', { kind: 'reading', link: 'Input' }),
      { kind: 'add', addition: { kind: 'end', type: 'output' }, at: { kind: 'reading', link: 'Peek' } },
    ],
    `
    |steps:
    +  Peek:
    +    type: peek
    +    from: Input
    +inputs:
    +  Input: {}
    +outputs:
    +  Output: Peek`,
    'Part.container.yaml',
  );

  it('paste steps under new names, with their comments and their links to each other', () => {
    const steps = `
      A: { type: query, from: Customers }
      # The large ones.
      B:
          type: "query"
          from: A
          where: A.id > 007 # not the others`;
    const indented = (text: string) => dedent(text).replace(/^(?=.)/gm, '  ');
    const board = new Board(SOURCES + indented(steps));
    const { result } = board.do({ kind: 'paste', text: copied(board.drafts, FLOW, [step('B'), step('A')]) });
    assert.equal(board.text, SOURCES + indented(steps) + indented(steps.replace(/\b[AB]\b/g, '$&_2')));
    assert.deepEqual(result, [step('A_2'), step('B_2')]);
  });

  it('can add every type of step onto a link', () => {
    for (const { name } of STEP_TYPES) {
      const board = new Board(`${SOURCES}  Q: { type: query, from: Customers }\n`);
      const { result } = board.do(add(name, { kind: 'on', input: step('Q', 'from') }));
      const added = board.flow.nodes.find(({ name }) => name === result?.[0][1]);
      assert.equal(added?.type, name);
      assert.ok(name === 'container' || board.flow.links.some(({ from, to }) => [from, to].includes(added.id)), name);
    }
  });

  it('are refused, with a reason, where they would do harm', () => {
    const board = new Board(
      `${SOURCES}  A: &same { type: query, from: Customers }\n  B: *same\n  C: { type: peek, from: A }\n`,
    );
    board.refuses(connect('C', 'A'), /would make a cycle/);
    board.refuses(connect('A', 'Customers'), /reads no other step/);
    board.refuses(connect('A', 'C'), /already reads/);
    board.refuses({ kind: 'set', path: step('B', 'where'), value: 'id > 1' }, /YAML alias/);
    board.refuses({ kind: 'delete', steps: [step('A')] }, /YAML alias/);
    board.refuses({ kind: 'rename', path: step('C'), name: 'a' }, /twice|already/);
    board.refuses({ kind: 'paste', text: 'Dear Sir: hello' }, /holds no steps/);
    board.refuses({ kind: 'add', addition: { kind: 'object', name: 'A' } }, /belongs in a job/);
    new Board('steps:\n  A: { type: query').refuses(add('peek'), /Mend the YAML/);
  });
});
