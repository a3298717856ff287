import { aggregateOf } from '../algebra/build';
import { converted, literal, operation, type Scalar } from '../algebra/scalar';
import { BIGINT, decimal, DOUBLE, INT, isInteger, MAX_PRECISION, scaleOf, type Type } from '../algebra/types';
import { cast, checked } from '../sql/duckdb/basics';
import * as server from '../sql/servers/aggregates';
import { groupKeyOf } from '../sql/servers/operand';
import { arithmeticOf } from './arithmetic';
import { firstType, inGroup, sqlOr, takes, type BuiltIn } from './built-in';

function widest(type: Type): Type {
  return type.kind === 'double' ? type : decimal(MAX_PRECISION - scaleOf(type), scaleOf(type));
}

/** The middle value, or the smaller of the two. */
const LOWER_MEDIAN = 'lower median';

function median(number: Scalar): Scalar {
  const value = converted(number, isInteger(number.type) ? decimal(19, 0) : number.type);
  const negated = (scalar: Scalar): Scalar => operation('negate', [scalar], scalar.type);
  const lower = aggregateOf(LOWER_MEDIAN, value.type, value);
  const upper = negated(aggregateOf(LOWER_MEDIAN, value.type, negated(value)));
  return arithmeticOf('/', arithmeticOf('+', lower, upper), literal('2', INT));
}

function spread(name: string, sql: string, what: string, example: string): BuiltIn {
  return {
    name,
    aggregate: true,
    takes: takes('value: number'),
    returns: DOUBLE,
    nulls: 'makes',
    help: `The sample ${what}, as a double. NULL for fewer than two values.`,
    examples: [[`round(${name}(x), 4)`, example]],
    duckdb: ([value]) => `${sql}(${cast(value.sql, DOUBLE)})`,
  };
}

function extreme(name: 'min' | 'max', word: string, example: string): BuiltIn {
  return {
    name,
    aggregate: true,
    takes: takes('value: any'),
    returns: firstType,
    help: `The ${word} value.`,
    examples: [[`${name}(x)`, example]],
    duckdb: ([value]) => `${name}(${value.sql})`,
    server: ([value], _, dialect) => server.extreme(name, value, true, dialect),
  };
}

export const AGGREGATE_FUNCTIONS = inGroup('Aggregate', [
  {
    name: 'count',
    aggregate: true,
    takes: takes('value: any'),
    returns: BIGINT,
    help: 'The number of values that are not NULL. `count(*)` is the number of rows.',
    examples: [
      ['count(x)', '4'],
      ['count(*)', '5'],
    ],
    duckdb: ([value]) => `count(${sqlOr(value, '*')})`,
    server: ([value], _, { count }) => `${count}(${sqlOr(value, '*')})`,
  },
  {
    name: 'count_distinct',
    aggregate: true,
    takes: takes('value: any'),
    returns: BIGINT,
    help: 'The number of different values, NULL left out.',
    examples: [['count_distinct(x)', '3']],
    duckdb: ([value]) => `count(DISTINCT ${value.sql})`,
    server: ([value], _, dialect) => {
      const key = groupKeyOf(value, dialect);
      return `${dialect.count}(DISTINCT ${dialect.unfolded?.(key) ?? key})`;
    },
  },
  {
    name: 'sum',
    aggregate: true,
    takes: takes('value: number'),
    returns: ([{ type }]) => (isInteger(type) ? BIGINT : widest(type)),
    help: 'The total, exact for exact numbers. NULL where there is no value.',
    examples: [['sum(x)', '10']],
    duckdb: ([value], type) =>
      type.kind === 'double' ? checked(`fsum(${value.sql})`, type) : cast(`sum(${value.sql})`, type),
    server: ([value], type, dialect) => server.sum(value, type, dialect),
  },
  {
    name: 'avg',
    aggregate: true,
    takes: takes('value: number'),
    help: 'The sum divided by the count, with the scale that `/` gives.',
    examples: [['avg(x)', '2.500000']],
    expand: ([value]) =>
      arithmeticOf('/', aggregateOf('sum', widest(value.type), value), aggregateOf('count', BIGINT, value)),
  },
  extreme('min', 'smallest', '1'),
  extreme('max', 'largest', '5'),
  {
    name: 'median',
    aggregate: true,
    takes: takes('value: number'),
    help: 'The middle value, or the mean of the two in the middle, with the scale that `/` gives.',
    examples: [
      ['median(x)', '2.000000'],
      ['median(ifthenelse(x = 2, null, x))', '3.000000'],
    ],
    expand: ([value]) => median(value),
  },
  spread('stddev', 'stddev_samp', 'standard deviation', '1.7321'),
  spread('variance', 'var_samp', 'variance', '3'),
]);
