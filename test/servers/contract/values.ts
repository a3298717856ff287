import assert from 'node:assert/strict';
import { table } from '../../support/sandbox';
import { declare, fill, flow, loading, stored } from '../kit';
import { except, type Fresh, type Kind } from './contract';

const EDGES: Record<string, string[]> = {
  int: ['-2147483648', '2147483647', '0'],
  bigint: ['-9223372036854775808', '9223372036854775807', '9007199254740993'],
  'decimal(38,10)': ['-9999999999999999999999999999.9999999999', '0.0000000001', '12345678901234567890.1234567891'],
  'decimal(9,2)': ['-9999999.99', '0.10', '0.00'],
  'decimal(4,4)': ['-0.9999', '0.0001', '0.5000'],
  double: ['0.1', '-1.7976931348623157e+308', '0.30000000000000004'],
  'varchar(12)': ['', 'Zoë 日本 😀 ', 'a\'b\\N\t"x"\r\n'],
  varchar: ['\\.', '\uFEFFNULL', `${'long é '.repeat(500)}\\`],
  date: ['0001-01-01', '9999-12-31', '1582-10-10'],
  time: ['00:00:00', '23:59:59.999999', '12:00:00.5'],
  datetime: ['0001-01-01 00:00:00', '9999-12-31 23:59:59.999999', '2024-03-31 02:30:00.000001'],
  boolean: ['true', 'false', 'true'],
  blob: ['', '00FF5C0A09', 'DEADBEEF'],
};

export function values(name: Kind, fresh: Fresh) {
  it("keeps the edges of each of the language's types, from a file and from table to table", async () => {
    const project = await fresh();
    // Standard SQL has no name for the type of a blob that every database knows.
    const types = Object.keys(EDGES).filter((type) => name !== 'odbc' || type !== 'blob');
    const columns = { id: 'int', ...Object.fromEntries(types.map((type, at) => [`c${at}`, type])) };
    const rows = [0, 1, 2, 3].map((at) => [String(at), ...types.map((type) => EDGES[type][at] ?? null)]);
    await fill(project, 'edges', columns, rows, ['id']);
    assert.deepEqual(await stored(project, 'edges'), rows);

    declare(project, 'copied', columns, { create: true, keys: ['id'] });
    const steps = {
      Edges: { type: 'source', table: 'DWH.edges' },
      Load: { type: 'target', from: 'Edges', table: 'DWH.copied', mode: 'upsert' },
    };
    assert.deepEqual((await flow(project, steps).run()).texts('note'), []);
    assert.deepEqual(await stored(project, 'copied'), rows);
  });

  it('tells apart keys that differ in letter case', async () => {
    const project = await fresh();
    const columns = { code: 'varchar(5)', n: 'int' };
    await fill(project, 'codes', columns, table('a,1', 'A,2', 'ä,3'), ['code']);
    await loading(project, 'codes', columns, table('A,20', 'Ä,4'), { mode: 'upsert' }).run();
    assert.deepEqual(await stored(project, 'codes'), table('A,20', 'a,1', 'Ä,4', 'ä,3'));
  });

  it('quotes odd names', async () => {
    const project = await fresh();
    // Trino's file store makes a folder of a table's name.
    const odd = name === 'trino' ? 'select' : "Odd t]'`; --";
    const columns = { order: 'int', 'a "b" [c] `d`': 'varchar(9)', "Größe; it's": 'int' };
    await fill(project, odd, columns, table('1,x,2'), ['order']);
    await loading(project, odd, columns, table('1,y,3', '2,z,4'), { mode: 'upsert' }).run();
    const steps = {
      Odd: { type: 'source', table: `DWH.${odd}` },
      Out: { type: 'query', from: 'Odd', where: '"Größe; it\'s" = 3' },
    };
    assert.deepEqual(await flow(project, steps).rows('Out'), table('1,y,3'));
  });

  it('names a stored value that does not fit its declared type', async () => {
    const project = await fresh();
    await fill(project, 'wide', { id: 'bigint', note: 'varchar(9)' }, table('1,abc', '3000000000,abcdef'));
    declare(project, 'wide', { id: 'int' });
    const steps = {
      Wide: { type: 'source', table: 'DWH.wide' },
      Sum: { type: 'query', from: 'Wide', select: { n: 'sum(id)' } },
      Out: { type: 'target', from: 'Sum', file: 'out.csv' },
    };
    assert.match(
      await flow(project, steps).failure(),
      /DWH\.wide\.id holds '3000000000', which does not fit its declared type int/,
    );
    declare(project, 'wide', { id: 'bigint', note: 'varchar(3)' });
    await assert.rejects(stored(project, 'wide'), /DWH\.wide\.note holds 'abcdef'/);
  });

  except(
    name,
    'duckdb',
    'trino',
  )('refuses to round a time, unless the column says that it may', async () => {
    const project = await fresh();
    await project.query(
      `create table seen (id int, at_time ${{ mysql: 'datetime', sqlserver: 'datetime2' }[name as string] ?? 'timestamp'}(3))`,
    );
    const rows = table('1,2024-01-01 10:00:00.12', '2,2024-01-01 10:00:00.1236');
    declare(project, 'seen', { id: 'int', at_time: 'datetime' }, {});
    const failure = await loading(project, 'seen', { id: 'int', at_time: 'datetime' }, rows).failure();
    assert.match(failure, /refuses row 2 \(id: 2.*at_time is 2024-01-01 10:00:00.1236, which would be rounded/);
    assert.deepEqual(await stored(project, 'seen'), []);
    declare(project, 'seen', { id: 'int', at_time: { type: 'datetime', rounded: true } }, {});
    await project.run();
    assert.deepEqual(await stored(project, 'seen'), table('1,2024-01-01 10:00:00.12', '2,2024-01-01 10:00:00.124'));
  });
}
