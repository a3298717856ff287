import assert from 'node:assert/strict';
import { join } from 'node:path';
import { refused, table } from '../../support/sandbox';
import { reading, rowsBothWays } from './reading';

async function parquet(columns: object, sql: string, keys: object = {}) {
  const sandbox = reading({ type: 'parquet', columns }, { 'in.parquet': '' }, keys);
  await sandbox.query(`copy (${sql}) to '${join(sandbox.folder, 'in.parquet').replaceAll("'", "''")}'`);
  return sandbox;
}

describe('a Parquet file', () => {
  it('gives its columns by name, as the declared types', async () => {
    const sandbox = await parquet(
      { id: 'int', price: 'decimal(5,2)' },
      "select 'x' as more, 1.5 as PRICE, 7::bigint as Id",
    );
    assert.deepEqual(await rowsBothWays(sandbox), table('7,1.50'));
  });

  it('rejects the values that do not fit exactly', async () => {
    const sql =
      "from (values (1.0, 'ab', timestamp '2024-01-01'), (1.7, 'ab', null), (2, 'abc', null), (3, null, timestamp '2024-01-01 10:00')) t(id, s, d)";
    const sandbox = await parquet({ id: 'int', s: 'varchar(2)', d: 'date' }, sql, { on_error: 'reject' });
    assert.deepEqual(await rowsBothWays(sandbox), table('1,ab,2024-01-01'));
    assert.deepEqual(
      (await rowsBothWays(sandbox, 'In.rejects')).map(([, line, error]) => [line, error?.split(':')[0]]),
      table('2,id', '3,s', '4,d'),
    );
  });

  it('that lacks a column, or is no Parquet, is refused', async () => {
    await refused(rowsBothWays(await parquet({ id: 'int' }, 'select 1 as key')), /in.parquet.*'id'/);
    await refused(
      rowsBothWays(reading({ type: 'parquet', columns: { id: 'int' } }, { 'in.parquet': 'id\n1\n' })),
      /in.parquet/,
    );
  });
});
