import { copied, mapping } from '../algebra/relation';
import type { Computation } from '../idioms/computation';
import { merged } from '../idioms/merge';
import { mapRows, withRows, type Stream } from '../idioms/stream';
import { defaulted, type Field } from '../syntax/schema';
import { choice } from '../syntax/values';
import { distinctly } from './columns';
import type { NamedOutput, Step } from './step';

export const onError: Field<'fail' | 'reject'> = defaulted(
  choice('fail', 'reject'),
  'fail',
  'What an error in an expression does: stop the dataflow, or send the row of `from` to the output `rejects`, with a column `error`.',
);

/** The rows that a step has rejected so far. */
export class Rejects {
  private readonly parts: Stream[] = [];

  constructor(
    private readonly input: Stream,
    private readonly step: Step,
  ) {}

  /** The computation goes on with the good rows. */
  takeFrom(computation: Computation): void {
    if (!computation.rejecting) return;
    const { input, step } = this;
    const { relation, error } = computation.takeRejects();
    const mappings = [...input.columns.map((column) => copied(column)), mapping('error', error, step.site)];
    this.parts.push(mapRows(withRows(input, relation), distinctly(mappings, step.site.span, step), step.site));
  }

  outputs(): NamedOutput[] {
    const [first, ...others] = this.parts;
    if (!first) return [];
    return [
      {
        name: 'rejects',
        stream: others.length > 0 ? merged(first, others, first.columns, this.step.site) : first,
        turnedAway: 'bad',
      },
    ];
  }
}
