import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refused, Sandbox, table } from '../../support/sandbox';
import { reading, rowsBothWays } from './reading';

async function parquet(columns: object, sql: string, keys: object = {}) {
  const sandbox = reading({ type: 'parquet', columns }, { 'in.parquet': '' }, keys);
  await sandbox.query(`copy (${sql}) to ${sandbox.sqlPath('in.parquet')}`);
  return sandbox;
}

for (const type of ['delimited', 'parquet']) {
  it(`a ${type} format reads and writes a column under its header`, async () => {
    const file = type === 'parquet' ? 'out.parquet' : 'out.csv';
    const reading = (format: string) => `  ${format}: { type: source, file: ${file}, format: ${format} }\n`;
    const sandbox = new Sandbox({
      'Named.format.yaml': `type: ${type}\ncolumns: { DI_ROW_ID: { type: int, header: Row no. } }`,
      'Plain.format.yaml': `type: ${type}\ncolumns: { Row no.: int }`,
      'Write.dataflow.yaml': `steps:\n  R: { type: row_generation, start: 7 }\n  T: { type: target, from: R, file: ${file}, format: Named, mode: append }`,
      'Flow.dataflow.yaml': `steps:\n${reading('Named')}${reading('Plain')}`,
    });
    await sandbox.run('Write');
    await sandbox.run('Write');
    assert.deepEqual([await sandbox.rows('Named'), await sandbox.rows('Plain')], [table('7', '7'), table('7', '7')]);
  });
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

  it('gives a double as an exact number, however large or small', async () => {
    const sandbox = await parquet(
      { small: 'decimal(9,6)', large: 'bigint' },
      'select 1e-5::double as small, 1.5e16::double as large',
    );
    assert.deepEqual(await rowsBothWays(sandbox), table('0.000010,15000000000000000'));
  });

  it('is written with the same schema whether or not it has NULLs', async () => {
    const sandbox = new Sandbox({
      'Flow.dataflow.yaml':
        'steps: { R: { type: row_generation }, Q: { type: query, from: R, select: { n: 1 } }, T: { type: target, from: Q, file: a.parquet } }',
    });
    await sandbox.run();
    assert.deepEqual(
      await sandbox.query(
        `select repetition_type from parquet_schema(${sandbox.sqlPath('a.parquet')}) where name = 'n'`,
      ),
      table('OPTIONAL'),
    );
  });

  it('with a decimal of over 38 digits is refused', async () => {
    const sandbox = await parquet({ n: 'bigint' }, 'select 9007199254740993::decimal(38,0) as n');
    // In the footer's Thrift, the precision is a field of its own, twice. 0x4c is 38, and 0x4e is 39.
    const bytes = readFileSync(join(sandbox.folder, 'in.parquet'), 'latin1');
    sandbox.write({ 'in.parquet': Buffer.from(bytes.replaceAll('\x15\x00\x15\x4c', '\x15\x00\x15\x4e'), 'latin1') });
    await refused(rowsBothWays(sandbox), /in.parquet has 'n' as a decimal of too many digits/);
  });

  it('that lacks a column, or is no Parquet, is refused', async () => {
    await refused(rowsBothWays(await parquet({ id: 'int' }, 'select 1 as key')), /in.parquet.*'id'/);
    await refused(
      rowsBothWays(reading({ type: 'parquet', columns: { id: 'int' } }, { 'in.parquet': 'id\n1\n' })),
      /in.parquet/,
    );
  });
});
