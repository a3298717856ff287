import { aggregateOf, concat, held, listed, number, raise } from '../algebra/build';
import { aggregate, filter, limit, mapping, project, type Relation, type Site } from '../algebra/relation';
import { operation, type Scalar } from '../algebra/scalar';
import { BIGINT, VARCHAR } from '../algebra/types';

export interface NamedValue {
  readonly name: string;
  readonly value: Scalar;
}

/** The same rows, but the dataflow fails with the message if there is a row among the problems. */
export function checked(rows: Relation, problems: Relation, message: Scalar, site: Site): Relation {
  const raising = project(limit(problems, number(1), site), [mapping('', raise(message, VARCHAR), site)], site);
  return { kind: 'checked', columns: rows.columns, inputs: [rows, raising], ordered: rows.ordered, site };
}

/** The same rows, of which no two may have the same keys. `subject` says what they are, and `advice` what to do. */
export function unique(
  rows: Relation,
  keys: readonly NamedValue[],
  subject: string,
  advice: string,
  site: Site,
): Relation {
  const groups = keys.map(({ name, value }) => ({ ...held(value, site), name }));
  const count = held(aggregateOf('count', BIGINT), site);
  const repeated = filter(aggregate(rows, groups, [count], site), operation('>', [count.read, number(1)]), site);
  const key = listed(groups.map(({ name, read }) => ({ name, value: read })));
  return checked(rows, repeated, concat(count.read, ` ${subject} have the key (`, key, `). ${advice}`), site);
}
