import { and, holds, not, or, TRUE } from '../../algebra/build';
import { ending, filter, mappingSite, type Site } from '../../algebra/relation';
import type { Scalar } from '../../algebra/scalar';
import { bindCondition } from '../../expressions/bind';
import { Computation } from '../../idioms/computation';
import { mapRows, withRows } from '../../idioms/stream';
import { nameKey, sameName } from '../../syntax/names';
import { defaulted, mapOf, optional, record, required, type Named } from '../../syntax/schema';
import { description, expression, flag } from '../../syntax/values';
import { reportUnusedVariable, variablesNamedIn } from '../../syntax/variable-names';
import { bindSelection, selectionKeys } from '../query/selection';
import { onError, Rejects } from '../rejects';
import { from, placeIn, siteIn, stepType, type NamedOutput, type Step } from '../step';
import { StageVariables, stageVariables } from './stage-variables';

const outputKeys = {
  where: optional(expression, 'The condition that a row has to meet.'),
  otherwise: defaulted(flag, false, 'Whether it takes only the rows that no output above it took.'),
  ...selectionKeys,
  description,
};

export const transformer = stepType({
  name: 'transformer',
  icon: 'wand',
  starter: 'outputs: { Output: {} }',
  help: 'Evaluates stage variables for each row, and then gives the row to every output whose condition holds.',
  keys: {
    from,
    variables: defaulted(
      stageVariables,
      [],
      'Stage variables. They are evaluated in this order, and keep their values between rows.',
    ),
    outputs: required(mapOf(record(outputKeys)), 'The outputs by name.'),
    on_error: onError,
  },
  bind(options, step) {
    const input = step.input(options.from);
    const rejecting = options.on_error === 'reject';
    if (options.outputs.length === 0)
      step.report('bad-value', options.keySpans.outputs ?? step.site.span, 'A transformer needs at least one output.');
    reportUnused(options.variables, step);
    const variables = new StageVariables(options.variables, input, step);
    const outputs = options.outputs.map(({ name, span, value: output }) => {
      if (rejecting && sameName(name, 'rejects'))
        step.report('duplicate-name', span, "With `on_error: reject`, the output 'rejects' is already there.");
      const condition = output.where ? holds(bindCondition(output.where, variables.scope)) : TRUE;
      const site = siteIn(step, `where of ${name}`, output.where?.span ?? span);
      return {
        name,
        place: placeIn(step, span),
        isOtherwise: output.otherwise,
        condition,
        site,
        written: bindSelection(output, input, variables.scope, step),
      };
    });

    const computation = new Computation(input.relation, step.site, rejecting);
    const trials = verdictsOf(outputs, ({ condition }, wanted) => and(wanted, condition)).flatMap(
      ({ output, wanted, verdict }) => [
        { value: output.condition, site: output.site, wanted },
        ...output.written.map(({ column, value }) => ({
          value,
          site: mappingSite(column, step.site),
          wanted: verdict,
        })),
      ],
    );
    variables.computeIn(computation, trials);
    const computed = verdictsOf(outputs, ({ condition, site }, wanted) =>
      holds(computation.hold(condition, site, wanted)),
    ).map(({ output, wanted, verdict }) => ({
      ...output,
      verdict: and(wanted, verdict),
      mappings: computation.map(output.written, and(wanted, verdict)),
    }));
    const rejects = new Rejects(input, step);
    rejects.takeFrom(computation);
    const named = computed.map(({ name, place, isOtherwise, verdict, mappings, written, site }): NamedOutput => {
      const why = (where: string): string => `The where of ${name}, \`${where}\`, is not true.`;
      const routing = isOtherwise ? step.site : ending(site, why);
      const rows = verdict === TRUE ? computation.rows : filter(computation.rows, verdict, routing);
      return {
        name,
        place,
        stream: mapRows(withRows(input, rows), mappings, step.site, written),
        turnedAway: isOtherwise ? 'other' : undefined,
      };
    });
    return { named: [...named, ...rejects.outputs()] };
  },
});

function reportUnused(variables: readonly Named<unknown>[], { node, report }: Step): void {
  const used = variablesNamedIn(node);
  for (const { name, span } of variables) if (!used.has(nameKey(name))) reportUnusedVariable(name, span, report);
}

interface Routed {
  readonly isOtherwise: boolean;
  readonly condition: Scalar;
  readonly site: Site;
}

/** For each output: the rows that it is asked about, and what `judge` says of its condition for them. */
function verdictsOf<T extends Routed>(
  outputs: readonly T[],
  judge: (output: T, wanted: Scalar) => Scalar,
): { output: T; wanted: Scalar; verdict: Scalar }[] {
  const taken: Scalar[] = [];
  return outputs.map((output) => {
    const wanted = output.isOtherwise && taken.length > 0 ? not(or(...taken)) : TRUE;
    const verdict = output.condition === TRUE ? wanted : judge(output, wanted);
    taken.push(verdict);
    return { output, wanted, verdict };
  });
}
