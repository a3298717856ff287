import assert from 'node:assert/strict';
import { copied } from '../../../engine/designer/gestures';
import type { Gesture, Slot } from '../../../engine/designer/gestures/gesture';
import { Board, changes, JOB } from './board';

const run = (name: string, at?: Slot): Gesture => ({ kind: 'add', addition: { kind: 'object', name }, at });
const inJob = (title: string, gestures: Gesture | Gesture[], diff: string) => changes(title, gestures, diff, JOB);

describe('gestures in a job', () => {
  it('keep a comment between empty brackets', () => {
    const board = new Board('steps: [ # later\n  ]\n', JOB);
    board.do(run('A'));
    assert.deepEqual([board.text.includes(' # later\n'), board.job.lane.steps.length], [true, 1]);
  });

  inJob(
    'begin the catch of a try that has none, and add another',
    [run('B', { kind: 'into', list: ['steps', 0, 'catch', 0, 'do'] }), { kind: 'append', path: ['steps', 0, 'catch'] }],
    `
    |steps:
    |  - try:
    |      - run: A
    +    catch:
    +      - do:
    +          - run: B
    +      - do:
    |    finally: []`,
  );

  inJob(
    'add steps to an empty job, and into a new try',
    [
      { kind: 'add', addition: { kind: 'step', type: 'try' } },
      run('A', { kind: 'into', list: ['steps', 0, 'try'] }),
      run('B', { kind: 'into', list: ['steps', 0, 'finally'] }),
      run('B', { kind: 'before', step: ['steps', 0] }),
    ],
    `
    -steps: []
    +steps:
    +  - run: B
    +  - try:
    +      - run: A
    +    catch:
    +      - do:
    +    finally:
    +      - run: B`,
  );

  inJob(
    'follow the style of the list',
    [
      run('B', { kind: 'after', step: ['steps', 0, 'then', 0] }),
      run('B', { kind: 'before', step: ['steps', 0, 'else', 0] }),
      run('B', { kind: 'before', step: ['steps', 1] }),
    ],
    `
    |steps:
    |- if: true
    -  then: [{ run: A }]
    +  then: [{ run: A }, { run: B }]
    |  else:
    -    run: A
    -    bypass: false
    +    - run: B
    +    - run: A
    +      bypass: false
    |
    +- run: B
    +
    |# Last of all.
    |- run: A`,
  );

  inJob(
    'make a list of a parallel branch that gets a second step',
    run('B', { kind: 'after', step: ['steps', 0, 'parallel', 0] }),
    `
    |steps:
    |  - parallel:
    -      - run: A # slow
    +      - steps:
    +          - run: A # slow
    +          - run: B
    |      - run: B`,
  );

  inJob(
    'move a step into a later one, with its comments and its script as they are written',
    { kind: 'move', step: ['steps', 0], to: { kind: 'into', list: ['steps', 1, 'do'] } },
    `
    |steps:
    -  # Say so.
    -  - script: |
    -      # first
    -      print('a');
    -
    -      print('b');
    |  - while: false
    |    do:
    |      - run: A
    +      # Say so.
    +      - script: |
    +          # first
    +          print('a');
    +
    +          print('b');`,
  );

  inJob(
    'delete several steps, one of them inside another',
    {
      kind: 'delete',
      steps: [
        ['steps', 0],
        ['steps', 0, 'steps', 0],
        ['steps', 2, 'parallel', 1],
      ],
    },
    `
    |steps:
    -  - steps:
    -      - run: A
    |  - run: B
    -  - parallel: [{ run: A }, { run: B }]
    +  - parallel: [{ run: A }]`,
  );

  it('copy steps and paste them elsewhere', () => {
    const board = new Board('steps:\n  - run: A # one\n  - if: true\n    then: [{ run: "B" }]\n', JOB);
    const text = copied(board.drafts, JOB, [
      ['steps', 1, 'then', 0],
      ['steps', 0],
    ]);
    board.do({ kind: 'paste', text, at: { kind: 'into', list: ['steps', 1, 'else'] } });
    assert.ok(
      board.text.endsWith('then: [{ run: "B" }]\n    else:\n      - run: A # one\n      - run: B\n'),
      board.text,
    );
    board.refuses({ kind: 'paste', text, at: { kind: 'into', list: ['steps', 1, 'then'] } }, /lose its comments/);
    board.refuses({ kind: 'paste', text: '- milk\n- eggs' }, /holds no steps of a job/);
  });

  it('do not move a step out of brackets if it has a comment', () => {
    const board = new Board('steps: [{ run: A }, { run: B, # why\n  description: x }]\n', JOB);
    board.refuses(
      { kind: 'move', step: ['steps', 1], to: { kind: 'before', step: ['steps', 0] } },
      /lose its comments/,
    );
  });

  it('do not move a step into itself', () => {
    const board = new Board('steps:\n  - steps: [{ run: A }]\n', JOB);
    assert.deepEqual(
      board.do({ kind: 'move', step: ['steps', 0], to: { kind: 'into', list: ['steps', 0, 'steps'] } }).change,
      {},
    );
  });
});
