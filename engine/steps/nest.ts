import { aggregateOf, held, isGiven, windowed } from '../algebra/build';
import { isUnknownColumns, type Column, type DeclaredColumn } from '../algebra/column';
import { listOfType, recordOf } from '../algebra/nested';
import {
  aggregate,
  copied,
  ending,
  extend,
  join,
  kept,
  project,
  type Mapping,
  type Relation,
} from '../algebra/relation';
import { columnValue, INVALID, type Scalar } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { bindCondition, bindExpression } from '../expressions/bind';
import { Computation } from '../idioms/computation';
import { unlessPaired } from '../idioms/endings';
import { ascending, keepingOrder, numbered, over } from '../idioms/ordering';
import { mapRows, withRows, type Stream } from '../idioms/stream';
import { sameName } from '../syntax/names';
import { defaulted, listOf, optional, required, type Values } from '../syntax/schema';
import { expression, link, name, ordering } from '../syntax/values';
import { asPartner, distinctly } from './columns';
import { warnOfCaseIn } from './letter-case';
import { bindSelection, selectionKeys } from './query/selection';
import {
  aliased,
  from,
  namedMapping,
  refuseKeys,
  rowScope,
  siteIn,
  stepType,
  warnIfUnordered,
  type Input,
  type Step,
} from './step';

const keys = {
  from,
  column: required(name, 'The name of the new column.'),
  children: optional(
    link,
    'The step whose rows make the list. Without it, the new column is one nested row of columns of `from`.',
  ),
  as: optional(name, 'Another name for the children, to qualify their columns with.'),
  on: optional(expression, 'The condition by which a child belongs to a row.'),
  select: {
    ...selectionKeys.select,
    help: "The nested columns, as in a query. By default all of the children's. Columns of `from` that it just takes leave the top level.",
  },
  value: optional(expression, 'Instead of `select`: makes a list of plain values.'),
  order_by: defaulted(listOf(ordering), [], "The order within a list. By default the children's."),
};
type Options = Values<typeof keys>;

export const nest = stepType({
  name: 'nest',
  icon: 'list-tree',
  help: "Adds a nested column: a list of another step's rows, or a row of its own columns. A row without children gets an empty list.",
  keys,
  bind(options, step) {
    const input = step.input(options.from);
    if (options.value) refuseKeys(options, ['select'], "cannot stand beside 'value'", step);
    if (options.children && options.on) return { output: withList(input, options, step) };
    if (!options.children && options.select) return { output: withRow(input, options, step) };
    step.report('missing-key', step.site.span, "A nest needs 'children' and 'on' for a list, or 'select' for a row.");
    return undefined;
  },
});

function withRow(input: Input, options: Options, step: Step): Stream {
  refuseKeys(options, ['as', 'on', 'value', 'order_by'], "is for a list, which needs 'children'", step);
  const members = bindSelection(options, input, rowScope(step, input), step);
  const computation = new Computation(input.relation, step.site);
  const row = rowOfMembers(computation.map(members), members);
  const moved = members.flatMap(({ value }) => (value.kind === 'column' ? [value.column] : []));
  const rest = input.columns.filter((column) => !moved.includes(column));
  return withColumn(input, computation.rows, rest, row, options, step);
}

function withList(input: Input, options: Options, step: Step): Stream {
  const { children: reference = options.from, on: condition } = options;
  const children = aliased(asPartner(reference, step), options.as, step);
  if (sameName(input.name, children.name))
    step.report(
      'duplicate-name',
      reference.span,
      `Both inputs are called '${input.name}'. Give the children another name with 'as'.`,
    );
  const on = condition ? bindCondition(condition, { ...step.scope, inputs: [input, children] }) : INVALID;
  const site = siteIn(step, 'on', condition?.span ?? reference.span);
  warnOfCaseIn(on, site.span, step.report);
  if (options.order_by.length === 0) warnIfUnordered(children, reference.span, 'the order within a list', step);

  const items = itemsOf(children, options, step);
  const list = held(
    aggregateOf('ranked list', listOfType(items.item.type), items.item, items.rank, isGiven(items.rank)),
    step.site,
  );
  const { relation } = keepingOrder(input.relation, step.site, (parents, position) => {
    const pairs = join('left', [parents, items.rows], on, unlessPaired(site, `the rows of ${input.name}`));
    // A parent's number tells its group. Its other columns only come along.
    const along = (column: Column): Mapping => ({
      column,
      value: aggregateOf('some value', column.type, columnValue(column)),
    });
    const key = parents.columns.filter((column) => position.kind === 'column' && column === position.column);
    return {
      relation: aggregate(
        pairs,
        key.map(kept),
        [...input.relation.columns.map(along), list],
        ending(step.site, undefined),
      ),
    };
  });
  return withColumn(input, relation, input.columns, list.read, options, step);
}

/** The children, each with what it is in a list, and with its place among all of them. */
function itemsOf(children: Input, options: Options, step: Step): { rows: Relation; item: Scalar; rank: Scalar } {
  const scope = rowScope(step, children);
  const members = options.value
    ? [held(bindExpression(options.value, scope), step.site)]
    : bindSelection(options, children, scope, step);
  const computation = new Computation(children.relation, step.site);
  const computed = computation.map(members);
  const item = held(options.value ? (computed[0]?.value ?? INVALID) : rowOfMembers(computed, members), step.site);
  const order = options.order_by.map((key) => ({
    ...key,
    value: bindExpression(key.expression, { ...scope, rows: undefined }),
  }));
  const all = numbered(extend(computation.rows, [item], step.site), step.site);
  const ranked =
    order.length > 0
      ? over(
          all.relation,
          { partition: [], order: [...order, ...ascending([all.value])] },
          windowed('row_number'),
          step.site,
        )
      : all;
  return {
    rows: project(ranked.relation, ranked.relation.columns.map(kept), step.site),
    item: item.read,
    rank: ranked.value,
  };
}

function rowOfMembers(computed: readonly Mapping[], written: readonly Mapping[]): Scalar {
  if (written.length === 0 || written.some(({ column }) => isUnknownColumns(column))) return INVALID;
  const members = written.map(({ column }): DeclaredColumn => ({
    name: column.name,
    type: column.type.kind === 'null' ? VARCHAR : column.type,
    origin: column.origin,
    nullable: true,
    isImplied: true,
    madeFrom: column.derivedFrom,
  }));
  return { kind: 'row', args: computed.map(({ value }) => value), type: recordOf(members) };
}

function withColumn(
  input: Input,
  rows: Relation,
  others: readonly Column[],
  value: Scalar,
  { column }: Options,
  step: Step,
): Stream {
  const mappings = [...others.map((each) => copied(each)), namedMapping(column, value, step)];
  return mapRows(withRows(input, rows), distinctly(mappings, column.span, step), step.site);
}
