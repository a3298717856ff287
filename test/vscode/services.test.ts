import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { example } from '../support/examples';
import { partsOf } from './diagram-page';
import { useWindow } from './window';

describe('services and nested data in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { open, palette, pick, screenshot, toast, webview } = useWindow((made) => (page = made));
  const lens = (text: string) => page.locator('.codelens-decoration a', { hasText: text }).first();

  it('tries and debugs a service with a sample that it makes, and starts the server', async () => {
    const project = example('exchange').write({ '.vscode/settings.json': '{ "rowline.server.port": 0 }' });
    const flow = 'flows/Find_Region.dataflow.yaml';
    await project.write({ [flow]: project.read(flow).replace(', sample: data/request.json', '') }).run('Load_Tables');
    await open(project);
    await page.getByRole('treeitem', { name: 'Region.service.yaml' }).dblclick();
    await lens('Try').click();
    await toast('Fill in this sample message').waitFor();
    assert.deepEqual(JSON.parse(project.read('samples/Region.json')), { postal_code: '' });
    project.write({ 'samples/Region.json': '{ "postal_code": "88131" }' });
    await page.getByRole('tab', { name: /Region.service.yaml/ }).click();
    await eventually(async () => {
      await lens('Try').click();
      return page
        .getByText('"region":"South"')
        .waitFor({ timeout: 10_000 })
        .then(
          () => true,
          () => false,
        );
    });

    await lens('Start Server').click();
    const status = page.locator('.statusbar-item', { hasText: '127.0.0.1' });
    // The server may be on the browser's own network.
    const caller = await page.context().browser()!.newPage();
    await caller.goto(`http://${(await status.innerText()).trim()}/openapi.json`);
    const body = await caller.evaluate(async () => {
      const message = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{"postal_code": "20095"}',
      };
      return (await fetch('/services/Region', message)).text();
    });
    await caller.close();
    assert.equal(JSON.parse(body)[0].region, 'North');
    await screenshot('a running server');
    await status.click();
    await status.waitFor({ state: 'hidden' });

    await lens('Debug').click();
    await page.locator('.debug-toolbar').waitFor();
    await page.getByText('Find_Region', { exact: true }).first().waitFor();
  });

  it('imports an XML file, and maps a nested column', async () => {
    const project = example('exchange');
    await project.run('Exchange');
    project.write({
      'Names.dataflow.yaml': `
        steps:
          Orders: { type: source, file: out/orders.xml, format: Order_Xml }
          Names: { type: query, from: Orders, select: { order_id: order_id } }`,
    });
    await open(project);
    await palette('Rowline: Import File');
    await pick('out/orders.xml');
    const form = await webview('.settings');
    await form.getByRole('gridcell', { name: /"name":"Moss & Fern"/ }).waitFor();
    assert.equal(await form.getByLabel('Path to the rows').inputValue(), 'orders/order');
    await screenshot('importing XML');

    await page.getByRole('treeitem', { name: 'Names.dataflow.yaml' }).dblclick();
    await lens('Diagram').click();
    const diagram = await webview('[aria-label="Diagram of Names"]');
    await partsOf(diagram).node('Names').click();
    assert.ok((await diagram.getByLabel('Orders.lines').getByText('lines').boundingBox())!.width > 20);
    await diagram.getByLabel('Orders.postal_code').dblclick();
    await eventually(
      async () => (await diagram.getByLabel('Expression of postal_code').inputValue()) === 'customer.postal_code',
    );
  });
});
