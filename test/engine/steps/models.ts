/** What each step should give, written as plainly as JavaScript allows. */

export type Cell = number | string | null;

export interface Row {
  /** The row's position, from 1. */
  n: number;
  k: number | null;
  g: string | null;
  v: number | null;
}

interface Model {
  /** The keys of the step Out, which reads In and Other. */
  step: string;
  /** What each of its outputs has, by what follows `Out` in the link's name. */
  outputs: Record<string, (rows: Row[], others: Row[]) => Cell[][]>;
}

const cells = ({ n, k, g, v }: Row): Cell[] => [n, k, g, v];
const keyOf = ({ k, g }: Row) => JSON.stringify([k, g]);

/** NULL comes last, whatever the direction. */
function order(a: Cell, b: Cell, direction = 1) {
  return a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -direction : direction;
}

function groups(rows: Row[], key: (row: Row) => Cell = keyOf) {
  const found = new Map<Cell, Row[]>();
  for (const row of rows) (found.get(key(row)) ?? found.set(key(row), []).get(key(row))!).push(row);
  return found;
}

function withMatch(rows: Row[], others: Row[], choose: (row: Row, candidates: Row[]) => Row | undefined) {
  const byKey = groups(others, ({ k }) => k);
  return rows.map((row) => ({ row, match: choose(row, row.k === null ? [] : (byKey.get(row.k) ?? [])) }));
}

const largest = (_: Row, candidates: Row[]) => candidates.toSorted((a, b) => order(a.v, b.v, -1) || a.n - b.n)[0];

function running<T>(rows: Row[], first: T, next: (state: T, row: Row) => T) {
  let state = first;
  return rows.map((row) => ({ row, state: (state = next(state, row)) }));
}

const isLow = ({ v }: Row) => v === null || v <= 2;
const isFirstKey = ({ k }: Row) => k === 0;

