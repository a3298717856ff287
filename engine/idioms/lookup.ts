import { aggregateOf, and, held, isGiven, number, terms, TRUE, windowed } from '../algebra/build';
import type { Column } from '../algebra/column';
import { aggregate, ending, extend, filter, join, type Relation, type Site, type SortKey } from '../algebra/relation';
import { columnsIn, columnValue, operation, type Scalar } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { ascending, firstOfEach, keepingOrder, over } from './ordering';

export interface Match {
  /** The rows, each with the columns of at most one reference row. */
  readonly relation: Relation;
  readonly isFound: Scalar;
  /** Without an order to pick by: whether other reference rows match too. */
  readonly isAmbiguous?: Scalar;
}

/** Pairs each row with the first reference row, by the `pick` order, that meets the condition. The two share no column. */
export function lookUp(rows: Relation, reference: Relation, on: Scalar, pick: readonly SortKey[], site: Site): Match {
  const isOwn = (scalar: Scalar): boolean => columnsIn(scalar).every((column) => reference.columns.includes(column));
  const isOther = (scalar: Scalar): boolean => !columnsIn(scalar).some((column) => reference.columns.includes(column));
  const [filters, conditions] = [terms(on).filter(isOwn), terms(on).filter((term) => !isOwn(term))];
  const candidates = filters.length > 0 ? filter(reference, and(...filters), site) : reference;
  const pairs = conditions.flatMap((term): Pair[] => {
    const [a, b] = term.kind === 'operation' && term.name === '=' ? term.args : [];
    if (!a || !b) return [];
    return isOwn(a) && isOther(b) ? [{ own: a, other: b }] : isOwn(b) && isOther(a) ? [{ own: b, other: a }] : [];
  });
  const isByKey = pairs.length > 0 && pairs.length === conditions.length && pick.every(({ value }) => isOwn(value));
  // Rows that the order cannot tell apart must not be picked by chance.
  const order = pick.length > 0 ? [...pick, ...ascending(reference.columns.map((column) => columnValue(column)))] : [];
  return keepingOrder(rows, site, (numbered, position) =>
    isByKey
      ? byKey(numbered, candidates, pairs, order, site)
      : byCondition(numbered, position, candidates, and(...conditions), order, site),
  );
}

interface Pair {
  readonly own: Scalar;
  readonly other: Scalar;
}

/** The reference is cut down to a row a key before the join, which is far less work than choosing after it. */
function byKey(
  rows: Relation,
  reference: Relation,
  pairs: readonly Pair[],
  order: readonly SortKey[],
  site: Site,
): Match {
  const keys = pairs.map(({ own, other }) => ({ ...held(own, site), other }));
  const on = and(...keys.map(({ read, other }) => operation('=', [other, read])));
  const isFound = and(...keys.slice(0, 1).map(({ read }) => isGiven(read)));
  if (order.length > 0) {
    const first = firstOfEach(
      extend(reference, keys, site),
      keys.map(({ read }) => read),
      order,
      outranked(site),
    );
    return { relation: join('left', [rows, first], on, site), isFound };
  }
  const count = held(aggregateOf('count', BIGINT), site);
  const some = (column: Column): { column: Column; value: Scalar } => ({
    column,
    value: aggregateOf('some value', column.type, columnValue(column)),
  });
  const groups = aggregate(reference, keys, [count, ...reference.columns.map(some)], ending(site, undefined));
  return {
    relation: join('left', [rows, groups], on, site),
    isFound,
    isAmbiguous: operation('>', [count.read, number(1)]),
  };
}

function byCondition(
  rows: Relation,
  position: Scalar,
  reference: Relation,
  on: Scalar,
  order: readonly SortKey[],
  site: Site,
): Match {
  const mark = held(TRUE, site);
  const pairs = join('left', [rows, extend(reference, [mark], site)], on, site);
  const isFound = isGiven(mark.read);
  if (order.length > 0) return { relation: firstOfEach(pairs, [position], order, outranked(site)), isFound };
  const count = over(pairs, { partition: [position], order: [] }, windowed('count'), site);
  return { relation: count.relation, isFound, isAmbiguous: operation('>', [count.value, number(1)]) };
}

function outranked(site: Site): Site {
  return ending(site, () => 'Another row that matches too is picked.');
}
