import { isUnknownColumns, type DeclaredColumn } from '../algebra/column';
import type { FileLoad, TableLoad } from '../algebra/dataflow';
import { mapping, project, type Mapping } from '../algebra/relation';
import { columnValue, constant, literal, required } from '../algebra/scalar';
import { formatOfExtension, KNOWN_EXTENSIONS, tableName } from '../algebra/storage';
import { VARCHAR } from '../algebra/types';
import { bindPath } from '../expressions/bind';
import { stored } from '../expressions/coercion';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { optional, type Values } from '../syntax/schema';
import { choice, name, path } from '../syntax/values';
import { formatOfFile } from './file-format';
import { from, placeIn, refuseKeys, siteIn, stepType, type Input, type Step } from './step';

const keys = {
  from,
  table: optional(name, 'The table to load: `Datastore.table` or `Datastore.schema.table`.'),
  file: optional(path, 'The file to write. Its folder is made if it is missing.'),
  format: optional(name, `The format of the file. Without one, its extension decides: ${KNOWN_EXTENSIONS}.`),
  mode: optional(
    choice('apply', 'replace', 'recreate', 'append'),
    'For a table: `apply` (the default) inserts, `replace` empties it first, and `recreate` drops it and makes it again. ' +
      'For a file: `replace` (the default) or `append`.',
  ),
};
type Options = Values<typeof keys>;

export const target = stepType({
  name: 'target',
  help: 'Loads a table or writes a file. Columns are matched by name.',
  keys,
  bind(options, step) {
    const input = step.input(options.from);
    return { load: options.table ? tableLoad(options.table, input, options, step) : fileLoad(input, options, step) };
  },
});

function tableLoad(reference: Located<string>, input: Input, options: Options, step: Step): TableLoad | undefined {
  refuseKeys(options, ['file', 'format'], 'is for a file, and this target loads a table', step);
  const { mode = 'apply' } = options;
  if (mode === 'append') {
    refuseKeys(options, ['mode'], 'cannot be `append` for a table. The default, `apply`, adds rows', step);
    return undefined;
  }
  const table = mode === 'recreate' ? step.recreatedTable(reference, declaredLike(input)) : step.table(reference);
  if (!table) return undefined;
  const mappings = matched(input, table.columns, tableName(table), options.from.span, step);
  const site = { ...step.site, span: reference.span };
  return { kind: 'table', step: step.name, table, mode, rows: project(input.relation, mappings, step.site), site };
}

function fileLoad(input: Input, options: Options, step: Step): FileLoad | undefined {
  const { file, mode = 'replace' } = options;
  if (!file) {
    step.report('missing-key', step.site.span, "A target needs 'table' or 'file'.");
    return undefined;
  }
  if (mode === 'apply' || mode === 'recreate') {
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
    const found = given.find((each) => each.column.name === column.name);
    if (!found && !column.nullable && !input.columns.some(isUnknownColumns)) {
      step.report('unknown-column', options.from.span, `${what} requires '${column.name}', which ${input.name} lacks.`);
    }
    return found ?? mapping(column.name, literal(null, column.type), column.origin);
  });
  return {
    kind: 'file',
    step: step.name,
    path,
    format,
    mode,
    rows: project(input.relation, mappings, step.site),
    site: siteIn(step, 'file', file.span),
  };
}

function declaredLike({ columns }: Input): DeclaredColumn[] {
  return columns.map(({ name, type, origin }) => ({
    name,
    type: type.kind === 'null' ? VARCHAR : type,
    origin,
    nullable: true,
  }));
}

/** The input's columns with the names and types that they are stored as. */
function matched(input: Input, columns: readonly DeclaredColumn[], what: string, span: Span, step: Step): Mapping[] {
  return input.columns.flatMap((column) => {
    const declared = findNamed(columns, column.name);
    if (!declared) {
      if (isUnknownColumns(column) || columns.some(isUnknownColumns)) return [];
      const free = namesOf(columns.filter(({ name }) => !findNamed(input.columns, name)));
      const advice = suggestion(column.name, free) || ' Drop it in a query, or declare it.';
      step.report(
        'unknown-column',
        span,
        `${what} has no column '${column.name}', which ${input.name} gives.${advice}`,
      );
      return [];
    }
    const value = stored(
      { scalar: columnValue(column), span },
      declared.type,
      `The column '${declared.name}'`,
      step.report,
    );
    return [mapping(declared.name, declared.nullable ? value : required(value), placeIn(step, span))];
  });
}
