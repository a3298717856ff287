import type { TargetOptions } from '.';
import { text } from '../../algebra/build';
import { isUnknownColumns, nameInFile } from '../../algebra/column';
import type { FileLoad } from '../../algebra/dataflow';
import { problemsOfFormat } from '../../algebra/format-problems';
import { messageFormat } from '../../algebra/message';
import { mapping, project, type Mapping, type Relation } from '../../algebra/relation';
import { constant, literal, required } from '../../algebra/scalar';
import { formatOfExtension, isDocument, KNOWN_EXTENSIONS, type Format } from '../../algebra/storage';
import { bindPath } from '../../expressions/bind';
import type { Located } from '../../syntax/place';
import { formatOfFile } from '../file-format';
import { placeIn, refuseKeys, siteIn, type Input, type Step } from '../step';
import { declaredLike, matched } from './matching';

export function fileLoad(input: Input, options: TargetOptions, step: Step): FileLoad | undefined {
  const { file, mode = 'replace' } = options;
  if (!file) {
    step.report('missing-key', step.site.span, "A target needs 'table', 'file' or 'message'.");
    return undefined;
  }
  refuseKeys(options, ['keys', 'before', 'after'], 'is for a table, and this target writes a file', step);
  if (mode !== 'replace' && mode !== 'append') {
    refuseKeys(options, ['mode'], `cannot be \`${mode}\` for a file. Use \`replace\` or \`append\``, step);
    return undefined;
  }
  const path = constant(bindPath(file.value, step.scope));
  const ending = file.value.at(-1);
  if (
    !options.format &&
    typeof ending === 'string' &&
    (ending.includes('.') || file.value.length === 1) &&
    !formatOfExtension(ending)
  ) {
    step.report('missing-key', file.span, `'format' is missing, and the extension is none of ${KNOWN_EXTENSIONS}.`);
  }
  const format = options.format && formatOfFile(file, options.format, step);
  const known = options.format ? format : typeof ending === 'string' ? formatOfExtension(ending) : undefined;
  if (known && isDocument(known) && mode === 'append')
    refuseKeys(
      options,
      ['mode'],
      'cannot be `append` for a file that is one document. Write a file for each run, or JSON Lines',
      step,
    );
  if (known?.columns.length === 0)
    for (const [message] of problemsOfFormat({ ...known, columns: declaredLike(input) }))
      step.report('type-mismatch', options.from.span, message);
  const rows = rowsFor(format, input, options, step);
  return { kind: 'file', step: step.link, path, format, mode, rows, site: siteIn(step, 'file', file.span) };
}

export function replyLoad(
  reference: Located<string>,
  input: Input,
  options: TargetOptions,
  step: Step,
): FileLoad | undefined {
  refuseKeys(options, ['file', 'format', 'mode', 'keys', 'before', 'after'], 'means nothing for a message', step);
  const declared = step.format(reference);
  if (!declared) return undefined;
  const format = messageFormat(declared.columns.length > 0 ? declared : { ...declared, columns: declaredLike(input) });
  const [rows, site] = [rowsFor(format, input, options, step), siteIn(step, 'message', reference.span)];
  return { kind: 'file', step: step.link, path: text(''), format, mode: 'replace', isReply: true, rows, site };
}

function rowsFor(format: Format | undefined, input: Input, options: TargetOptions, step: Step): Relation {
  const columns = format?.columns.length ? format.columns : declaredLike(input);
  const what = `The format ${format?.name}`;
  const given = matched(input, columns, what, options.from.span, step);
  const mappings = columns.map((column): Mapping => {
    const found = given.find((each) => each.declared === column);
    if (!found && !column.nullable && !input.columns.some(isUnknownColumns)) {
      step.report('unknown-column', options.from.span, `${what} requires '${column.name}', which ${input.name} lacks.`);
    }
    if (!found) return mapping(nameInFile(column), literal(null, column.type), column.origin);
    return mapping(
      nameInFile(column),
      column.nullable ? found.value : required(found.value),
      placeIn(step, options.from.span),
    );
  });
  return project(input.relation, mappings, step.site);
}
