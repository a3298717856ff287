import { allSame, held, isNull, not, number, oneIf, onlyIf, or, plus, TRUE, windowed } from '../algebra/build';
import { window, type Relation, type Site } from '../algebra/relation';
import { operation, rewrite, type Lift, type Lifted, type Scalar } from '../algebra/scalar';
import { BIGINT, INT, type Type } from '../algebra/types';
import { IN_INPUT_ORDER, keepingOrder, numbered, over } from '../idioms/ordering';
import type { Stream } from '../idioms/stream';
import { firstType, inGroup, refuse, takes, type Arguments, type CallSite } from './built-in';

/** Whether a row is the first, or differs from the one before it in one of these values. */
export function groupChange(rows: Relation, values: readonly Scalar[], site: Site): Lifted {
  const isLater = held(windowed('lag', TRUE), site);
  const earlier = values.map((value) => held(windowed('lag', value), site));
  return {
    relation: window(rows, IN_INPUT_ORDER, [isLater, ...earlier], site),
    value: or(
      isNull(isLater.read),
      not(
        allSame(
          values,
          earlier.map(({ read }) => read),
        ),
      ),
    ),
  };
}

function rowsAt({ rows }: CallSite, name: string): Stream {
  return (
    rows ?? refuse(`${name} needs the rows of a step. It cannot stand in a script, a function or a join's condition.`)
  );
}

function ordered(
  name: string,
  type: Type | typeof firstType,
  lift: Lift,
): { name: string; expand(args: Arguments, site: CallSite): Scalar } {
  return {
    name,
    expand(args, site) {
      rowsAt(site, name);
      return {
        kind: 'lifted',
        name,
        args,
        type: typeof type === 'function' ? type(args) : type,
        lift,
        readsOrder: true,
      };
    },
  };
}

export const ROW_FUNCTIONS = inGroup('Row', [
  {
    ...ordered('gen_row_num', BIGINT, (rows, _, __, site) => numbered(rows, site)),
    takes: [],
    help: 'The number of the row, from 1.',
    examples: [['gen_row_num()', '1 2 3 4 5']],
  },
  {
    ...ordered('gen_row_num_by_group', BIGINT, (rows, args, _, site) => {
      const position = numbered(rows, site);
      const change = groupChange(position.relation, args, site);
      const first = over(
        change.relation,
        IN_INPUT_ORDER,
        windowed('running_max', onlyIf(change.value, position.value)),
        site,
      );
      return {
        relation: first.relation,
        value: plus(operation('-', [position.value, first.value], BIGINT), number(1)),
      };
    }),
    takes: takes('value...: any'),
    help: 'The number of the row, from 1 again whenever one of the values changes.',
    examples: [['gen_row_num_by_group(x)', '1 1 2 1 1']],
  },
  {
    ...ordered('is_group_changed', INT, (rows, args, _, site) => {
      const { relation, value } = groupChange(rows, args, site);
      return { relation, value: oneIf(value) };
    }),
    takes: takes('value...: any'),
    help: "1 for the first row, and where one of the values differs from the previous row's. Otherwise 0.",
    examples: [['is_group_changed(x)', '1 1 0 1 1']],
  },
  {
    ...ordered('previous_row_value', firstType, (rows, args, _, site) =>
      over(rows, IN_INPUT_ORDER, windowed('lag', ...args), site),
    ),
    takes: takes('value: any'),
    help: 'The value for the previous row. NULL for the first.',
    examples: [['previous_row_value(x)', 'NULL 1 2 2 5']],
  },
  {
    ...ordered('next_row_value', firstType, (rows, args, _, site) =>
      over(rows, IN_INPUT_ORDER, windowed('lead', ...args), site),
    ),
    takes: takes('value: any'),
    help: 'The value for the next row. NULL for the last.',
    examples: [['next_row_value(x)', '2 2 5 NULL NULL']],
  },
  {
    name: 'occurrences',
    takes: takes('value...: any'),
    help: 'How many rows have these same values, this one included. NULL matches NULL. Rows for which it is not evaluated do not count.',
    examples: [['occurrences(x)', '1 2 2 1 1']],
    expand(args, site) {
      rowsAt(site, 'occurrences');
      const lift: Lift = (rows, values, wanted, at) =>
        keepingOrder(rows, at, (all) =>
          over(all, { partition: [wanted, ...values], order: [] }, windowed('count'), at),
        );
      return { kind: 'lifted', name: 'occurrences', args, type: BIGINT, lift };
    },
  },
  {
    name: 'gen_uuid',
    takes: [],
    returns: { kind: 'varchar', length: 36 },
    help: 'A new random UUID, with its hyphens. It also works in a script.',
    examples: [['length(gen_uuid())', '36 36 36 36 36']],
    duckdb: () => 'CAST(uuid() AS VARCHAR)',
  },
  {
    name: 'row_operation',
    takes: [],
    help: "The row's operation: `normal`, `insert`, `update` or `delete`.",
    examples: [['row_operation()', 'insert update update insert insert']],
    expand: (_, site) => rowsAt(site, 'row_operation').operation,
  },
  {
    name: 'before_image',
    takes: takes('value: any'),
    help:
      'The value before an update or a delete, and NULL for an insert. The rows come from a comparison or a change log. ' +
      'After history_preserving it is the value in the version that was open, also for a new version.',
    examples: [['before_image(x)', 'NULL 7 8 NULL NULL']],
    expand([value], site) {
      const { before } = rowsAt(site, 'before_image');
      return rewrite(value, (part) => {
        if (part.kind !== 'column') return undefined;
        const from = 'a table_comparison, change_capture, map_cdc_operation or history_preserving';
        return (
          before.get(part.column) ??
          refuse(`The earlier value of '${part.column.name}' is not known here. It has to come from ${from}.`)
        );
      });
    },
  },
]);
