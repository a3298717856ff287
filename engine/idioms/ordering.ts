import { held, number, windowed } from '../algebra/build';
import { ending, filter, sort, window, type Relation, type Site, type SortKey, type Window } from '../algebra/relation';
import { operation, type Lifted, type Scalar } from '../algebra/scalar';

export const IN_INPUT_ORDER: Pick<Window, 'partition' | 'order'> = { partition: [], order: [] };

/** Adds one window function. */
export function over(rows: Relation, spec: Pick<Window, 'partition' | 'order'>, value: Scalar, site: Site): Lifted {
  const column = held(value, site);
  return { relation: window(rows, spec, [column], site), value: column.read };
}

/** Numbers the rows from 1, in their order if they have one. */
export function numbered(rows: Relation, site: Site): Lifted {
  return over(rows, IN_INPUT_ORDER, windowed('row_number'), site);
}

export function ascending(values: readonly Scalar[], descending = false): SortKey[] {
  return values.map((value) => ({ value, descending }));
}

/** An order that is given only if something downstream can tell. */
export function arranged(rows: Relation, values: readonly Scalar[], site: Site): Relation {
  return { ...sort(rows, ascending(values), site), incidental: true };
}

/** Does work that loses the rows' order, and puts them back in it if they had one. */
export function keepingOrder<T extends { readonly relation: Relation }>(
  rows: Relation,
  site: Site,
  work: (rows: Relation, position: Scalar) => T,
): T {
  const { relation, value: position } = numbered(rows, site);
  const result = work(relation, position);
  return rows.ordered ? { ...result, relation: arranged(result.relation, [position], site) } : result;
}

/** The first row, by this order, of each set of rows that have the same keys. */
export function firstOfEach(rows: Relation, keys: readonly Scalar[], order: readonly SortKey[], site: Site): Relation {
  const rank = over(rows, { partition: keys, order }, windowed('row_number'), site);
  return filter(rank.relation, operation('=', [rank.value, number(1)]), site);
}

/** The first or the last row of each key, in the order of the input. */
export function oneOfEach(rows: Relation, keys: readonly Scalar[], keep: 'first' | 'last', site: Site): Relation {
  return keepingOrder(rows, site, (all, position) => ({
    relation: firstOfEach(
      all,
      keys,
      ascending([position], keep === 'last'),
      ending(site, () => `It is not the ${keep} row of its key.`),
    ),
  })).relation;
}
