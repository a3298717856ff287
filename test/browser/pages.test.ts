import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { CLI } from '../../scripts/paths';
import { browserFor, screenshotPath } from '../support/browser';
import { eventually, rowline, start } from '../support/command-line';
import { example } from '../support/examples';
import type { Sandbox } from '../support/sandbox';

const TOKEN = 'sixteen letters and more';
const ODD = `</script><img src=x onerror="document.title='broken'"> & "so"`;

describe('the warehouse example in a browser', function () {
  this.timeout(180_000);
  let project: Sandbox, server: ReturnType<typeof start>, browser: Browser, page: Page;
  const faults: string[] = [];
  const shoot = (name: string) => page.screenshot({ path: screenshotPath(`${name}.png`), fullPage: true });

  before(async function () {
    const { inNetwork, launchBeside } = browserFor(this);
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
    const [program, ...args] = [...inNetwork, process.execPath, CLI, 'serve', '--port', '0', '--no-schedules'];
    server = start(program, args, project.folder, { ROWLINE_SERVE_TOKEN: TOKEN });
    await eventually(() => server.output.stdout.includes('\n'));
    browser = await launchBeside(server.child);
    page = await browser.newPage({ viewport: { width: 1300, height: 900 } });
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  });
  afterEach(async () => assert.deepEqual([...faults.splice(0), await page.locator('img').count()], [0]));
  after(async () => {
    await browser?.close();
    server?.child.kill('SIGKILL');
  });

  it('has a dashboard that asks for the token, drills to failed rows, and aborts a run', async () => {
    await page.goto(server.output.stdout.trim());
    await page.getByLabel("The server's token").fill(TOKEN);
    await page.keyboard.press('Enter');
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
