import type { TargetOptions } from '.';
import { isUnknownColumns, nameInFile } from '../../algebra/column';
import type { FileLoad } from '../../algebra/dataflow';
import { mapping, project, type Mapping } from '../../algebra/relation';
import { constant, literal, required } from '../../algebra/scalar';
import { formatOfExtension, KNOWN_EXTENSIONS } from '../../algebra/storage';
import { bindPath } from '../../expressions/bind';
import { formatOfFile } from '../file-format';
import { placeIn, refuseKeys, siteIn, type Input, type Step } from '../step';
import { declaredLike, matched } from './matching';

export function fileLoad(input: Input, options: TargetOptions, step: Step): FileLoad | undefined {
  const { file, mode = 'replace' } = options;
  if (!file) {
    step.report('missing-key', step.site.span, "A target needs 'table' or 'file'.");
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
  const columns = format?.columns.length ? format.columns : declaredLike(input);
  const what = `The format ${options.format?.value}`;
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
  return {
    kind: 'file',
    step: step.link,
    path,
    format,
    mode,
    rows: project(input.relation, mappings, step.site),
    site: siteIn(step, 'file', file.span),
  };
}
