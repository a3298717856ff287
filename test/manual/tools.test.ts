import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { ROOT } from '../../scripts/paths';
import { Debugger } from '../debug/client';
import { eventually } from '../support/command-line';
import { design, exportOf, FILE, reading, writing } from '../support/dsx';
import { example } from '../support/examples';
import { flowOver, inputFiles, tableFile } from '../support/flows';
import { writeFiles } from '../support/folders';
import { commitAll } from '../support/git';
import { Sandbox, table } from '../support/sandbox';
import { listening, send } from '../support/serving';
import { assertTranscript, examplesIn, filesOf, tryingPage, typed } from './examples';

describe("the manual's examples of tools, in", () => {
  tryingPage('debugger', async (trace, launch) => {
    const project = new Sandbox({
      ...inputFiles({ Customers: ['code varchar', 'a'] }),
      'Order.format.yaml': 'columns: { id: int, customer: varchar, amount: "decimal(9,2)" }',
      'orders.csv': 'id,customer,amount\n1,a,100\n2,a,5\n3,x,300\n',
      'Load_Sales.dataflow.yaml': `
        steps:
          Orders: { type: source, file: orders.csv, format: Order }
          Customers: { type: source, file: Customers.csv, format: Customers }
          Big:
            type: query
            from: Orders
            where: amount >= 100
          Placed:
            type: query
            from: Big
            join:
              - inner: Customers
                on: code = customer`,
      'Nightly.job.yaml': `variables: { $g_Day: date }\nsteps: [{ run: Load_Sales }, { script: "print('[$g_Day]: ' || link_rows('Load_Sales', 'Big'));" }]`,
    });
    await assertTranscript(trace, project.folder);
    const { program, ...settings } = JSON.parse(launch);
    const debugging = await new Debugger(project.folder).start(
      program.replace('${workspaceFolder}/', ''),
      {},
      settings,
    );
    await eventually(() => JSON.stringify(debugging.events).includes('2026-03-01: 1'));
  });

  tryingPage('command-line', async (monitor) => {
    const project = example('warehouse');
    const [, , printed] = await typed(
      'rowline run Initial_Load --set g_Until=2025-03-01\nrowline run Delta_Load\nrowline log --monitor',
      project.folder,
    );
    const [header, ...rows] = monitor.trim().split('\n');
    assert.equal(printed.split(/\r?\n/)[0], header);
    for (const row of rows)
      assert.match(printed, new RegExp(`^${row.split(',', 2).join()},\\d+,${row.split(',')[3]},[\\d.]+,done,`, 'm'));
  });

  tryingPage('tests', async (test, failing, cases) => {
    const project = new Sandbox({
      ...filesOf(test),
      ...tableFile('revenue', 'region varchar; revenue decimal(9,2)', ['region']),
      'Order.format.yaml': 'columns: { order_id: int, region: varchar, amount: "decimal(9,2)" }',
      'Load_Revenue.dataflow.yaml': `
        parameters: { $p_Least: int }
        steps:
          Orders: { type: source, file: orders.csv, format: Order }
          Big: { type: query, from: Orders, where: amount >= $p_Least }
          Sums: { type: query, from: Big, group_by: [region], select: { region: region, revenue: sum(amount) } }
          Load: { type: target, from: Sums, table: DWH.revenue }`,
      'tests/revenue.csv': 'region,revenue\nSouth,90\nNorth,250\n',
    });
    await assertTranscript(failing, project.folder, 1);
    project.write({
      'tests/revenue.csv': 'region,revenue\nSouth,90\nNorth,250.5\n',
      'Keys.test.yaml': cases,
      'date_key.function.yaml': `
        parameters: { $p_Day: date }
        returns: int
        script: if (year($p_Day) < 1900) raise_exception('That is too early.'); return cast(to_char($p_Day, 'YYYYMMDD'), 'int');`,
    });
    assert.match((await typed(failing, project.folder))[0], /Keys/);
  });

  tryingPage('releasing', async (standards, diff, bundling) => {
    const flow = (amount: string) => ({
      'Load_Sales.dataflow.yaml': `
        steps:
          Sales: { type: source, file: Sales.csv, format: Sales }
          Facts: { type: query, from: Sales, select: { amount: "${amount}" } }
          Load: { type: target, from: Facts, table: DWH.fact_sale }`,
    });
    const project = new Sandbox({
      ...flow('quantity * price'),
      ...inputFiles({ Sales: ['quantity int; price int; discount decimal(3,2)', '2,5,0.5'] }),
      ...tableFile('fact_sale', 'amount decimal(30,2)'),
      'rowline.yaml': 'version: 1\nconfigurations: { prod: {} }',
      'Delta_Load.job.yaml': 'steps: [{ run: Load_Sales }, { run: Sum_Up }]',
      'Sum_Up.dataflow.yaml': `
        steps:
          Facts: { type: source, table: DWH.fact_sale }
          Sums: { type: query, from: Facts, select: { revenue: sum(amount) } }
          Load: { type: target, from: Sums, table: DWH.monthly, mode: recreate }`,
    });
    commitAll(project.folder);
    execFileSync('git', ['branch', '-M', 'main'], { cwd: project.folder });
    await assertTranscript(diff, project.write(flow('quantity * price * (1 - discount)')).folder);
    await typed(bundling, project.folder);
    assert.deepEqual(await project.query('from monthly'), table('5.00'));
    project.write({ 'rowline.yaml': `version: 1\n${standards}` });
    assert.throws(() => project.launch(), /error naming: .*Facts.*Qry_/);
  });

  tryingPage('services', async (service, dataflow, commands) => {
    const project = example('exchange').write({ ...filesOf(service), 'flows/Find_Region.dataflow.yaml': dataflow });
    await typed(commands.split('\n')[0], project.folder);
    const { address, child, finished } = await listening(project.folder);
    const [, file, path] = /-d @(\S+) http:\/\/[^/]+(\S+)/.exec(commands)!;
    const { status, body } = await send(address + path, project.read(file)).finally(() => (child.kill(), finished));
    assert.deepEqual([status, JSON.parse(body)], [200, [{ postal_code: '04109', region: 'East' }]]);
  });

  tryingPage('quality', async (rule, validation, scorecard) => {
    const project = example('quality');
    await project.run('Load_And_Score');
    project.write({ 'quality/Card_Expiry.rule.yaml': rule, 'quality/Sales.scorecard.yaml': scorecard });
    assert.match((await typed('rowline score Sales', project.folder))[0], /Customers[^]*Orders/);
    const unbound = { 'Card_Expiry.rule.yaml': rule.replace(/^bindings:[^]*/m, '') };
    const checked = flowOver(
      { Orders: ['id int; card_expiry varchar', '1,12/29', '2,Dec 29', '3,'] },
      validation,
      unbound,
    );
    assert.deepEqual(await checked.rows('Checked.pass'), table('1,12/29', '3,'));
  });

  tryingPage('glossary', async (glossary) => {
    const project = example('quality').write({ 'quality/Sales.glossary.yaml': glossary });
    await typed('rowline docs --out site', project.folder);
    const pages = globSync('site/**/*.html', { cwd: project.folder }).map((page) => project.read(page));
    assert.ok(pages.some((page) => page.includes('A person who has ordered, or may.')));
  });

  tryingPage('profiling', async (commands) => {
    const project = new Sandbox({
      ...tableFile('customer', 'id int'),
      'Order.format.yaml': 'columns: { id: int }',
      'inbox/orders.csv': 'id\n4711\n-815\n',
      'Load_Orders.dataflow.yaml': `
        steps:
          Orders: { type: source, file: inbox/orders.csv, format: Order }
          Checked: { type: validation, from: Orders, rules: { Positive: { check: id > 0 } } }`,
    });
    await project.query('create table customer as select -815 as id');
    for (const printed of await typed(commands, project.folder)) assert.match(printed, /-815/);
  });

  tryingPage('vault', async (vault, commands) => {
    const project = new Sandbox({
      ...filesOf(vault),
      'Member.format.yaml':
        'columns: { id: int, sponsor_id: int, club: varchar(20), name: varchar(20), email: varchar(40) }',
      'inbox/members_2026-03-01.csv': 'id,sponsor_id,club,name,email\n1,,chess,Ann,\n2,1,,Bo,\n',
    });
    await typed(commands, project.folder);
    assert.deepEqual(
      await project.query('select member_id from hub_member where member_id > 0 order by 1'),
      table('1', '2'),
    );
  });

  tryingPage('datastage', async (commands) => {
    const { folder } = new Sandbox({
      'jobs.dsx': exportOf(
        design('Load_Customers', { In: FILE, Copy: { StageType: 'PxCopy' }, Out: FILE }, [
          reading('In', 'Copy', 'id int'),
          writing('Copy', 'Out', 'id int'),
        ]),
      ),
      'sequences.dsx': exportOf(
        design('Other', { In: FILE, Copy: { StageType: 'PxCopy' }, Out: FILE }, [
          reading('In', 'Copy', 'id int'),
          writing('Copy', 'Out', 'id int'),
        ]),
      ),
    });
    const [importing, running] = commands.split(/^cd warehouse$/m);
    await typed(importing, folder);
    writeFiles(folder, { 'warehouse/data/In.csv': '7\n' });
    await typed(running, join(folder, 'warehouse'));
    assert.equal(readFileSync(join(folder, 'warehouse', 'data', 'Out.csv'), 'utf8'), '7\n');
  });
});

describe('each page of the manual that has examples', () => {
  it('has a test of them', () => {
    const tests = readdirSync(__dirname)
      .map((file) => readFileSync(join(__dirname, file), 'utf8'))
      .join();
    const pages = globSync('docs/**/*.md', { cwd: ROOT }).filter((page) => examplesIn(page).length > 0);
    // That one has only a drawing.
    assert.deepEqual(
      pages.filter((page) => !tests.includes(`tryingPage('${page.slice(5, -3)}'`)),
      ['docs/architecture.md'],
    );
  });
});
