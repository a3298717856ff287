import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Value } from '../../engine/algebra/scalar';
import { useServer, type Project } from '../support/servers';
import { declare, fill, flow, json, statementsOf } from './kit';

const COLUMNS = {
  id: 'int',
  big: 'bigint',
  price: 'decimal(9,2)',
  share: 'decimal(3,3)',
  day: 'date',
  seen: 'datetime',
  code: 'varchar(4)',
  note: 'varchar',
};

const text = (most: number) =>
  fc
    .array(fc.constantFrom(...'aN0.é😀 \t\n\r\\,;"\'\uFEFF'), { maxLength: most })
    .map((characters) => characters.join(''));
const ROW = fc.tuple(
  ...[
    fc.constantFrom('-9223372036854775808', '0', '17'),
    fc.constantFrom('-0.01', '0.00', '9999999.99', '-10.50'),
    fc.constantFrom('0.000', '-0.500', '0.999'),
    fc.constantFrom('0001-01-01', '2024-02-29'),
    fc.constantFrom('2024-02-29 00:00:00', '9999-12-31 23:59:59.05'),
    text(4),
    fc.oneof(fc.constant('plain'), text(9)),
  ].map((values) => fc.option(values)),
);

function lineOf(row: Value[], delimiter: string) {
  const isOdd = (value: string) => value.includes(delimiter) || /["\r\n]|^[ \t]*$|^\uFEFF/.test(value);
  const field = (value: Value) => (value !== null && isOdd(value) ? `"${value.replaceAll('"', '""')}"` : (value ?? ''));
  return `${row.map(field).join(delimiter)}\n`;
}

function extracting(project: Project, target: Record<string, unknown> = {}) {
  return flow(project, {
    Items: { type: 'source', table: 'DWH.item' },
    Sorted: { type: 'query', from: 'Items', order_by: ['id'] },
    Write: { type: 'target', from: 'Sorted', file: 'out.csv', ...target },
  });
}

describe('rows that go from PostgreSQL straight into a file', () => {
  const fresh = useServer('postgres');

  it('are written as the format says, with DuckDB and without', async () => {
    const project = await fresh();
    const rows = fc.sample(ROW, { seed: 7, numRuns: 6000 }).map((row, at) => [String(at), ...row]);
    rows[3000][7] = 'long '.repeat(200_000);
    await fill(project, 'item', COLUMNS, rows);
    for (const delimiter of [',', ';', '\t']) {
      project.write({ 'Out.format.yaml': json({ delimiter, columns: COLUMNS }) });
      const [header, ...lines] = [Object.keys(COLUMNS), ...rows].map((row) => lineOf(row, delimiter));
      const direct = await extracting(project, { format: 'Out' }).run();
      assert.ok(!statementsOf(direct).includes('query'));
      assert.ok(project.read('out.csv') === header + lines.join(''));
      await extracting(project, { format: 'Out', mode: 'append' }).run('Flow', { pushdown: false });
      await project.run();
      assert.ok(project.read('out.csv') === header + lines.join('').repeat(3));
    }
  });

  it('are checked like all others', async () => {
    const project = await fresh();
    await project.query('create table item (id int, day date, price numeric(9,2), code text)');
    declare(project, 'item', { id: 'int', day: 'date', price: 'decimal(9,2)', code: 'varchar(2)' }, {});
    await extracting(project).run();
    const odd = { infinity: 'day', '0044-03-15 BC': 'day', '10000-01-01': 'day', NaN: 'price', abc: 'code' };
    for (const [value, column] of Object.entries(odd)) {
      await project.query(`delete from item; insert into item (id, ${column}) values (1, null), (2, '${value}')`);
      assert.match(await project.failure(), new RegExp(`DWH.item.${column} holds '${value}'`));
      assert.equal(project.read('out.csv'), 'id,day,price,code\n');
    }
  });
});
