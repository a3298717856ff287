import { extensionOf, formatOfExtension, type Format, type FormatType } from '../algebra/storage';
import type { TextPart } from '../syntax/ast';
import type { Located } from '../syntax/place';
import type { Step } from './step';

/** Types whose files often have one another's extensions. */
const KINDRED: readonly (readonly FormatType[])[] = [
  ['delimited', 'fixed'],
  ['json', 'jsonl'],
  ['xml', 'idoc'],
];

/** The format that a source or target names for its file. */
export function formatOfFile(file: Located<TextPart[]>, reference: Located<string>, step: Step): Format | undefined {
  const format = step.format(reference);
  const ending = file.value.at(-1);
  const usual = typeof ending === 'string' ? formatOfExtension(ending)?.type : undefined;
  if (!format || !usual || usual === format.type) return format;
  const isText =
    typeof ending === 'string' &&
    extensionOf(ending) === '.txt' &&
    format.type !== 'parquet' &&
    format.type !== 'excel';
  if (!isText && !KINDRED.some((types) => types.includes(usual) && types.includes(format.type))) {
    const problem = `The file's extension says ${usual}, but the format ${reference.value} is ${format.type}.`;
    step.report('conflicting-keys', reference.span, `${problem} Give the format \`type: ${usual}\`, or use another.`);
  }
  return format;
}
