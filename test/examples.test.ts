import assert from 'node:assert/strict';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { textsAfter } from '../engine/editor/changes';
import { Drafts } from '../engine/editor/drafts';
import { shifted } from '../engine/editor/edits';
import { mentionsAt, namesIn } from '../engine/editor/mentions';
import { rename } from '../engine/editor/rename';
import { problemsIn } from '../engine/workspace/problems';
import { loadProject, projectFiles } from '../engine/workspace/project-folder';
import { ROOT } from '../scripts/paths';
import { sorted } from './servers/kit';
import { example } from './support/examples';
import { table, type Sandbox } from './support/sandbox';
import { useServer } from './support/servers';

const EXAMPLE = join(ROOT, 'examples', 'warehouse');

const warehouse = () => example('warehouse');

const until = (day: string) => ({ set: [['g_Until', day]] as const });

const SALES = `
  select sale_id, day, p.name, c.city, c.segment, amount from fact_sale
  join dim_date using (date_key) join dim_product p using (product_key) join dim_customer c using (customer_key)
  order by sale_id`;

// Worked out from the files in its folder `data`.
const EXPECTED_SALES = table(
  '1001,2025-02-03,Spade,Leeds,trade,49.00',
  '1002,2025-02-07,Potting soil 40 l,York,club,55.60',
  '1003,2025-02-15,Pruning shears,Bradford,trade,54.00',
  '1004,2025-02-21,Lavender,Hull,business,76.80',
  '1006,2025-03-11,Apple tree,Hull,business,78.00',
  '1007,2025-03-14,Lavender,Hull,trade,38.40',
  '1009,2025-03-19,Apple tree,Ripon,public,156.00',
);

const OF_THE_RUN = ['run', 'loaded_at'];

describe('examples/warehouse', () => {
  it('has no problem, not even a warning', () => assert.deepEqual(problemsIn(loadProject(EXAMPLE)), []));

  it('loads the same after all that its dataflows, formats and functions declare has been renamed', async () => {
    const sandbox = warehouse();
    const drafts = new Drafts(projectFiles(sandbox.folder).map((file) => [file, sandbox.read(file)]));
    const declared = drafts.sources.files
      .filter((file) => !file.endsWith('.table.yaml'))
      .flatMap((file) => namesIn(drafts, file).mentions)
      .filter(
        ({ isDeclaration, entity }) => isDeclaration && !['template table', 'configuration'].includes(entity.kind),
      )
      .map(({ file, span, entity }) => ({ file, offset: span.start, name: entity.name }));
    assert.ok(declared.length > 100);
    for (const { file, offset, name } of declared) {
      const current = mentionsAt(drafts, file, offset)[0].entity.name;
      if (current !== name || name === '$g_Until') continue;
      const change = rename(drafts, file, offset, `${name}_${offset}`);
      for (const each of declared) each.offset = shifted(each.offset, change.edits?.get(each.file) ?? []);
      for (const [changed, text] of textsAfter(drafts, change)) drafts.set(changed, text);
    }
    sandbox.write(Object.fromEntries(drafts.sources.files.map((file) => [file, drafts.text(file)])));
    assert.deepEqual(problemsIn(loadProject(sandbox.folder)), []);
    await sandbox.run('Initial_Load', until('2025-02-28'));
    for (const day of ['2025-03-11', '2025-04-01']) await sandbox.run('Delta_Load', until(day));
    assert.deepEqual(await sandbox.query(SALES), EXPECTED_SALES);
  });

  it('loads in full and then by periods, and keeps history and rejects', async () => {
    const sandbox = warehouse();
    assert.match(await sandbox.failure('Delta_Load'), /Run Initial_Load first/);
    await sandbox.run('Initial_Load', until('2025-02-28'));
    for (const day of ['2025-03-11', '2025-04-01', '2025-04-02']) await sandbox.run('Delta_Load', until(day));

    assert.deepEqual(await sandbox.query(SALES), EXPECTED_SALES);
    assert.deepEqual(
      await sandbox.query('select region, previous_region from dim_store order by store_id'),
      table('West,', 'North,East'),
    );
    assert.deepEqual(
      await sandbox.query('select name from dim_customer where customer_id = 2'),
      table('Riverside Allotment Society'),
    );
    assert.deepEqual(
      await sandbox.query('select item from etl.reject order by 1'),
      table('data/sales_2025-03.csv:5', 'sale 1005', 'sale 1010'),
    );
    assert.deepEqual(
      await sandbox.query('select staged, inserted, updated, refused from etl.load_log order by run'),
      table('5,4,0,1', '1,0,1,0', '4,3,0,1', '0,0,0,0'),
    );

    await sandbox.run('Initial_Load');
    assert.deepEqual(await sandbox.query(SALES), EXPECTED_SALES);
  });
});

for (const [configuration, server] of [
  ['postgres', 'postgres'],
  ['mariadb', 'mysql'],
] as const) {
  describe(`examples/warehouse with --config ${configuration}`, function () {
    this.timeout(300_000);
    const fresh = useServer(server);

    async function loaded(sandbox: Sandbox, options: { configuration?: string }) {
      await sandbox.run('Initial_Load', { ...options, ...until('2025-02-28') });
      for (const day of ['2025-03-11', '2025-04-01']) await sandbox.run('Delta_Load', { ...options, ...until(day) });
      const tables: Record<string, unknown> = {};
      for (const name of sandbox.list('tables').map((file) => file.replace('.table.yaml', ''))) {
        sandbox.write({ 'Flow.dataflow.yaml': `steps: { Rows: { type: source, table: ${name} } }` });
        const { names, rows } = await sandbox.preview('Rows', options);
        tables[name] = sorted(rows.map((row) => row.filter((_, at) => !OF_THE_RUN.includes(names[at]))));
      }
      return tables;
    }

    it('fills every table as on DuckDB', async () => {
      const sandbox = warehouse();
      // Only the server's address is the test's own. On MariaDB, a schema is a database that all tests share.
      const { port, database, password, host, user } = (await fresh()).settings;
      const datastore = parse(sandbox.read('DWH.datastore.yaml'));
      const schemas = { etl: `${String(database)}_etl`, stage: `${String(database)}_stage` };
      Object.assign(datastore.configurations[configuration], { host, port, database, user, password, schemas });
      sandbox.write({ 'DWH.datastore.yaml': stringify(datastore) });
      assert.deepEqual(await loaded(sandbox, { configuration }), await loaded(sandbox, {}));
      assert.deepEqual(await sandbox.query(SALES, { configuration }), EXPECTED_SALES);
    });
  });
}
