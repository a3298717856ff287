import {
  aggregateOf,
  allSame,
  choose,
  coalesce,
  held,
  isGiven,
  isNull,
  not,
  number,
  or,
  same,
  text,
  TRUE,
} from '../../algebra/build';
import type { Operation } from '../../algebra/dataflow';
import { aggregate, extend, filter, join, type Relation, type Site } from '../../algebra/relation';
import { literal, operation, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { BIGINT, VARCHAR } from '../../algebra/types';
import { unique } from '../../idioms/checks';
import { arranged, numbered } from '../../idioms/ordering';
import { named } from '../../idioms/tables';

export interface Comparison {
  /** The pairs of rows that differ, in the order of the new ones, and then by key. */
  readonly relation: Relation;
  readonly operation: Scalar;
  readonly operations: readonly Operation[];
  /** Whether the row has only an old side. */
  readonly isDelete: Scalar;
}

/** A value as the new rows and as the old ones have it, in one type. */
export type Sides = readonly [fresh: Scalar, old: Scalar];

/** Each side has at most one row for a key. */
export function compareRows(
  [fresh, old]: readonly [fresh: Relation, old: Relation],
  {
    keys,
    compare,
    deletes,
  }: { readonly keys: readonly Sides[]; readonly compare: readonly Sides[]; readonly deletes: boolean },
  site: Site,
): Comparison {
  const [hasFresh, hasOld] = [held(TRUE, site), held(TRUE, site)];
  const match = (pairs: readonly Sides[]): Scalar =>
    allSame(
      pairs.map(([a]) => a),
      pairs.map(([, b]) => b),
    );
  const position = numbered(fresh, site);
  const pairs = join(
    deletes ? 'full' : 'left',
    [extend(position.relation, [hasFresh], site), extend(old, [hasOld], site)],
    match(keys),
    site,
  );
  const isDelete = isNull(hasFresh.read);
  const verdict = held(
    choose(
      isNull(hasOld.read),
      text('insert'),
      isDelete,
      text('delete'),
      not(match(compare)),
      text('update'),
      literal(null, VARCHAR),
    ),
    site,
  );
  const changed = filter(extend(pairs, [verdict], site), isGiven(verdict.read), site);
  return {
    relation: arranged(
      changed,
      [...(fresh.ordered ? [position.value] : []), ...keys.map(([a, b]) => coalesce(a, b))],
      site,
    ),
    operation: verdict.read,
    operations: ['insert', 'update', ...(deletes ? (['delete'] as const) : [])],
    isDelete,
  };
}

export interface Stored {
  readonly table: Table;
  readonly keys: readonly string[];
  readonly generatedKey?: string;
}

/** The stored row that counts for each key. `rows` gives the candidates, in new columns each time. */
export function currentRows(rows: () => Relation, { table, keys, generatedKey }: Stored, site: Site): Relation {
  const all = rows();
  const keysOf = (relation: Relation): Scalar[] => keys.map((key) => named(relation, key));
  if (table.keys.length > 0 && table.keys.every((key) => keys.includes(key))) return all;
  if (generatedKey === undefined) {
    const values = keys.map((name) => ({ name, value: named(all, name) }));
    return unique(
      all,
      values,
      `stored rows of ${tableName(table)}`,
      "Say which counts with 'generated_key' or 'filter'.",
      site,
    );
  }
  // Few keys have several rows, and a join with those is far less work than ranking all rows.
  const again = rows();
  const groups = keysOf(again).map((key) => held(key, site));
  const generated = named(again, generatedKey);
  const [count, largest] = [
    held(aggregateOf('count', BIGINT), site),
    held(aggregateOf('max', generated.type, generated), site),
  ];
  const several = filter(
    aggregate(again, groups, [count, largest], site),
    operation('>', [count.read, number(1)]),
    site,
  );
  const marked = join(
    'left',
    [all, several],
    allSame(
      keysOf(all),
      groups.map(({ read }) => read),
    ),
    site,
  );
  return filter(marked, or(isNull(count.read), same(named(all, generatedKey), largest.read)), site);
}
