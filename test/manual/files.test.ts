import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { flowOver, type Input } from '../support/flows';
import type { Files } from '../support/folders';
import { Sandbox, table } from '../support/sandbox';
import { filesOf, tryingPage, typed, under } from './examples';

function reading(format: string, file: string, content: string | Buffer, more: Files = {}) {
  const flow = `steps:\n  In: { type: source, file: ${file}, format: Shown }\n`;
  return new Sandbox({ 'Shown.format.yaml': format, [file]: content, 'Flow.dataflow.yaml': flow, ...more });
}

const parsed = (rows: (string | null)[][], ...nested: number[]) =>
  rows.map((row) => row.map((value, at) => (nested.includes(at) ? JSON.parse(value!) : value)));

describe("the manual's examples of files, in", () => {
  tryingPage('files', async (delimited, fixed, excel, message, rejecting) => {
    assert.deepEqual(
      await reading(delimited, 'in.csv', 'order_id;ordered_on;price\n1;31.01.2026;1.234,50\n').rows('In'),
      table('1,2026-01-31,1234.50'),
    );
    assert.deepEqual(
      await reading(fixed, 'in.txt', `000042${'Ann'.padEnd(22)}20260131\n`).rows('In'),
      table('42,Ann,2026-01-31'),
    );

    const book = new ExcelJS.Workbook();
    book.addWorksheet('Other');
    book
      .addWorksheet('Sales')
      .addRows([['A title'], [], ['', 'id', 'sold_on', 'amount'], ['', 1, new Date('2026-01-31'), 2.5]]);
    assert.deepEqual(
      await reading(excel, 'in.xlsx', Buffer.from(await book.xlsx.writeBuffer())).rows('In'),
      table('1,2026-01-31,2.50'),
    );

    const project = new Sandbox({
      'Order.format.yaml': "delimiter: ';'\ndecimal: ','\ncolumns: { quantity: int }",
      'inbox/orders_2026-01.csv': `quantity\n${'1\n'.repeat(12)}2,5\n`,
      'Flow.dataflow.yaml': "steps:\n  In: { type: source, file: 'inbox/*.csv', format: Order }",
    });
    assert.ok((await project.failure()).endsWith(message.trim()), await project.failure());
    assert.equal((await project.write({ 'Flow.dataflow.yaml': under('steps', rejecting) }).run()).counts.Orders, 12);
    assert.match(project.read('out/rejected.csv'), /orders_2026-01.csv,14,/);
  });

  tryingPage('nested', async (json, nesting, xml, endpoint) => {
    const order = {
      id: 1,
      customer: { name: 'Ann', city: 'Lima' },
      lines: [{ product: 'tea', price: 2.5 }],
      tags: ['new'],
    };
    assert.deepEqual(parsed(await reading(json, 'in.json', JSON.stringify([order])).rows('In'), 0, 1, 2, 3), [
      Object.values(order),
    ]);

    const Orders: Input = ['id int; name varchar; city varchar', '1,Ann,Lima'];
    const Lines: Input = ['order_id int; position int; product varchar; price int', '1,20,cup,4', '1,10,tea,3'];
    assert.deepEqual(
      await flowOver({ Orders, Lines }, nesting).rows('Flat'),
      table('1,Ann,Lima,1,tea,3', '1,Ann,Lima,2,cup,4'),
    );

    const document = `<orders xmlns="urn:example:orders" xmlns:t="urn:example:tax"><order id="1"><t:rate>0.19</t:rate>
      <lines><line unit="kg">1.50</line></lines></order></orders>`;
    assert.deepEqual(parsed(await reading(xml, 'in.xml', document).rows('In'), 2), [
      ['1', '0.19', [{ unit: 'kg', amount: 1.5 }]],
    ]);

    const server = createServer(({ url, headers }, response) =>
      response.end(JSON.stringify({ value: [{ asked: `${decodeURIComponent(url!)} ${headers.authorization}` }] })),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const local = endpoint.replace(
      'https://erp.example.com',
      `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    );
    assert.notEqual(local, endpoint);
    const project = new Sandbox({
      'Order.format.yaml': 'type: json\npath: value\ncolumns: { asked: varchar }',
      'Flow.dataflow.yaml': `parameters: { $p_Since: date }\n${under('steps', local)}`,
    });
    const rows = project.rows('Orders', { set: [['p_Since', '2026-01-31']], secrets: [['ERP_TOKEN', 'abc']] });
    assert.deepEqual(await rows.finally(() => server.close()), [
      ['/odata/Orders?$filter=Day ge 2026-01-31 Bearer abc'],
    ]);
  });

  tryingPage('cobol', async (format) => {
    // A length, S, the day, two skipped bytes before it, 12.34 in the place of a name, and one line of 5.
    const record = `00 2a 00 00  e2  40 40 f2f0f2f6f0f1f3f1  000001234c ${'40'.repeat(15)}  0001  f0f0f0f0c5`;
    const rows = await reading(format, 'in.dat', Buffer.from(record.replaceAll(' ', ''), 'hex')).rows('In');
    assert.deepEqual(parsed(rows, 5), [['S', '2026-01-31', null, '12.34', '1', [{ quantity: 5 }]]]);
  });

  tryingPage('idoc', async (format) => {
    const steps = `
      Nested: { type: nest, from: In, column: E1BATMAS, select: [MATERIAL, BATCH, PLANT] }
      Write: { type: target, from: Nested, file: out.idoc, format: Shown }`;
    const project = flowOver(
      { In: ['MATERIAL varchar(18); BATCH varchar(10); PLANT varchar(4)', 'TEA,B1,0001'] },
      steps,
      { 'Shown.format.yaml': format },
    );
    await project.run();
    const [control, segment] = project.read('out.idoc').split(/\r?\n/);
    assert.deepEqual(
      [control.slice(0, 8), control.slice(39, 47), segment.slice(63, 95)],
      ['EDI_DC40', 'BATMAS03', `${'TEA'.padEnd(18)}${'B1'.padEnd(10)}0001`],
    );
  });

  tryingPage('import', async (command) => {
    const project = new Sandbox({ 'inbox/orders.csv': 'id;day\n1;31.01.2026\n' });
    await typed(command, project.folder);
    project.write({ 'Flow.dataflow.yaml': 'steps:\n  In: { type: source, file: inbox/orders.csv, format: Order }' });
    assert.deepEqual(await project.rows('In'), table('1,2026-01-31'));
  });

  tryingPage('README', async (dataflow, _npm, installed) => {
    const project = new Sandbox({
      ...filesOf(dataflow),
      'Order.format.yaml': 'columns: { region: varchar, quantity: int, price: int }',
      'inbox/orders_1.csv': 'region,quantity,price\nNorth,2,5\nNorth,1,3\n',
    });
    await project.run('Revenue');
    assert.deepEqual(await project.query('from revenue'), table('North,13'));
    // The commands of npm are in install.test.ts.
    assert.match((await typed(installed, project.folder))[1], /is in DWH.revenue/);
  });
});
