import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { CLI, ROOT } from '../../scripts/paths';
import { eventually, rowline, start } from '../support/command-line';
import { temporaryFolder, writeFiles } from '../support/folders';
import { partsOf } from './diagram-page';
import { useWindow } from './window';

const yamlOf = (step: string) =>
  [
    ...readFileSync(join(ROOT, 'media', `${step}.md`), 'utf8')
      .replaceAll('\r', '')
      .matchAll(/```yaml\n(.*?)```/gs),
  ].map(([, text]) => text);

describe('the walkthrough in VS Code', function () {
  this.timeout(300_000);
  let page: Page;
  const { drag, openEmpty, palette, pick, toast, webview } = useWindow((made) => (page = made));
  const diagram = async (name: string) => partsOf(await webview(`[aria-label="Diagram of ${name}"]`));
  const answer = async (question: string, text: string) => {
    await page.locator('.quick-input-widget', { hasText: question }).waitFor();
    await page.keyboard.type(`${text}\n`);
  };
  const step = async (id: string, button: string) => {
    await page.locator('.statusbar').getByText('Get Started').click();
    const item = page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
    await item.locator('.step-title').click();
    await item.getByRole('button', { name: button }).click();
  };
  const replaceText = async (file: string, text: string) => {
    await page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    await page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    for (const key of ['A', 'V']) await page.keyboard.press(`Control+${key}`);
    await page.locator('.tab.active.dirty', { hasText: file }).first().waitFor();
    await page.keyboard.press('Control+S');
    await page.locator('.tab.active.dirty', { hasText: file }).first().waitFor({ state: 'detached' });
  };
  const make = async (id: string, kind: string, name: string, text: string) => {
    const file = `${name}.${kind.toLowerCase()}.yaml`;
    await step(id, `New ${kind}`);
    await answer(`New ${kind}`, name);
    await page.getByRole('tab', { name: file }).waitFor();
    if (kind !== 'Test') await palette('Rowline: Open Text');
    await replaceText(file, text);
    if (kind !== 'Test') await page.locator('.editor-group-container.active .tab.active').click({ button: 'middle' });
  };

  it('leads from an empty folder to a scheduled load', async () => {
    const folder = temporaryFolder('rowline-');
    const read = (file: string) => readFileSync(join(folder, file), 'utf8');
    const rows = async (sql: string) => (await rowline(folder, 'query', 'DWH', sql)).stdout.trim().split('\n').slice(1);
    let runs = 0;
    const succeeded = (name: string) => {
      const label = new RegExp(`^${name}, run ${++runs},.*succeeded`);
      return page.getByRole('treeitem', { name: label }).waitFor();
    };

    await openEmpty();
    await palette('Welcome: Open Walkthrough...');
    await page.keyboard.type('Rowline');
    await pick('Get Started with Rowline');
    await page.locator('.step-title', { hasText: 'Make a project' }).click();
    await page.getByRole('button', { name: 'New Project' }).click();
    await page.getByRole('button', { name: 'Make Project Here' }).waitFor();
    await page.locator('.quick-input-box input').fill(`${folder}/`);
    await page.getByRole('button', { name: 'Make Project Here' }).click();
    await toast('The project is ready').waitFor();
    await page
      .locator('.editor-actions')
      .getByRole('button', { name: /^Execute/ })
      .first()
      .click();
    await answer('Execute Load_Shop', '');
    await page.getByRole('tab', { name: 'Rowline', exact: true }).click();
    await succeeded('Load_Shop');

    await step('import', 'Import File');
    await pick('data/deliveries.csv');
    const importing = await webview('.grid-row');
    await importing.getByRole('button', { name: 'Create Format' }).click();
    await toast('The format Deliveries is made').waitFor();

    await step('draw', 'New Dataflow');
    await answer('New Dataflow', 'Load_Deliveries');
    const { box, button, item, label, menu, node, tab } = await diagram('Load_Deliveries');
    await item('deliveries.csv').click();
    await menu('Read It');
    await node('Deliveries').waitFor();
    await item('Query').click();
    await node('Query').waitFor();
    await item('New table in DWH').click();
    await label('Query', 'Target').click();
    await (await webview('.pane .grid-row')).getByText('4 rows').waitFor();
    await button('Execute').click();
    await succeeded('Load_Deliveries');

    await drag(item('DWH.sales'), label('Deliveries', 'Query'));
    await menu('Read It');
    await node('Sales').waitFor();
    await node('Query').click();
    await button(/^Join on Sales.order_id/)
      .first()
      .click();
    await button(/^Join on Sales.order_id/)
      .first()
      .waitFor({ state: 'detached' });
    await tab('Mapping');
    await box('Sales.product').dblclick();
    await box('Expression of product').waitFor();
    await button('Execute').click();
    await succeeded('Load_Deliveries');
    assert.equal(read('flows/Load_Deliveries.dataflow.yaml'), yamlOf('join')[0]);
    assert.deepEqual(await rows('select product from deliveries order by order_id'), [
      'City bike',
      'Helmet',
      'Rain jacket',
    ]);

    const [table, flow] = yamlOf('history');
    await make('history', 'Table', 'delivery_history', table);
    await make('history', 'Dataflow', 'Keep_History', flow);
    await step('execute', 'Execute');
    await pick('Keep_History');
    await succeeded('Keep_History');

    await page.getByRole('tree', { name: 'Object Library' }).getByText('Load_Deliveries').click();
    await label('Deliveries', 'Query').click({ button: 'right' });
    await menu('Stop on a Condition…');
    await answer('Stop on a Condition', 'order_id = 1008');
    await button(/^Breakpoint on Deliveries to Query: order_id/).waitFor();
    await page.keyboard.press('F5');
    await page.getByRole('treeitem', { name: 'order_id, value 1008' }).waitFor();
    await page.locator('.debug-toolbar').getByRole('button', { name: 'Trace Row' }).click();
    await (await webview('.ways li')).getByText('It has no partner in the join to Sales').waitFor();
    await page.keyboard.press('F5');
    await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
    await node('Query').click();
    await tab('Joins');
    await box('Kind of join 1').selectOption('left');

    await make('test', 'Test', 'Keeps_Unsold', yamlOf('test')[0]);
    await page.locator('.testing-run-glyph').click();
    await page.locator('.testing-run-glyph.codicon-testing-passed-icon').waitFor();

    // Every other second stands in for the night.
    await make('schedule', 'Job', 'Nightly', yamlOf('schedule')[0].replace('30 2 * * *', '*/2 * * * * *'));
    await palette('File: Save All Files');
    await eventually(
      () => read('Nightly.job.yaml').includes('cron') && read('flows/Load_Deliveries.dataflow.yaml').includes('left:'),
    );
    writeFiles(folder, {
      'data/deliveries.csv': read('data/deliveries.csv').replace('1002,Post,shipped', '1002,Post,delivered'),
    });
    const server = start(process.execPath, [CLI, 'serve', '--port', '0'], folder);
    try {
      await page.getByRole('tab', { name: 'Rowline', exact: true }).click();
      await page
        .getByRole('treeitem', { name: /^Nightly, run \d+, schedule Night,.*succeeded/ })
        .first()
        .waitFor()
        .catch(() => assert.fail(`Recent Runs has no scheduled run. The server says: ${server.output.stderr}`));
    } finally {
      server.child.kill();
      await server.finished;
    }
    const versions = await rows(
      'select order_id, status, year(valid_to) = 9999 as is_open from delivery_history order by order_id, version_key',
    );
    assert.deepEqual(versions, [
      '1001,delivered,true',
      '1002,shipped,false',
      '1002,delivered,true',
      '1006,shipped,true',
      '1008,packed,true',
    ]);
  });
});
