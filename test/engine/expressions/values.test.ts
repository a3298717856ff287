import assert from 'node:assert/strict';
import { computeOver, evaluates, fails } from '../../support/expressions';
import { refused, table } from '../../support/sandbox';

describe('values', () => {
  describe('NULL', () => {
    evaluates(
      ['null = null', null],
      ["'' is null", 'false'],
      ["'a' || null || 'b'", 'ab'],
      ['null || null', ''],
      ['1 + null', null],
      ['1 in (2, null)', null],
      ['1 not in (1, null)', 'false'],
      ['null and false', 'false'],
      ['null or true', 'true'],
    );
  });

  describe('text', () => {
    evaluates(
      ["'a' = 'a '", 'false'],
      ["'Z' < 'a'", 'true'],
      ["'é' > 'z'", 'true'],
      ["'it''s ' || 'it\\'s \\\\ \\n'", "it's it's \\ \\n"],
      ["'Abc' like 'a%'", 'false'],
      ["'a%c' like 'a_c'", 'true'],
      ["'a\\\\b' like 'a\\\\b'", 'true'],
      ["'n=' || 1 + 2", 'n=3'],
      ["'x' || 2.50", 'x2.50'],
      ["'''); drop table x; --'", "'); drop table x; --"],
    );
    fails(["cast('abcd' || row, 'varchar(3)')", /too (long|many)/]);
  });

  describe('numbers', () => {
    evaluates(
      ['2147483647 + 1', '2147483648', 'bigint'],
      ['0.1 + 0.2', '0.3'],
      ['1.10', '1.10', 'decimal(3,2)'],
      ['007', '7', 'int'],
      ['7 / 2', '3.500000'],
      ['2 / 3', '0.666667'],
      ['-2 / 3', '-0.666667'],
      ['1.00 / 3', '0.33333333'],
      ['1.00000000 / 3', '0.333333333333'],
      ['1.00000000000000 / 3', '0.33333333333333'],
      ['1 / 2000000', '0.000001'],
      ['9007199254740993 / 1', '9007199254740993.000000'],
      ['9999999999999999.99 * 9999999999999999.99', '99999999999999999800000000000000.0001'],
      ['-9223372036854775808', '-9223372036854775808', 'bigint'],
      ['1e0 / 4', '0.25', 'double'],
      ['9007199254740993 = 9007199254740992.0', 'false'],
      ["'12' + 1 = 13", 'true'],
    );
    fails(
      ['1 / row', /Division by zero/i],
      ['1.5 % row', /Division by zero/i],
      ['1e0 / row', /Division by zero/i],
      ['9223372036854775807 + (row + 1)', /Overflow/i],
      [
        '99999999999999999999999999999999999999 * (row + 2)',
        /9 \* 2 does not fit decimal\(38,0\). Give the operands fewer digits/,
      ],
      ['1e308 * (row + 10)', /Overflow/i],
      ["cast(1000 + row, 'decimal(4,2)')", /1000/],
      ["cast(3000000000 + row, 'int')", /3000000000/],
      ["cast('0x1' || row, 'int')", /'0x10'/],
      ["cast('1_00' || row, 'int')", /'1_000'/],
      ['round(9223372036854775807 + row, -1)', /column e0: round\(\d+, -1\).* overflows/],
      ["num_to_interval(1e15 + row, 'D')", /column e0: num_to_interval.* overflows/],
      ['sqrt(row - 1)', /0 or more/],
      ['ln(row)', /more than 0/],
    );
  });

  describe('dates', () => {
    evaluates(
      ["cast('2024-02-28', 'date') + 2", '2024-03-01', 'date'],
      ["cast('2024-02-28 10:00:00', 'datetime') + 1", '2024-02-29 10:00:00', 'datetime'],
      ["cast('2024-03-01', 'date') - cast('2024-02-01', 'date')", '29'],
      ["cast('2015-05-05 18:47:27.250', 'datetime')", '2015-05-05 18:47:27.25'],
      ["cast('2015-05-05', 'date') = '2015.05.05'", 'true'],
      ["cast('2015-05-05', 'date') < '2015-05-05 00:00:01'", 'true'],
      ["cast('0001-01-01', 'date')", '0001-01-01'],
    );
    fails(
      ["cast('2023-02-3' || row, 'date')", /'2023-02-30'/],
      ["cast('05/06/202' || row, 'date')", /'05\/06\/2020'/],
      ["cast('9999-12-31', 'date') + (row + 1)", /years 1 to 9999/],
      ["local_to_utc('2024-07-01' || ' 12:0' || row, 'Europe/Berln')", /column e0: .*Berln/],
      ["to_date('31.04.202' || row, 'DD.MM.YYYY')", /'31.04.2020'/],
    );
  });

  describe('a guard', () => {
    const guarded: [string, ...string[]][] = [
      ['x != 0 and 10 / x > 2', 'false', 'true'],
      ['x != 0 and 10 / x > 2 and row > 0', 'false', 'true'],
      ['row >= 0 and x != 0 and 10 / x > 2 and 10 % x = 0', 'false', 'true'],
      ['x = 0 or 10 / x > 9 or 10 / x > 8', 'true', 'false'],
      ['ifthenelse(x = 0, 0, round(10 / x))', '0', '5'],
      ['decode(x = 0, 0, 10 / x > 1, 1, 2)', '0', '1'],
      ["nvl(nullif(x, 2), cast(10 / x, 'int'))", '0', '5'],
      ["ifthenelse(is_valid_int(s) = 1, cast(s, 'int') + cast(s, 'int'), -1)", '-1', '14'],
    ];
    for (const [expression, ...values] of guarded) {
      it(`holds in ${expression}`, async () => {
        const { rows } = await computeOver({ x: 'int', s: 'varchar' }, table('0,none', '2,7'), [expression]);
        assert.deepEqual(rows.flat(), values);
      });
    }
  });

  it('sums past the largest bigint as an error, and decimals exactly', async () => {
    const rows = table('9223372036854775807,9999999999999999.99', '1,0.02');
    const columns = { i: 'bigint', d: 'decimal(18,2)' };
    assert.deepEqual(
      (await computeOver(columns, rows, ['sum(d)', 'avg(d)'])).rows,
      table('10000000000000000.01,5000000000000000.00500000'),
    );
    await refused(computeOver(columns, rows, ['sum(i)']), /Overflow/i);
  });

  it('names the column with a bad regular expression', async () => {
    await refused(computeOver({ s: 'varchar' }, [['a']], ['row + 1', "match_regex(s, '(')"]), /column e1: missing \)/);
  });

  it('prints SQL that grows with the expression, not with its depth', async () => {
    const nested = Array.from({ length: 40 }).reduce((inner) => `substr(${inner}, 1, 50)`, 's') as string;
    assert.deepEqual((await computeOver({ s: 'varchar' }, [['abc']], [nested])).rows, [['abc']]);
  });
});
