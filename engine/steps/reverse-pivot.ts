import { aggregateOf, held, holds, not, onlyIf } from '../algebra/build';
import { aggregate, copied, ending, filter, kept, mapping, project, union } from '../algebra/relation';
import { columnValue, operation } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import { arranged, numbered } from '../idioms/ordering';
import { streamOf, withRows } from '../idioms/stream';
import { defaulted, listOf, required } from '../syntax/schema';
import { columnName, name } from '../syntax/values';
import { columnNames, columnOf, columnsOf, distinctly, distinctNames, pairColumns, valuesOf } from './columns';
import { duplicates, withoutDuplicates } from './duplicates';
import { from, placeIn, stepType } from './step';

export const reversePivot = stepType({
  name: 'reverse_pivot',
  icon: 'table',
  help:
    'Turns rows into columns. The output has a row for each key, and a column `Value_Column` for each value and column. ' +
    'Rows with another value go to the output `otherwise`.',
  keys: {
    from,
    keys: defaulted(listOf(columnName), [], 'The columns that make a row of the output.'),
    axis: required(columnName, 'The column whose value says where a row belongs.'),
    values: required(distinctNames(name), 'The values of the axis that get columns, as plain text.'),
    columns: required(columnNames, 'The columns to spread.'),
    duplicates: duplicates('a key and a value of the axis'),
  },
  bind(options, step) {
    const { site } = step;
    const input = step.input(options.from);
    const [keys, axis, columns] = [
      columnsOf(input, options.keys, step),
      columnOf(input, options.axis, step),
      columnsOf(input, options.columns, step),
    ];
    if (!keys || !axis || !columns) return undefined;
    pairColumns(options.from.span, columns, [], step);
    const type = axis.type.kind === 'varchar' ? { kind: axis.type.kind } : axis.type;
    const values = options.values.map(({ value, span }) => ({
      name: value,
      span,
      value: bindStored({ kind: 'text', parts: [value], span }, type, `The axis '${axis.name}'`, step.scope),
    }));
    const isListed = holds(operation('in', [columnValue(axis), ...values.map(({ value }) => value)]));

    const position = numbered(input.relation, site);
    const listedRows = {
      ...input,
      relation: filter(
        position.relation,
        isListed,
        ending(site, () => `Its ${axis.name} is none of the values.`),
      ),
    };
    const others = filter(position.relation, not(isListed), site);
    const single = withoutDuplicates(listedRows, valuesOf([...keys, axis]), options, step);
    // A key keeps its row even if none of its values is listed.
    const all = { ...union(single, [others], site), columns: others.columns };
    const groups = keys.map((key) => copied(key));
    const cells = values.flatMap(({ name, span, value }) =>
      columns.map((column) => {
        const cell = onlyIf(operation('=', [columnValue(axis), value]), columnValue(column));
        return mapping(`${name}_${column.name}`, aggregateOf('some value', column.type, cell), placeIn(step, span));
      }),
    );
    const first = held(aggregateOf('min', BIGINT, position.value), site);
    const rows = aggregate(
      all,
      groups,
      [...cells, first],
      ending(site, () => 'It is folded into the row of its key.'),
    );
    const output = distinctly([...groups, ...cells], site.span, step).map(({ column }) => kept(column));
    return {
      output: streamOf(project(input.relation.ordered ? arranged(rows, [first.read], site) : rows, output, site)),
      named: [{ name: 'otherwise', stream: withRows(input, others), turnedAway: 'unlikely' }],
    };
  },
});
