import assert from 'node:assert/strict';
import { join } from 'node:path';
import { recentRuns } from '../../engine/workspace/history';
import { eventually, rowline } from '../support/command-line';
import { flowOver, tableFile } from '../support/flows';
import { useMailServer } from '../support/mail-server';
import { useReceiver } from '../support/receiver';
import { Sandbox, table } from '../support/sandbox';
import { useServer } from '../support/servers';
import { inEnvironment } from '../support/servers/server';
import { listening } from '../support/serving';
import { filesOf, printing, tryingPage, under } from './examples';

const settingsWith = (parameters: object, more = '') => ({
  'rowline.yaml': `version: 1\nparameters: ${JSON.stringify(parameters)}\n${more}`,
});

describe("the manual's examples of jobs, in", () => {
  const { mails, settings } = useMailServer({
    onAuth: ({ username, password }, _, done) => done(null, { user: `${username} ${password}` }),
  });
  const { posts, address } = useReceiver();

  tryingPage('jobs', async (nightly, waiting) => {
    const project = new Sandbox({
      ...settingsWith({ $$SkipCustomers: 'YES', $$Inbox: 'in' }),
      ...filesOf(nightly),
      'Extract_Orders.workflow.yaml': `parameters: { $p_Since: datetime }\n${printing('print($p_Since + 7 = $g_Start);')}`,
      'Extract_Customers.workflow.yaml': printing("print('customers');"),
      'Publish.workflow.yaml': printing("sql('DWH', 'from nowhere');"),
      'Tidy.workflow.yaml': printing("print('tidy');"),
      'Wait.job.yaml': under('steps', waiting),
      'in/ready_1.flag': '',
    });
    assert.match((await project.run('Nightly')).printed.join('|'), /^true\|.*nowhere.*\|tidy$/);
    await project.run('Wait');
  });

  tryingPage('workflows', async (reading, use, polling) => {
    const project = new Sandbox({
      ...filesOf(reading, polling),
      ...tableFile('time_mark', 'area varchar; loaded_until datetime'),
      'Job.job.yaml': `variables: { $g_Since: datetime }\n${under('steps', `${use}- script: print($g_Since);`)}`,
      'Load_Work.workflow.yaml': printing("print(file_exists('work/a.csv'));"),
      'inbox/a.csv': '',
      'work/.keep': '',
      'done/.keep': '',
      'stop.flag': '',
    });
    await project.query(
      "create table time_mark as select 'sales' as area, timestamp '2026-01-31 02:00:00' as loaded_until",
    );
    assert.deepEqual((await project.run('Job')).printed, ['2026-01-31 02:00:00']);
    assert.deepEqual([(await project.run('Poll')).printed, project.has('done/a.csv')], [['1'], true]);
  });

  tryingPage('scripts', async (script, smtp) => {
    const variables = 'variables: { $g_From: date, $g_To: date, $l_Day: date, $l_Count: { type: int, default: 0 } }';
    const project = new Sandbox({
      'Job.job.yaml': `${variables}\n${under('steps', `${script}- script: print($l_Count);`)}`,
    });
    const { printed } = await project.run('Job', {
      set: [
        ['g_From', '2026-01-01'],
        ['g_To', '2026-01-03'],
      ],
    });
    assert.match(printed.join('|'), /^2026-01-03 is free\.\|.*scratch.*\|2$/);

    const { port } = JSON.parse(settings()['rowline.yaml']).smtp;
    const local = smtp
      .replace('host: mail.example.com', `host: 127.0.0.1\n  port: ${port}\n  security: none`)
      .replace('SMTP_PASSWORD', inEnvironment('sesame').env);
    assert.match(local, /host: 127/);
    await project
      .write({
        ...settingsWith({}, local),
        'Job.job.yaml': printing("smtp_to('ops@example.com', 'Done', 'All is loaded.');"),
      })
      .run('Job');
    assert.deepEqual(
      mails.map(({ user }) => user),
      ['etl sesame'],
    );
  });

  tryingPage('projects', async (own) => {
    const project = new Sandbox({
      ...filesOf(own),
      'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb\nconfigurations: { live: { path: live.duckdb } }',
      'Job.job.yaml': printing("print($$Inbox); sql('DWH', 'create table t (n int)');"),
    });
    assert.deepEqual(
      [(await project.run('Job', { configuration: 'prod' })).printed, project.has('live.duckdb')],
      [['/srv/inbox'], true],
    );
    assert.deepEqual((await project.run('Job')).printed, ['data/in']);
  });

  tryingPage('monitoring', async (history) => {
    const project = new Sandbox({
      'rowline.yaml': `version: 1\n${history}`,
      'Job.job.yaml': `variables: { $g_Account: varchar, $g_Area: varchar }\n${printing("print('done');")}`,
    });
    await project.run('Job', {
      set: [
        ['g_Account', 'DE4711'],
        ['g_Area', 'North'],
      ],
    });
    assert.deepEqual(
      ['DE4711', 'North'].map((value) => project.read('.rowline/runs/1.jsonl').includes(value)),
      [false, true],
    );
  });

  tryingPage('lineage', async (reporting) => {
    const local = reporting.replace('https://', 'http://').replace('LINEAGE_TOKEN', inEnvironment('abc').env);
    await flowOver(
      { In: ['n int', '1'] },
      'Write: { type: target, from: In, file: out.csv }',
      settingsWith({ $$Catalog: new URL(address()).host }, local),
    ).run();
    assert.deepEqual([posts[0].body.job.namespace, posts[0].authorization], ['warehouse', 'Bearer abc']);
  });

  tryingPage('schedules', async (job) => {
    const project = new Sandbox({
      ...settingsWith(
        { $$Inbox: 'in', $$Operators: 'ops@example.com' },
        `configurations: { prod: {} }\nsmtp: ${JSON.stringify(JSON.parse(settings()['rowline.yaml']).smtp)}`,
      ),
      'Delta_Load.job.yaml': `${job.replace('settle: 30s', 'settle: 1s')}variables: { $g_Kind: varchar }\n${printing('print($g_Kind);')}`,
    });
    const { child, finished } = await listening(project.folder, undefined, { CHAT_URL: address() });
    try {
      project.write({ 'in/sales_1.csv': 'n\n1\n' });
      await eventually(() => posts.length > 0, 'the notice');
    } finally {
      child.kill();
      await finished;
    }
    assert.equal(
      recentRuns(project.folder, { limit: 9 }).find(({ schedule }) => schedule === 'Delivery')?.status,
      'succeeded',
    );
    assert.match(project.read(join('.rowline', 'runs', '1.jsonl')), /"message":"delivery"/);
  });
});

