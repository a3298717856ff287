import fc from 'fast-check';
import type { Steps } from './kit';

export const COLUMNS = {
  id: 'int',
  i: 'int',
  b: 'bigint',
  n: 'decimal(9,2)',
  m: 'decimal(12,5)',
  x: 'double',
  s: 'varchar(6)',
  t: 'varchar',
  d: 'date',
  w: 'datetime',
  f: 'boolean',
};

/** What databases tend to disagree on: halves, negative remainders, letter case, trailing blanks, ends of months. */
const VALUES: Record<string, string[]> = {
  i: ['-7', '0', '2', '3', '7', '1000'],
  b: ['-3', '2', '5', '9007199254740993'],
  n: ['-2.50', '-0.05', '0.00', '0.50', '1.25', '2.50', '99999.99'],
  m: ['-1.00500', '0.33333', '2.50000', '7.99999'],
  x: ['-2.5', '0.1', '0.5', '3', '1e+20'],
  s: ['', ' ', 'a', 'A', 'a ', ' a', 'B', 'ä', 'a%_', '😀b', 'ß'],
  t: ['', 'a', 'A ', 'ab', 'b\\', "it's", 'Z', 'é', 'e\t', '\uFFFD'],
  d: ['2023-01-31', '2024-02-29', '2024-12-31', '1999-01-01'],
  w: ['2024-02-29 00:00:00', '2024-02-29 23:59:59.999999', '2023-12-31 12:30:45.5'],
  f: ['true', 'false'],
};

export const ROWS = fc
  .sample(fc.tuple(...Object.values(VALUES).map((values) => fc.constantFrom(...values, null))), {
    seed: 7,
    numRuns: 40,
    unbiased: true,
  })
  .map((row, at) => [String(at), ...row]);

/** A letter in angle brackets stands for an expression of that sort. The first list has no such holes. */
const FORMS: Record<string, [string[], string[]]> = {
  I: [
    ['i', 'id', '2', '-3'],
    [
      ...[
        '(<I> + <I>)',
        '(<I> - <I>)',
        '(<I> * 3)',
        'mod(<I>, 3)',
        'abs(<I>)',
        'length(<S>)',
        'year(<D>)',
        'month(<D>)',
      ],
      ...['day_in_month(<D>)', 'quarter(<D>)', '(<D> - <D>)', 'nvl(<I>, <I>)', "cast(round(n, 0), 'int')"],
    ],
  ],
  N: [
    ['n', 'm', 'b', 'i', '0.5', '-1.25'],
    [
      ...['(<N> + <N>)', '(<N> - <I>)', '(<N> * <N>)', '(<N> / 3)', '(<I> / <I>)', '(<N> / nullif(<N>, 0))', '(-<N>)'],
      ...[
        'round(<N>, 1)',
        'round(<N>, 0)',
        'round(<N>, -1)',
        'trunc(<N>, 1)',
        'ceil(<N>)',
        'floor(<N>)',
        'mod(<N>, 2)',
      ],
      ...['ifthenelse(<B>, <N>, <N>)', 'coalesce(<N>, <I>)', "cast(<N>, 'decimal(30,2)')"],
    ],
  ],
  X: [['x'], ['(<X> + <N>)', '(<X> * <I>)', '(<X> / 3)', 'floor(<X>)', 'round(<X>, 0)', 'abs(<X>)']],
  S: [
    ['s', 't', "'a'", "'A '", "''"],
    [
      ...['(<S> || <S>)', '(<S> || <I>)', '(<S> || <N>)', '(<S> || <D>)', 'upper(<S>)', 'lower(<S>)', 'ltrim(<S>)'],
      ...[
        'rtrim(<S>)',
        'substr(<S>, 2, 2)',
        'substr(<S>, <I>, 1)',
        "replace_substr(<S>, 'a', 'xy')",
        'nullif(<S>, <S>)',
      ],
      ...['nvl(<S>, <S>)', 'decode(<B>, <S>, <B>, <S>, null)'],
    ],
  ],
  D: [
    ['d', "cast('2024-02-29', 'date')"],
    ['(<D> + id)', '(<D> - 1)', 'add_months(<D>, 1)', 'add_months(<D>, i)', 'last_date(<D>)', "cast(w, 'date')"],
  ],
  B: [
    ['f', 's = t', "s = 'a'", 'w > d', 'i is null'],
    [
      ...['(<S> = <S>)', '(<S> != <S>)', '(<S> < <S>)', "(<S> in ('a', 'B', ''))", "(<S> like 'a%')", "(<S> like '_')"],
      ...[
        '(<N> = <N>)',
        '(<N> >= <I>)',
        '(<X> < <N>)',
        '(<N> between -1 and <N>)',
        '(<I> not in (2, null))',
        '(<D> <= w)',
      ],
      ...['(<B> and <B>)', '(<B> or <B>)', '(not <B>)', '(<S> is null)'],
    ],
  ],
};

