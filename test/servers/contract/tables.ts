import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { importTables } from '../../../engine/tools/tables/import';
import { withQueryColumns } from '../../../engine/tools/tables/query-columns';
import { reconcile } from '../../../engine/tools/tables/reconcile';
import { fill } from '../kit';
import { except, type Fresh, type Kind } from './contract';

export function tables(name: Kind, fresh: Fresh) {
  /** DuckDB and Iceberg keep no lengths. */
  const text = (length: number) => (name === 'duckdb' || name === 'trino' ? 'varchar' : `varchar(${length})`);
  const typeOf = (column: string | { type: string }) => (typeof column === 'string' ? column : column.type);

  except(name, 'trino')('imports tables and views with their keys', async () => {
    const project = await fresh();
    await project.query(
      'create table head (region int not null, id int not null, name varchar(20) not null, primary key (id, region))',
    );
    await project.query(
      'create table line (n int primary key, head_id int, head_region int, price decimal(9,2), foreign key (head_id, head_region) references head (id, region))',
    );
    await project.query('create view dear as select n, price from line where price > 100');
    const { texts, notes } = await importTables(project.launch(), 'DWH', ['HEAD', 'l*', 'dear']);
    const files = Object.fromEntries(texts.map(([file, content]) => [file, parse(content)]));
    assert.deepEqual(
      [Object.keys(files), notes],
      [['DWH.head.table.yaml', 'DWH.line.table.yaml', 'DWH.dear.table.yaml'], []],
    );
    const ignoring = (name === 'mysql' || name === 'sqlserver') && { ignores_case: true };
    assert.deepEqual(files['DWH.head.table.yaml'], {
      keys: ['id', 'region'],
      columns: { region: 'int', id: 'int', name: { type: text(20), nullable: false, ...ignoring } },
    });
    assert.deepEqual(files['DWH.line.table.yaml'].foreign_keys, [
      { columns: ['head_id', 'head_region'], table: 'DWH.head', keys: ['id', 'region'] },
    ]);
    assert.deepEqual(
      Object.values(files['DWH.dear.table.yaml'].columns).map((column) => typeOf(column as string)),
      ['int', 'decimal(9,2)'],
    );

    const launch = project.write(Object.fromEntries(texts)).launch();
    assert.deepEqual((await reconcile(launch, 'DWH', launch.project.sources.all('table'))).drifts, []);
    await assert.rejects(
      importTables(launch, 'DWH', ['heed']),
      /DWH has no table or view 'heed'. Did you mean 'head'\?/,
    );
  });

  it('shows how a table has drifted, and follows it without losing a comment', async () => {
    const project = await fresh();
    await fill(project, 'item', { id: 'int', price: 'decimal(12,3)', added: 'date' }, []);
    const file = 'DWH.item.table.yaml';
    project.write({
      'Flow.dataflow.yaml': 'steps: {}',
      [file]:
        '# Items\ncolumns:\n  id: int # the key\n  gone: int\n  price: { type: "decimal(9,2)", description: Net }\n',
    });
    const launch = project.launch();
    const { drifts, texts } = await reconcile(launch, 'DWH', launch.project.sources.all('table'));
    assert.deepEqual(
      drifts.map(({ part, inFile, inDatabase }) => [part, inFile, inDatabase]),
      [
        ['price', 'decimal(9,2)', 'decimal(12,3)'],
        ['added', 'missing', 'date'],
        ['gone', 'int', 'missing'],
      ],
    );
    assert.deepEqual(texts, [
      [
        file,
        '# Items\ncolumns:\n  id: int # the key\n  price: { type: "decimal(12,3)", description: Net }\n  added: date\n',
      ],
    ]);
  });

  it("fills a SQL source's columns from its query", async () => {
    const project = await fresh();
    await fill(project, 'item', { id: 'int', price: 'decimal(9,2)', name: 'varchar(20)', added: 'date' }, []);
    const launch = project.launch();
    const head =
      'parameters: { $p: int }\nsteps:\n  Q:\n    type: source\n    datastore: DWH\n    sql: select price, name as label, added from item where id = {$p}\n';
    launch.project.sources.set('Flow.dataflow.yaml', head);
    const { texts } = await withQueryColumns(launch, launch.project.runnable('Flow'), 'q');
    const label = name === 'mysql' ? 'varchar' : text(20);
    assert.deepEqual(texts, [
      [
        'Flow.dataflow.yaml',
        `${head}    columns:\n      price: decimal(9,2)\n      label: ${label}\n      added: date\n`,
      ],
    ]);
  });
}
