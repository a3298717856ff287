import { variables, workflowParameters } from '../../expressions/declarations';
import { STEP_TYPES } from '../../steps';
import { auditKeys } from '../../steps/audit';
import { defaulted, listOf, mapOf, mapped, optional, record, required, typed, type Values } from '../../syntax/schema';
import { description, expression, flag, wholeNumber } from '../../syntax/values';
import { jobSteps } from './job-steps';
import { notice, schedule } from './schedules';

export const DEFAULT_PARALLEL = 8;

const steps = required(jobSteps, 'What to do, in order.');
const PARAMETERS_HELP = 'What its caller gives it. One without a default has to be given.';
const runOnce = defaulted(
  flag,
  false,
  'Whether it is left out once it has finished in a run, wherever it is run from.',
);

export const jobKeys = {
  variables: defaulted(
    variables,
    [],
    'Global variables, which all that the job runs can see. Without a default they start as NULL.',
  ),
  steps,
  max_parallel: defaulted(
    mapped(wholeNumber, (count, span, report) => {
      if (count === 0) report('bad-value', span, 'At least 1 branch has to run at a time.');
      return count;
    }),
    DEFAULT_PARALLEL,
    'The most parallel branches that run at a time, those of its workflows included.',
  ),
  schedules: defaulted(mapOf(schedule), [], 'When `rowline serve` runs it, by names of your choice.'),
  notify: defaulted(listOf(notice), [], 'Whom to tell of a run under `rowline serve`, or with `--notify`.'),
  description,
};

const IN_A_JOB = 'Put it in a NAME.job.yaml that runs this.';
export const ONLY_OF_JOBS = { schedules: IN_A_JOB, notify: IN_A_JOB };

export const workflowKeys = {
  parameters: defaulted(workflowParameters, [], PARAMETERS_HELP),
  variables: defaulted(variables, [], 'Variables that only this workflow sees.'),
  steps,
  run_once: runOnce,
  recover_as_unit: defaulted(flag, false, 'Whether a recovered run repeats all its steps if it had not finished.'),
  continuous: optional(
    record({
      until: required(expression, 'The condition that ends it. It is tested after each cycle.'),
      pause: defaulted(wholeNumber, 0, 'The seconds to wait between cycles.'),
    }),
    'Repeats its steps.',
  ),
  description,
};

export const flowKeys = {
  parameters: defaulted(variables, [], PARAMETERS_HELP),
  steps: required(mapOf(typed('step', STEP_TYPES)), 'The steps by name, in any order.'),
};

export const dataflowKeys = {
  ...flowKeys,
  audit: optional(record(auditKeys), 'Figures about the rows, and rules that they have to meet.'),
  run_once: runOnce,
  description,
};

export type JobOptions = Values<typeof jobKeys>;
export type WorkflowOptions = Values<typeof workflowKeys>;
export type DataflowOptions = Values<typeof dataflowKeys>;
