import fc from 'fast-check';
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { FUNCTION_GROUPS } from '../../../engine/functions';
import { computeOver } from '../../support/expressions';

type Expected<T extends unknown[]> = Record<string, (...row: T) => string | number | null>;

/** Holds each expression to a calculation in JavaScript, over more rows than DuckDB handles in one batch. */
function sweep<T extends (string | number)[]>(
  columns: Record<string, string>,
  row: fc.Arbitrary<T>,
  expected: Expected<T>,
) {
  for (const [expression, calculate] of Object.entries(expected)) {
    it(expression, async () => {
      const inputs = fc.sample(row, 2500);
      const { rows } = await computeOver(
        columns,
        inputs.map((input) => input.map(String)),
        [expression],
      );
      inputs.forEach((input, at) =>
        assert.equal(rows[at][0], calculate(...input)?.toString() ?? null, JSON.stringify(input)),
      );
    });
  }
}

describe('text functions', () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...`ab ,'"\\%é😀\u0301`), maxLength });
  const characters = (s: string) => [...s];
  const nth = (words: string[], n: number) => (n === 0 ? null : (words.filter(Boolean).at(n > 0 ? n - 1 : n) ?? null));
  const strip = (s: string[], set: string): string[] =>
    s.length > 0 && set.includes(s[0]) ? strip(s.slice(1), set) : s;
  const padding = (s: string, fill: string, size: number) =>
    characters(fill.repeat(9))
      .slice(0, Math.max(0, size - characters(s).length))
      .join('');

  sweep(
    { s: 'varchar', t: 'varchar', n: 'int' },
    fc.tuple(text(8), text(2).filter(Boolean), fc.integer({ min: -9, max: 9 })),
    {
      'length(s)': (s) => characters(s).length,
      'substr(s, n, 3)': (s, _, n) => {
        const start = n < 0 ? Math.max(0, characters(s).length + n) : Math.max(0, n - 1);
        return start >= characters(s).length
          ? null
          : characters(s)
              .slice(start, start + 3)
              .join('');
      },
      'index(s, t, 2)': (s, t) => {
        const at = s.indexOf(t, characters(s)[0]?.length);
        return at < 0 ? null : characters(s.slice(0, at)).length + 1;
      },
      'lpad(s, n, t)': (s, t, n) => padding(s, t, n) + s,
      'rpad(s, n, t)': (s, t, n) => s + padding(s, t, n),
      'ltrim(s, t)': (s, t) => strip(characters(s), t).join(''),
      'rtrim(s, t)': (s, t) => strip(characters(s).reverse(), t).reverse().join(''),
      "replace_substr(s, t, '$1')": (s, t) => s.split(t).join('$1'),
      "replace_substr_ext(s, t, '+', 1, 1)": (s, t) => s.replace(t, '+'),
      'word(s, n)': (s, _, n) => nth(s.split(' '), n),
      'word_ext(s, n, t)': (s, t, n) =>
        nth(
          characters(s)
            .map((c) => (t.includes(c) ? '\n' : c))
            .join('')
            .split('\n'),
          n,
        ),
      'md5(s)': (s) => createHash('md5').update(s).digest('hex'),
      'sha256(s)': (s) => createHash('sha256').update(s).digest('hex'),
      'base64_encode(s)': (s) => Buffer.from(s).toString('base64'),
      'base64_decode(base64_encode(s))': (s) => s,
      's < t': (s, t) => String(Buffer.compare(Buffer.from(s), Buffer.from(t)) < 0),
    },
  );
});

