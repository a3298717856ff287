import assert from 'node:assert/strict';
import { diagramOf } from '../../../engine/designer/draw';
import { perform } from '../../../engine/designer/gestures';
import type { Gesture } from '../../../engine/designer/gestures/gesture';
import { Refusal, textsAfter } from '../../../engine/editor/changes';
import { Drafts } from '../../../engine/editor/drafts';
import { dedent } from '../../support/folders';
import { BASE_FILES } from '../../support/sandbox';

export const FLOW = 'Flow.dataflow.yaml';
export const JOB = 'Job.job.yaml';

const AROUND = {
  ...BASE_FILES,
  'DWH.customer.table.yaml': 'keys: [id]\ncolumns: { id: int, name: varchar, country_code: varchar }',
  'DWH.country.table.yaml': 'keys: [code]\ncolumns: { code: varchar, name: varchar }',
  'DWH.report.table.yaml': 'columns: { id: int, CountryCode: varchar, total: int }',
  'Clean.container.yaml': 'inputs: { Rows: {} }\nsteps: { Same: { type: query, from: Rows } }\noutputs: { Out: Same }',
  'A.dataflow.yaml': 'steps: {}',
  'B.dataflow.yaml': 'steps: {}',
};

export const SOURCES = `steps:
  Customers: { type: source, table: DWH.customer }
  Countries: { type: source, table: DWH.country }
`;

/** One file of a small project, and the gestures that are made in it. */
export class Board {
  readonly drafts: Drafts;

  constructor(
    text: string,
    readonly file = FLOW,
  ) {
    this.drafts = new Drafts(Object.entries({ ...AROUND, [file]: text }));
  }

  get text() {
    return this.drafts.text(this.file);
  }

  get flow() {
    const diagram = diagramOf(this.drafts, this.file);
    return diagram?.kind === 'flow' ? diagram : assert.fail('It is no flow.');
  }

  get job() {
    const diagram = diagramOf(this.drafts, this.file);
    return diagram?.kind === 'job' ? diagram : assert.fail('It is no job.');
  }

  do(gesture: Gesture) {
    const outcome = perform(this.drafts, this.file, gesture);
    for (const [file, text] of textsAfter(this.drafts, outcome.change)) this.drafts.set(file, text);
    return outcome;
  }

  refuses(gesture: Gesture, message: RegExp) {
    const before = this.text;
    assert.throws(
      () => this.do(gesture),
      (error) => error instanceof Refusal && message.test(error.message),
    );
    assert.equal(this.text, before);
  }
}

/** `diff` is the file with a `|` before each line that stays, a `-` before each that goes and a `+` before each that comes. */
export function changes(title: string, gestures: Gesture | Gesture[], diff: string, file = FLOW, head = '') {
  const lines = dedent(diff).trimEnd().split('\n');
  const side = (other: string) =>
    head + lines.flatMap((line) => (line.startsWith(other) ? [] : `${line.slice(1)}\n`)).join('');
  it(title, () => {
    for (const end of ['\n', '\r\n']) {
      const board = new Board(side('+').replaceAll('\n', end), file);
      for (const gesture of [gestures].flat()) board.do(gesture);
      assert.equal(board.text, side('-').replaceAll('\n', end));
    }
  });
}
