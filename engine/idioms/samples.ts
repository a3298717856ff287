import { concat, listed, number } from '../algebra/build';
import type { Column } from '../algebra/column';
import { limit, mapping, project, type Relation } from '../algebra/relation';
import { columnValue, type Scalar } from '../algebra/scalar';

/** The first rows, each as one text for a log. */
export function sampleOf(rows: Relation, columns: readonly Column[], count: number, operation?: Scalar): Relation {
  const { site } = rows;
  const values = listed(columns.map((column) => ({ name: column.name, value: columnValue(column) })));
  return project(
    limit(rows, number(count), site),
    [mapping('', operation ? concat('(', operation, ') ', values) : values, site)],
    site,
  );
}
