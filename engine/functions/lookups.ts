import { and, choose, field, isNull, letting, not } from '../algebra/build';
import type { DeclaredColumn } from '../algebra/column';
import { sourceColumn } from '../algebra/column';
import { tableScan } from '../algebra/relation';
import { columnValue, converted, INVALID, literal, operation, type Lift, type Scalar } from '../algebra/scalar';
import { tableName, type Table } from '../algebra/storage';
import { commonType } from '../algebra/type-rules';
import { lookUp } from '../idioms/lookup';
import { ascending } from '../idioms/ordering';
import { named } from '../idioms/tables';
import type { Expression } from '../syntax/ast';
import { constantText, inGroup, oneOf, refuse, takes, type CallSite } from './built-in';
import { GIVEN } from './database';

const COMPARISON = oneOf('operator', {
  '=': '=',
  '!=': '!=',
  '<>': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
  like: 'like',
  is: 'is',
  'is not': 'is not',
} as const);
const POLICY = oneOf('policy', { MAX: { descending: true }, MIN: { descending: false } });

interface Written {
  readonly table: Expression;
  readonly result: Expression;
  readonly fallback: Expression | undefined;
  readonly conditions: readonly (readonly [column: Expression, operator: Comparison, value: Expression])[];
  readonly order: readonly Expression[];
  readonly descending: boolean;
}

type Comparison = NonNullable<ReturnType<typeof COMPARISON.of>>;

export const LOOKUP_FUNCTIONS = inGroup('Database', [
  {
    name: 'lookup',
    takes: takes('table: any', 'result: any', 'default: any', 'cache: any', 'column...: any', 'value...: any'),
    help: 'The `result` column of the row whose columns equal the values, or the default. Of several it is the largest. `cache` has no effect.',
    examples: [["lookup(DWH.city, name, 'none', 'NO_CACHE', id, 2)", 'Oslo']],
    read([table = GIVEN, result = GIVEN, fallback, , ...pairs], call) {
      const conditions = groupsOf(2, pairs).map(([column = GIVEN, value = GIVEN]) => [column, '=', value] as const);
      return bindLookup({ table, result, fallback, conditions, order: [], descending: true }, call);
    },
  },
  {
    name: 'lookup_ext',
    takes: takes('source: any', 'results: any', 'defaults: any', 'conditions: any', 'order?: any'),
    help:
      "Takes lists: `[table, cache, 'MAX' or 'MIN']`, `[result column]`, `[default]`, `[column, 'operator', value, …]` and " +
      '`[order columns]`. Gives the result of the matching row that is last (`MAX`) or first (`MIN`) by the order and then by ' +
      'the result, or the default if none matches. `cache` has no effect.',
    examples: [
      ["lookup_ext([DWH.city, 'PRE_LOAD_CACHE', 'MIN'], [name], ['none'], [id, '>', 1], [id])", 'Oslo'],
      ["lookup_ext([DWH.city, 'NO_CACHE', 'MAX'], [name], ['none'], [id, '=', 9])", 'none'],
    ],
    read(args, call) {
      const lists = args.map((arg) =>
        arg.kind === 'list' ? arg.items : refuse('Each argument of lookup_ext is a list in square brackets.'),
      );
      const [[table, , policy] = [], [result, ...others] = [], [fallback] = [], tests = [], order = []] = lists;
      if (!table || !result) refuse('The first list of lookup_ext starts with a table, and the second with a column.');
      if (tests.length % 3 !== 0)
        refuse("The conditions come in threes: a column, an operator such as '=', and a value.");
      const word = (argument: Expression): Scalar => {
        const value = call.value(argument);
        return constantText(value) === undefined ? refuse('An operator or a policy is a constant in quotes.') : value;
      };
      const conditions = groupsOf(3, tests).map(
        ([column = GIVEN, operator = GIVEN, value = GIVEN]) =>
          [column, COMPARISON.of(word(operator)) ?? '=', value] as const,
      );
      const descending = POLICY.of(policy && word(policy))?.descending ?? true;
      return bindLookup(
        { table, result, fallback, conditions, order: [...order, result, ...others], descending },
        call,
      );
    },
  },
]);

function groupsOf<T>(size: number, items: readonly T[]): T[][] {
  return Array.from({ length: items.length / size }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function bindLookup(written: Written, call: CallSite): Scalar {
  const table = call.table(written.table);
  const result = table && call.columnOf(table, written.result);
  if (!table || !result) return INVALID;
  const order = [...written.order.flatMap((each) => call.columnOf(table, each) ?? []), result];
  const tests = written.conditions.flatMap(([name, operator, expression]) => {
    const column = call.columnOf(table, name);
    return column
      ? [{ column: column.name, operator, value: call.alike(valueOf(column), expression)[1] ?? INVALID }]
      : [];
  });
  const fallback = written.fallback
    ? (call.alike(valueOf(result), written.fallback)[1] ?? INVALID)
    : literal(null, result.type);
  const type = commonType(result.type, fallback.type) ?? result.type;
  const lift: Lift = (rows, values, _, site) => {
    const scan = tableScan(table, site);
    const on = tests.map(({ column, operator }, at) => compared(named(scan, column), operator, values[at] ?? INVALID));
    const pick = ascending(
      order.map(({ name }) => named(scan, name)),
      written.descending,
    );
    const { relation, isFound } = lookUp(rows, scan, and(...on), pick, site);
    const found: Scalar = {
      kind: 'row',
      args: [named(scan, result.name)],
      type: { kind: 'row', fields: [result.type] },
    };
    return { relation, value: choose(isFound, found, literal(null, found.type)) };
  };
  const name = describe(table, result, tests, order, written.descending);
  const match: Scalar = {
    kind: 'lifted',
    name,
    lift,
    args: tests.map(({ value }) => value),
    type: { kind: 'row', fields: [result.type] },
  };
  return letting(match, (row) => choose(isNull(row), fallback, converted(field(row, 0), type)));
}

function valueOf(column: DeclaredColumn): Scalar {
  return columnValue(sourceColumn(column));
}

function compared(column: Scalar, operator: Comparison, value: Scalar): Scalar {
  const args = [converted(column, value.type), value];
  if (operator === 'is not') return not(operation('same', args));
  return operation(operator === 'is' ? 'same' : operator, args);
}

/** Two calls are the same if their names and values are. */
function describe(
  table: Table,
  result: DeclaredColumn,
  tests: readonly { column: string; operator: string }[],
  order: readonly DeclaredColumn[],
  descending: boolean,
): string {
  const words = [
    tableName(table),
    result.name,
    tests.map(({ column, operator }) => [column, operator]),
    order.map(({ name }) => name),
  ];
  return `lookup ${JSON.stringify([...words, descending])}`;
}
