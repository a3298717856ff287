import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { columnPath } from '../../../engine/designer/column-path';
import type { Lane } from '../../../engine/designer/diagram';
import { diagramOf } from '../../../engine/designer/draw';
import { JOB_STEP_LOOKS } from '../../../engine/designer/draw-job';
import { END_ICONS, KIND_ICONS } from '../../../engine/designer/icons';
import { propertiesOf } from '../../../engine/designer/properties';
import { Drafts } from '../../../engine/editor/drafts';
import { STEP_TYPES } from '../../../engine/steps';
import { loadProject } from '../../../engine/workspace/project-folder';
import { ROOT } from '../../../scripts/paths';
import { layOutFlow } from '../../../webview/designer/picture/flow-layout';
import { layOutJob } from '../../../webview/designer/picture/job-layout';
import type { Box, Picture } from '../../../webview/designer/picture/picture';
import { dedent } from '../../support/folders';
import { Board, FLOW, JOB, SOURCES } from './board';

const BRANCHING = `${SOURCES}
  Split: { type: case, from: Customers, cases: { Low: id < 9 } }
  Named: { type: query, from: Split.low, join: [{ left: Countries, on: code = country_code }], select: { id, label: Countries.name } }
  Rest: { type: query, from: Split.otherwise, select: { id, label: name } }
  All: { type: merge, from: [Named, Rest] }
  Load: { type: target, from: All, file: out.csv }`;

const NESTED = dedent(`
  steps:
    - if: 1 = 1
      then: { run: A }
    - try:
        - parallel: [{ run: B }, { steps: [{ run: Gone }, { script: print(1); }] }]
      catch: [{ errors: audit, do: [{ while: false, do: [{ run: A }] }] }]`);

function warehouse() {
  const { sources } = loadProject(join(ROOT, 'examples', 'warehouse'));
  return new Drafts(sources.files.map((file) => [file, sources.text(file)]));
}

describe('the diagram', () => {
  it('has a port for each output, and a link for each that is read', () => {
    const { nodes, links } = new Board(BRANCHING).flow;
    assert.deepEqual(
      nodes.map(({ name, outputs }) => `${name}: ${outputs.map(({ link }) => link).join(' ')}`),
      [
        'Customers: Customers',
        'Countries: Countries',
        'Split: Split.Low Split.otherwise',
        'Named: Named',
        'Rest: Rest',
        'All: All',
        'Load: ',
      ],
    );
    assert.deepEqual(
      links.map(({ output, path, role }) => [output.link, output.width, path[1], role].join()),
      [
        'Customers,3,Split,',
        'Split.Low,3,Named,',
        'Countries,2,Named,left join',
        'Split.otherwise,3,Rest,',
        'Named,2,All,',
        'Rest,2,All,',
        'All,2,Load,',
      ],
    );
  });

  it('puts each problem on its node, and leaves the input of an unknown step open', () => {
    const { nodes, problems } = new Board(
      `colour: red\n${SOURCES}  Q: { type: query, from: Gone }\n  R: { type: sortt, from: Q }`,
    ).flow;
    assert.deepEqual(
      nodes.map((node) => [node.problems.length, node.inputs[0]?.isOpen]),
      [
        [0, undefined],
        [0, undefined],
        [1, true],
        [1, false],
      ],
    );
    assert.match(problems[0].message, /no key 'colour'/);
  });

  it('shows the steps of a file whose YAML is broken', () => {
    const { isWellFormed, nodes, links } = new Board(
      `${SOURCES}  Q:\n    type: query\n    from: Customers\n    where: "id >`,
    ).flow;
    assert.deepEqual([isWellFormed, nodes.length, links.length], [false, 3, 1]);
  });

  it("nests a job's steps as its text does", () => {
    const shape = ({ label, steps }: Lane): string =>
      `${label}(${steps.map(({ name, problems, lanes }) => name + '!'.repeat(problems.length) + lanes.map(shape).join('')).join(' ')})`;
    assert.equal(
      shape(new Board(NESTED, JOB).job.lane),
      'steps(Ifthen(A)else() Trytry(Parallelparallel(B Stepssteps(Gone! Script)))catch audit(Whiledo(A))finally())',
    );
  });

  it('is drawn, with every form, for each prefix of a file', async () => {
    for (const [file, text] of [
      [FLOW, BRANCHING],
      [JOB, NESTED],
    ]) {
      const board = new Board('', file);
      for (let end = 0; end <= text.length; end++) {
        board.drafts.set(file, text.slice(0, end));
        const { problems } = diagramOf(board.drafts, file)!;
        const { boxes } = file === JOB ? layOutJob(board.job.lane) : await layOutFlow(board.flow);
        const last = boxes.at(-1)?.node;
        assert.ok(propertiesOf(board.drafts, file, last?.path ?? [], last?.problems ?? problems), text.slice(0, end));
      }
    }
  });

  it('is laid out from left to right, with no step over another', async () => {
    const drafts = warehouse();
    drafts.set(JOB, NESTED);
    const isInside = (a: Box, b: Box) =>
      a.x > b.x && a.y > b.y && a.x + a.width < b.x + b.width && a.y + a.height < b.y + b.height;
    const isApart = (a: Box, b: Box) => a.x + a.width < b.x || a.y + a.height < b.y;
    const pictures: Picture[] = [await layOutFlow(new Board(BRANCHING).flow)];
    for (const diagram of drafts.sources.files.map((file) => diagramOf(drafts, file))) {
      if (diagram?.kind === 'flow') pictures.push(await layOutFlow(diagram));
      if (diagram?.kind === 'job') pictures.push(layOutJob(diagram.lane));
    }
    assert.ok(pictures.length > 10);
    for (const { boxes, wires } of pictures) {
      for (const [at, a] of boxes.entries())
        for (const b of boxes.slice(at + 1))
          assert.ok(isApart(a, b) || isApart(b, a) || (a.isFrame && isInside(b, a)), `${a.node.id} ${b.node.id}`);
      for (const { link, points } of wires) assert.ok(!link || points[0].x < points.at(-1)!.x);
    }
  });
});

describe("a column's path", () => {
  const pathOf = (link: string, column: string) =>
    columnPath(new Board(BRANCHING).drafts, FLOW, link, column)
      .map((each) => `${each.link}>${each.reader} ${each.columns}`)
      .sort();

  it('leads back to all that it is made of', () => {
    assert.deepEqual(pathOf('All', 'label'), [
      'All>Load label',
      'Countries>Named name',
      'Customers>Split name',
      'Named>All label',
      'Rest>All label',
      'Split.otherwise>Rest name',
    ]);
  });

  it('leads on only as far as its value goes', () => {
    assert.deepEqual(pathOf('Countries', 'code'), ['Countries>Named code']);
    assert.deepEqual(pathOf('Split.otherwise', 'id'), [
      'All>Load id',
      'Customers>Split id',
      'Rest>All id',
      'Split.otherwise>Rest id',
    ]);
  });
});

describe('the icons of steps', () => {
  it('are all in the sprites that an SVG file takes them from, which lack some of the font', () => {
    const sprites = readFileSync(require.resolve('@vscode/codicons/dist/codicon.svg'), 'utf8');
    const icons = [
      ...[...STEP_TYPES, ...Object.values(JOB_STEP_LOOKS)].map(({ icon }) => icon),
      ...Object.values({ ...KIND_ICONS, ...END_ICONS }),
    ];
    assert.deepEqual(
      icons.filter((icon) => !sprites.includes(` id="${icon}"`)),
      [],
    );
  });
});
