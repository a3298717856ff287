import assert from 'node:assert/strict';
import { failureOf } from '../../../engine/algebra/failure';
import { FUNCTION_GROUPS } from '../../../engine/functions';
import { flowOver, type Input } from '../../support/flows';
import { table } from '../../support/sandbox';

const COLUMNS = 'n int; s varchar; i bigint; d decimal(38,2); f double; t datetime';
const ROWS = [
  '1,12,3,2.50,0.5,2020-02-29 10:00:00',
  '2,,,,,',
  "3,it's [(,0,0,0,0001-01-01",
  `4,2020-02-30,9223372036854775807,${'9'.repeat(36)},1e308,9999-12-31 23:59:59`,
  '5,-1.5,-9223372036854775808,-1,-1,1970-01-01',
];
const FOR_KIND: Record<string, string> = { text: 's', integer: 'i', number: 'd', date: 't' };

/** A call of each function with columns in place of its example's constants, as far as it allows that. */
function calls() {
  const { Text, Date, Conversion, Math } = FUNCTION_GROUPS;
  const made = [...Text, ...Date, ...Conversion, ...Math].flatMap(({ name, takes }) => {
    const needed = takes.filter(({ optional }) => !optional);
    const args = needed.map(({ accepts, setting }) => (setting ? undefined : FOR_KIND[accepts]));
    return needed.length > 0 && !args.includes(undefined) ? [`${name}(${args.join(', ')})`] : [];
  });
  const casts = [
    'int',
    'bigint',
    'decimal(5,1)',
    'double',
    'date',
    'datetime',
    'time',
    'interval',
    'boolean',
    'varchar(2)',
    'blob',
  ];
  return [
    ...made.filter((call) => !/^(rand|lpad|rpad)/.test(call)),
    ...casts.map((type) => `cast(s, '${type}')`),
    ...casts.slice(0, 4).flatMap((type) => ['i', 'd', 'f'].map((column) => `cast(${column}, '${type}')`)),
    ...['+', '-', '*', '/', '%'].flatMap((sign) => ['i', 'd', 'f'].map((column) => `${column} ${sign} ${column}`)),
    ...[
      '-i',
      'i * i - i * i',
      't + i',
      't - t',
      'power(f, f)',
      "to_date(s, 'YYYY-MM-DD')",
      "to_decimal(s, '.', ',', 2)",
      "to_char(t, 'YYYY')",
    ],
    ...["lpad('x', n - 3, s)", 'round(d, -1)', "date_diff(t, t + n, 'S')", "num_to_interval(f, 'D')", 'nvl(i, n) + 1'],
  ];
}

const over = (input: Input, select: Record<string, string>, keys = '') =>
  flowOver({ In: input }, `Out: { type: query, from: In, select: ${JSON.stringify(select)}${keys} }`);

describe('on_error: reject', () => {
  for (const call of calls()) {
    it(`turns away just the rows for which ${call} fails`, async () => {
      const rejecting = over([COLUMNS, ...ROWS], { n: 'n', y: call }, ', on_error: reject');
      const [good, bad] = [await rejecting.rows('Out'), await rejecting.rows('Out.rejects')];
      const only = (rows: typeof good) =>
        over([COLUMNS, ...rows.map(([n]) => ROWS[Number(n) - 1])], { n: 'n', y: call }).rows('Out');
      assert.equal(good.length + bad.length, ROWS.length);
      assert.deepEqual(good, await only(good));
      for (const row of bad) {
        await assert.rejects(only([row]), (error) => {
          const { message } = failureOf(error) ?? assert.fail(error as Error);
          assert.equal(message.slice(0, row.at(-1)!.length), row.at(-1));
          return true;
        });
        assert.match(row.at(-1)!, /^Step Out, column y: (?!The value cannot)/);
      }
    });
  }
});

describe('on_error: reject, for columns with a part in common', () => {
  it('names each of them', async () => {
    const sandbox = over([COLUMNS, ...ROWS], { a: 'i * i', b: 'i * i + 1' }, ', on_error: reject');
    assert.deepEqual(await sandbox.rows('Out'), table('9,10', ',', '0,1'));
    assert.match((await sandbox.rows('Out.rejects'))[0].at(-1)!, /^Step Out, column a: Overflow.* column b: Overflow/);
  });
});
