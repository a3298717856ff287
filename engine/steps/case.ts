import { onlyIf, text } from '../algebra/build';
import { ending, filter } from '../algebra/relation';
import { INVALID, literal, operation, type Scalar } from '../algebra/scalar';
import { BOOLEAN, INT } from '../algebra/types';
import { bindCondition } from '../expressions/bind';
import { Computation } from '../idioms/computation';
import { withRows } from '../idioms/stream';
import { sameName } from '../syntax/names';
import { defaulted, mapOf, required } from '../syntax/schema';
import { expression, flag } from '../syntax/values';
import { from, placeIn, rowScope, stepType } from './step';

const OTHERWISE = 'otherwise';

export const caseStep = stepType({
  name: 'case',
  icon: 'git-branch',
  starter: 'cases: { Matched }',
  help: `Splits rows by conditions. It has an output for each label, and \`${OTHERWISE}\` for the rows that match none.`,
  keys: {
    from,
    cases: required(mapOf(expression), 'The label of each output, with its condition.'),
    first_match: defaulted(
      flag,
      true,
      'Whether a row goes to the first output that it matches only, or to all of them.',
    ),
  },
  bind(options, step) {
    const input = step.input(options.from);
    if (options.cases.length === 0)
      step.report(
        'bad-value',
        options.keySpans.cases ?? step.site.span,
        'A case needs at least one `Label: condition`.',
      );
    const conditions = options.cases.map(({ name, span, value }) => {
      if (sameName(name, OTHERWISE))
        step.report('duplicate-name', span, `The output '${OTHERWISE}' is always there, and takes no condition.`);
      return bindCondition(value, rowScope(step, input));
    });

    // Each row is judged once and the outputs read the verdict, so that no row is lost or doubled, even by `rand()`.
    const { verdicts, tests } = (options.first_match ? firstMatch : everyMatch)(conditions);
    const computation = new Computation(input.relation, step.site);
    const judged = verdicts.map((verdict) => computation.hold(verdict));
    const routes = tests(judged);
    const site = ending(step.site, () => onlyIf(routes.at(-1) ?? INVALID, text('It meets none of the cases.')));
    return {
      named: routes.map((test, at) => ({
        name: options.cases[at]?.name ?? OTHERWISE,
        place: options.cases[at] && placeIn(step, options.cases[at].span),
        stream: withRows(input, filter(computation.rows, test, site)),
        turnedAway: at === options.cases.length ? 'other' : undefined,
      })),
    };
  },
});

interface Routing {
  readonly verdicts: Scalar[];
  /** From the verdicts' columns, the condition of each output and then that of `otherwise`. */
  readonly tests: (verdicts: Scalar[]) => Scalar[];
}

function firstMatch(conditions: readonly Scalar[]): Routing {
  const number = (at: number): Scalar => literal(String(at), INT);
  const args = [...conditions.flatMap((condition, at) => [condition, number(at)]), number(conditions.length)];
  return {
    verdicts: [{ kind: 'choice', type: INT, args }],
    tests: (verdict) =>
      Array.from({ length: conditions.length + 1 }, (_, at) => operation('=', [...verdict, number(at)])),
  };
}

function everyMatch(conditions: readonly Scalar[]): Routing {
  const [yes, no] = [literal('true', BOOLEAN), literal('false', BOOLEAN)];
  return {
    verdicts: conditions.map((condition) => ({ kind: 'choice', type: BOOLEAN, args: [condition, yes, no] })),
    tests: (verdicts) => [...verdicts, operation('not', [operation('or', verdicts)])],
  };
}
