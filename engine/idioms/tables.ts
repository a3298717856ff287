import { aggregateOf, coalesce, held, number, onlyIf, plus, TRUE, windowed } from '../algebra/build';
import { aggregate, join, tableScan, type Relation, type Site } from '../algebra/relation';
import {
  columnValue,
  constant,
  converted,
  INVALID,
  operation,
  type Lift,
  type Lifted,
  type Scalar,
} from '../algebra/scalar';
import { tableName, type Table } from '../algebra/storage';
import { BIGINT } from '../algebra/types';
import { findNamed } from '../syntax/names';
import { IN_INPUT_ORDER, keepingOrder, over } from './ordering';

/** The value of the column of this name, which is known to be there. */
export function named({ columns }: Pick<Relation, 'columns'>, name: string): Scalar {
  const column = findNamed(columns, name);
  return column ? columnValue(column) : INVALID;
}

/** The value of one aggregate over a whole table. Two with one name are the same. */
export function totalOf(name: string, table: Table, total: (scan: Relation) => Scalar): Scalar {
  const lift: Lift = (rows, _, __, site) => {
    const scan = tableScan(table, site);
    const column = held(total(scan), site);
    return keepingOrder(rows, site, (all) => ({
      relation: join('cross', [all, aggregate(scan, [], [column], site)], undefined, site),
      value: column.read,
    }));
  };
  return { kind: 'lifted', name: `${name} ${tableName(table)}`, args: [], type: BIGINT, lift };
}

/** Numbers the wanted rows, on from the largest value that the table has in the column. */
export function nextKeys(
  rows: Relation,
  wanted: Scalar,
  table: Table,
  column: string,
  increment: Scalar,
  site: Site,
): Lifted {
  const count = over(
    rows,
    IN_INPUT_ORDER,
    wanted === TRUE ? windowed('row_number') : windowed('running_count', onlyIf(wanted, TRUE)),
    site,
  );
  const largest = totalOf(`max ${column}`, table, (scan) =>
    aggregateOf('max', BIGINT, converted(named(scan, column), BIGINT)),
  );
  const step = operation('*', [count.value, increment], BIGINT);
  // As a constant it needs no join, after which the rows would have to be sorted again.
  return { relation: count.relation, value: plus(coalesce(constant(largest), number(0)), step) };
}
