import { isGiven } from '../algebra/build';
import type { Column } from '../algebra/column';
import { isNested, memberValue } from '../algebra/nested';
import { copied, ending, filter, mapping, unnest, type Mapping, type Relation } from '../algebra/relation';
import { columnValue, type Scalar } from '../algebra/scalar';
import { BIGINT, typeName } from '../algebra/types';
import { mapRows, withRows, type Stream } from '../idioms/stream';
import { findNamed, sameName } from '../syntax/names';
import type { Located } from '../syntax/place';
import { defaulted, mapOf, required } from '../syntax/schema';
import { columnName, flag } from '../syntax/values';
import { columnNames, columnOf, distinctly } from './columns';
import { from, namedMapping, stepType, unknownRows, type Step } from './step';

export const unnestStep = stepType({
  name: 'unnest',
  icon: 'list-flat',
  help: 'Flattens nested columns. A list gives a row for each of its items, and a nested row gives way to its columns.',
  keys: {
    from,
    columns: required(
      columnNames,
      'The nested columns, in turn: a later one may have come out of an earlier. An inner name that is taken gets the outer one before it, as in `lines_id`.',
    ),
    positions: defaulted(mapOf(columnName), [], 'New columns, each with the list whose items it numbers from 1.'),
    keep_empty: defaulted(flag, true, 'Whether a row whose list is empty is kept, with NULL for the item.'),
  },
  bind(options, step) {
    const input = step.input(options.from);
    let rows: Stream = withRows(input, input.relation);
    const unused = new Set(options.positions);
    for (const name of options.columns) {
      const column = columnOf({ ...rows, name: input.name }, name, step);
      if (column && !isNested(column.type) && column.type.kind !== 'unknown')
        step.report('type-mismatch', name.span, `'${column.name}' is ${typeName(column.type)}, and not nested.`);
      if (!column || !isNested(column.type)) return { output: unknownRows(step.site) };
      const { relation, item, position } = itemsOf(rows.relation, column, options.keep_empty, step);
      const numbers = options.positions.flatMap((each) => {
        if (!position || !sameName(each.value.value, column.name)) return [];
        unused.delete(each);
        columnOf({ ...rows, name: input.name }, each.value, step);
        return [namedMapping({ value: each.name, span: each.span }, position, step)];
      });
      const mappings = rows.columns.flatMap((each) =>
        each === column ? [...numbers, ...opened(column, item, rows, name, step)] : [copied(each)],
      );
      rows = mapRows(withRows(rows, relation), distinctly(mappings, name.span, step), step.site);
    }
    for (const { value } of unused)
      step.report('unknown-column', value.span, `'${value.value}' is no list among 'columns'.`);
    return { output: rows };
  },
});

function itemsOf(
  rows: Relation,
  column: Column,
  keepsEmpty: boolean,
  { site }: Step,
): { relation: Relation; item: Scalar; position?: Scalar } {
  if (column.type.kind !== 'list') return { relation: rows, item: columnValue(column) };
  const item: Column = { name: '', type: column.type.of, origin: column.origin, derivedFrom: [column] };
  const position: Column = { ...item, type: BIGINT };
  const all = unnest(rows, columnValue(column), item, position, site);
  const relation = keepsEmpty
    ? all
    : filter(
        all,
        isGiven(columnValue(position)),
        ending(site, () => `Its ${column.name} is empty.`),
      );
  return { relation, item: columnValue(item), position: columnValue(position) };
}

function opened(column: Column, item: Scalar, { columns }: Stream, { span }: Located<string>, step: Step): Mapping[] {
  if (item.type.kind !== 'record') return [mapping(column.name, item, column.origin)];
  return item.type.members.map(({ name, origin }) => {
    const isTaken =
      findNamed(
        columns.filter((each) => each !== column),
        name,
      ) !== undefined;
    return mapping(
      isTaken ? `${column.name}_${name}` : name,
      memberValue(item, name),
      isTaken ? { file: step.site.file, span } : origin,
    );
  });
}
