import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Driver, ServerSettings } from '../../engine/connectors/servers/driver';
import { configOf } from '../../engine/connectors/servers/sqlserver/settings';
import { importTables } from '../../engine/tools/tables/import';
import { cannotRun } from '../support/needs';
import { Sandbox, table } from '../support/sandbox';
import { inEnvironment } from '../support/servers/server';
import { recorder, startParser } from '../support/servers/t-sql';
import { declare, fill, flow, json, loading, rowsIn } from './kit';
import { COLUMNS, flows, mappings, ROWS } from './random-work';

const BASE = { type: 'sqlserver', host: 'db.example', database: 'dwh', user: 'etl', password: inEnvironment('s3cret') };
const ITEM = { id: 'int', name: 'varchar(9)' };

// The driver's `connect` is replaced throughout, so nothing here reaches a server or a login service.
describe('SQL Server, without a server', function () {
  this.timeout(600_000);
  let driver: Driver;
  let original: Driver;
  before(async () => {
    ({ driver } = await import('../../engine/connectors/servers/sqlserver/driver'));
    original = { ...driver };
  });
  after(() => Object.assign(driver, original));
  const projectWith = (settings = {}) => new Sandbox({ 'DWH.datastore.yaml': json({ ...BASE, ...settings }) });

  it('hands the driver each kind of login, a named instance, and TLS that is verified', async () => {
    const handed = async (settings: object) => {
      let given: ServerSettings | undefined;
      driver.connect = (own) => ((given = own), recorder(new Set(), [])());
      await projectWith(settings).query('select 1');
      return configOf(given!);
    };
    const { server, port, options, authentication } = await handed({});
    assert.deepEqual(
      [server, port, options?.encrypt, options?.trustServerCertificate],
      ['db.example', 1433, true, false],
    );
    assert.deepEqual(authentication, { type: 'default', options: { userName: 'etl', password: 's3cret' } });
    const named = await handed({ host: 'localhost', instance: 'SALES' });
    assert.deepEqual([named.port, named.options?.instanceName, named.options?.encrypt], [undefined, 'SALES', true]);
    assert.equal((await handed({ tls: 'encrypt' })).options?.trustServerCertificate, true);

    const logins: [object, string, object][] = [
      [{ login: 'domain', domain: 'CORP' }, 'ntlm', { domain: 'CORP', userName: 'etl', password: 's3cret' }],
      [
        { login: 'entra_password', tenant: 't', client: 'c' },
        'azure-active-directory-password',
        { userName: 'etl', password: 's3cret', tenantId: 't', clientId: 'c' },
      ],
      [
        { login: 'entra_application', tenant: 't' },
        'azure-active-directory-service-principal-secret',
        { clientId: 'etl', clientSecret: 's3cret', tenantId: 't' },
      ],
      [
        { login: 'entra_default', client: 'c', user: undefined, password: undefined },
        'azure-active-directory-default',
        { clientId: 'c' },
      ],
    ];
    for (const [settings, type, own] of logins)
      assert.deepEqual((await handed(settings)).authentication, { type, options: own });
  });

  const END = '0000002A000001F00003';
  const capture = (start: string): Parameters<typeof recorder>[1] => [
    [/object_id\(N'cdc/, table('1')],
    [/capture_instance, /, table(`dbo_item,${END}`)],
    [/_CT\]/, table('2,1,one', '3,1,one', '4,1,eins', '1,2,two')],
    [/^SELECT start_lsn/, table(start)],
  ];
  const reading = async (project: Sandbox) => {
    await fill(project, 'item', ITEM, [], ['id']);
    return flow(project, {
      Log: { type: 'source', table: 'DWH.item', changes: 'nightly' },
      Write: { type: 'target', from: 'Log', file: 'out.csv' },
    });
  };

  it('reads a change table by the codes that Microsoft documents, and notices a cleanup', async () => {
    const answers = capture('0000002A000000010001');
    driver.connect = recorder(new Set(), answers);
    const project = await reading(projectWith());
    await project.run();
    const header = 'id,name,DI_SEQUENCE_NUMBER,DI_OPERATION_TYPE\n';
    assert.equal(project.read('out.csv'), `${header}1,one,1,I\n1,one,2,B\n1,eins,2,U\n2,two,3,D\n`);
    await project.run();
    assert.equal(project.read('out.csv'), header);
    answers.unshift(
      [/capture_instance, /, table('dbo_item,0000002C000000000001')],
      [/^SELECT start_lsn/, table('0000002B000000000001')],
    );
    assert.match(await project.failure(), /has cleaned up changes of dbo.item that were never loaded/);
  });

  it("writes T-SQL that Microsoft's parser accepts", async function () {
    const parser = await startParser();
    if (!parser) return cannotRun(this, "Microsoft's T-SQL parser cannot be installed here.");
    try {
      assert.match((await parser.errorsIn('SELECT a FROM t WHERE (a = 1) IS NULL LIMIT 1')).join(), /Incorrect syntax/);
      const statements = new Set<string>();
      driver.connect = recorder(statements, [
        ...capture(END),
        [/^SELECT count\(\*\) FROM #.* IS NOT NULL$/, table('1')],
        [/o\.type IN \('P'/, table('1,dbo,p,in,int', '1,dbo,p,inout,nvarchar(9)')],
      ]);
      await doEverything(projectWith());
      const all = [...statements].join('\nGO\n');
      const kinds = [
        'CREATE SCHEMA',
        'UPDATE t SET',
        'DELETE t FROM',
        'IDENTITY_INSERT',
        'SAVE TRANSACTION',
        'CREATE OR ALTER VIEW',
        'FULL JOIN',
      ];
      for (const kind of [...kinds, 'GROUP BY', ' OVER ', 'INTO #', 'foreign_key_columns', '_CT]', 'EXEC @code'])
        assert.ok(all.includes(kind), kind);
      assert.deepEqual(await parser.errorsIn(all), []);
    } finally {
      parser.stop();
    }
  });

  async function doEverything(project: Sandbox) {
    await (await reading(project)).run();
    await fill(project, 'sample', { ...COLUMNS, tm: 'time', bl: 'blob' }, [[...ROWS[0], null, '00']]);
    const most = {
      type: 'query',
      from: 'In',
      where: "name != 'a'",
      group_by: ['name'],
      select: { name: 'name', top: 'max(id)' },
    };
    const view = { type: 'target', from: 'Most', table: 'DWH.most', mode: 'view' };
    await flow(project, { In: { type: 'source', table: 'DWH.item' }, Most: most, View: view }).run();
    for (const work of [mappings, flows]) {
      for (const steps of fc.sample(work, { seed: 1, numRuns: 100, unbiased: true })) {
        const load = { type: 'target', from: 'Out', table: 'DWH.stage.made', mode: 'recreate' };
        await flow(project, { ...steps, Load: load }).run();
      }
    }
    for (const target of [
      {},
      { mode: 'replace' },
      { mode: 'upsert' },
      { mode: 'upsert', commit_every: 1 },
      { on_error: 'reject' },
    ])
      await loading(project, 'item', ITEM, table('1,one', '2,two'), target).run();
    await fill(project, "Odd t]'; --", { 'a [b]': 'int' }, table('1'), ['a [b]']);
    await fill(
      project,
      'dim',
      { sk: { type: 'int', identity: true }, ...ITEM, since: 'date', until: 'date' },
      [],
      ['sk'],
    );
    await loading(project, 'dim', { sk: 'int', ...ITEM }, table('10,3,three')).run();
    const history = {
      Changes: {
        type: 'table_comparison',
        from: 'In',
        table: 'DWH.dim',
        keys: ['id'],
        generated_key: 'sk',
        detect_deletes: true,
      },
      History: { type: 'history_preserving', from: 'Changes', valid_from: 'since', valid_to: 'until' },
      Keyed: { type: 'key_generation', from: 'History', table: 'DWH.dim', column: 'sk' },
      Load: { type: 'target', from: 'Keyed', table: 'DWH.dim' },
    };
    await flow(project, { In: { type: 'source', table: 'DWH.item' }, ...history }).run();
    const moved = {
      ...rowsIn(project, 'File', ITEM, table('1,one')),
      In: { type: 'data_transfer', from: 'File', datastore: 'DWH' },
    };
    await flow(project, { ...moved, ...history }).run();
    declare(project, 'log', { ...ITEM, op: 'varchar(1)', at: 'int' });
    await flow(project, {
      ...rowsIn(project, 'Log', { ...ITEM, op: 'varchar(1)', at: 'int' }, table('1,a,I,1', '2,b,U,2', '3,c,D,3')),
      Changes: { type: 'map_cdc_operation', from: 'Log', sequence: 'at', operation: 'op' },
      Load: { type: 'target', from: 'Changes', table: 'DWH.item' },
    }).run();
    const script = "truncate_table(DWH.item); total_rows(DWH.item); call_procedure('DWH', 'p', 1, $out);";
    project.write({ 'Job.job.yaml': json({ variables: { $out: 'varchar' }, steps: [{ run: 'Flow' }, { script }] }) });
    await project.attempt('Job');
    await importTables(project.launch(), 'DWH', ['made']);
  }
});
