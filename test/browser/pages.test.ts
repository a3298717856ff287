import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { CLI } from '../../scripts/paths';
import { screenshotPath } from '../support/browser';
import { eventually, rowline, start } from '../support/command-line';
import { example } from '../support/examples';
import type { Sandbox } from '../support/sandbox';
import { useServedPage } from './served';

const ODD = `</script><img src=x onerror="document.title='broken'"> & "so"`;

describe('the warehouse example in a browser', function () {
  this.timeout(180_000);
  let project: Sandbox, page: Page;
  async function prepare() {
    project = example('warehouse').write({
      'Odd.job.yaml': JSON.stringify({
        description: ODD,
        variables: { $g_Text: 'varchar' },
        steps: [{ description: ODD, script: 'print($g_Text); sleep(100000);' }],
      }),
    });
    await project.failure('Delta_Load');
    await project.run('Initial_Load', { set: [['g_Until', '2025-03-01']] });
    await project.run('Delta_Load');
    return project;
  }
  const { logIn, shoot } = useServedPage(prepare, (made) => (page = made));

  it('has a dashboard that asks for the token, drills to failed rows, and aborts a run', async () => {
    await logIn();
    await page.getByRole('button', { name: 'Show run 2' }).click();
    const run = page.getByRole('region', { name: 'Run 2' });
    await run.getByText('Known_Product').click();
    await run.getByRole('cell', { name: '1005' }).waitFor();
    await run.getByRole('group', { name: 'Timeline' }).getByText('Load_Customers').waitFor();
    assert.equal(await page.getByRole('figure', { name: 'Duration' }).locator('rect.succeeded').count(), 2);
    await shoot('the dashboard');

    const odd = start(process.execPath, [CLI, 'run', 'Odd', '--set', `g_Text=${ODD}`], project.folder);
    try {
      await page.getByRole('button', { name: 'Show run 4' }).click();
      await page.getByRole('cell', { name: ODD }).waitFor();
      await page.getByRole('button', { name: 'Abort…' }).click();
      await page.getByRole('button', { name: 'Yes, abort this run' }).click();
      assert.match((await odd.finished).stderr, /Odd was cancelled/);
    } finally {
      odd.child.kill('SIGKILL');
    }
  });

  it('has a site with diagrams, mappings, lineage and a search, which prints', async () => {
    assert.equal((await rowline(project.folder, 'docs', '--out', 'site')).status, 0);
    const site = (name: string) => pathToFileURL(join(project.folder, 'site', name)).href;
    await page.goto(site('index.html'));
    await page.getByRole('cell', { name: ODD }).waitFor();
    await page.getByLabel('Search').fill('with_store');
    await page.getByRole('list', { name: 'Found' }).getByRole('link', { name: 'Load_Sales' }).click();
    await page.locator('figure svg').getByText('With_Customer').last().waitFor();
    await shoot('a page of the site');
    await page
      .getByRole('row', { name: /quantity \* price/ })
      .getByRole('link', { name: 'amount' })
      .click();
    await page.getByRole('button', { name: '[$$Inbox]/sales_*.csv.price' }).waitFor();
    await shoot('lineage in the site');

    await page.goto(site('tables.html'));
    assert.match(
      await page.getByRole('row', { name: /^DWH.dim_product/ }).innerText(),
      /Load_Products.*Load_Sales.*Initial_Load/s,
    );
    await page.goto(site('all.html'));
    await eventually(
      async () => (await page.locator('figure > svg').count()) === (await page.locator('figure').count()),
    );
    assert.ok((await page.pdf({ path: screenshotPath('the site.pdf'), preferCSSPageSize: true })).length > 20_000);

    const sheet = (await new ExcelJS.Workbook().xlsx.readFile(join(project.folder, 'site', 'mappings.xlsx')))
      .worksheets[0];
    assert.ok(
      sheet
        .getSheetValues()
        .some((row) =>
          String(row).includes(
            'DWH.fact_sale,amount,DWH.stage.sale.quantity\nDWH.stage.sale.price,Facts: amount = quantity * price',
          ),
        ),
    );
    assert.match((await rowline(project.folder, 'docs', '--out', 'flows')).stderr, /flows has other files in it/);
  });
});

describe('the quality example in a browser', function () {
  this.timeout(180_000);
  let project: Sandbox, page: Page;
  async function prepare() {
    project = example('quality').write({
      'data/orders_1.csv': `id,customer_id,product,card_expiry\n1,1,Tea,<img src=x>\n2,1,Tea,=1+1\n`,
    });
    await project.run('Load_And_Score');
    await project.run('Load_Orders');
    return project;
  }
  const { logIn, shoot } = useServedPage(prepare, (made) => (page = made));

  it('drills from a tile to failed rows, which export', async () => {
    await logIn();
    await page.getByRole('link', { name: 'Scorecards' }).click();
    const tile = page.getByRole('region', { name: 'Orders', exact: true });
    await tile.getByRole('img', { name: /Delivery 1.*: 5\.00, Delivery 2.*: 8\.57, Delivery 3.*: 10\.00$/ }).waitFor();
    await page.getByRole('button', { name: 'Score Now' }).click();
    await tile.getByRole('button', { name: /conformity.* 0\.00/ }).click();
    await page.getByRole('button', { name: 'Card_Expiry' }).click();
    await page.getByRole('cell', { name: '<img src=x>' }).waitFor();
    await shoot('a served scorecard');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Export' }).click(),
    ]);
    assert.match(readFileSync(await download.path(), 'utf8'), /^1,1,Tea,<img src=x>,.*\r?\n2,1,Tea,'=1\+1,/m);
  });

  it('has its terms on the site', async () => {
    await rowline(project.folder, 'docs', '--out', 'site');
    await page.goto(pathToFileURL(join(project.folder, 'site', 'glossary-sales.html')).href);
    await shoot('a glossary on the site');
    await page.getByRole('link', { name: 'Known_Customer' }).first().click();
    await page.getByRole('link', { name: 'Customer', exact: true }).first().waitFor();
    await shoot('a rule on the site');
  });
});
