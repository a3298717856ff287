import { choose, concat, held, isGiven, text } from '../../algebra/build';
import { OPERATIONS, type Operation } from '../../algebra/dataflow';
import { ending, extend, filter } from '../../algebra/relation';
import { literal, operation, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { withRows } from '../../idioms/stream';
import { optional, record, required, type Field } from '../../syntax/schema';
import { choice } from '../../syntax/values';
import { from, stepType } from '../step';

function becomes(rows: string): Field<Operation | 'discard' | undefined> {
  return optional(choice(...OPERATIONS, 'discard'), `What ${rows} become.`);
}

export const mapOperation = stepType({
  name: 'map_operation',
  icon: 'replace',
  help: 'Changes the operations of rows, or discards rows by their operation.',
  keys: {
    from,
    map: required(
      record({
        normal: becomes('normal rows'),
        insert: becomes('inserts'),
        update: becomes('updates'),
        delete: becomes('deletes'),
      }),
      'The operations to change. Those that are not listed stay.',
    ),
  },
  bind({ from, map }, step) {
    const input = step.input(from);
    const outcomes = input.operations.map((each) => ({ each, outcome: map[each] ?? each }));
    const operations = OPERATIONS.filter((each) => outcomes.some(({ outcome }) => outcome === each));
    const value = outcomes.reduce<Scalar>(
      (rest, { each, outcome }) =>
        outcome === 'discard' ? rest : choose(operation('=', [input.operation, text(each)]), text(outcome), rest),
      literal(null, VARCHAR),
    );
    const mapped = held(value, step.site);
    const all = extend(input.relation, [mapped], step.site);
    const rows = outcomes.some(({ outcome }) => outcome === 'discard')
      ? filter(
          all,
          isGiven(mapped.read),
          ending(step.site, () => concat('Its operation, ', input.operation, ', is discarded.')),
        )
      : all;
    return { output: { ...withRows(input, rows), operation: mapped.read, operations, unchanged: undefined } };
  },
});
