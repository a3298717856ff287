import { ERROR_CLASSES } from '../../algebra/failure';
import type { Statement } from '../../syntax/ast';
import {
  again,
  defaulted,
  listOf,
  mapOf,
  optional,
  record,
  required,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { choice, description, expression, name, script } from '../../syntax/values';
import type { YamlNode } from '../../syntax/yaml-tree';

/** A faulty step reads as `faulty`, so that the steps around it are still checked. */
export type WrittenStep = { readonly options: JobStepOptions; readonly node: YamlNode } | 'faulty';

function readStep(...[node, report]: Parameters<Schema<unknown>['read']>): WrittenStep {
  if (node.kind === 'text' && node.value !== '') {
    report('bad-value', node.span, 'A step says what it does, as in `run: Load_Sales` or `script: print(1);`.');
    return 'faulty';
  }
  const options = jobStepOptions.read(node, report);
  return options ? { options, node } : 'faulty';
}

const inner: Schema<WrittenStep[]> = listOf(again('steps', () => jobStep));

const jobStepKeys = {
  script: optional<Statement[]>(script, 'Statements to run.'),
  run: optional(name, 'The dataflow, workflow or job to run.'),
  with: defaulted(
    mapOf(expression),
    [],
    'For `run`: an expression for each parameter, or a variable for one that gives a value back.',
  ),
  steps: optional(inner, 'Steps to run in order, such as those of one parallel branch.'),
  parallel: optional(inner, 'Steps to run at the same time.'),
  if: optional(expression, 'A condition, which chooses between `then` and `else`.'),
  then: optional(inner, 'For `if`: what to do if it is true.'),
  else: optional(inner, 'For `if`: what to do otherwise.'),
  while: optional(expression, 'A condition, which is tested before each round of `do`.'),
  do: optional(inner, 'For `while`: what to repeat.'),
  try: optional(inner, 'Steps whose errors go to `catch`.'),
  catch: optional(
    listOf(
      record({
        errors: defaulted(
          listOf(choice(...ERROR_CLASSES, 'all')),
          [],
          'The classes of errors that it takes. By default all.',
        ),
        do: required(inner, 'What to do about the error.'),
        description,
      }),
    ),
    'For `try`: the first of these that takes the error handles it.',
  ),
  finally: optional(inner, 'For `try`: what to do afterwards, whether or not there was an error.'),
  bypass: optional(expression, 'A condition under which the step is left out.'),
  description,
};

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An interface may refer to itself, and an alias may not.
export interface JobStepOptions extends Values<typeof jobStepKeys> {}

/** The key that says what a step is, with the keys that belong to it. */
export const JOB_STEP_KINDS = {
  script: [],
  run: ['with'],
  steps: [],
  parallel: [],
  if: ['then', 'else'],
  while: ['do'],
  try: ['catch', 'finally'],
} as const;

const jobStepOptions: Schema<JobStepOptions> = record(
  jobStepKeys,
  Object.entries(JOB_STEP_KINDS).map(([kind, own]) => [kind, ...own]),
);
const jobStep: Schema<WrittenStep> = { shape: jobStepOptions.shape, read: readStep };

export const jobSteps: Schema<WrittenStep[]> = listOf(jobStep);

/** These steps and all that are inside them. */
export function writtenStepsIn(steps: readonly WrittenStep[] = []): JobStepOptions[] {
  return steps.flatMap((step) => {
    if (step === 'faulty') return [];
    const { options: each } = step;
    const lists = [
      each.steps,
      each.parallel,
      each.then,
      each.else,
      each.do,
      each.try,
      each.finally,
      ...(each.catch ?? []).map((one) => one.do),
    ];
    return [each, ...lists.flatMap((list) => writtenStepsIn(list))];
  });
}
