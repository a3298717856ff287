import { allSame, and, choose, coalesce, held, isGiven, isNull, not, or, same, text, TRUE } from '../../algebra/build';
import type { Operation } from '../../algebra/dataflow';
import { ending, extend, filter, join, type Relation, type Site } from '../../algebra/relation';
import { operation, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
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

interface Terms {
  readonly keys: readonly Sides[];
  readonly compare: readonly Sides[];
  readonly deletes: boolean;
  /** Where a key may have several old rows: drops the pairs whose old row does not count. It is given each pair's key. */
  readonly counting?: (pairs: Relation, key: readonly Scalar[]) => Relation;
}

/** Each side has at most one row for a key that counts. */
export function compareRows(
  [fresh, old]: readonly [fresh: Relation, old: Relation],
  { keys, compare, deletes, counting }: Terms,
  site: Site,
): Comparison {
  const [hasFresh, hasOld] = [held(TRUE, site), held(TRUE, site)];
  const position = numbered(fresh, site);
  const pairs = join(
    deletes ? 'full' : 'left',
    [extend(position.relation, [hasFresh], site), extend(old, [hasOld], site)],
    and(...keys.map(([a, b]) => same(a, b))),
    site,
  );
  const isDelete = isNull(hasFresh.read);
  const isInsert = isNull(hasOld.read);
  const verdict = held(choose(isInsert, text('insert'), isDelete, text('delete'), text('update')), site);
  const changed = extend(
    filter(
      pairs,
      or(isInsert, isDelete, ...compare.map(([a, b]) => not(same(a, b)))),
      ending(site, () => 'It is unchanged in the comparison.'),
    ),
    [verdict],
    site,
  );
  const key = keys.map(([a, b]) => coalesce(a, b));
  return {
    relation: arranged(counting?.(changed, key) ?? changed, [...(fresh.ordered ? [position.value] : []), ...key], site),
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

export interface Candidates {
  readonly rows: Relation;
  readonly counting?: Terms['counting'];
}

/**
 * The stored rows to pair with, and how to keep the one that counts for each key. `scan` gives them in new columns each
 * time. Few pairs are left by then, so looking for their successors is far less work than ranking all stored rows.
 */
export function candidates(scan: () => Relation, { table, keys, generatedKey }: Stored, site: Site): Candidates {
  const rows = scan();
  if (table.keys.length > 0 && table.keys.every((key) => keys.includes(key))) return { rows };
  if (generatedKey === undefined) {
    const values = keys.map((name) => ({ name, value: named(rows, name) }));
    const advice = "Say which counts with 'generated_key' or 'filter'.";
    return { rows: unique(rows, values, `stored rows of ${tableName(table)}`, advice, site) };
  }
  const counting = (pairs: Relation, key: readonly Scalar[]): Relation => {
    const others = scan();
    const [own, other] = [named(rows, generatedKey), named(others, generatedKey)];
    const sameKey = allSame(
      key,
      keys.map((name) => named(others, name)),
    );
    const on = and(sameKey, or(operation('>', [other, own]), and(isNull(own), isGiven(other))));
    return filter(join('left', [pairs, others], on, site), isNull(other), site);
  };
  return { rows, counting };
}
