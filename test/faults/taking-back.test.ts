import assert from 'node:assert/strict';
import { CLI } from '../../scripts/paths';
import { rowline, start } from '../support/command-line';
import { tableFile } from '../support/flows';
import { Sandbox, table } from '../support/sandbox';

const PROJECT = {
  ...tableFile('t', 'id int'),
  'all.csv': 'id\n7\n',
  'last.csv': 'id\n7\n',
  'Flow.dataflow.yaml': `
    steps:
      Rows: { type: row_generation, count: 1 }
      New: { type: query, from: Rows, select: { id: 8 } }
      Load: { type: target, from: New, table: DWH.t }
      All: { type: target, from: New, file: all.csv, mode: append }
      Last: { type: target, from: New, file: last.csv }`,
};

function dying(project: Sandbox, script: string, env: NodeJS.ProcessEnv, ...flags: string[]) {
  const args = ['--require', require.resolve(script), CLI, 'run', 'Flow', ...flags];
  return start(process.execPath, args, project.folder, env).finished;
}

const temporariesOf = (project: Sandbox) => project.list('.').filter((file) => file.endsWith('.tmp'));

describe('a recovery that is killed while it takes back files', () => {
  it('leaves nothing behind, before whichever write it dies', async () => {
    for (let write = 1, isTakenBack = false; !isTakenBack; write++) {
      const project = new Sandbox(PROJECT);
      await dying(project, '../support/die-at-commit.cjs', { DIE: 'before' });
      assert.equal(project.read('all.csv'), 'id\n7\n8\n');
      await dying(project, './die-at-write.cjs', { DIE_AT: String(write) }, '--recover');
      isTakenBack = temporariesOf(project).length === 0;

      const { status, stderr } = await rowline(project.folder, 'run', 'Flow', '--recover');
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        [await project.query('select id from t'), project.read('all.csv'), project.read('last.csv')],
        [table('8'), 'id\n7\n8\n', 'id\n8\n'],
      );
      assert.deepEqual(temporariesOf(project), [], `Killed before write ${write}`);
    }
  }).timeout(300_000);
});
