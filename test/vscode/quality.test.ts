import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { example } from '../support/examples';
import { useWindow } from './window';

describe('data quality in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, openFile, pick, screenshot, toast, webview } = useWindow((made) => (page = made));
  const lens = (title: string) => page.locator('.codelens-decoration a', { hasText: title }).first();
  const confirm = () => page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

  it('opens the rows behind a figure, compares keys, and accepts a rule', async () => {
    const project = example('quality');
    await project.run('Load_And_Score');
    await open(project);
    await openFile('Load_Orders.dataflow.yaml');
    await lens('View Data').click();
    const data = await webview('.pane');
    await page
      .getByRole('button', { name: /^Maximize Panel/ })
      .or(page.getByRole('checkbox', { name: /^Maximize Panel/ }))
      .click();
    const profile = data.getByRole('tab', { name: 'Profile' });
    await profile.click();
    await data.getByText(/card_expiry: .* spreadsheet/).waitFor();
    await data.getByLabel('customer_id', { exact: true }).check();
    await data.getByRole('button', { name: 'Overlap…' }).click();
    await pick('DWH.person');
    await pick('id');
    await data.getByRole('button', { name: 'only here: 1 key in 1 row' }).waitFor();
    await screenshot('a profile');

    await data.getByRole('button', { name: 'Show Rows' }).last().click();
    await data.getByText('filtered from 6').waitFor();
    await data.getByRole('gridcell', { name: 'Mrz 28' }).waitFor();
    assert.equal(await data.getByRole('gridcell', { name: '03/27' }).count(), 0);
    await screenshot('the rows behind a figure');

    await profile.click();
    await data.getByRole('button', { name: 'Propose Rules' }).click();
    await pick('Delivered_Id_Unique');
    await confirm();
    await eventually(() => project.has('quality/Delivered_Id_Unique.rule.yaml'));
  });

  it('tries a rule, and drills from a tile to failed rows, which export', async () => {
    const project = example('quality');
    await project.run('Load_And_Score');
    await project.run('Load_Orders');
    await open(project);
    await openFile('Card_Expiry.rule.yaml');
    await lens('Try').click();
    await page.getByText('$Expiry, varchar').waitFor();
    await page.keyboard.type('Nov 14\n');
    await toast('(Nov 14) fails Card_Expiry.').waitFor();

    await openFile('Sales.scorecard.yaml');
    await lens('Show').click();
    const view = await webview('.scorecards');
    await view.getByRole('button', { name: 'Score Now' }).click();
    await view
      .getByRole('region', { name: 'Orders' })
      .getByRole('button', { name: /conformity.*6\.66/ })
      .click();
    await view.getByRole('button', { name: 'Card_Expiry' }).click();
    await view.getByRole('cell', { name: 'Nov 26' }).waitFor();
    await screenshot('a scorecard');
    await view.getByRole('button', { name: 'Export' }).click();
    await confirm();
    await toast('Exported 2 rows').waitFor();
    assert.match(project.read('Card_Expiry_Orders.csv'), /^102,.*Nov 26.*\r?\n104,/m);
  });
});
