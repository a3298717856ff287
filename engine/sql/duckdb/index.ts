import { STANDARD_OPERATORS, type Dialect } from '../dialect';
import { arithmetic } from './arithmetic';
import { cast, literal, raise, share, sqlType } from './basics';
import { conversion } from './conversion';

export const duckdb: Dialect = {
  name: 'duckdb',
  typeName: sqlType,
  literal,
  conversion,
  share,
  operators: {
    ...STANDARD_OPERATORS,
    '+': arithmetic('+'),
    '-': arithmetic('-'),
    '*': arithmetic('*'),
    '/': arithmetic('/'),
    '%': arithmetic('%'),
    negate: ([value], result) => `(- ${cast(value.sql, result)})`,
  },
  required: ({ sql }) => `CASE WHEN ${sql} IS NULL THEN ${raise`It is NULL, but a value is required.`} ELSE ${sql} END`,
  series: (count) => `range(${count})`,
  commonTable: (shared) => (shared ? 'AS MATERIALIZED' : 'AS NOT MATERIALIZED'),
};
