import fc from 'fast-check';
import assert from 'node:assert/strict';
import { failureOf } from '../../../engine/algebra/failure';
import { Sandbox } from '../../support/sandbox';
import { reading, rowsBothWays } from './reading';
import { RUNS, VALUES } from './values';

const format = fc.oneof(
  { weight: 1, arbitrary: fc.constant({ type: 'parquet' }) },
  {
    weight: 9,
    arbitrary: fc
      .tuple(
        fc.record(
          {
            delimiter: fc.constantFrom(';', '\t', '|', ' ', '§'),
            quote: fc.constant("'"),
            header: fc.boolean(),
            encoding: fc.constantFrom('utf-16', 'utf-16be'),
            null_text: fc.constantFrom('NULL', '\\N'),
            date: fc.constantFrom('dd.mm.yyyy', 'Month DD, YYYY', 'yyyymmdd'),
          },
          { requiredKeys: [] },
        ),
        fc.constantFrom({}, { decimal: ',' }, { decimal: ',', thousands: '.' }, { thousands: ',' }),
      )
      .map(([keys, numbers]) => ({ ...keys, ...numbers })),
  },
);

describe('files', () => {
  it('read back as they were written', async () => {
    const types = Object.keys(VALUES);
    const columns = { id: 'int', ...Object.fromEntries(types.map((type, at) => [`c${at}`, type])) };
    const row = fc.tuple(fc.integer().map(String), ...types.map((type) => fc.option(VALUES[type])));
    const sandbox = new Sandbox({
      'DWH.t.table.yaml': JSON.stringify({ columns }),
      'Write.dataflow.yaml':
        'steps: { S: { type: source, table: DWH.t }, T: { type: target, from: S, file: data, format: F } }',
      'Flow.dataflow.yaml': 'steps: { In: { type: source, file: data, format: F } }',
    });
    const literal = (value: string | null, type: string) =>
      value === null
        ? `null::${type}`
        : `${type === 'blob' ? 'from_hex' : ''}('${value.replaceAll("'", "''")}')::${type}`;
    const readsBack = fc.asyncProperty(
      format,
      fc.array(row, { minLength: 1, maxLength: 40, size: 'max' }),
      async (keys, rows) => {
        const values = rows.map(
          (each) => `(${each.map((value, at) => literal(value, ['int', ...types][at])).join(', ')})`,
        );
        sandbox.write({ 'F.format.yaml': JSON.stringify({ ...keys, columns }) });
        await sandbox.query(
          `create or replace table t as from (values ${values.join(', ')}) v(${Object.keys(columns).join(', ')})`,
        );
        await sandbox.run('Write');
        assert.deepEqual(await rowsBothWays(sandbox), rows);
      },
    );
    await fc.assert(readsBack, { numRuns: 20 * RUNS, endOnFailure: true });
  }).timeout(60_000 * RUNS);

  it('give the same rows or the same message, whether they are read quickly or with care', async () => {
    const PIECES = [
      ',',
      ',',
      '"',
      '""',
      '\n',
      '\r\n',
      '\r',
      ' ',
      '\t',
      '1',
      '0',
      '.',
      '-',
      'a',
      'é',
      'x',
      '#',
      '\\',
      '\uFEFF',
    ];
    const GOOD = [
      '1,ab,2.50,2024-02-29',
      '-20,"a,""",0.5,',
      '3,,,2023-12-31',
      '"4","a\nb","7",2000-01-01',
      '5,x,1,2001-01-01',
    ];
    const slip = fc.tuple(fc.nat(5000), fc.nat(2), fc.constantFrom('', ...PIECES));
    const keys = fc.record(
      { null_text: fc.constant('x'), trim: fc.constant(true), skip_rows: fc.constant(1), header: fc.constant(false) },
      { requiredKeys: [] },
    );
    const columns = { id: 'int', s: 'varchar(3)', n: 'decimal(4,2)', d: 'date' };
    const lines = fc
      .constantFrom(
        GOOD,
        GOOD.filter((row) => !row.includes('"')),
      )
      .chain((rows) => fc.array(fc.constantFrom(...rows), { minLength: 1, maxLength: 50, size: 'max' }));
    const agree = fc.asyncProperty(
      keys,
      lines,
      fc.constantFrom('\n', '\r\n'),
      fc.array(slip, { maxLength: 2 }),
      async (more, rows, end, slips) => {
        const text = slips.reduce(
          (all, [place, cut, piece]) =>
            all.slice(0, place % all.length) + piece + all.slice((place % all.length) + cut),
          `${more.skip_rows ? `"Title${end}` : ''}${more.header === false ? '' : `id,s,n,d${end}`}${rows.join(end)}${end}`,
        );
        await rowsBothWays(reading({ columns, ...more }, { 'in.csv': Buffer.from(text) })).catch((error) =>
          assert.ok(failureOf(error), error),
        );
      },
    );
    await fc.assert(agree, { numRuns: 60 * RUNS });
  }).timeout(60_000 * RUNS);
});