describe("the manual's examples on PostgreSQL, in", () => {
  const [fresh, throughOdbc] = [useServer('postgres'), useServer('odbc')];
  const ITEM = 'id int; name varchar';

  tryingPage('datastores', async (datastore, odbc, call) => {
    const own = new Sandbox({ ...filesOf(datastore), 'Job.job.yaml': printing("print(sql('DWH', 'select 1'));") });
    assert.deepEqual((await own.run('Job')).printed, ['1']);

    const project = await throughOdbc();
    const { connection, password } = project.settings as { connection: string; password: { env: string } };
    project.write({ 'DWH.datastore.yaml': odbc.replace(/DSN=Sales.*/, JSON.stringify(connection)) });
    assert.deepEqual(await project.query('select 1', { secrets: [['SALES', process.env[password.env]!]] }), table('1'));

    const calling = await fresh({
      'Job.job.yaml': `variables: { $code: int, $rows: int, $g_Day: date }\n${printing(`${call} print('[$code] [$rows]');`)}`,
    });
    await calling.query(
      'create schema etl; create procedure etl.close_period(day date, out n int) language sql as $$ select 7 $$',
    );
    assert.deepEqual((await calling.run('Job')).printed, ['0 7']);
  });

  tryingPage('change-capture', async (flow, preparing) => {
    const project = await fresh({
      'Flow.dataflow.yaml': flow,
      ...tableFile('item', ITEM, ['id']),
      'Shop.item.table.yaml': 'keys: [id]\ncolumns: { id: int, name: varchar }',
    });
    project.write({
      'Shop.datastore.yaml': JSON.stringify(project.settings),
      'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb',
    });
    const inShop = (sql: string) => project.query(sql, {}, 'Shop');
    for (const sql of ['create table item (id int primary key, name text)', ...preparing.trim().split('\n')])
      await inShop(sql);
    try {
      await inShop("insert into item values (1, 'tea'); update item set name = 'cocoa'");
      await project.run();
    } finally {
      await inShop("select pg_drop_replication_slot('nightly')");
    }
    assert.deepEqual(await project.query('from item'), table('1,cocoa'));
  });

  tryingPage('pushdown', async (explained, transfer) => {
    const project = await fresh({
      ...tableFile('item', ITEM),
      ...tableFile('copy', ITEM),
      'Flow.dataflow.yaml': `
        steps:
          Items: { type: source, table: DWH.item }
          Few: { type: query, from: Items, where: id > 1 }
          Load: { type: target, from: Few, table: DWH.copy }`,
    });
    await project.query('create table item (id int, name text); create table copy (id int, name text)');
    const { stdout } = await rowline(project.folder, 'explain', 'Flow');
    assert.equal(stdout.trim(), explained.trim());

    const steps = `${transfer}Load: { type: target, from: Moved, table: DWH.copy }`;
    await flowOver({ Rates: [ITEM, '1,one'] }, steps, {
      ...tableFile('copy', ITEM),
      'DWH.datastore.yaml': JSON.stringify(project.settings),
    }).run();
    assert.deepEqual(await project.query('select * from copy'), table('1,one'));
  });
});
