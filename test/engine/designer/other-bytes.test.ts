import assert from 'node:assert/strict';
import { isMap, isNode, isSeq, parse, parseDocument, type Node, type Pair, type Scalar } from 'yaml';
import type { JobNode } from '../../../engine/designer/diagram';
import { copied } from '../../../engine/designer/gestures';
import type { Gesture, Slot } from '../../../engine/designer/gestures/gesture';
import type { Path } from '../../../engine/designer/rewrite/paths';
import { Refusal } from '../../../engine/editor/changes';
import { Board, JOB } from './board';
import { UntidyWriter, type Tree } from './untidy';

const FILES = 150 * Number(process.env.RUNS ?? 1);
const GESTURES = 6;
const TEXTS = [
  'id > 1',
  "name <> 'a: b'",
  "'x' = name # why",
  '"id" in (1, 2)',
  'id > 1\n  and id < 5',
  '- id < 0',
  'ü\\ = "',
  '*',
];

/** What a gesture may touch. The places are found by the YAML library, and not by the code under test. */
interface Licence {
  readonly gesture: Gesture;
  /** The entries and items that may go or be written anew. */
  readonly whole?: readonly Path[];
  /** Those whose value alone may be replaced. */
  readonly values?: readonly Path[];
  /** Whether the comments above `whole` may go along. */
  readonly isMoved?: boolean;
  /** Tests what the file says afterwards. */
  readonly check: (before: Tree, after: Tree) => void;
}

const treeOf = (text: string): Tree => parse(text, { schema: 'failsafe' });
const listed = (tree: Tree | undefined): Tree[] => (Array.isArray(tree) ? tree : tree ? [tree] : []);
const at = (tree: Tree | undefined, path: Path) =>
  path.reduce(
    (node, part) => (typeof part === 'number' ? listed(node)[part] : (node as Record<string, Tree>)?.[part]),
    tree,
  );

function rangeOf(text: string, path: Path, isWhole: boolean): [number, number] | undefined {
  let [node, key]: unknown[] = [parseDocument(text, { schema: 'failsafe' }).contents];
  for (const part of path) {
    const pair = isMap(node) ? (node.items as Pair<Scalar>[]).find((each) => each.key.value === part) : undefined;
    [node, key] = typeof part === 'string' ? [pair?.value, pair?.key] : [isSeq(node) ? node.items[part] : node];
  }
  const first = (isWhole && key) || node;
  return isNode(first) ? [first.range![0], ((node ?? key) as Node).range![1]] : undefined;
}