export const MODELS: Record<string, Model> = {
  'lookup by a key': {
    step: 'type: lookup, from: In, reference: Other, on: Other.k = In.k, pick: [v desc, n], add: { m: Other.n }, on_miss: reject',
    outputs: {
      '': (rows, others) =>
        withMatch(rows, others, largest).flatMap(({ row, match }) => (match ? [[...cells(row), match.n]] : [])),
      '.missed': (rows, others) =>
        withMatch(rows, others, largest).flatMap(({ row, match }) => (match ? [] : [cells(row)])),
    },
  },
  'lookup by a range': {
    step: 'type: lookup, from: In, reference: Other, on: Other.k = In.k and Other.v <= In.v, pick: [Other.n desc], add: { m: Other.n }',
    outputs: {
      '': (rows, others) =>
        withMatch(rows, others, (row, all) => all.findLast(({ v }) => v !== null && row.v !== null && v <= row.v)).map(
          ({ row, match }) => [...cells(row), match?.n ?? null],
        ),
    },
  },
  sort: {
    step: 'type: sort, from: In, order_by: [g desc, k], key_change: first',
    outputs: {
      '': (rows) =>
        rows
          .toSorted((a, b) => order(a.g, b.g, -1) || order(a.k, b.k))
          .map((row, at, all) => [...cells(row), at > 0 && keyOf(all[at - 1]) === keyOf(row) ? 0 : 1]),
    },
  },
  ...Object.fromEntries(
    (['first', 'last'] as const).map((keep): [string, Model] => [
      `remove_duplicates keeping the ${keep}`,
      {
        step: `type: remove_duplicates, from: In, keys: [k, g], keep: ${keep}`,
        outputs: {
          '': (rows) =>
            [...groups(rows).values()]
              .map((group) => group.at(keep === 'first' ? 0 : -1)!)
              .sort((a, b) => a.n - b.n)
              .map(cells),
        },
      },
    ]),
  ),
  'row functions': {
    step: `type: query, from: In, select: { a: gen_row_num(), b: gen_row_num_by_group(g), c: "is_group_changed(k, g)",
      d: previous_row_value(v), e: "ifthenelse(v > 2, next_row_value(g), '-')" }`,
    outputs: {
      '': (rows) =>
        running(rows, 0, (count, row) => (row.n > 1 && rows[row.n - 2].g === row.g ? count + 1 : 1)).map(
          ({ row, state }, at) => [
            at + 1,
            state,
            at > 0 && keyOf(rows[at - 1]) === keyOf(row) ? 0 : 1,
            rows[at - 1]?.v ?? null,
            isLow(row) ? '-' : (rows[at + 1]?.g ?? null),
          ],
        ),
    },
  },
  'transformer that remembers': {
    step: `type: transformer, from: In,
      variables: {
        $sum: { type: bigint, initial: 100, value: "ifthenelse(g = $last, $sum, 0) + nvl(v, 0)" },
        $last: { type: varchar, initial: "'a'", value: g } },
      outputs: { High: { where: $sum > 4, select: { n: n, sum: $sum } }, Keyed: { where: k = 0, select: [n] }, Rest: { otherwise: true } }`,
    outputs: (() => {
      const sums = (rows: Row[]) =>
        running(rows, { sum: 100, last: 'a' as Cell }, ({ sum, last }, { g, v }) => ({
          sum: (g !== null && g === last ? sum : 0) + (v ?? 0),
          last: g,
        }));
      return {
        '.High': (rows) => sums(rows).flatMap(({ row, state }) => (state.sum > 4 ? [[row.n, state.sum]] : [])),
        '.Keyed': (rows) => rows.filter(isFirstKey).map(({ n }) => [n]),
        '.Rest': (rows) =>
          sums(rows).flatMap(({ row, state }) => (state.sum > 4 || isFirstKey(row) ? [] : [cells(row)])),
      };
    })(),
  },
  'transformer that rejects': {
    step: `type: transformer, from: In, on_error: reject, variables: { $count: { type: int, initial: 0, value: $count + 1 } },
      outputs: { All: { select: { n: n, count: $count, rest: 100 % v } } }`,
    outputs: {
      '.All': (rows) => rows.filter(({ v }) => v !== 0).map(({ n, v }, at) => [n, at + 1, v === null ? null : 100 % v]),
      '.rejects': (rows) =>
        rows
          .filter(({ v }) => v === 0)
          .map((row) => [...cells(row), 'Step Out, column rest: Division by zero: 100 % 0.']),
    },
  },
  'query that rejects': {
    step: 'type: query, from: In, on_error: reject, where: g is not null, select: { n: n, rest: 100 % v }',
    outputs: {
      '': (rows) =>
        rows.filter(({ g, v }) => g !== null && v !== 0).map(({ n, v }) => [n, v === null ? null : 100 % v]),
      '.rejects': (rows) =>
        rows
          .filter(({ g, v }) => g !== null && v === 0)
          .map((row) => [...cells(row), 'Step Out, column rest: Division by zero: 100 % 0.']),
    },
  },
  validation: {
    step: `type: validation, from: In, rules: {
      High: { check: v > 2, on_fail: both, substitute: { v: -1 } },
      Keyed: { check: k != 0, ignore_null: true } }`,
    outputs: {
      '.pass': (rows) =>
        rows.filter((row) => !isFirstKey(row)).map((row) => cells({ ...row, v: isLow(row) ? -1 : row.v })),
      '.fail': (rows) =>
        rows
          .filter((row) => isLow(row) || isFirstKey(row))
          .map((row) => [
            ...cells(row),
            isFirstKey(row) ? 'F' : 'B',
            [...(isFirstKey(row) ? ['k'] : []), ...(isLow(row) ? ['v'] : [])].join(':'),
            row.n,
          ]),
      '.violations': (rows) =>
        rows.flatMap((row) => [
          ...(isLow(row) ? [[row.n, 'High', 'v']] : []),
          ...(isFirstKey(row) ? [[row.n, 'Keyed', 'k']] : []),
        ]),
    },
  },
  pivot: {
    step: 'type: pivot, from: In, keep: [g], columns: [k, v], sequence_column: place',
    outputs: {
      '': (rows) =>
        rows.flatMap(({ k, g, v }) => [
          [g, 1, 'k', k],
          [g, 2, 'v', v],
        ]),
    },
  },
  reverse_pivot: {
    step: 'type: reverse_pivot, from: In, keys: [k], axis: g, values: [a, b], columns: [v, n], duplicates: last',
    outputs: {
      '': (rows) => {
        const kept = [...groups(rows).values()].flatMap((group) =>
          ['a', 'b'].includes(group[0].g!) ? group.slice(-1) : group,
        );
        const byKey = groups(
          kept.sort((a, b) => a.n - b.n),
          ({ k }) => k,
        );
        return [...byKey.keys()].map((k) => [
          k,
          ...['a', 'b'].flatMap((value) => {
            const row = byKey.get(k)!.find(({ g }) => g === value);
            return [row?.v ?? null, row?.n ?? null];
          }),
        ]);
      },
      '.otherwise': (rows) => rows.filter(({ g }) => g !== 'a' && g !== 'b').map(cells),
    },
  },
  peek: { step: 'type: peek, from: In, rows: 2', outputs: { '': (rows) => rows.map(cells) } },
};
