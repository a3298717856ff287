import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { Sandbox, table } from '../support/sandbox';
import { useWindow } from './window';

const PROJECT = {
  'customers.csv': 'id,surname,city\n1,okafor,Leeds\n2,,York\n',
  'Customer.format.yaml':
    'columns:\n  id: { type: int, nullable: false }\n  surname: varchar(50)\n  city: varchar(30)\n',
  'DWH.customer.table.yaml': 'create: true\ncolumns: { id: int, surname: varchar(50), town: varchar(30) }\n',
  'Nightly.job.yaml': 'steps:\n  - run: Load\n',
  'Load.dataflow.yaml': `
    steps:
      Customers: { type: source, file: customers.csv, format: Customer }
      Load: { type: target, from: Known, table: DWH.customer }
      Known:
        type: query
        from: Customers
        select:
          id:
          surname:
          town: upper(city)`,
};

describe('editing in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { insist, open, palette, screenshot, toast } = useWindow((made) => (page = made));

  const lens = (title: string) => page.locator('.codelens-decoration a', { hasText: title });
  const edit = async (sandbox: Sandbox) => {
    await open(sandbox);
    await page.getByRole('treeitem', { name: 'Load.dataflow.yaml' }).dblclick();
    await lens('1 usage').waitFor();
    await page.keyboard.press('Control+End');
  };
  const word = (text: string) => page.locator('.view-lines').getByText(text, { exact: true }).last();

  it('completes a column, follows it to its format, renames it there, and validates all', async () => {
    const sandbox = new Sandbox(PROJECT);
    await edit(sandbox);
    await page.keyboard.insertText('    where: ');
    await page.keyboard.type('sur');
    const suggestion = page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'surname' });
    await suggestion.getByText('varchar(50)').waitFor();
    await screenshot('completion');
    await page.keyboard.press('Enter');
    await page.keyboard.insertText(' is not null');
    await word('surname').click();

    await page.keyboard.press('F12');
    await page.locator('.tab.active', { hasText: 'Customer.format.yaml' }).waitFor();
    await page.getByText('Ln 3, Col 3').waitFor();
    await page.keyboard.press('F2');
    await page.locator('.rename-box input:focus').waitFor();
    await page.keyboard.type('last_name\n');
    await eventually(() => sandbox.read('Load.dataflow.yaml').includes('where: last_name is not null'));
    assert.match(sandbox.read('Load.dataflow.yaml'), /surname: last_name/);

    await palette('Rowline: Validate All');
    await toast('No problems in 6 files').waitFor();
    await page.locator('.tab', { hasText: 'Load.dataflow.yaml' }).click();
    await lens('Execute').click();
    await toast('Load succeeded').waitFor();
    assert.deepEqual(await sandbox.query('from customer'), table('1,okafor,LEEDS'));
  });

  it('renames an object with its file, and a file with its users', async () => {
    const sandbox = new Sandbox(PROJECT);
    await edit(sandbox);
    await word('DWH').click();
    await page.keyboard.press('F2');
    await page.locator('.rename-box input:focus').waitFor();
    await page.keyboard.type('Mart\n');
    await eventually(() => sandbox.has('Mart.datastore.yaml') && sandbox.has('Mart.customer.table.yaml'));
    await word('Mart').waitFor();

    await page.getByRole('treeitem', { name: 'Mart.datastore.yaml' }).click();
    await page.keyboard.press('F2');
    await page.locator('.explorer-viewlet input:focus').fill('Lake.datastore.yaml');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'OK' }).click();
    await page.getByRole('treeitem', { name: 'Lake.datastore.yaml' }).waitFor();
    await eventually(() => sandbox.has('Lake.customer.table.yaml'));
    await palette('Rowline: Validate All');
    await toast('No problems in 6 files').waitFor();
  });

  it('adds a step from a snippet, and extracts it into a container', async () => {
    const sandbox = new Sandbox(PROJECT);
    await edit(sandbox);
    const choose = async (typed: string, label: string) => {
      await page.keyboard.type(typed);
      await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: label }).waitFor();
      await page.keyboard.press('Enter');
    };
    await page.keyboard.insertText('  ');
    await choose('peek', 'new step');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+S');
    await eventually(() => sandbox.read('Load.dataflow.yaml').endsWith('\n  Peek:\n    type: peek\n    from: Known'));

    await page.keyboard.press('Control+End');
    await page.keyboard.press('Shift+ArrowUp');
    // VS Code drops the request if the file's problems change meanwhile.
    const extract = page.locator('.action-widget').getByText('Extract 1 step into a container');
    await insist('Control+Shift+R', extract);
    await page.keyboard.press('Enter');
    await page.locator('.tab.active', { hasText: 'Peek_Steps.container.yaml' }).waitFor();
    await palette('Rowline: Validate All');
    await toast('No problems in 7 files').waitFor();
  });

  it('shows columns and usages, explains a problem, and fixes it', async () => {
    const sandbox = new Sandbox(PROJECT);
    await edit(sandbox);
    await word('Customers').hover();
    await page.locator('.monaco-hover tr', { hasText: 'surname' }).getByText('varchar(50)').waitFor();
    await screenshot('hover');
    await lens('1 usage').click();
    await page.locator('.peekview-widget').getByText('Nightly.job.yaml').first().waitFor();
    await page.keyboard.press('Escape');

    await word('steps').click();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('    where: idd > 0');
    await page.locator('.squiggly-error').waitFor();
    await word('idd').hover();
    await page.locator('.monaco-hover').getByText('unknown-column').click();
    const manual = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await eventually(() =>
      manual.locator('#unknown-column').evaluate((heading) => Math.abs(heading.getBoundingClientRect().top) < 100),
    );

    await word('idd').click();
    await insist('Control+.', page.locator('.action-widget').getByText("Change to 'id'"));
    await screenshot('a quick fix');
    await page.keyboard.press('Enter');
    await page.locator('.squiggly-error').waitFor({ state: 'detached' });
  });
});
