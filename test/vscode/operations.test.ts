import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually, rowline } from '../support/command-line';
import { example } from '../support/examples';
import { commitAll } from '../support/git';
import { useWindow } from './window';

describe('tests, runs, lineage and changes in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, openFile, palette, pick, screenshot, toast, webview } = useWindow((made) => (page = made));

  it('runs and debugs tests in the Testing view', async () => {
    const project = example('warehouse');
    const file = 'flows/Load_Customers.dataflow.yaml';
    await open(project.write({ [file]: project.read(file).replace('[city, segment]', '[segment]') }));
    await palette('Testing: Focus on Test Explorer View');
    await page.getByRole('treeitem', { name: /rowline's tést/i }).click();
    await palette('Test: Run All Tests');
    await page.getByText('4/5').waitFor();
    await page.getByText('DWH.dim_customer has other rows than expected').first().waitFor();
    await screenshot('a failed test');

    await openFile('Load_Customers.dataflow.yaml');
    await page
      .locator('.view-line', { hasText: 'Staged:' })
      .first()
      .click({ position: { x: 40, y: 8 } });
    await page.keyboard.press('F9');
    await page.locator('.codicon-debug-breakpoint').first().waitFor();
    const item = page.getByRole('treeitem', { name: /^Second_Day/ }).first();
    await item.hover();
    await item.getByRole('button', { name: 'Debug Test' }).click();
    await page.getByRole('treeitem', { name: /city.*Bradford/ }).waitFor();
    assert.ok(!project.has('warehouse.duckdb'));
  });

  it('makes a test from View Data, and shows the dashboard', async () => {
    const project = example('warehouse');
    await project.run('Initial_Load');
    await open(project);
    await openFile('Load_Products.dataflow.yaml');
    await page.locator('.codelens-decoration a', { hasText: 'View Data' }).first().click();
    const data = await webview('.pane');
    await data.getByRole('gridcell', { name: 'P-100' }).first().waitFor();
    await data.getByLabel('Create Test').click();
    await page.getByText('The rows go into its file').waitFor();
    await page.keyboard.press('Enter');
    await page.getByRole('tab', { name: /Load_Products_\w+.test.yaml/ }).waitFor();
    await screenshot('a new test');
    await eventually(async () =>
      /^pass Load_Products/.test((await rowline(project.folder, 'test', 'Load_Products')).stdout),
    );

    await palette('Rowline: Show Dashboard');
    const dashboard = await webview('.dashboard');
    await dashboard.getByText('Something_Sold').click();
    await dashboard.getByRole('cell', { name: '1010' }).waitFor();
  });

  it('draws lineage and impact, and copies an execution command', async () => {
    await open(example('warehouse'));
    await palette('Rowline: Show Lineage');
    await page.getByPlaceholder('Column').fill('fact_sale.amount');
    await pick('DWH.fact_sale.amount');
    const graph = await webview('.lineage');
    await graph.getByRole('button', { name: 'Load_Sales.Facts.amount' }).waitFor();
    await screenshot('lineage');
    await graph.getByRole('button', { name: 'DWH.stage.sale.quantity' }).click();
    await graph.getByRole('tab', { name: 'Impact' }).click();
    await graph.getByRole('button', { name: 'DWH.fact_sale.quantity' }).waitFor();
    await screenshot('impact');

    await openFile('Delta_Load.job.yaml');
    await palette('Rowline: Export Execution Command');
    await pick('sh');
    await toast('rowline run Delta_Load --project').waitFor();
  });

  it('colours what has changed since a revision', async () => {
    const project = example('warehouse');
    const file = 'flows/Load_Customers.dataflow.yaml';
    commitAll(project.folder);
    const sorted = '  Sorted: { type: sort, from: Staged, order_by: changed_at }\n  Versions:';
    await open(
      project.write({
        [file]: project
          .read(file)
          .replace('from: Staged', 'from: Sorted')
          .replace('  Versions:', sorted)
          .replace('[city, segment]', '[city]'),
      }),
    );
    await openFile('Load_Customers.dataflow.yaml');
    await palette('Rowline: Compare with Revision');
    await page.getByText('A branch, a tag or a commit').waitFor();
    await page.keyboard.press('Enter');
    const diagram = await webview('.step.is-added');
    const names = (look: string) => diagram.locator(`.step.${look} .name`).allInnerTexts();
    assert.deepEqual([await names('is-added'), await names('is-altered')], [['Sorted'], ['Versions']]);
    await screenshot('a comparison');
    await diagram.getByText('End the comparison').click();
    await diagram.locator('.step.is-added').waitFor({ state: 'detached' });
  });
});
