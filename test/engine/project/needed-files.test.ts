import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Project } from '../../../engine/project/project';
import { BASE_FILES } from '../../support/sandbox';

const copying = (table: string) => `steps:
  Rows: { type: source, file: in.csv, format: Row }
  Load: { type: target, from: Rows, table: ${table} }`;

describe('the check before a run', () => {
  it('parses no dataflow that the run has nothing to do with', () => {
    const project = new Project(
      Object.entries({
        ...BASE_FILES,
        'DWH.wanted.table.yaml': 'columns: { id: int }',
        'Row.format.yaml': 'columns: { id: int }',
        'Wanted.dataflow.yaml': copying('DWH.wanted'),
        'Other.dataflow.yaml': copying('DWH.wanted'),
      }),
    );
    const tree = mock.method(project.sources, 'tree');
    const needed = project.filesNeededBy(project.runnable('Wanted'));
    assert.deepEqual(project.diagnostics(needed), []);
    const parsed = [...new Set(tree.mock.calls.map((call) => call.arguments[0]))].sort();
    assert.deepEqual(parsed, [
      'DWH.datastore.yaml',
      'DWH.wanted.table.yaml',
      'Row.format.yaml',
      'Wanted.dataflow.yaml',
      'rowline.yaml',
    ]);
  });
});
