import { isNested } from '../../algebra/nested';
import { STANDARD_OPERATORS, type Dialect } from '../dialect';
import { arithmetic } from './arithmetic';
import { cast, literal, raise, share, sqlType, text } from './basics';
import { conversion } from './conversion';
import { readShown } from './nested';
import { procedures } from './procedures';

export const duckdb: Dialect = {
  typeName: sqlType,
  literal: (value, type) => (value !== null && isNested(type) ? readShown(text(value), type) : literal(value, type)),
  conversion,
  share,
  procedures,
  operators: {
    ...STANDARD_OPERATORS,
    '+': arithmetic('+'),
    '-': arithmetic('-'),
    '*': arithmetic('*'),
    '/': arithmetic('/'),
    '%': arithmetic('%'),
    // DuckDB copies the value of a BETWEEN, which doubles the work at each that stands within another.
    between: ([value, low, high]) => `(${value.sql} >= ${low.sql} AND ${value.sql} <= ${high.sql})`,
    negate: ([value], result) => `(- ${cast(value.sql, result)})`,
  },
  required: ({ sql }, subject) =>
    `CASE WHEN ${sql} IS NULL THEN ${raise`${text(subject)} is NULL, but a value is required.`} ELSE ${sql} END`,
  // The optimiser moves nothing past a column that is random.
  fenced: (rows, columns) =>
    `(SELECT * REPLACE (${columns.map((name) => `CASE WHEN random() >= 0 THEN ${name} END AS ${name}`).join(', ')}) FROM ${rows})`,
  // The shorter of two lists is filled up with NULL.
  items: (list) =>
    `unnest(${list}), unnest(CASE WHEN len(${list}) > 0 THEN range(1, len(${list}) + 1) ELSE [NULL] END)`,
  series: (count) => `range(${count})`,
  commonTable: (shared) => (shared ? 'AS MATERIALIZED' : 'AS NOT MATERIALIZED'),
};
