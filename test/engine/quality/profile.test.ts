import assert from 'node:assert/strict';
import { basicsOf, profileOf } from '../../../engine/tools/profile';
import { outcomeOf } from '../../../engine/tools/profile/studies';
import type { Figure, Study } from '../../../engine/tools/profile/types';
import type { DataView } from '../../../engine/tools/view-data/data-view';
import { withViews } from '../../../engine/tools/view-data/opener';
import { flowOver, seeded, type Input } from '../../support/flows';

const link = (name: string) => ({ dataflow: 'Flow.dataflow.yaml', link: name });

function viewing<T>(inputs: Record<string, Input>, work: (view: DataView) => Promise<T>) {
  return withViews(flowOver(inputs, '').launch(), [], assert.fail, async (open) => work(await open(link('In'))));
}

const rowsOf = async (view: DataView, figure: Figure | undefined, filters: string[] = []) =>
  (await view.page({ filters, sort: [], figure }, 0, true)).total;

describe('a profile', () => {
  const next = seeded(3);
  const WORDS = ['Ann', 'ann', 'Жук', '語', '12', 'é-7', ' '];
  const texts = Array.from({ length: 500 }, () =>
    next(9) ? Array.from({ length: next(3) }, () => WORDS[next(7)]).join(' ') : null,
  );
  const numbers = texts.map(() => (next(9) ? (next(2001) - 1000) * next(3) : null));
  const RANDOM: Input = [
    'id int; t varchar; n decimal(9,2); d date',
    ...texts.map((text, at) =>
      [
        at,
        text === null ? '' : `"${text}"`,
        numbers[at] === null ? '' : (numbers[at] / 100).toFixed(2),
        `2020-01-${10 + next(20)}`,
      ].join(),
    ),
  ];

  it('agrees with a plain calculation', () =>
    viewing({ In: RANDOM }, async (view) => {
      const { columns } = await profileOf(view);
      const [, t, n] = columns;
      const [given, amounts] = [
        texts.filter((text) => text !== null),
        numbers.filter((each) => each !== null).sort((a, b) => a - b),
      ];
      assert.deepEqual(
        [t.rows, t.nulls, t.distinct, t.blanks, t.largest, t.lengths?.longest],
        [
          500,
          500 - given.length,
          new Set(given).size,
          given.filter((text) => text.trim() === '').length,
          given.toSorted().at(-1),
          7,
        ],
      );
      const middle = (amounts[(amounts.length - 1) >> 1] + amounts[amounts.length >> 1]) / 200;
      assert.deepEqual(
        [n.zeros, Number(n.smallest), Number(n.median?.value)],
        [amounts.filter((each) => each === 0).length, amounts[0] / 100, middle],
      );
      const patternOf = (text: string) =>
        text
          .replace(/[AЖ]/g, 'X')
          .replace(/[anук語é]/g, 'x')
          .replace(/\d/g, '9');
      for (const { value, count } of t.patterns)
        assert.equal(count, given.filter((text) => patternOf(text) === value).length, value);
      for (const { value, count } of t.words)
        assert.equal(count, given.filter((text) => text.split(' ').includes(value)).length, value);
      assert.deepEqual([t.patterns.length, t.words.length], [10, 6]);
      for (const [at, basics] of (await basicsOf(view)).entries())
        assert.deepEqual({ ...columns[at], ...basics }, columns[at]);
    }));

  it('opens just as many rows as each figure says, among those that the filters keep', () =>
    viewing({ In: RANDOM }, async (view) => {
      const filters = ['> 99'];
      for (const column of (await profileOf(view, filters)).columns) {
        const columns = [column.name];
        const listed = (kind: 'value' | 'pattern' | 'word', all: typeof column.words) =>
          all.slice(0, 3).map(({ value: text, count }) => ({ figure: { kind, columns, text }, count }));
        const figures = [
          ...(['nulls', 'blanks', 'zeros', 'distinct'] as const).map((kind) => ({
            figure: { kind, columns },
            count: column[kind],
          })),
          ...[
            listed('value', column.commonest),
            listed('pattern', column.patterns),
            listed('word', column.words),
            column.histogram,
          ].flat(),
        ];
        for (const { figure, count } of figures.filter((each) => each.figure && each.count !== undefined))
          assert.equal(await rowsOf(view, figure, filters), count, JSON.stringify(figure));
        assert.ok(await rowsOf(view, column.median?.figure, filters));
      }
    }));

  it('has an exact median of numbers that a double cannot hold', () =>
    viewing({ In: ['a bigint; b decimal(4,2)', '9007199254740993,-0.01', '9007199254740994,0.00'] }, async (view) => {
      assert.deepEqual(
        (await profileOf(view)).columns.map(({ median }) => median?.value),
        ['9007199254740993.5', '-0.005'],
      );
    }));

  for (const rows of [[], ['1,,', '2,,']])
    it(`is sensible for ${rows.length} rows of NULLs`, () =>
      viewing({ In: ['id int; t varchar; n int', ...rows] }, async (view) => {
        for (const { nulls, distinct, smallest, median, findings } of (await profileOf(view)).columns.slice(1))
          assert.deepEqual([nulls, distinct, smallest, median, findings], [rows.length, 0, null, undefined, []]);
      }));

  it('finds damaged text, odd patterns and a key that is nearly one', () => {
    const rows = Array.from({ length: 60 }, (_, at) =>
      [at || 1, at ? '4711' : '1.2E+11', at ? 'Ulm' : 'KÃ¶ln', at ? '12345' : '1234', at ? '1-3' : '01-Mar'].join(),
    );
    return viewing({ In: ['id int; a varchar; b varchar; zip varchar; c varchar', ...rows] }, async (view) => {
      const findings = (await profileOf(view)).columns.flatMap((column) => column.findings);
      const causes = [
        /nearly unique/,
        /'1.2E\+11'.*rounded/,
        /wrong encoding/,
        /'9999' is in 1 row/,
        /'01-Mar'.*spreadsheet/,
      ];
      assert.equal(findings.length, causes.length);
      for (const [at, { message, figure }] of findings.entries()) {
        assert.match(message, causes[at]);
        assert.equal(await rowsOf(view, figure), at === 0 ? 2 : 1);
      }
    });
  });

  const STUDIED: Record<string, Input> = {
    In: ['zip int; city varchar', '1,A', '1,A', '1,B', '2,C', ',D', ',D', '3,'],
    Other: ['code varchar', '1', '03', '9', '9'],
  };
  const studies: [Study, string][] = [
    [{ kind: 'unique', columns: ['zip', 'CITY'] }, 'all 5 7, repeated 2 4, nulls 2 3'],
    [{ kind: 'determines', columns: ['zip'], dependent: 'city' }, 'all 4 7, contradicting 1 3'],
    [{ kind: 'determines', columns: ['city'], dependent: 'zip' }, 'all 5 7, contradicting 0 0'],
    [
      { kind: 'overlap', columns: ['zip'], other: { subject: link('Other'), columns: ['code'] } },
      'matched 1 3, unmatched 2 2, nulls 1 2, other 2 3',
    ],
  ];
  for (const [study, expected] of studies)
    it(`says ${expected}`, () =>
      viewing(STUDIED, async (view) => {
        const { lines } = await outcomeOf(study, view);
        assert.equal(lines.map(({ name, keys, rows }) => `${name} ${keys} ${rows}`).join(', '), expected);
        for (const { figure, rows } of lines.filter(({ name }) => name !== 'other'))
          assert.equal(await rowsOf(view, figure), rows);
      }));
});
