import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import { inputFiles, tableFile } from '../support/flows';
import { dedent } from '../support/folders';
import { Sandbox, table } from '../support/sandbox';
import { partsOf, saved } from './diagram-page';
import { useWindow } from './window';

const FLOW = 'Flow.dataflow.yaml';
const SOURCES = dedent(`
  # Kept as it is.
  steps:
    Orders: { type: source, file: Orders.csv, format: Orders } # daily
    Towns: { type: source, file: Towns.csv, format: Towns }`);
const INPUTS = inputFiles({
  Orders: ['id int; town_id int; amount int', '1,1,10', '2,2,20', '3,2,0'],
  Towns: ['town_id int; town varchar', '1,Leeds', '2,York'],
});

describe('the diagram in VS Code', function () {
  this.timeout(600_000);
  let page: Page;
  const { drag, library, open, palette, pick, screenshot, toast, webview } = useWindow((made) => (page = made));
  const diagram = async (name: string) => partsOf(await webview(`[aria-label="Diagram of ${name}"]`));
  const start = async (sandbox: Sandbox, name: string) => {
    await open(sandbox);
    await library(name);
    return diagram(name);
  };

  it('builds a load by mouse alone, views its data, executes it and shows the counts', async () => {
    const sandbox = new Sandbox({
      'sales.csv':
        'id;zip;name;day\n1;00712;Ann;01/02/2024\n2;10115;"";03/02/2024\n3;80331;;\n4;20095;<b>Bo</b>;05/06/2024\n',
      'Sales.dataflow.yaml': 'steps:\n',
    });
    const { box, button, frame, item, label, menu, node, output } = await start(sandbox, 'Sales');
    await item('sales.csv').click();
    await menu('Read It');
    const importing = await webview('.question');
    await screenshot('Import File');
    await importing.getByRole('button', { name: '2024-02-01' }).click();
    await importing.getByRole('gridcell', { name: '2024-06-05' }).waitFor();
    await importing.getByRole('button', { name: 'Create Format' }).click();
    await node('Sales').waitFor();

    await drag(item('New table in DWH'), frame.locator('.react-flow__attribution'));
    await drag(output('Sales'), node('Target'));
    await drag(item('Query'), label('Sales', 'Target'));
    await button('Remove All Columns').click();
    await box('Name of id').waitFor({ state: 'detached' });
    for (const column of ['zip', 'name', 'day']) {
      await drag(box(`Sales.${column}`), box('New column'));
      await box(`Name of ${column}`).waitFor();
    }
    await screenshot('the mapping editor');

    await label('Query', 'Target').click();
    const data = await webview('.pane');
    await data.getByText('4 rows').waitFor();
    assert.deepEqual(
      (await data.getByRole('gridcell').allInnerTexts()).filter((_, at) => at % 3 === 1),
      ['Ann', '', 'NULL', '<b>Bo</b>'],
    );
    assert.deepEqual([sandbox.read('Sales.dataflow.yaml'), sandbox.has('dwh.duckdb')], ['steps:\n', false]);

    await button('Execute').click();
    await label('Sales', 'Query').getByText('4 rows').waitFor();
    await label('Query', 'Target').getByText('4 rows').waitFor();
    await node('Target').getByRole('img', { name: 'succeeded' }).waitFor();
    await toast('Sales succeeded').waitFor();
    assert.deepEqual(
      await sandbox.query('select zip, day from sales limit 2'),
      table('00712,2024-02-01', '10115,2024-02-03'),
    );
  });

  it('follows the text beside it, and has the text follow its selection', async () => {
    const sandbox = new Sandbox({ ...INPUTS, [FLOW]: SOURCES });
    await open(sandbox);
    await page.getByRole('treeitem', { name: FLOW }).dblclick();
    await page.locator('.codelens-decoration a', { hasText: 'Diagram' }).click();
    const { button, frame, label, node, selected } = await diagram('Flow');
    await node('Towns').click();
    await page.locator('.view-overlays .selected-text').first().waitFor();
    await button('Zoom Out').click();
    const viewport = () => frame.locator('.react-flow__viewport').getAttribute('style');
    await eventually(async () => !(await viewport())?.includes('scale(1)'));
    const before = await viewport();

    await page.locator('.view-lines').getByText('Orders', { exact: true }).first().click();
    await selected.getByText('Orders', { exact: true }).waitFor();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('  Big: { type: query, from: Orders, where: amout > 5 }');
    await label('Orders', 'Big').waitFor();
    await page.keyboard.press('Backspace');
    await frame.getByText('The YAML is broken').waitFor();
    await page.keyboard.insertText('}');
    await node('Big')
      .getByRole('img', { name: /Did you mean 'amount'/ })
      .waitFor();
    assert.equal(await viewport(), before);
    await screenshot('the diagram beside its text');
  });

  it('joins, maps with completion, lights up a column, and undoes', async () => {
    const sandbox = new Sandbox({ ...INPUTS, [FLOW]: `${SOURCES}  Q:\n    type: query\n    from: Orders\n` });
    const { box, button, frame, label, node, output, tab } = await start(sandbox, 'Flow');
    await drag(output('Towns'), node('Q'));
    await label('Towns', 'Q').waitFor();
    await node('Q').click();
    await button(/^Join on Towns.town_id/)
      .first()
      .click();
    await tab('Joins');
    await eventually(async () => (await box('Condition of join 1').inputValue()) !== '');
    await box('Kind of join 1').selectOption('left');

    await tab('Mapping');
    await box('Towns.town').dblclick();
    await box('Expression of town').fill('');
    await box('Expression of town').pressSequentially('upp');
    await frame.getByRole('option', { name: /^upper/ }).click();
    await page.keyboard.type('twn');
    await frame.getByRole('alert').getByText("Did you mean 'town'").waitFor();
    await screenshot('a live error');
    await box('Expression of town').fill('upper(town)');
    await page.keyboard.press('Enter');
    await label('Towns', 'Q').getByText('town', { exact: true }).waitFor();
    const joined = `${SOURCES}  Q:\n    type: query\n    from: Orders\n    join:\n      - left: Towns\n        on: Towns.town_id = Orders.town_id\n`;
    await saved(page, sandbox, FLOW, `${joined}    add:\n      town: upper(town)\n`);

    await node('Q').click();
    await page.keyboard.press('Control+Z');
    await saved(page, sandbox, FLOW, `${joined}    add:\n      town: Towns.town\n`);
  });

  it('is worked by keyboard, reconnects a link, and exports itself', async () => {
    const sandbox = new Sandbox({ ...INPUTS, [FLOW]: SOURCES });
    const { button, canvas, frame, label, node, selected } = await start(sandbox, 'Flow');
    const isSelected = (name: string) => selected.getByText(name, { exact: true }).waitFor();
    await node('Towns').waitFor();
    await canvas.press('ArrowRight');
    await isSelected('Orders');
    await page.keyboard.press('a');
    await frame.locator('.palette input:focus').pressSequentially('peek');
    await page.keyboard.press('Enter');
    await isSelected('Peek');
    await page.keyboard.press('F2');
    await frame.locator('.step input:focus').fill('A <look>');
    await page.keyboard.press('Enter');
    await isSelected('A <look>');
    await page.keyboard.press('Control+C');
    await page.keyboard.press('Control+V');
    await isSelected('A <look>_2');
    await page.keyboard.press('Delete');
    await node('A <look>_2').waitFor({ state: 'detached' });

    await drag(frame.locator('.react-flow__edgeupdater-source'), node('Towns'));
    await label('Towns', 'A <look>').waitFor();
    await saved(page, sandbox, FLOW, `${SOURCES}  A <look>:\n    type: peek\n    from: Towns\n`);

    await page.keyboard.press('Control+F');
    await frame.locator('.search:focus').pressSequentially('orders.csv');
    await page.keyboard.press('Enter');
    await isSelected('Orders');
    await button('Export as SVG').click();
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await eventually(() => sandbox.has('Flow.svg') && sandbox.read('Flow.svg'));
    const texts = await frame.evaluate(
      (text) =>
        [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('text')].map(
          (each) => each.textContent,
        ),
      sandbox.read('Flow.svg'),
    );
    assert.deepEqual(texts, ['Orders', 'Orders.csv', 'Towns', 'Towns.csv', 'A <look>', 'peek', '2 columns']);
  });

  it('reconnects a link to the output that is meant, and adds to a selection with Shift', async () => {
    const steps = `${SOURCES}  Split: { type: case, from: Orders, cases: { 'b"ig': amount > 10, small: amount > 0 } }\n`;
    const sandbox = new Sandbox({ ...INPUTS, [FLOW]: `${steps}  Look: { type: peek, from: Towns }\n` });
    const { frame, label, menu, node, selected } = await start(sandbox, 'Flow');
    const sourceEnd = frame.locator('.react-flow__edge[data-id*=Look] .react-flow__edgeupdater-source');
    await drag(sourceEnd, node('Split').locator('.name'));
    await menu('Split.small');
    await label('Split.small', 'Look').waitFor();
    await drag(sourceEnd, node('Split').locator('.port.source').first());
    await saved(page, sandbox, FLOW, `${steps}  Look: { type: peek, from: Split.b"ig }\n`);

    await node('Orders').click();
    await node('Towns').click({ modifiers: ['Shift'] });
    await eventually(async () => (await selected.count()) === 2);
  });

  it('keeps what is being typed on Execute and on closing, and marks the figures that an edit outdates', async () => {
    const steps = `parameters: { $p_Town: { type: int, default: 2 } }
steps:
  Orders: { type: source, file: Orders.csv, format: Orders }
  Some: { type: query, from: Orders, where: town_id = $p_Town }
  Inner: { type: container, use: Same, inputs: { Rows: Some } }
  Out: { type: target, from: Inner, file: out.csv }\n`;
    const sandbox = new Sandbox({
      ...INPUTS,
      'Same.container.yaml':
        'inputs: { Rows: {} }\nsteps: { All: { type: query, from: Rows } }\noutputs: { Out: All }\n',
      'Job.job.yaml': 'steps:\n  - run: Flow\n  - script: print(1);\n',
      [FLOW]: steps,
    });
    const job = await start(sandbox, 'Job');
    await job.node('Script').click();
    await job.box('script').fill('print(2);');
    await page
      .locator('.editor-actions')
      .getByRole('button', { name: /^Execute/ })
      .click();
    await toast('Job succeeded').waitFor();
    assert.match(sandbox.read('Job.job.yaml'), /print\(2\)/);

    await job.node('Flow').dblclick();
    const flow = await diagram('Flow');
    await flow.node('Inner').dblclick();
    const inner = await diagram('Same');
    await inner.label('Rows', 'All').getByText('2 rows').click();
    const data = await webview('.pane');
    await data.getByLabel('$p_Town').fill('1');
    await data.getByRole('button', { name: 'Read Again' }).click();
    await data.getByRole('region', { name: 'Flow.Some' }).getByText('1 row', { exact: true }).waitFor();

    await inner.node('All').click();
    await inner.tab('Properties');
    await inner.box('where').fill('id > 2');
    await page
      .locator('.tab.active')
      .getByRole('button', { name: /^Close/ })
      .click();
    await page.locator('.tab.dirty', { hasText: 'Same.container.yaml' }).waitFor();
    await data.getByText('before the latest edit').waitFor();
    await page.locator('.tab', { hasText: FLOW }).click();
    await flow.frame.getByText('before the latest edit').waitFor();
  });

  it('edits a job, drills in and back, and leads from a failed run to its step', async () => {
    const sandbox = new Sandbox({
      ...INPUTS,
      ...tableFile('t', 'n decimal(20,6)'),
      [FLOW]: `${SOURCES}  Share: { type: query, from: Orders, select: { n: 1 / amount } }\n  Load: { type: target, from: Share, table: DWH.t }\n`,
      'Job.job.yaml': 'steps:\n  - script: print(1); # first\n  - if: 1 = 1\n    then: []\n',
    });
    const job = await start(sandbox, 'Job');
    const into = (key: string) => job.frame.locator(`[data-slot*='"${key}"]']`);
    await drag(job.item('Flow'), into('then'));
    await job.node('Flow').waitFor();
    await drag(job.node('Script'), into('else'));
    await saved(
      page,
      sandbox,
      'Job.job.yaml',
      'steps:\n  - if: 1 = 1\n    then:\n      - run: Flow\n    else:\n      - script: print(1); # first\n',
    );

    await job.button('Execute').click();
    await job.node('Flow').getByRole('img', { name: 'failed' }).waitFor();
    await screenshot('a job that has failed');
    await job.node('Flow').dblclick();
    const flow = await diagram('Flow');
    await flow.node('Share').getByRole('img', { name: 'failed' }).waitFor();
    await flow.frame.getByRole('navigation').getByRole('button', { name: 'Job' }).click();
    await page.locator('.tab.active', { hasText: 'Job.job.yaml' }).waitFor();

    await page.getByRole('treeitem', { name: /^Job, run 1.*failed/ }).click();
    await page.getByRole('treeitem', { name: 'Trace' }).click();
    await (await webview('.log')).getByText('Flow started.').waitFor();
    await screenshot('the trace of a run');
    await page.getByRole('treeitem', { name: /Division by zero/ }).click();
    await flow.selected.getByText('Share').waitFor();
  });

  it('makes a table, a configuration and a secret with forms', async () => {
    const sandbox = new Sandbox();
    await open(sandbox);
    const answer = async (prompt: string, text: string) => {
      await page.locator('.quick-input-message', { hasText: prompt }).waitFor();
      const box = page.locator('.quick-input-box input');
      await box.fill(text);
      await box.press('Enter');
    };
    await palette('Rowline: New Table');
    await answer('Its name in DWH', 'sale');
    const form = partsOf(await webview('[aria-label="Add to columns"]'));
    await form.box('Add to columns').fill('price');
    await page.keyboard.press('Enter');
    await form.frame.locator('[aria-label="type of price"]:focus').fill('decimal(9,2)');
    await form.box('nullable of price').focus();
    await form.box('nullable of price').selectOption('false');
    await saved(page, sandbox, 'DWH.sale.table.yaml', /\n {2}price: \{ type: "decimal\(9,2\)", nullable: false \}\n$/);
    await screenshot('the form of a table');

    await palette('Rowline: New…');
    await page
      .locator('.quick-input-list .label-name')
      .getByText(/^\s*Workflow$/)
      .waitFor();
    await page.keyboard.type('Configuration');
    await pick('Configuration');
    await answer('such as prod', 'live');
    await partsOf(await webview('[aria-label="Name of live"]'))
      .box('Name of live')
      .click();
    await saved(page, sandbox, 'rowline.yaml', /configurations:\n {2}live:/);
    await palette('Rowline: Store Secret');
    await answer('Its name', 'MAIL');
    await answer('secret storage', 'open sesame');
    await toast('{ secret: MAIL }').waitFor();
  });
});

describe('a workspace that is not trusted', function () {
  this.timeout(600_000);
  let page: Page;
  const { library, open, toast, webview } = useWindow((made) => (page = made), { isTrusting: false });

  it('has its diagrams, but runs and reads nothing', async () => {
    const sandbox = new Sandbox({
      ...INPUTS,
      [FLOW]: `${SOURCES}  Out: { type: target, from: Towns, file: out.csv }\n`,
    });
    await open(sandbox);
    await library('Flow');
    const { button, label } = partsOf(await webview('.canvas'));
    for (const control of [button('Execute'), label('Towns', 'Out')]) {
      await control.click();
      await toast('not trusted').hover();
      await toast('not trusted').getByRole('button', { name: 'Clear Notification' }).click();
      await toast('not trusted').waitFor({ state: 'detached' });
    }
    assert.deepEqual(
      [sandbox.has('out.csv'), sandbox.has('.rowline'), await page.locator('.part.panel').isVisible()],
      [false, false, false],
    );
  });
});
