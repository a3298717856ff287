import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { FLOW, shop } from '../debug/shop';
import { eventually } from '../support/command-line';
import { needsSharedData, SHARED_DATA } from '../support/needs';
import { Sandbox } from '../support/sandbox';
import { partsOf } from './diagram-page';
import { useWindow } from './window';

const REVENUE = {
  'rowline.yaml': JSON.stringify({ version: 1, parameters: { $$Webshop: join(SHARED_DATA, 'willibald', 'webshop') } }),
  'Order.format.yaml': '{ delimiter: ";", decimal: ",", columns: { BestellungID: bigint, Rabatt: "decimal(5,2)" } }',
  'Line.format.yaml':
    '{ delimiter: ";", decimal: ",", columns: { BestellungID: bigint, PosID: int, Menge: int, Preis: "decimal(10,2)" } }',
  'Revenue.dataflow.yaml': `
    parameters: { $p_Period: int }
    steps:
      Orders: { type: source, file: '[$$Webshop]/p[$p_Period]/bestellung.csv', format: Order }
      Lines: { type: source, file: '[$$Webshop]/p[$p_Period]/position.csv', format: Line }
      Priced:
        type: query
        from: Lines
        join:
          - inner: Orders
            on: Orders.BestellungID = Lines.BestellungID
        select: { line: PosID, gross: Menge * Preis, net: Menge * Preis * (1 - Rabatt / 100) }
      Total: { type: query, from: Priced, select: { revenue: 'round(sum(net), 2)' } }
      Load: { type: target, from: Total, table: DWH.revenue, mode: recreate }`,
};

describe('the debugger in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, palette, screenshot, webview, insist } = useWindow((made) => (page = made));
  const answer = async (question: string, text: string) => {
    await page.locator('.quick-input-widget', { hasText: question }).waitFor();
    await page.keyboard.type(`${text}\n`);
  };
  const tool = (name: string) =>
    page
      .locator('.debug-toolbar')
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .click();
  const stoppedAt = (call: string) => page.locator('.debug-call-stack .stack-frame', { hasText: call }).waitFor();
  const variable = (name: string, value: string) =>
    page
      .getByRole('tree', { name: 'Debug Variables' })
      .getByRole('treeitem', { name: `${name}, value ${value}`, exact: true })
      .waitFor();

  describe('on the Willibald data', () => {
    before(needsSharedData);

    it('stops on a condition and a filter that are set on links, and steps forward and back', async () => {
      const sandbox = new Sandbox(REVENUE);
      await open(sandbox);
      await page.getByRole('treeitem', { name: 'Revenue.dataflow.yaml' }).dblclick();
      await palette('Rowline: Open Diagram');
      const diagram = partsOf(await webview('.canvas'));
      await diagram.label('Lines', 'Priced').click({ button: 'right' });
      await diagram.menu('Filter When Debugging…');
      await answer('Filter on Lines', 'BestellungID in (2, 3, 4)');
      await diagram.frame.locator('.filter-tag', { hasText: 'BestellungID in' }).waitFor();
      await diagram.label('Priced', 'Total').click({ button: 'right' });
      await diagram.menu('Stop on a Condition…');
      await answer('Stop on a Condition', 'gross > 35');
      await diagram.button('Breakpoint on Priced to Total: gross > 35').waitFor();

      await diagram.canvas.focus();
      await page.keyboard.press('F5');
      await answer('$p_Period', '1');
      // These orders have the lines 4 to 11. Line 7 is 9 at 4.00, and line 8 is 3 at 3.00.
      await stoppedAt('Priced, row 4');
      await variable('line', '7');
      await variable('gross', '36.00');
      await tool('Step Over');
      await variable('gross', '9.00');
      await diagram.frame.locator('.label.stopped', { hasText: '5 rows' }).waitFor();
      await diagram.label('Orders', 'Priced').getByText('800 rows').waitFor();
      await tool('Step Back');
      await variable('gross', '36.00');

      const rows = await webview('[aria-label="After the step"]');
      const current = (side: string) =>
        rows.getByRole('region', { name: `${side} the step` }).locator('[aria-current=true]');
      await current('After').getByRole('gridcell', { name: '36.00', exact: true }).waitFor();
      await current('Before').getByRole('gridcell', { name: '4.00', exact: true }).waitFor();
      assert.equal(await webview('.label.stopped'), diagram.frame);
      await screenshot('stopped at a row');
      await tool('Trace Row');
      await rows.getByRole('button', { name: 'position.csv:8' }).waitFor();
      await rows.getByText('It is folded into a group.').waitFor();
      await screenshot('the trace of a row');

      await tool('Continue');
      await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
      await diagram.frame.getByText('A filtered run, which keeps nothing, succeeded.').waitFor();
      assert.equal(sandbox.has('dwh.duckdb'), false);
    });
  });

  it('starts with F5 in the text, shares breakpoints with the diagram, views data meanwhile, and stops', async () => {
    const sandbox = shop();
    await sandbox.run('Flow', { set: [['p_Least', '300']] });
    await open(sandbox);
    await page.getByRole('treeitem', { name: FLOW }).dblclick();
    await palette('Rowline: Open Diagram');
    const diagram = partsOf(await webview('.canvas'));
    await diagram.label('Big', 'Placed').hover();
    await diagram.button('Breakpoint on Big to Placed').click();
    await page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
    await page.locator('.view-line', { hasText: 'Load:' }).click({ position: { x: 30, y: 5 } });
    await page.keyboard.press('F9');
    await diagram.button('Breakpoint on Load').and(diagram.frame.locator('[aria-pressed=true]')).waitFor();

    await insist('F5', page.locator('.debug-toolbar'));
    await stoppedAt('Big, row 1');
    await tool('Continue');
    await diagram.frame.locator('.step.stopped', { hasText: 'Load' }).waitFor();
    await diagram.node('Load').click({ button: 'right' });
    await diagram.menu('View Stored Rows');
    await (await webview('[aria-label="DWH.sales"] .grid-row')).getByRole('gridcell', { name: 'Ulm' }).waitFor();
    await screenshot('View Data while stopped');
    await tool('Stop');
    await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
    await eventually(async () => (await diagram.frame.locator('.stopped').count()) === 0);
    assert.deepEqual(await sandbox.query('select id from sales'), [['4']]);
  });

  it('traces a row from View Data', async () => {
    await open(shop());
    await page.getByRole('treeitem', { name: FLOW }).dblclick();
    await page.locator('.codelens-decoration a', { hasText: 'View Data' }).first().click();
    const data = await webview('.grid-row');
    await data.getByRole('gridcell', { name: 'x', exact: true }).click();
    await data.getByRole('button', { name: 'Trace Row' }).click();
    const rows = await webview('.ways li');
    await rows.getByText('It has no partner in the join to Customers').waitFor();
    await rows.getByRole('button', { name: 'Orders.csv:4' }).click();
    await page.getByRole('tab', { name: /Orders.csv/ }).waitFor();
  });
});
