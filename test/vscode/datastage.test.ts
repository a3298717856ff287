import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { design, exportOf, FILE, reading, writing } from '../support/dsx';
import { Sandbox } from '../support/sandbox';
import { useWindow } from './window';

describe('Import from DataStage in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, openFile, palette, screenshot, toast, webview } = useWindow((made) => (page = made));

  it('writes a project, asks before it replaces a file, and draws a stage that is not translated', async () => {
    const job = design('Scores', { In: FILE, Java: { StageType: 'JavaStagePX' }, Out: FILE }, [
      reading('In', 'Java', 'id int'),
      writing('Java', 'Out', 'score int'),
    ]);
    const project = new Sandbox({ 'scores.dsx': Buffer.from(exportOf(job)) });
    await open(project);
    await palette('Rowline: Import from DataStage');
    for (const [title, path] of [
      ['The exports from DataStage', join(project.folder, 'scores.dsx')],
      ['The folder for the new project', project.folder],
    ]) {
      const dialog = page.locator('.quick-input-widget', { hasText: title });
      await dialog.locator('.quick-input-list .monaco-list-row').first().waitFor();
      await dialog.locator('input[type=text]').fill(path);
      await page.waitForTimeout(1000);
      await dialog.getByRole('button', { name: /^(Import|Make Project Here)$/ }).click();
    }
    await page.getByRole('button', { name: 'Replace', exact: true }).click();
    await toast('Imported 1 job.').waitFor();
    await screenshot('an import report');
    assert.match(project.read('import-report.md'), /Java is not translated/);

    await openFile('Scores.dataflow.yaml');
    await palette('Rowline: Open Diagram');
    await (await webview('.canvas')).getByRole('option', { name: 'Java', exact: true }).click();
    await screenshot('an imported job');
  });
});
