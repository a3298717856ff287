import assert from 'node:assert/strict';
import { CLI } from '../../scripts/paths';
import { start } from '../support/command-line';
import { tableFile } from '../support/flows';
import { Sandbox, table } from '../support/sandbox';

describe('a power cut right after a commit', () => {
  it('leaves enough on the disk for a recovery to skip the dataflow', async () => {
    const project = new Sandbox({
      ...tableFile('t', 'n int'),
      'Job.job.yaml': 'steps: [{ run: Flow }]',
      'Flow.dataflow.yaml': `
        steps:
          Row: { type: row_generation }
          One: { type: query, from: Row, select: { n: 1 } }
          Load: { type: target, from: One, table: DWH.t }`,
    });
    const args = ['--require', require.resolve('./lose-power.cjs'), CLI, 'run', 'Job'];
    assert.notEqual((await start(process.execPath, args, project.folder).finished).status, 0);
    assert.match((await project.run('Job', { recover: true })).texts('note').join(), /Flow had finished/);
    assert.deepEqual(await project.query('select n from t'), table('1'));
  });
});
