import type { TargetOptions } from '.';
import { held, onlyIf, text, TRUE } from '../../algebra/build';
import { isUnknownColumns, type Column } from '../../algebra/column';
import type { Operation, TableLoad, UserSql } from '../../algebra/dataflow';
import { mapping, project } from '../../algebra/relation';
import { canFail, constant, operation, required, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { bindSql } from '../../expressions/bind';
import { canChangeRows } from '../../idioms/stream';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { namesIn } from '../changes/table-columns';
import { placeIn, refuseKeys, siteIn, type Input, type Step } from '../step';
import { checkRequired } from './fitting';
import { declaredLike, matched } from './matching';

export function tableLoad(
  reference: Located<string>,
  input: Input,
  options: TargetOptions,
  step: Step,
): TableLoad | undefined {
  refuseKeys(options, ['file', 'format'], 'is for a file, and this target loads a table', step);
  const {
    mode = 'apply',
    from: { span },
  } = options;
  if (mode === 'append') {
    refuseKeys(options, ['mode'], 'cannot be `append` for a table. The default, `apply`, adds rows', step);
    return undefined;
  }
  const table = mode === 'recreate' ? step.recreatedTable(reference, declaredLike(input)) : step.table(reference);
  if (!table) return undefined;
  const isEmptied = mode === 'replace' || mode === 'recreate';
  if (isEmptied) refuseKeys(options, ['keys'], `means nothing with \`mode: ${mode}\`, which only inserts`, step);
  if (isEmptied && canChangeRows(input)) {
    step.report(
      'ignored-operations',
      span,
      `${input.name} gives changes, and \`${mode}\` keeps nothing but them, each as a new row. If that is meant, map them to normal.`,
    );
  }
  const keys =
    mode === 'upsert' || (!isEmptied && canChangeRows(input)) ? keysOf(table, input, options, step) : undefined;
  if (!keys && !isEmptied && options.keys) namesIn(table, options.keys, step, input);

  const unless = (value: Scalar, ...operations: Operation[]): Scalar => {
    const possible = operations.filter((each) => keys && input.operations.includes(each));
    return onlyIf(
      possible.length > 0 && canFail(value)
        ? operation('not', [operation('in', [input.operation, ...possible.map(text)])])
        : TRUE,
      value,
    );
  };
  const unchanged = mode === 'apply' && !options.before ? unchangedIn(table, keys ?? [], input) : [];
  const mappings = matched(input, table.columns, tableName(table), span, step).map(({ column, declared, value }) => {
    const [isKey, isGenerated] = [keys?.includes(declared.name), input.roles.get(column) === 'generated'];
    const checked = declared.nullable ? value : required(value);
    // A value that the row's operation does not store need not be sound.
    const needed = isKey
      ? checked
      : isGenerated && mode === 'apply'
        ? unless(checked, 'delete', 'update')
        : unless(checked, 'delete');
    return {
      isKey,
      isWritten: !isGenerated && !unchanged.includes(column),
      ...mapping(declared.name, needed, placeIn(step, span)),
    };
  });
  const inserts = mode !== 'apply' || input.operations.some((each) => each === 'normal' || each === 'insert');
  const isMatched =
    mappings.length ===
    input.columns.filter((each) => input.roles.get(each) !== 'bookkeeping' || findNamed(table.columns, each.name))
      .length;
  if (inserts && isMatched && (table.create || mode === 'recreate')) checkRequired(input, table, span, step.report);
  const marking = held(input.operation, step.site);
  const changes = keys && {
    keys: mappings.flatMap(({ column, isKey }) => (isKey ? [column] : [])),
    updated: mappings.flatMap(({ column, isKey, isWritten }) => (isWritten && !isKey ? [column] : [])),
    isNarrowed: unchanged.length > 0,
    operation: marking.column,
    operations: input.operations,
  };
  const sqlOf = (key: 'before' | 'after'): UserSql | undefined =>
    options[key] && {
      text: constant(bindSql(options[key].value, step.scope)),
      site: siteIn(step, key, options[key].span),
    };
  const rows = project(input.relation, [...mappings, ...(changes ? [marking] : [])], step.site);
  const site = { ...step.site, span: reference.span };
  return {
    kind: 'table',
    step: step.link,
    table,
    mode,
    rows,
    changes,
    before: sqlOf('before'),
    after: sqlOf('after'),
    site,
  };
}

/** They count only where an update finds the very row that they were read from. */
function unchangedIn(table: Table, keys: readonly string[], { unchanged }: Input): readonly Column[] {
  const isSameRow =
    unchanged &&
    tableName(unchanged.table) === tableName(table) &&
    keys.every((key) => findNamed(unchanged.columns, key));
  return isSameRow ? unchanged.columns : [];
}

function keysOf(table: Table, input: Input, options: TargetOptions, step: Step): readonly string[] | undefined {
  if (input.columns.some(isUnknownColumns)) return undefined;
  const span = options.keySpans.keys ?? options.from.span;
  const keys = options.keys ? namesIn(table, options.keys, step, input) : table.keys;
  const lacking = keys?.find((key) => !findNamed(input.columns, key));
  const { versionedBy } = input;
  if (keys?.length === 0) {
    step.report(
      'missing-key',
      span,
      `To update or delete rows of ${tableName(table)}, this target or the table's file needs 'keys'.`,
    );
  } else if (lacking !== undefined) {
    step.report(
      'unknown-column',
      span,
      `${input.name} lacks '${lacking}', which is in the key of ${tableName(table)}. Add it, or give other 'keys'.`,
    );
  } else if (keys && versionedBy && !versionedBy.some((name) => keys.includes(name))) {
    const advice =
      versionedBy.length > 0
        ? `Add ${versionedBy.join(' or ')} to 'keys', or name the surrogate key as the history's 'generated_key'.`
        : "Give the history a 'valid_from', or the comparison a 'generated_key'.";
    step.report(
      'bad-value',
      span,
      `The key (${keys.join(', ')}) does not tell versions apart, so closing one would overwrite the others. ${advice}`,
    );
  } else return keys;
  return undefined;
}
