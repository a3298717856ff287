import { coalesce, held, text } from '../../algebra/build';
import {
  aggregate,
  ending,
  filter,
  kept,
  limit,
  mapping,
  sort,
  type Mapping,
  type Relation,
} from '../../algebra/relation';
import { columnsIn, columnValue, constant, rewrite, someOf, type Scalar } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import { bindCondition, bindStored } from '../../expressions/bind';
import type { Scope } from '../../expressions/scope';
import { Computation } from '../../idioms/computation';
import { unlessTrue } from '../../idioms/endings';
import { mapRows, streamOf, withRows, type Stream } from '../../idioms/stream';
import type { Expression } from '../../syntax/ast';
import { defaulted, listOf, optional, type Values } from '../../syntax/schema';
import { expression, flag, name, ordering } from '../../syntax/values';
import { onError, Rejects } from '../rejects';
import { aliased, from, refuseKeys, rowScope, siteIn, stepType, type Step } from '../step';
import { Grouping, hasAggregate } from './grouping';
import { joinAll, joinOptions } from './joins';
import { bindKey, bindOrder, type WrittenKey } from './order';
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
  on_error: onError,
};
type Options = Values<typeof keys>;

export const query = stepType({
  name: 'query',
  icon: 'filter',
  help: 'Joins, filters, maps, groups and sorts rows.',
  keys,
  bind(options, step) {
    const input = step.input(options.from);
    const computation = new Computation(input.relation, step.site, options.on_error === 'reject');
    const rejects = new Rejects(input, step);
    const first = aliased(input, options.as, step);
    const others = joinAll(first, options.join, computation, rejects, step);
    // A row that only a joined step has is a normal one.
    const isOuter = options.join.some(({ kind }) => kind === 'right' || kind === 'full');
    const marks = isOuter
      ? {
          operation: coalesce(input.operation, text('normal')),
          operations: [...new Set([...input.operations, 'normal' as const])],
        }
      : {};
    const joined = { ...first, ...marks, relation: computation.rows };
    const scope = rowScope(step, joined, ...others);
    const { where } = options;
    if (where)
      computation.keep(
        bindCondition(where, scope),
        siteIn(step, 'where', where.span),
        (written) => `The where \`${written}\``,
      );

    // Row functions follow the query's own order, so with one they need no warning.
    const rows = withRows(
      joined,
      options.order_by.length > 0 ? sort(computation.rows, [], step.site) : computation.rows,
    );
    const selected = bindSelection(options, first, { allowsAggregates: true, ...scope, rows }, step);
    const written = { rows: computation.rows, selected, order: bindOrder(options.order_by, selected, scope) };
    const groups = grouped(written, options, scope, step);
    if (groups && computation.rejecting)
      refuseKeys(
        options,
        ['on_error'],
        'cannot reject rows in a query that groups. Do that in a query before it',
        step,
      );
    const mapping = groups ? new Computation(groups.rows, step.site) : computation;
    const shape = groups ?? written;
    const order = sortedEarly(shape, mapping, options.distinct);
    const computed = mapping.map(shape.selected);
    rejects.takeFrom(computation);

    const stream = groups ? streamOf(mapping.rows) : withRows(joined, mapping.rows);
    const output = (options.distinct ? distinctRows : sortedRows)(stream, computed, { ...shape, order }, step);
    return {
      output: options.limit ? withRows(output, limited(output.relation, options.limit, step)) : output,
      named: rejects.outputs(),
    };
  },
});

/** Rows, what to make of each, and how to sort the result. The sort keys read the output's columns and the rows'. */
interface Shape {
  readonly rows: Relation;
  readonly selected: readonly Mapping[];
  readonly order: readonly WrittenKey[];
}

/** Sorts the rows before they are mapped if a row function has to see their order. Gives what is left to sort by. */
function sortedEarly({ selected, order }: Shape, computation: Computation, isDistinct: boolean): Shape['order'] {
  const readsOrder = ({ value }: { value: Scalar }): boolean =>
    someOf(value, (part) => part.kind === 'lifted' && part.readsOrder === true);
  const overRows = (value: Scalar): Scalar =>
    rewrite(value, (part) =>
      part.kind === 'column' ? selected.find(({ column }) => column === part.column)?.value : undefined,
    );
  const keys = order.map((key) => ({ ...key, value: overRows(key.value) }));
  if (keys.length === 0 || !selected.some(readsOrder) || keys.some(readsOrder)) return order;
  const values = keys.map((key) => ({ ...key, value: computation.hold(key.value) }));
  computation.rows = sort(computation.rows, values, computation.rows.site);
  return isDistinct ? order : [];
}

function grouped(shape: Shape, { group_by, having }: Options, scope: Scope, step: Step): Shape | undefined {
  const values = [...shape.selected, ...shape.order].map(({ value }) => value);
  if (group_by.length === 0 && !having && !values.some(hasAggregate)) return undefined;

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
  const condition =
    having && grouping.overGroups(bindCondition(having, { ...scope, allowsAggregates: true, rows: undefined }));
  const groups = grouping.relation();
  return {
    rows: condition
      ? filter(
          groups,
          condition,
          unlessTrue(siteIn(step, 'having', having.span), (written) => `The having \`${written}\``, condition),
        )
      : groups,
    selected,
    order,
  };
}

function sortedRows(rows: Stream, computed: readonly Mapping[], { selected, order }: Shape, step: Step): Stream {
  const columns = computed.map(({ column }) => column);
  const extra = [...new Set(order.flatMap(({ value }) => columnsIn(value)))].filter(
    (column) => !columns.includes(column),
  );
  const mapped = { ...mapRows(rows, [...computed, ...extra.map(kept)], step.site, selected), columns };
  return order.length > 0 ? withRows(mapped, sort(mapped.relation, order, step.site)) : mapped;
}

/** Rows that differ in their operation are not equal. */
function distinctRows(
  { relation, operation, operations }: Stream,
  computed: readonly Mapping[],
  { order }: Shape,
  step: Step,
): Stream {
  const columns = computed.map(({ column }) => column);
  for (const { span } of order.filter(({ value }) => columnsIn(value).some((column) => !columns.includes(column)))) {
    step.report('grouping', span, "With 'distinct', only the output's columns can be sorted by.");
  }
  const marking = operation.kind === 'literal' ? [] : [held(operation, step.site)];
  const unique = aggregate(
    relation,
    [...computed, ...marking],
    [],
    ending(step.site, () => 'It counts once, however many rows equal it.'),
  );
  return {
    ...streamOf(order.length > 0 ? sort(unique, order, step.site) : unique, columns),
    operation: marking[0]?.read ?? operation,
    operations,
  };
}

function limited(rows: Relation, count: Expression, step: Step): Relation {
  if (!rows.ordered)
    step.report(
      'unordered',
      count.span,
      "The rows have no order, so which of them are kept is chance. Add 'order_by'.",
    );
  const site = ending(siteIn(step, 'limit', count.span), (written) => `It comes after the limit of ${written}.`);
  return limit(rows, constant(bindStored(count, BIGINT, "'limit'", step.scope)), site);
}
