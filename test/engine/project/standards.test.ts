import assert from 'node:assert/strict';
import { fixesFor } from '../../../engine/editor/actions';
import { textsAfter } from '../../../engine/editor/changes';
import { Drafts } from '../../../engine/editor/drafts';
import { rename } from '../../../engine/editor/rename';

const FILES = {
  'Load.job.yaml':
    'variables: { $day: { type: int, default: 1 } }\nsteps: [{ run: Copy }]\nschedules: { Daily: { cron: 0 1 * * *, set: { $day: 2 } } }',
  'Copy.dataflow.yaml':
    'steps:\n  Rows: { type: row_generation }\n  Days: { type: query, from: Rows, select: { day: $day, one: 1 } }',
  'Copies.test.yaml': 'run: Load\nset: { $day: 3 }\nexpect:\n  links:\n    Copy.Days: |\n      one, day\n      1, 3\n',
};
const draftsOf = (standards: string, more = {}) =>
  new Drafts(Object.entries({ 'rowline.yaml': `version: 1\nstandards: ${standards}`, ...FILES, ...more }));
const problemsOf = (drafts: Drafts) =>
  drafts.project.diagnostics().map(({ severity, message }) => `${severity}: ${message}`);

describe('standards', () => {
  it('are met by the fixes that they offer, in tests and schedules too', () => {
    const drafts = draftsOf('{ preset: data_services, steps: { query: Qry_* } }');
    assert.deepEqual(problemsOf(drafts), [
      "warning: The dataflow 'Copy' does not fit the pattern DF_*.",
      "warning: The step 'Days' does not fit the pattern Qry_*.",
      "warning: The job 'Load' does not fit the pattern Job_*.",
      "warning: The variable '$day' does not fit the pattern $g_*.",
    ]);
    for (let round = 0; round < 4; round++) {
      const [fix] = fixesFor(drafts, drafts.project.diagnostics()[0]);
      for (const [file, text] of textsAfter(drafts, 'change' in fix ? fix.change : assert.fail(fix.refusal)))
        drafts.set(file, text);
    }
    assert.deepEqual(problemsOf(drafts), []);
    assert.match(drafts.text('Copies.test.yaml'), /^run: Job_Load\nset: { \$g_day: 3 }.*DF_Copy.Qry_Days: /s);
  });

  it('know the parts of a name in DataStage, and offer each prefix of a type', () => {
    const drafts = draftsOf('{ preset: datastage }', {
      'Px_Erp_Dwh_Sales_Load.dataflow.yaml': 'steps: { Gen_One: { type: row_generation } }',
    });
    assert.deepEqual(drafts.project.diagnostics(['Px_Erp_Dwh_Sales_Load.dataflow.yaml']), []);
    const titles = drafts.project.diagnostics(['Copy.dataflow.yaml']).map((each) =>
      fixesFor(drafts, each)
        .map(({ title }) => title.slice(10))
        .join(' '),
    );
    assert.deepEqual(titles, ['', "'Gen_Rows'", "'Qry_Days' 'Jn_Days' 'Agg_Days' 'Flt_Days' 'Cpy_Days'"]);
  });

  it('warn of hosts and paths, with the severity that is set', () => {
    const files = {
      'A.datastore.yaml': '{ type: postgres, host: db.example.com, database: d, user: u }',
      'B.datastore.yaml': '{ type: postgres, host: localhost, database: d, user: u }',
      'C.datastore.yaml': "{ type: duckdb, path: 'C:\\dwh.duckdb' }",
    };
    const codes = (severity: string) =>
      draftsOf(`{ severity: ${severity} }`, files)
        .project.diagnostics()
        .map((each) => `${each.severity} ${each.code}`);
    assert.deepEqual(codes('{}'), ['warning hard-coded-host', 'warning absolute-path']);
    assert.deepEqual(codes('{ hard-coded-host: error, absolute-path: off }'), ['error hard-coded-host']);
    assert.ok(codes('{ cycle: off }').includes('error unknown-key'));
  });
});

describe('a rename', () => {
  it("reaches a column in a test's CSV", () => {
    const drafts = draftsOf('{}');
    const change = rename(drafts, 'Copy.dataflow.yaml', FILES['Copy.dataflow.yaml'].indexOf('day:'), 'today');
    assert.match(new Map(textsAfter(drafts, change)).get('Copies.test.yaml') ?? '', /\n {6}one, today\n/);
  });
});
