import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { inputFiles } from '../support/flows';
import { Sandbox } from '../support/sandbox';
import { SLOW_LOAD } from '../support/slow-load';
import { useWindow } from './window';

describe('View Data in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, pick, screenshot, toast, webview } = useWindow((made) => (page = made));
  const lens = (at: number) => page.locator('.codelens-decoration a', { hasText: 'View Data' }).nth(at);

  it('asks for a parameter once, and sorts, filters, pages, copies, exports and profiles all rows', async () => {
    const sandbox = new Sandbox({
      'Flow.dataflow.yaml': `
        parameters: { $p_Rows: int }
        steps:
          Rows: { type: row_generation, count: $p_Rows, cycle: { word: [=a, b] } }
          Wide: { type: query, from: Rows, add: { wide: DI_ROW_ID + 9007199254740993 } }`,
    });
    await open(sandbox);
    await page.getByRole('treeitem', { name: 'Flow.dataflow.yaml' }).dblclick();
    await lens(1).click();
    const data = await webview('.settings');
    const cell = (name: string) => data.getByRole('gridcell', { name, exact: true }).first();
    await data.getByLabel('$p_Rows').fill('50000');
    await data.getByRole('button', { name: 'Show Rows' }).click();
    await cell('9007199254740993').waitFor();
    assert.ok((await data.getByRole('row').count()) < 40);

    await data.getByRole('button', { name: 'Last Page' }).click();
    await data.getByText('49,001–50,000 of 50,000').waitFor();
    await data.getByLabel('Filter word').fill('A');
    await page.keyboard.press('Enter');
    await data.getByText('of 25,000, filtered from 50,000').waitFor();
    for (const order of ['ascending', 'descending']) {
      await data.getByRole('button', { name: /^DI_ROW_ID/ }).click();
      await data.getByRole('img', { name: order }).waitFor();
    }
    await cell('49998').click();
    await page.keyboard.press('Shift+ArrowRight');
    await page.keyboard.press('Control+C');
    await eventually(async () => (await page.evaluate(() => navigator.clipboard.readText())) === "49998\t'=a");

    await data.getByRole('button', { name: 'Export' }).click();
    await pick('CSV');
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await toast('Exported 25,000 rows').waitFor();
    assert.ok(sandbox.read('Flow_Wide.csv').startsWith('DI_ROW_ID,word,wide\n49998,=a,9007199254790991\n'));

    await data.getByRole('button', { name: 'View Another Beside It' }).click();
    await pick('Flow.Rows');
    const beside = data.getByRole('region', { name: 'Flow.Rows' });
    await beside.getByRole('tab', { name: 'Profile' }).click();
    await beside.getByRole('row', { name: /^word/ }).getByText('×25,000').first().waitFor();
    await screenshot('two links side by side');
  });

  it("shows a file's good and bad rows side by side", async () => {
    await open(
      new Sandbox({
        ...inputFiles({ Orders: ['id int', '1', 'two', '3'] }),
        'Flow.dataflow.yaml': 'steps: { Orders: { type: source, file: Orders.csv, format: Orders } }',
      }),
    );
    await page.getByRole('treeitem', { name: 'Orders.format.yaml' }).dblclick();
    await lens(0).click();
    const data = await webview('.pane');
    await data.getByRole('button', { name: 'Show the good and the bad rows' }).click();
    await data.getByRole('region', { name: 'good rows' }).getByText('2 rows').waitFor();
    await data.getByRole('region', { name: 'bad rows' }).getByText('1 row', { exact: true }).waitFor();
  });

  it('is cancelled with its button', async () => {
    await open(new Sandbox(SLOW_LOAD));
    await page.getByRole('treeitem', { name: 'Slow.dataflow.yaml' }).dblclick();
    await lens(1).click();
    const data = await webview('.pane');
    await data.getByRole('button', { name: 'Cancel' }).click();
    await data.getByText('Cancelled.').waitFor();
  });
});
