import { sourceColumn } from '../algebra/column';
import { replay } from '../algebra/relation';
import { columns, declaredColumns } from '../expressions/declarations';
import { declaresColumn } from '../expressions/notes';
import { streamOf } from '../idioms/stream';
import { defaulted, listOf, mapOf, optional, required } from '../syntax/schema';
import { link, text } from '../syntax/values';
import { placeIn, stepType } from './step';

export const untranslated = stepType({
  name: 'untranslated',
  icon: 'tools',
  help: 'Stands for work that is still to be written, such as a stage that an import could not translate. It is an error until it is replaced.',
  keys: {
    from: defaulted(listOf(link), [], 'The steps whose rows it reads.'),
    reason: required(text, 'What has to be done.'),
    outputs: defaulted(
      mapOf(columns),
      [],
      'Its outputs by name, each with its columns, so that the steps after it can be checked.',
    ),
    original: optional(text, 'What it was in the other tool.'),
  },
  bind(options, step) {
    for (const each of options.from) step.input(each);
    step.report('untranslated', step.site.span, `${step.name} is not translated. ${options.reason}`);
    return {
      named: options.outputs.map(({ name, span, value }) => {
        const declared = declaredColumns(value, step.site.file);
        for (const column of declared) step.scope.observe?.(declaresColumn(column));
        return { name, place: placeIn(step, span), stream: streamOf(replay(declared.map(sourceColumn), step.site)) };
      }),
    };
  },
});
