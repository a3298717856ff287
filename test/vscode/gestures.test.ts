import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { inputFiles, tableFile } from '../support/flows';
import { needsSharedData, SHARED_DATA } from '../support/needs';
import { Sandbox, table } from '../support/sandbox';
import { SLOW_LOAD } from '../support/slow-load';
import { useWindow } from './window';

const GERMAN = 'delimiter: ";"\ndecimal: ","\n';
const WILLIBALD = {
  'rowline.yaml': JSON.stringify({
    version: 1,
    parameters: { $$Webshop: join(SHARED_DATA, 'willibald', 'webshop', 'p1') },
  }),
  'Bestellung.format.yaml': `${GERMAN}columns: { BestellungID: int, Rabatt: "decimal(5,2)" }`,
  'Position.format.yaml': `${GERMAN}columns: { BestellungID: int, Menge: int, Preis: "decimal(9,2)" }`,
  'Revenue.dataflow.yaml': `
    description: What the webshop has earned, before and after discounts.
    steps:
      Orders: { type: source, file: "[$$Webshop]/bestellung.csv", format: Bestellung }
      Lines: { type: source, file: "[$$Webshop]/position.csv", format: Position }
      Totals:
        type: query
        from: Lines
        join:
          - inner: Orders
            on: Orders.BestellungID = Lines.BestellungID
        select:
          gross: sum(Menge * Pries)
          revenue: round(sum(Menge * Preis * (1 - Rabatt / 100)), 2) # Rabatt is a percentage
      Load: { type: target, from: Totals, table: DWH.revenue, mode: recreate }`,
};

describe('the packaged extension, by keyboard and mouse', function () {
  this.timeout(600_000);
  const { open, palette, pick, screenshot, toast } = useWindow((made) => (page = made));
  let page: Page;

  describe('on the Willibald data', () => {
    before(needsSharedData);

    it('finds a misspelt column, then loads the revenue', async () => {
      const sandbox = new Sandbox(WILLIBALD);
      await open(sandbox);
      await palette('Rowline: Validate All');
      const problem = page.locator('.markers-panel .monaco-list-row', { hasText: "Did you mean 'Preis'?" });
      assert.match(await problem.innerText(), /\[Ln 12, Col 26\]/);
      await problem.dblclick();
      await page.locator('.squiggly-error').waitFor();
      await screenshot('a misspelt column');
      await page.keyboard.insertText('Preis');
      await problem.waitFor({ state: 'detached' });

      await palette('Rowline: Execute');
      await toast('Revenue succeeded').getByRole('button', { name: 'Show Row Counts' }).click();
      const counts = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
      assert.match(
        await counts.locator('table').innerText(),
        /Orders\s+800\s+Lines\s+2,000\s+Totals\s+1\s+Load\s+1\s+DWH.revenue\s+1\s+0\s+0/,
      );
      assert.deepEqual(await sandbox.query('from revenue'), table('32722.25,32053.58'));
    });
  });

  it('cancels a run with its button', async () => {
    const sandbox = new Sandbox(SLOW_LOAD);
    await sandbox.run('Slow', { set: [['Rows', '2']] });
    await open(sandbox);
    await palette('Rowline: Execute');
    await pick('Slow');
    await page.locator('.output-view').getByText('started').waitFor();
    await eventually(() => sandbox.list('out').length > 1);
    await toast('Executing Slow').getByText('%').waitFor();
    await toast('Executing Slow').getByRole('button', { name: 'Cancel' }).click();
    await toast('Slow was cancelled').waitFor();
    assert.deepEqual([await sandbox.query('from t'), sandbox.list('out')], [table('0', '1'), ['t.csv']]);
  });

  it('shows what a failed job had loaded, and recovers it', async () => {
    const load = (file: string) => `steps:
      Rows: { type: source, file: ${file}, format: In }
      Load: { type: target, from: Rows, table: DWH.t }`;
    const sandbox = new Sandbox({
      ...tableFile('t', 'n int'),
      ...inputFiles({ In: ['n int', '1', '2'] }),
      'First.dataflow.yaml': load('In.csv'),
      'Second.dataflow.yaml': load('late.csv'),
      'Job.job.yaml': 'steps: [{ run: First }, { run: Second }]',
    });
    await open(sandbox);
    await palette('Rowline: Execute');
    await pick('Job');
    await toast('late.csv').waitFor();
    await palette('Rowline: Show Row Counts');
    const counts = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await counts.locator('table', { hasText: 'Second' }).getByText('Stopped, and changed nothing').waitFor();
    await screenshot('a failed job');

    sandbox.write({ 'late.csv': 'n\n3' });
    await palette('Rowline: Execute');
    await pick('Job');
    await pick('Recover run 1');
    await toast('Job succeeded after').waitFor();
    await palette('Rowline: Recover');
    await pick('Job');
    await toast('nothing to recover').waitFor();
    assert.deepEqual(await sandbox.query('from t order by n'), table('1', '2', '3'));
  });

  it('asks for a configuration and a parameter, and leads to an error', async () => {
    const sandbox = new Sandbox({
      'rowline.yaml': 'version: 1\nconfigurations: { prod: {} }',
      'Share.workflow.yaml': `
        parameters: { $p_Back: { type: int, direction: out }, $p_Parts: int }
        steps:
          - script: print(current_system_configuration());
          - script: print(1 / $p_Parts);`,
    });
    await open(sandbox);
    await palette('Rowline: Execute');
    await pick('Share');
    await page.getByText('$p_Parts (int)').first().waitFor();
    await page.keyboard.type('0\n');
    await pick('Configuration');
    await pick('prod');
    await page.locator('.statusbar-item', { hasText: 'prod' }).waitFor();
    await pick('Execute');
    await toast('Division by zero').getByRole('button', { name: 'Go to Error' }).click();
    await page.getByText('Ln 4, Col').waitFor();
    assert.match(await page.locator('.output-view').innerText(), /\[print\]\sprod/);
  });
});
