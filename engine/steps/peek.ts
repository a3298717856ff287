import { sampleOf } from '../idioms/samples';
import { withRows } from '../idioms/stream';
import { defaulted, optional } from '../syntax/schema';
import { wholeNumber } from '../syntax/values';
import { columnNames, columnsOf } from './columns';
import { from, stepType } from './step';

export const peek = stepType({
  name: 'peek',
  icon: 'eye',
  help: "Passes all rows on, and writes the first ones to the run's trace.",
  keys: {
    from,
    rows: defaulted(wholeNumber, 10, 'How many rows to write.'),
    columns: optional(columnNames, 'The columns to write. By default all.'),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const columns = (options.columns && columnsOf(input, options.columns, step)) ?? input.columns;
    const operation = input.operations.every((each) => each === 'normal') ? undefined : input.operation;
    return {
      output: withRows(input, input.relation),
      sample: { link: step.link, lines: sampleOf(input.relation, columns, options.rows, operation) },
    };
  },
});
