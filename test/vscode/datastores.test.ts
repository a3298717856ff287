import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { temporaryFolder } from '../support/folders';
import { useServer, type Project } from '../support/servers';
import { ask, inEnvironment, PASSWORD } from '../support/servers/server';
import { useWindow } from './window';

const FLOW = `steps:
  Items: { type: source, table: DWH.item }
  Dear: { type: query, from: Items, where: price > 10 }
  Sounds: { type: query, from: Dear, add: { sound: soundex(name) } }
  Write: { type: target, from: Sounds, file: out.csv }
`;

describe('a database server in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  let project: Project;
  let relay: Server;
  const fresh = useServer('postgres');
  // The editor gets its environment when the first suite starts it.
  inEnvironment(PASSWORD);
  const { library, open, palette, toast, webview } = useWindow((made) => (page = made));

  before(async () => {
    project = await fresh({ 'Flow.dataflow.yaml': FLOW });
    await ask(
      project.settings,
      'create table item (id int primary key, name varchar(9), price numeric(9,2)); create view every as select * from item',
    );
    // The editor has a network of its own, so it reaches the server through a socket file.
    const [{ host, port }, folder] = [project.settings, temporaryFolder()];
    relay = createServer((socket) => {
      const onward = connect(port as number, host as string);
      for (const each of [socket, onward]) each.on('error', () => undefined);
      socket.pipe(onward).pipe(socket);
    });
    await once(relay.listen(join(folder, '.s.PGSQL.5432')), 'listening');
    project.write({
      'DWH.datastore.yaml': JSON.stringify({ ...project.settings, host: folder, port: 5432, tls: 'off' }),
    });
    await open(project);
  });
  after(() => relay?.close());

  it('tests the connection, browses the database and imports a table', async () => {
    await palette('Rowline: Test Connection');
    const answer = toast('').filter({ hasNotText: 'Connecting to' });
    assert.match(await answer.innerText(), /DWH can be reached, and has 1 table and 1 view/);
    await page.getByRole('tab', { name: 'Rowline' }).click();
    const item = (name: RegExp) => page.getByRole('tree', { name: 'Object Library' }).getByRole('treeitem', { name });
    if ((await item(/^DWH/).getAttribute('aria-expanded')) === 'false')
      await item(/^DWH/).locator('.monaco-tl-twistie').click();
    await item(/^In the database/).click();
    await item(/^item/).hover();
    await item(/^item/).getByRole('button', { name: 'Import' }).click();
    await toast('Imported 1 table.').waitFor();
    assert.match(project.read('DWH.item.table.yaml'), /price: decimal\(9,2\)/);
  });

  it('shows drift as a difference, and updates the file', async () => {
    await ask(project.settings, 'alter table item add sold date');
    await palette('Rowline: Reconcile');
    await page.locator('.quick-input-list .label-name').getByText('DWH.item').click();
    await page.locator('.monaco-diff-editor .view-line', { hasText: 'sold' }).first().waitFor();
    await toast('has drifted in 1 place').getByRole('button', { name: 'Update the File' }).click();
    await eventually(() => project.read('DWH.item.table.yaml').includes('sold: date'));
  });

  it('shades what is pushed, and displays the optimized SQL', async () => {
    await page.getByRole('tab', { name: 'Explorer' }).click();
    await library('Flow');
    const pushed = (await webview('.pushed')).locator('.pushed');
    assert.deepEqual(
      (await pushed.allInnerTexts()).map((text) => /Items|Dear|Sounds|Write/.exec(text)?.[0]),
      ['Items', 'Dear'],
    );
    await palette('Rowline: Display Optimized SQL');
    await page.locator('.view-line', { hasText: /FROM\s"public"."item"/ }).waitFor();
  });
});