function expression(sort: string, depth: number): fc.Arbitrary<string> {
  const [leaves, forms] = FORMS[sort];
  if (depth === 0) return fc.constantFrom(...leaves).map((leaf) => `(${leaf})`);
  return fc.constantFrom(...forms).chain((form) => {
    const parts = form.split(/<([A-Z])>/);
    const part = (hole: string) => fc.nat(depth - 1).chain((less) => expression(hole, less));
    return fc.tuple(...parts.map((each, at) => (at % 2 ? part(each) : fc.constant(each)))).map((all) => all.join(''));
  });
}

const anyOf = (sorts: string, depth: number) => fc.constantFrom(...sorts).chain((sort) => expression(sort, depth));

const SOURCE = { Rows: { type: 'source', table: 'DWH.sample' } };

/** Each ends in the step Out, whose rows have one right order. */
export const mappings: fc.Arbitrary<Steps> = anyOf('INNXSSDBB', 3).map((value) => ({
  ...SOURCE,
  Out: { type: 'query', from: 'Rows', select: { id: 'id', value }, order_by: ['id'] },
}));

const AGGREGATES = ['count(*)', 'count(v)', 'count_distinct(k)', 'sum(v)', 'avg(v)', 'min(k)', 'max(k)', 'max(v)'];

export const flows: fc.Arbitrary<Steps> = fc
  .record({
    where: expression('B', 2),
    key: fc.oneof(anyOf('SSIND', 0), anyOf('SSIND', 1)),
    value: expression('N', 1),
    join: fc.constantFrom('inner', 'left', 'full'),
    aggregates: fc.subarray(AGGREGATES, { minLength: 2 }),
    shape: fc.constantFrom('join', 'group', 'total', 'distinct', 'top', 'merge'),
    direction: fc.constantFrom('', ' desc'),
  })
  .map(({ where, key, value, join, aggregates, shape, direction }) => {
    const figures = Object.fromEntries(aggregates.map((each, at) => [`a${at}`, each]));
    const order = `k${direction}`;
    const ends: Record<string, Record<string, unknown>> = {
      join: {
        join: [{ [join]: 'All', on: 'All.k = Some.k' }],
        select: { one: 'Some.id', other: 'All.id' },
        order_by: [`one${direction}`, 'other'],
      },
      group: { group_by: ['k'], select: { k: 'k', ...figures }, order_by: [order] },
      total: { select: figures },
      distinct: { select: ['k'], distinct: true, order_by: [order] },
      top: { order_by: [order, 'id'], limit: 7 },
      merge: { from: 'Both', group_by: ['k'], select: { k: 'k', ...figures }, order_by: [order] },
    };
    const select = { id: 'id', k: key, v: value };
    return {
      ...SOURCE,
      Some: { type: 'query', from: 'Rows', where, select },
      ...(['join', 'merge'].includes(shape) && { All: { type: 'query', from: 'Rows', select } }),
      ...(shape === 'merge' && { Both: { type: 'merge', from: ['Some', 'All'] } }),
      Out: { type: 'query', from: 'Some', ...ends[shape] },
    };
  });
