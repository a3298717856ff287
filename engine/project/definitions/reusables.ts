import { columns, type, variables } from '../../expressions/declarations';
import type { Statement } from '../../syntax/ast';
import { defaulted, mapOf, optional, record, required, type Values } from '../../syntax/schema';
import { description, link, script } from '../../syntax/values';
import { flowKeys } from './runnables';

export const functionKeys = {
  parameters: defaulted(
    variables,
    [],
    'Its arguments, in order. They are its own copies. Those at the end that have a default may be left out.',
  ),
  returns: required(type, 'The type of its result.'),
  variables: defaulted(variables, [], 'Its own variables, which start afresh in each call.'),
  script: required<Statement[]>(script, 'What it does. If it ends without `return`, it gives NULL.'),
  description,
};

export const containerKeys = {
  ...flowKeys,
  inputs: defaulted(
    mapOf(
      record({
        columns: optional(
          columns,
          'The columns that it has to have. Others pass through. Without them, its steps are checked only where it is used.',
        ),
        description,
      }),
    ),
    [],
    'The links that come in. Its steps read them by these names.',
  ),
  outputs: defaulted(
    mapOf(link),
    [],
    'The links that go out, each with the step that it comes from. A single one is also read without its name.',
  ),
  description,
};

export type FunctionOptions = Values<typeof functionKeys>;
export type ContainerOptions = Values<typeof containerKeys>;
