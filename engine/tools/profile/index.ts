import { aggregateOf, held } from '../../algebra/build';
import { columnValue } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import type { DataView } from '../view-data/data-view';
import { profileOfColumn } from './column';
import type { Basics, ColumnProfile, Profile } from './types';

/** Of the rows that the filters keep. */
export async function profileOf(view: DataView, filters: readonly string[] = []): Promise<Profile> {
  const columns: ColumnProfile[] = [];
  for (const [at, column] of view.columns.entries())
    columns.push(await view.counting(filters, [at], (counts) => profileOfColumn(column, counts)));
  return { rows: columns[0]?.rows ?? 0, columns };
}

/** In one query, of which only the result leaves a server. */
export async function basicsOf(view: DataView): Promise<Basics[]> {
  const { columns, site } = view.relation;
  const aggregates = columns.flatMap((column) => [
    ...['count', 'count_distinct'].map((name) => aggregateOf(name, BIGINT, columnValue(column))),
    ...['min', 'max'].map((name) => aggregateOf(name, column.type, columnValue(column))),
  ]);
  const [rows, ...values] = await view.summary(
    [aggregateOf('count', BIGINT), ...aggregates].map((value) => held(value, site)),
  );
  return view.columns.map((column, at) => {
    const [given, distinct, smallest = null, largest = null] = values.slice(4 * at);
    return {
      ...column,
      rows: Number(rows),
      nulls: Number(rows) - Number(given),
      distinct: Number(distinct),
      smallest,
      largest,
    };
  });
}
