import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { example } from '../support/examples';
import { Sandbox } from '../support/sandbox';
import { SHOP } from '../support/vaults';
import { useWindow } from './window';

describe('a vault in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, openFile, palette, screenshot, toast, webview } = useWindow((made) => (page = made));

  it('is drawn, changed in a form, and generated, and asks before it replaces an edit', async () => {
    const project = new Sandbox(SHOP);
    await open(project);
    await openFile('Shop.vault.yaml');
    await palette('Rowline: Open Diagram');
    const model = await webview('.canvas');
    await model.getByRole('option', { name: 'Belonging' }).click();
    await model.getByRole('region', { name: 'Properties' }).getByText('Belonging').waitFor();
    await model.getByRole('button', { name: 'Generate' }).click();
    await toast('Its job is Load_Shop').waitFor();
    await screenshot('a small vault');

    const file = 'Shop/hubs/Load_Hub_Club.dataflow.yaml';
    project.write({ [file]: Buffer.from(`${project.read(file)}# mine\n`) });
    project.write({
      'Shop.vault.yaml': SHOP['Shop.vault.yaml'].replace('{ club: varchar(9) }', '{ club: varchar(12) }'),
    });
    await page.waitForTimeout(2000);
    await model.getByRole('button', { name: 'Generate' }).click();
    await page.getByRole('button', { name: 'Replace Them' }).click();
    await eventually(() => project.read(file).includes('varchar(12)'));
    assert.ok(!project.read(file).includes('# mine'));
  });

  it("draws Willibald's model", async () => {
    await open(example('willibald-vault'));
    await openFile('Raw.vault.yaml');
    await palette('Rowline: Open Diagram');
    const model = await webview('.canvas');
    await eventually(async () => (await model.locator('.step.is-hub').count()) === 9);
    await screenshot('a vault');
  });
});
