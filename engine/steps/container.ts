import { defaulted, mapOf, required } from '../syntax/schema';
import { expression, link, name } from '../syntax/values';
import { stepType } from './step';

export const container = stepType({
  name: 'container',
  icon: 'package',
  help: 'Stands for the steps of a `container` file, and has the outputs that the file names.',
  keys: {
    use: required(name, 'The container.'),
    with: defaulted(mapOf(expression), [], 'An expression for each of its parameters.'),
    inputs: defaulted(mapOf(link), [], 'The step that feeds each of its inputs.'),
  },
  bind: (options, step) =>
    step.container(
      options.use,
      options.with,
      options.inputs.map((input) => ({ ...input, value: { ...step.input(input.value), link: input.value.span } })),
    ),
});
