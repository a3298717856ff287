import {
  aggregate,
  filter,
  kept,
  limit,
  mapping,
  project,
  sort,
  type Mapping,
  type Relation,
  type SortKey,
} from '../../algebra/relation';
import { columnsIn, columnValue, constant, rewrite, sameScalar, type Scalar } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import { bindCondition, bindExpression, bindStored } from '../../expressions/bind';
import type { Scope } from '../../expressions/scope';
import type { Expression } from '../../syntax/ast';
import type { Span } from '../../syntax/place';
import { defaulted, listOf, optional, type Values } from '../../syntax/schema';
import { expression, flag, name, ordering } from '../../syntax/values';
import { from, siteIn, stepType, type Step } from '../step';
import { Grouping, hasAggregate } from './grouping';
import { joinAll, joinOptions } from './joins';
import { bindSelection, selectionKeys } from './selection';

const keys = {
  from,
  as: optional(name, 'Another name for the `from` step, to qualify its columns with.'),
  join: defaulted(listOf(joinOptions), [], 'The steps to join, in order.'),
  where: optional(expression, 'The condition that a row has to meet.'),
  ...selectionKeys,
  group_by: defaulted(
    listOf(expression),
    [],
    'The expressions whose values make a group. The output has a row for each group.',
  ),
  having: optional(expression, 'The condition that a group has to meet.'),
  distinct: defaulted(flag, false, 'Whether equal output rows count once.'),
  order_by: defaulted(
    listOf(ordering),
    [],
    'The expressions to sort by, each with `desc` if wanted. They see the output first, then the inputs.',
  ),
  limit: optional(expression, 'The most rows to give.'),
};
type Options = Values<typeof keys>;

export const query = stepType({
  name: 'query',
  help: 'Joins, filters, maps, groups and sorts rows.',
  keys,
  bind(options, step) {
    const { relation: joined, inputs } = joinAll(options, options.join, step);
    const scope: Scope = { ...step.scope, inputs };
    const { where } = options;
    const rows = where ? filter(joined, bindCondition(where, scope), siteIn(step, 'where', where.span)) : joined;
    const selected = bindSelection(options, inputs[0], { ...scope, allowsAggregates: true }, step);
    const shape = grouped({ rows, selected, order: bindOrder(options, selected, scope) }, options, scope, step);
    const output = options.distinct ? distinctRows(shape, step) : sortedRows(shape, step);
    return { output: options.limit ? limited(output, options.limit, step) : output };
  },
});

/** Rows, what to make of each, and how to sort the result. The sort keys read the output's columns and the rows'. */
interface Shape {
  readonly rows: Relation;
  readonly selected: readonly Mapping[];
  readonly order: readonly (SortKey & { readonly span: Span })[];
}

/** SQL's `order by 1` means a position. Here it would silently mean nothing. */
function bindKey(key: Expression, scope: Scope): Scalar {
  const value = bindExpression(key, scope);
  if ((value.kind === 'literal' || value.kind === 'variable') && value.type.kind !== 'unknown') {
    scope.report('bad-value', key.span, 'This is the same for every row. Name a column, not its position.');
  }
  return value;
}

function bindOrder(options: Options, selected: readonly Mapping[], scope: Scope): Shape['order'] {
  const outputs = selected.map(({ column }) => column);
  return options.order_by.map(({ expression: key, descending }) => {
    const value = bindKey(key, { ...scope, outputs, allowsAggregates: true });
    const same = selected.find((each) => sameScalar(each.value, value));
    return { value: same ? columnValue(same.column) : value, descending, span: key.span };
  });
}

function grouped(shape: Shape, { group_by, having }: Options, scope: Scope, step: Step): Shape {
  const values = [...shape.selected, ...shape.order].map(({ value }) => value);
  if (group_by.length === 0 && !having && !values.some(hasAggregate)) return shape;

  const grouping = new Grouping(
    shape.rows,
    group_by.map((key) => bindKey(key, scope)),
    step,
  );
  const selected = shape.selected.map(({ column, value }) =>
    mapping(column.name, grouping.overGroups(value, column), column.origin),
  );
  const renewed = new Map(shape.selected.map(({ column }, at) => [column, selected[at]?.column]));
  const order = shape.order.map((key) => {
    const value = rewrite(grouping.overGroups(key.value), (part) => {
      const column = part.kind === 'column' ? renewed.get(part.column) : undefined;
      return column && columnValue(column);
    });
    return { ...key, value };
  });
  const condition = having && grouping.overGroups(bindCondition(having, { ...scope, allowsAggregates: true }));
  const groups = grouping.relation();
  return { rows: condition ? filter(groups, condition, siteIn(step, 'having', having.span)) : groups, selected, order };
}

function sortedRows({ rows, selected, order }: Shape, step: Step): Relation {
  const outputs = selected.map(({ column }) => column);
  const extra = [...new Set(order.flatMap(({ value }) => columnsIn(value)))].filter(
    (column) => !outputs.includes(column),
  );
  const mapped = project(rows, [...selected, ...extra.map(kept)], step.site);
  if (order.length === 0) return mapped;
  const sorted = sort(mapped, order, step.site);
  return extra.length > 0 ? project(sorted, outputs.map(kept), step.site) : sorted;
}

function distinctRows({ rows, selected, order }: Shape, step: Step): Relation {
  const outputs = selected.map(({ column }) => column);
  for (const { span } of order.filter(({ value }) => columnsIn(value).some((column) => !outputs.includes(column)))) {
    step.report('grouping', span, "With 'distinct', only the output's columns can be sorted by.");
  }
  const unique = aggregate(rows, [...selected], [], step.site);
  return order.length > 0 ? sort(unique, order, step.site) : unique;
}

function limited(rows: Relation, count: Expression, step: Step): Relation {
  if (!rows.ordered)
    step.report(
      'unordered',
      count.span,
      "The rows have no order, so which of them are kept is chance. Add 'order_by'.",
    );
  return limit(rows, constant(bindStored(count, BIGINT, "'limit'", step.scope)), siteIn(step, 'limit', count.span));
}
