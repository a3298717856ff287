import assert from 'node:assert/strict';
import { diffOf } from '../../../engine/analysis/diff';
import { spotText } from '../../../engine/analysis/lineage/spots';
import { Project } from '../../../engine/project/project';
import { BASE_FILES } from '../../support/sandbox';

const FILES: Record<string, string> = {
  ...BASE_FILES,
  'In.format.yaml': 'columns: { id: int, x: int }',
  'twice.function.yaml': 'parameters: { $n: int }\nreturns: int\nscript: return $n * 2;',
  'Flow.dataflow.yaml': `
steps:
  In: { type: source, file: in.csv, format: In }
  Few: { type: query, from: In, where: id > 0 }
  Calc: { type: query, from: Few, select: { id: id, v: twice(x), w: x + $g_More } }
  Load: { type: target, from: Calc, table: DWH.out, mode: recreate }`,
  'Next.dataflow.yaml':
    'steps:\n  Stored: { type: source, table: DWH.out }\n  Q: { type: query, from: Stored, select: { u: v } }\n  File: { type: target, from: Q, file: u.csv }',
  'Job.job.yaml': 'variables: { $g_More: { type: int, default: 1 } }\nsteps: [{ run: Flow }, { run: Next }]',
};

/** What the diff says once these texts are replaced in all files. */
function after(...edits: [string, string][]) {
  const edited = (text: string) => edits.reduce((own, [old, now]) => own.replace(old, () => now), text);
  const { objects, affected, skipped } = diffOf(
    new Project(Object.entries(FILES)),
    new Project(Object.entries(FILES).map(([file, text]) => [edited(file), edited(text)])),
  );
  assert.deepEqual(skipped, []);
  return [
    ...objects.flatMap(({ name, alterations }) =>
      alterations.map((each) => `${name}: ${each.what} ${each.name} ${each.change}`),
    ),
    affected.map((spot) => spotText(spot) + (spot.isDirect ? '' : '~')).join(' '),
  ];
}

describe('a diff', () => {
  it('sees nothing in layout, comments, letter case, defaults or a move', () =>
    assert.deepEqual(
      after(
        [
          '{ type: query, from: In, where: id > 0 }',
          '\n    from: in # all\n    description: New\n    where: "ID>0"\n    type: query',
        ],
        ['id: id,', 'id: ,'],
        ['format: In }', 'format: In, on_error: fail }'],
        ['x: int', 'x: { type: int }'],
        ['Next.dataflow', 'moved/Next.dataflow'],
      ),
      [''],
    ));

  for (const [edits, said] of [
    [[['twice(x)', 'twice(id)']], ['Flow: mapping Calc.v changed', 'DWH.out.v u.csv.u~']],
    [[['id > 0', 'id > 1']], ['Flow: setting Few.where changed', 'DWH.out.* u.csv.*~']],
    [[['from: Few', 'from: In']], ['Flow: link Calc.from changed', 'DWH.out.* u.csv.*~']],
    [[['u: v', 'u: v, t: w']], ['Next: mapping Q.t added', 'u.csv.t']],
    [[['u: v', 'U: v']], ['Next: mapping Q.U renamed', 'u.csv.U']],
    [[[', { run: Next }', '']], ['Job: step steps.2 removed', 'u.csv.*']],
    [[['$n * 2', '$n * 3']], ['twice: setting script changed', 'DWH.out.v u.csv.u~']],
    [[['default: 1', 'default: 2']], ['Job: setting variables.$g_More.default changed', 'DWH.out.w']],
    [[['id: int, x', 'id: bigint, x']], ['In: column id changed', 'DWH.out.* DWH.out.id u.csv.*~']],
    [
      [
        ['Few:', 'Some:'],
        ['from: Few', 'from: Some'],
      ],
      ['Flow: step Some renamed', ''],
    ],
    [[['{ run: Flow }, { run: Next }', '{ run: Next }, { run: Flow }']], ['Job: setting steps reordered', '']],
    [[['[{ run: Flow }', '[{ script: print(1); }, { run: Flow }']], ['Job: step steps.1 added', '']],
    [[['  Calc:', '  Look: { type: peek, from: In }\n  Calc:']], ['Flow: step Look added', '']],
  ] as [[string, string][], string[]][])
    it(`tells that ${said[0]}`, () => assert.deepEqual(after(...edits), said));
});

describe('the targets that a diff calls affected', () => {
  const split = 'S: { type: case, from: In, cases: { A: x > 1, B: x > 0 } }\n  Q: { type: query, from: S.A }';
  const joined = 'R: { type: query, from: In, select: { id: id, x: x * 2 } }\n  Q: { type: query, from: R }';
  for (const [title, steps, old, now, expected] of [
    ['another output is read', split, 'S.A', 'S.B', 'o.csv.*'],
    ['cases are tried in another order', split, 'A: x > 1, B: x > 0', 'B: x > 0, A: x > 1', 'o.csv.*'],
    ["a file's columns change places", joined, 'id: id, x: x * 2', 'x: x * 2, id: id', 'o.csv.id o.csv.x'],
    [
      'a file without a header is read in another order',
      joined,
      'id: int, x: int',
      'x: int, id: int',
      'o.csv.* o.csv.id o.csv.x',
    ],
  ])
    it(`are found where ${title}`, () => {
      const files = Object.entries({
        ...BASE_FILES,
        'In.format.yaml': 'header: false\ncolumns: { id: int, x: int }',
        'Flow.dataflow.yaml': `steps:\n  In: { type: source, file: in.csv, format: In }\n  ${steps}\n  O: { type: target, from: Q, file: o.csv }`,
      });
      const { affected } = diffOf(
        new Project(files),
        new Project(files.map(([file, text]) => [file, text.replace(old, now)])),
      );
      assert.equal(affected.map(spotText).join(' '), expected);
    });
});
