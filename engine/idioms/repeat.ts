import { choose, number } from '../algebra/build';
import { sourceColumn } from '../algebra/column';
import { join, series, type Relation, type Site } from '../algebra/relation';
import { columnValue, INVALID, operation, type Lifted, type Scalar } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { arranged, numbered } from './ordering';

/** Each row so many times, with a value that counts its copies from 0. */
export function repeated(rows: Relation, times: number, site: Site): Lifted {
  const column = sourceColumn({ name: '', type: BIGINT, origin: site });
  const position = numbered(rows, site);
  const copies = join('cross', [position.relation, series(column, number(times), site)], undefined, site);
  const value = columnValue(column);
  return { relation: rows.ordered ? arranged(copies, [position.value, value], site) : copies, value };
}

/** The value at this position, counted from 0. They all have one type. */
export function valueAt(position: Scalar, values: readonly Scalar[]): Scalar {
  const [test, first, ...rest] = values.flatMap((value, at) =>
    at < values.length - 1 ? [operation('=', [position, number(at)]), value] : [value],
  );
  return test && first ? choose(test, first, ...rest) : (test ?? INVALID);
}