describe('date functions', () => {
  const DAY = 86_400_000;
  const iso = (time: number) => new Date(time).toISOString().slice(0, 10);
  const parts = (date: string) => date.split('-').map(Number);
  const days = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / DAY;
  const weekday = (date: string) => new Date(date).getUTCDay() || 7;
  const dayInYear = (date: string) => days(`${date.slice(0, 4)}-01-01`, date) + 1;
  const monthEnd = (date: string, months = 0) => iso(Date.UTC(parts(date)[0], parts(date)[1] + months, 0));
  const date = fc.integer({ min: -40_000, max: 60_000 }).map((day) => iso(day * DAY));

  sweep({ d: 'date', e: 'date', n: 'int' }, fc.tuple(date, date, fc.integer({ min: -30, max: 30 })), {
    'd + n': (d, _, n) => iso(Date.parse(d) + n * DAY),
    "date_diff(d, e, 'D')": days,
    'day_in_week(d)': weekday,
    'day_in_year(d)': dayInYear,
    'week_in_year(d)': (d) => Math.ceil(dayInYear(d) / 7),
    "week_in_year(d, 'IW')": (d) => Math.ceil(dayInYear(iso(Date.parse(d) + (4 - weekday(d)) * DAY)) / 7),
    'week_in_month(d)': (d) => Math.ceil(parts(d)[2] / 7),
    'last_date(d)': (d) => monthEnd(d),
    'add_months(d, n)': (d, _, n) => {
      const end = monthEnd(d, n);
      return d === monthEnd(d) || parts(d)[2] > parts(end)[2] ? end : end.slice(0, 8) + d.slice(8);
    },
    'julian(d)': (d) => days('2000-01-01', d) + 2451545,
    'julian_to_date(julian(d))': (d) => d,
    "fiscal_day('10.01', d)": (d) => days(`${parts(d)[0] - (parts(d)[1] < 10 ? 1 : 0)}-10-01`, d) + 1,
    "to_char(d, 'DD.MM.YYYY')": (d) => d.split('-').reverse().join('.'),
    "to_date(to_char(d, 'Month DD, YYYY'), 'MONTH DD, YYYY')": (d) => d,
  });
});

describe('exact arithmetic', () => {
  const abs = (n: bigint) => (n < 0n ? -n : n);
  const units = (text: string) => BigInt(text.replace('.', ''));
  const shown = (n: bigint, scale: number) => {
    const digits = String(abs(n)).padStart(scale + 1, '0');
    return `${n < 0n ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
  };
  const quotient = (a: bigint, b: bigint) => ((abs(a) * 2n + abs(b)) / (abs(b) * 2n)) * (a < 0n === b < 0n ? 1n : -1n);
  const decimal = (digits: number, scale: number) =>
    fc
      .integer({ min: 1, max: digits })
      .chain((size) => fc.bigInt({ min: 1n - 10n ** BigInt(size), max: 10n ** BigInt(size) - 1n }))
      .filter((n) => n !== 0n)
      .map((n) => shown(n, scale));

  sweep(
    { a: 'decimal(18,4)', b: 'decimal(18,2)', i: 'bigint' },
    fc.tuple(decimal(18, 4), decimal(18, 2), decimal(18, 0)),
    {
      'a + b': (a, b) => shown(units(a) + units(b) * 100n, 4),
      'a - i': (a, _, i) => shown(units(a) - units(i) * 10_000n, 4),
      'a * b': (a, b) => shown(units(a) * units(b), 6),
      'b * i': (_, b, i) => shown(units(b) * units(i), 2),
      'a / b': (a, b) => shown(quotient(units(a) * 10n ** 8n, units(b)), 10),
      'b / i': (_, b, i) => shown(quotient(units(b) * 10n ** 6n, units(i)), 8),
      'i / a': (a, _, i) => shown(quotient(units(i) * 10n ** 10n, units(a)), 6),
      'i / 8': (_a, _b, i) => shown(units(i) * 125_000n, 6),
      'a % b': (a, b) => shown(units(a) % (units(b) * 100n), 4),
      'round(a, 2)': (a) => shown(quotient(units(a), 100n), 2),
      'round(i, -3)': (_a, _b, i) => shown(quotient(units(i), 1000n) * 1000n, 0),
      'trunc(a, 1)': (a) => shown(units(a) / 1000n, 1),
      "cast(a, 'bigint')": (a) => shown(units(a) / 10_000n, 0),
      "cast(a, 'decimal(18,3)')": (a) => shown(quotient(units(a), 10n), 3),
      "to_decimal(to_char(b, '9.990,00'), ',', '.', 2)": (_, b) => b,
    },
  );
});

describe('a NULL first argument', () => {
  const TYPES = { text: 'varchar', integer: 'int', number: 'decimal(9,2)', date: 'datetime', temporal: 'datetime' };
  const { Text, Date, Math, Conversion } = FUNCTION_GROUPS;

  for (const { name, takes, examples } of [...Text, ...Date, ...Math, ...Conversion]) {
    const type = takes[0]?.setting || takes[0]?.optional ? undefined : TYPES[takes[0]?.accepts as keyof typeof TYPES];
    const first = new RegExp(`^${name}\\(('[^']*'|-?[\\d.]+)(?=[,)])`);
    const example = examples.map(([expression]) => expression).find((expression) => first.test(expression));
    if (!type || !example) continue;
    const expected = /^(match|is_valid)_/.test(name) ? '0' : null;
    it(`makes ${name} ${expected}`, async () => {
      const { rows } = await computeOver({ x: type }, [[null]], [example.replace(first, `${name}(x`)]);
      assert.deepEqual(rows, [[expected]]);
    });
  }
});
