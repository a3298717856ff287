import { columnValue } from '../algebra/scalar';
import { oneOfEach } from '../idioms/ordering';
import { withRows } from '../idioms/stream';
import { defaulted, required } from '../syntax/schema';
import { choice } from '../syntax/values';
import { columnNames, columnsOf } from './columns';
import { from, stepType, warnIfUnordered } from './step';

export const removeDuplicates = stepType({
  name: 'remove_duplicates',
  icon: 'layers',
  help: 'Keeps one row for each key. The rows of a key need not be next to each other.',
  keys: {
    from,
    keys: required(columnNames, 'The columns that make a key. NULL matches NULL.'),
    keep: defaulted(choice('first', 'last'), 'first', "Which of a key's rows is kept."),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const keys = columnsOf(input, options.keys, step);
    if (!keys) return { output: withRows(input, input.relation) };
    if (keys.length < input.columns.length)
      warnIfUnordered(input, options.from.span, 'which row of a key is kept', step);
    return {
      output: withRows(
        input,
        oneOfEach(
          input.relation,
          keys.map((key) => columnValue(key)),
          options.keep,
          step.site,
        ),
      ),
    };
  },
});
