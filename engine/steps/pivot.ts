import { number, plus, text } from '../algebra/build';
import type { Column } from '../algebra/column';
import { copied, mapping, type Mapping } from '../algebra/relation';
import { columnValue, converted, type Scalar } from '../algebra/scalar';
import { commonType } from '../algebra/type-rules';
import { INT, typeName, UNKNOWN, type Type } from '../algebra/types';
import { repeated, valueAt } from '../idioms/repeat';
import { mapRows, withRows } from '../idioms/stream';
import { findNamed } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { defaulted, listOf, optional, record, required } from '../syntax/schema';
import { columnName, name } from '../syntax/values';
import { columnNames, columnsOf, distinctly, pairColumns } from './columns';
import { from, namedMapping, placeIn, refuseKeys, stepType, type Input, type Step } from './step';

const COLUMNS_HELP = 'The columns that become rows.';
const nameKeys = {
  header_column: optional(name, 'The name of the column for their names. By default `PIVOT_HDR`.'),
  value_column: optional(name, 'The name of the column for their values. By default `PIVOT_DATA`.'),
};

interface PivotSet {
  readonly columns: readonly Located<string>[];
  readonly header_column?: Located<string>;
  readonly value_column?: Located<string>;
  readonly span: Span;
}

export const pivot = stepType({
  name: 'pivot',
  icon: 'arrow-swap',
  help: 'Turns columns into rows, also where they are NULL. The output has the kept columns, the sequence, and a header and a value for each set.',
  keys: {
    from,
    keep: defaulted(listOf(columnName), [], 'The columns that each of the new rows repeats.'),
    columns: optional(columnNames, COLUMNS_HELP),
    ...nameKeys,
    sequence_column: optional(name, 'Adds a column of this name, which numbers the rows made of one row from 1.'),
    sets: defaulted(
      listOf(record({ columns: required(columnNames, COLUMNS_HELP), ...nameKeys })),
      [],
      'Instead of `columns`: several lists of one length, which go side by side.',
    ),
  },
  forms: [['columns'], ['sets']],
  bind(options, step) {
    const input = step.input(options.from);
    const { columns, sequence_column: sequence } = options;
    if (options.sets.length > 0)
      refuseKeys(options, ['columns', 'header_column', 'value_column'], "belongs in each of the 'sets'", step);
    const sets: readonly PivotSet[] = options.sets.length > 0 || !columns ? options.sets : [{ ...options, columns }];
    const count = sets[0]?.columns.length;
    if (count === undefined) step.report('missing-key', step.site.span, "A pivot needs 'columns' or 'sets'.");
    const odd = sets.find((set) => set.columns.length !== count);
    if (odd) step.report('bad-value', odd.span, `Every set needs as many columns as the first, which has ${count}.`);

    const copies = repeated(input.relation, count ?? 0, step.site);
    const keep = columnsOf(input, options.keep, step);
    const listed = sets.flatMap((set) => set.columns.flatMap(({ value }) => findNamed(input.columns, value) ?? []));
    pairColumns(options.from.span, listed, [], step);
    const turned = sets.map((set, at) => turn(set, sets.length > 1 ? `_${at + 1}` : '', input, copies.value, step));
    if (!keep || count === undefined || !turned.every((each) => each !== undefined)) return undefined;
    const mappings = [
      ...keep.map((column) => copied(column)),
      ...(sequence ? [namedMapping(sequence, converted(plus(copies.value, number(1)), INT), step)] : []),
      ...turned.flat(),
    ];
    return { output: mapRows(withRows(input, copies.relation), distinctly(mappings, step.site.span, step), step.site) };
  },
});

function turn(set: PivotSet, suffix: string, input: Input, position: Scalar, step: Step): Mapping[] | undefined {
  const columns = columnsOf(input, set.columns, step);
  if (!columns) return undefined;
  const type = columns.reduce<Type>(
    (soFar, column, at) => widened(soFar, column, set.columns[at]?.span ?? set.span, step),
    columns[0]?.type ?? UNKNOWN,
  );
  const made = (given: Located<string> | undefined, fallback: string, values: Scalar[]): Mapping =>
    given
      ? namedMapping(given, valueAt(position, values), step)
      : mapping(fallback + suffix, valueAt(position, values), placeIn(step, set.span));
  return [
    made(
      set.header_column,
      'PIVOT_HDR',
      columns.map((column) => text(column.name)),
    ),
    made(
      set.value_column,
      'PIVOT_DATA',
      columns.map((column) => converted(columnValue(column), type)),
    ),
  ];
}

function widened(type: Type, column: Column, span: Span, step: Step): Type {
  const common = commonType(type, column.type);
  if (!common) {
    step.report(
      'type-mismatch',
      span,
      `'${column.name}' is ${typeName(column.type)}, but the columns before it are ${typeName(type)}. Cast them to one type.`,
    );
  }
  return common ?? UNKNOWN;
}
