import { concat, listed, number } from '../algebra/build';
import type { Column } from '../algebra/column';
import { recordOf } from '../algebra/nested';
import { limit, mapping, project, type Relation } from '../algebra/relation';
import { columnValue, converted, type Scalar, type Value } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import type { Place } from '../syntax/place';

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

/** The values as texts in one JSON text, which `valuesIn` reads. */
export function packed(values: readonly Scalar[], origin: Place): Scalar {
  const members = values.map((_, at) => ({ name: `c${at}`, type: VARCHAR, origin, nullable: true }));
  return converted(
    { kind: 'row', args: values.map((value) => converted(value, VARCHAR)), type: recordOf(members) },
    VARCHAR,
  );
}

export function valuesIn(text: string): Value[] {
  return Object.values(JSON.parse(text) as Record<string, Value>);
}
