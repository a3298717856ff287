import type { Transfer } from '../algebra/relation';
import { withRows } from '../idioms/stream';
import { required } from '../syntax/schema';
import { name } from '../syntax/values';
import { from, stepType } from './step';
import { refuseNested } from './target/matching';

export const dataTransfer = stepType({
  name: 'data_transfer',
  icon: 'cloud-upload',
  help: 'Stages the rows in a scratch table of a database server, so that the steps that follow can run there.',
  keys: {
    from,
    datastore: required(name, 'The datastore to stage them in. In a DuckDB one they stay where they are.'),
  },
  bind(options, step) {
    const input = step.input(options.from);
    step.scope.objects.checkDatastore(options.datastore);
    refuseNested(input, options.from.span, step);
    const { relation } = input;
    const { columns, ordered } = relation;
    const transfer: Transfer = {
      kind: 'transfer',
      datastore: options.datastore.value,
      columns,
      inputs: [relation],
      ordered,
      site: step.site,
    };
    return { output: withRows(input, transfer) };
  },
});
