import { prefixed, variables } from '../../expressions/declarations';
import { defaulted, mapOf, optional, record, required, type Values } from '../../syntax/schema';
import { choice, description, expression, name, path } from '../../syntax/values';

export const DIMENSIONS = [
  'accuracy',
  'completeness',
  'conformity',
  'consistency',
  'integrity',
  'timeliness',
  'uniqueness',
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

const bindingKeys = {
  table: optional(name, 'The table whose rows are checked.'),
  file: optional(path, 'Or a file or a mask.'),
  format: optional(name, 'The format of the file.'),
  dataflow: optional(name, 'Or the dataflow that has the link.'),
  link: optional(name, 'The link, as `Step` or `Step.output`.'),
  with: defaulted(prefixed('$', expression), [], 'A column, or an expression over the columns, for each parameter.'),
  description,
};

export const ruleKeys = {
  dimension: required(choice(...DIMENSIONS), 'The quality dimension that a scorecard counts it under.'),
  parameters: defaulted(variables, [], 'The values that it judges. One without a default has to be given.'),
  filter: optional(expression, 'The condition for the rows that it applies to. By default it applies to all.'),
  expression: required(expression, 'The condition that a good row meets. A row for which it is NULL fails.'),
  bindings: defaulted(
    mapOf(record(bindingKeys, [['table'], ['file', 'format'], ['dataflow', 'link']])),
    [],
    'The rows that it is scored on, by names of your choice.',
  ),
  description,
};

export type RuleOptions = Values<typeof ruleKeys>;
export type BindingOptions = Values<typeof bindingKeys>;