/** Outside its licence a gesture takes away nothing but blanks and YAML's own punctuation, and no comment is lost. */
function assertOtherBytesStay(board: Board, { gesture, whole = [], values = [], isMoved, check }: Licence) {
  const before = board.text;
  const about = () => `${JSON.stringify(gesture)}\n${before}\n=====\n${board.text}`;
  const ranges = [
    ...whole.map((path) => rangeOf(before, path, true)),
    ...values.map((path) => rangeOf(before, path, false)),
  ];
  const isLicensed = (offset: number) => ranges.some((range) => range && range[0] <= offset && offset < range[1]);
  let edits;
  try {
    edits = board.do(gesture).change.edits?.get(board.file) ?? [];
  } catch (error) {
    assert.ok(
      error instanceof Refusal && /cycle|already reads|reads no other|lose its comments|link first/.test(error.message),
      `${error}\n${about()}`,
    );
    return assert.equal(board.text, before);
  }
  for (const { span } of edits) {
    const taken = [...before.slice(span.start, span.end)]
      .map((character, index) => (isLicensed(span.start + index) ? '-' : character))
      .join('');
    const isOnLicence = ranges.some((range) => range && range[0] <= span.end && span.start <= range[1]);
    const rest = whole.length > 0 && isOnLicence ? taken.replace(isMoved ? /#.*/g : /(?<!\n *)#.*/g, '') : taken;
    assert.match(rest, isOnLicence ? /^[\s,-]*$/ : /^[\s[\]{}]*$/, about());
  }
  const lineEnds = new Set(board.text.match(/\r?\n/g));
  assert.ok(lineEnds.size <= 1, about());
  try {
    check(treeOf(before), treeOf(board.text));
  } catch (error) {
    assert.fail(`${error}\n${about()}`);
  }
}

function flowOf(writer: UntidyWriter) {
  const steps: Record<string, Tree> = { S0: { type: 'source', table: 'DWH.customer' } };
  for (let number = 1; number < 2 + writer.random(5); number++) {
    const [from, other] = [`S${writer.random(number)}`, `S${writer.random(number)}`];
    steps[`S${number}`] = writer.pick<Tree>([
      {
        type: 'query',
        from,
        where: writer.pick(TEXTS.slice(0, 5)),
        add: { n: 'id + 1', m: 'name' },
        order_by: ['id', 'name desc'],
      },
      { from, type: 'query', join: [{ left: other, as: 'o', on: 'true' }] },
      { type: 'merge', from: [from, other] },
      { type: 'peek', from, description: 'Two\nlines' },
    ]);
  }
  return writer.file({ description: 'A flow', steps, run_once: 'true' });
}

function gestureInFlow(board: Board, writer: UntidyWriter): Licence | undefined {
  const { nodes, links } = board.flow;
  const [node, other, link] = [writer.pick(nodes), writer.pick(nodes), writer.pick(links)];
  const keeping =
    (...touched: (string | number)[]): Licence['check'] =>
    (before, after) => {
      for (const { name } of nodes)
        if (!touched.includes(name)) assert.deepEqual(at(after, ['steps', name]), at(before, ['steps', name]));
      assert.deepEqual([at(after, ['description']), at(after, ['run_once'])], ['A flow', 'true']);
    };
  const setting = (path: Path, value: string): Licence => ({
    gesture: { kind: 'set', path, value },
    [value === '' ? 'whole' : 'values']: [path],
    check(before, after) {
      keeping(node.name)(before, after);
      assert.equal(String(at(after, path) ?? '').trimEnd(), value);
    },
  });
  const readers = links.filter(({ from }) => from === node?.id);
  const holdersOf = (paths: Path[]) => paths.map((path) => path.slice(0, 3));
  const options: (Licence | undefined | false)[] = [
    { gesture: { kind: 'add', addition: { kind: 'step', type: 'sort' } }, check: keeping() },
    link && {
      gesture: { kind: 'add', addition: { kind: 'step', type: 'peek' }, at: { kind: 'on', input: link.path } },
      values: [link.path],
      check: keeping(link.path[1]),
    },
    link && {
      gesture: { kind: 'delete', steps: [], links: [link.path] },
      whole: holdersOf([link.path]),
      isMoved: true,
      check: keeping(link.path[1]),
    },
    node && {
      gesture: {
        kind: 'paste',
        text: copied(
          board.drafts,
          board.file,
          [node.path, other.path].filter((each, index) => index === 0 || each !== node.path),
        ),
      },
      check: keeping(),
    },
    node && {
      gesture: { kind: 'connect', link: other.name, step: node.path },
      values: [[...node.path, 'from']],
      check: keeping(node.name),
    },
    node && {
      gesture: { kind: 'rename', path: node.path, name: `N${writer.random(1e6)}` },
      whole: [node.path],
      values: readers.map(({ path }) => path),
      check: keeping(node.name, ...readers.map(({ path }) => path[1])),
    },
    node && {
      gesture: { kind: 'delete', steps: [node.path] },
      whole: [node.path, ...holdersOf(readers.map(({ path }) => path))],
      check(before, after) {
        keeping(node.name, ...readers.map(({ path }) => path[1]))(before, after);
        assert.equal(at(after, node.path), undefined);
      },
    },
    node && setting([...node.path, 'description'], writer.pick([...TEXTS, ''])),
    node?.type === 'query' && setting([...node.path, 'where'], writer.pick([...TEXTS, ''])),
    node?.type === 'query' && {
      gesture: { kind: 'map', path: node.path, columns: [['n', writer.pick(TEXTS)]] },
      values: [[...node.path, 'add', 'n']],
      check: keeping(node.name),
    },
  ];
  return writer.pick(options.filter((each) => typeof each === 'object'));
}

function jobOf(writer: UntidyWriter) {
  let scripts = 0;
  const steps = (depth: number): Tree[] =>
    Array.from({ length: writer.random(depth === 0 ? 2 : 4) }, () => step(depth));
  const step = (depth: number): Tree =>
    writer.pick<() => Tree>([
      () => ({ script: `print(${++scripts});` }),
      () => ({ description: 'Runs it', script: `print(${++scripts});\nprint('done');` }),
      ...(depth > 0
        ? [
            () => ({ if: 'true', then: steps(depth - 1) }),
            () => ({ parallel: steps(depth - 1), bypass: 'false' }),
            () => ({ try: steps(depth - 1), catch: [{ errors: ['audit'], do: steps(depth - 1) }] }),
          ]
        : []),
    ])();
  return writer.file({ variables: { $g: 'int' }, steps: [step(2), ...steps(2)], max_parallel: '2' });
}

function gestureInJob(board: Board, writer: UntidyWriter): Licence {
  const within = (step: JobNode): JobNode[] => [step, ...step.lanes.flatMap(({ steps }) => steps.flatMap(within))];
  const nodes = board.job.lane.steps.flatMap(within);
  const [node, beside] = [writer.pick(nodes), writer.pick(nodes)];
  const lane = writer.pick([board.job.lane, ...nodes.flatMap(({ lanes }) => lanes)]);
  const slot: Slot =
    beside && writer.random(2)
      ? { kind: writer.pick(['before', 'after'] as const), step: beside.path }
      : { kind: 'into', list: lane.path };
  // A lone parallel branch is indented, to become a list.
  const wrapped = 'step' in slot && slot.step.at(-2) === 'parallel' ? [slot.step] : [];
  const scriptsIn = (tree: Tree | undefined) => (JSON.stringify(tree ?? '').match(/print\(\d+\)|"run"/g) ?? []).sort();
  const having =
    (gained: (before: Tree) => string[], lost: (before: Tree) => string[] = () => []): Licence['check'] =>
    (before, after) =>
      assert.deepEqual([...scriptsIn(after), ...lost(before)].sort(), [...scriptsIn(before), ...gained(before)].sort());
  const own = (before: Tree) => scriptsIn(at(before, node.path));
  const adding: Licence = {
    gesture: { kind: 'add', addition: { kind: 'object', name: 'A' }, at: slot },
    whole: wrapped,
    isMoved: true,
    check: having(() => ['"run"']),
  };
  if (!node) return adding;
  return writer.pick<Licence>([
    adding,
    {
      gesture: { kind: 'paste', text: copied(board.drafts, JOB, [node.path]), at: slot },
      whole: wrapped,
      isMoved: true,
      check: having(own),
    },
    {
      gesture: { kind: 'move', step: node.path, to: slot },
      whole: [node.path, ...wrapped],
      isMoved: true,
      check: having(() => []),
    },
    { gesture: { kind: 'delete', steps: [node.path] }, whole: [node.path], check: having(() => [], own) },
    {
      gesture: { kind: 'set', path: [...node.path, 'bypass'], value: writer.pick(TEXTS) },
      values: [[...node.path, 'bypass']],
      check: having(() => []),
    },
  ]);
}

describe('gestures leave every other byte alone', () => {
  for (const [title, file, write, gestureIn] of [
    ['in dataflows', undefined, flowOf, gestureInFlow],
    ['in jobs', JOB, jobOf, gestureInJob],
  ] as const) {
    it(`${title} of any style`, () => {
      let changed = 0;
      for (let seed = 1; seed <= FILES; seed++) {
        const writer = new UntidyWriter(seed);
        const board = new Board(write(writer), file);
        for (let count = 0; count < GESTURES; count++) {
          const before = board.text;
          assertOtherBytesStay(board, gestureIn(board, writer)!);
          if (board.text !== before) changed++;
        }
      }
      assert.ok(changed > (FILES * GESTURES) / 2, `Only ${changed} gestures changed anything.`);
    }).timeout(400 * FILES);
  }
});
