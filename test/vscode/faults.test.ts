import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { recentRuns } from '../../engine/workspace/history';
import { eventually } from '../support/command-line';
import { Sandbox, table } from '../support/sandbox';
import { SLOW_LOAD } from '../support/slow-load';
import { useWindow } from './window';

describe('a fault in VS Code', function () {
  this.timeout(600_000);
  const { open, openFile, palette, processes, webview } = useWindow((made) => (page = made));
  let page: Page;

  it('is outlived: a language server that crashes, and then the window that closes in mid-run', async () => {
    const project = new Sandbox(SLOW_LOAD);
    await project.run('Slow', { set: [['Rows', '2']] });
    await open(project);
    await openFile('Slow.dataflow.yaml');
    await palette('Rowline: Open Diagram');
    const diagram = await webview('.canvas');
    await diagram.getByRole('option', { name: 'Few', exact: true }).waitFor();

    for (const server of processes(/language-server\.js/)) process.kill(server, 'SIGKILL');
    project.write({ 'Slow.dataflow.yaml': SLOW_LOAD['Slow.dataflow.yaml'].replaceAll('Few', 'Some') });
    await diagram.getByRole('option', { name: 'Some', exact: true }).waitFor();
    const [first] = processes(/language-server\.js/);
    await palette('Rowline: Restart Language Server');
    await eventually(() => processes(/language-server\.js/).some((pid) => pid !== first), 'another server');

    await palette('Rowline: Execute');
    await eventually(() => project.list('out').length > 1, 'the temporary file');
    await page.goto('about:blank');
    await eventually(() => recentRuns(project.folder, { limit: 1 })[0].status === 'cancelled');
    assert.deepEqual([await project.query('from t'), project.list('out')], [table('0', '1'), ['t.csv']]);
    await project.run('Slow', { recover: true, set: [['Rows', '1']] });
    assert.deepEqual(await project.query('from t'), table('0'));
  });
});
