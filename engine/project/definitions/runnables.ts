import type { Statement } from '../../syntax/ast';
import {
  defaulted,
  listOf,
  mapOf,
  optional,
  record,
  required,
  unread,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { description, expression, name, script } from '../../syntax/values';
import { variables } from './declarations';

const jobStepKeys = {
  script: optional<Statement[]>(script, 'Statements to run.'),
  run: optional(name, 'The dataflow, workflow or job to run.'),
  with: defaulted(mapOf(expression), [], 'For `run`: an expression for each parameter.'),
  description,
};
export type JobStepOptions = Values<typeof jobStepKeys>;

/** A faulty step reads as `faulty`, so that the steps around it are still checked. */
const jobStep: Schema<JobStepOptions | 'faulty'> = {
  shape: record(jobStepKeys).shape,
  read: (node, report) => record(jobStepKeys).read(node, report) ?? 'faulty',
};

const steps = required(listOf(jobStep), 'What to do, in order.');
const parameters = defaulted(variables, [], 'What its caller gives it. One without a default has to be given.');

export const jobKeys = {
  variables: defaulted(
    variables,
    [],
    'Global variables, which all that the job runs can see. Without a default they start as NULL.',
  ),
  steps,
  description,
};

export const workflowKeys = {
  parameters,
  variables: defaulted(variables, [], 'Variables that only this workflow sees.'),
  steps,
  description,
};

export const dataflowKeys = {
  parameters,
  steps: required(mapOf(unread('step')), 'The steps by name, in any order.'),
  description,
};

export type JobOptions = Values<typeof jobKeys>;
export type WorkflowOptions = Values<typeof workflowKeys>;
export type DataflowOptions = Values<typeof dataflowKeys>;
