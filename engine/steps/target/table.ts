import type { TargetOptions } from '.';
import { and, choose, concat, held, listed, onlyIf, or, raise, text, TRUE } from '../../algebra/build';
import { isUnknownColumns, type Column } from '../../algebra/column';
import type { Operation, TableLoad, UserSql } from '../../algebra/dataflow';
import { mapping, project } from '../../algebra/relation';
import { canFail, columnValue, constant, operation, required, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { bindSql } from '../../expressions/bind';
import { canChangeRows } from '../../idioms/stream';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { namesIn } from '../changes/table-columns';
import { valuesOf } from '../columns';
import { warnOfCase } from '../letter-case';
import { placeIn, refuseKeys, siteIn, type Input, type NamedOutput, type Step } from '../step';
import { checkRequired } from './fitting';
import { declaredLike, matched, refuseNested } from './matching';
import { rejecting } from './rejects';
import { checkView } from './view';

export function tableLoad(
  reference: Located<string>,
  input: Input,
  options: TargetOptions,
  step: Step,
): { load: TableLoad; named?: NamedOutput[] } | undefined {
  refuseKeys(options, ['file', 'format'], 'is for a file, and this target loads a table', step);
  refuseKeys(options, ['message'], 'is for a service, and this target loads a table', step);
  refuseNested(input, options.from.span, step);
  const {
    mode = 'apply',
    from: { span },
  } = options;
  if (mode === 'append') {
    refuseKeys(options, ['mode'], 'cannot be `append` for a table. The default, `apply`, adds rows', step);
    return undefined;
  }
  const isMade = mode === 'recreate' || mode === 'view';
  const table = isMade ? step.recreatedTable(reference, declaredLike(input)) : step.table(reference);
  if (!table) return undefined;
  if (mode === 'view') checkView(table, input, options, step);
  if (mode !== 'upsert')
    refuseKeys(options, ['commit_every'], 'needs `mode: upsert`, which can be run again after a failure', step);
  if (options.commit_every === 0)
    step.report('bad-value', options.keySpans.commit_every ?? span, 'The number of rows has to be 1 or more.');
  const isEmptied = mode === 'replace' || isMade;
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
  for (const column of table.columns.filter(({ name }) => keys?.includes(name)))
    warnOfCase(column, options.keySpans.keys ?? reference.span, step.report);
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
  const pairs = matched(input, table.columns, tableName(table), span, step);
  const written = pairs.filter(({ declared }) => !declared.isComputed);
  const mappings = written.map(({ column, declared, value }) => {
    const [isKey, isGenerated] = [keys?.includes(declared.name), input.roles.get(column) === 'generated'];
    const checked = declared.nullable || declared.isIdentity ? value : required(value);
    // A value that the row's operation does not store need not be sound.
    const needed = isKey
      ? checked
      : isGenerated && mode === 'apply'
        ? unless(checked, 'delete', 'update')
        : unless(checked, 'delete');
    return {
      isKey,
      isWritten: !isGenerated && !declared.isIdentity && !unchanged.includes(column),
      ...mapping(declared.name, needed, placeIn(step, span)),
    };
  });
  const inserts = mode !== 'apply' || input.operations.some((each) => each === 'normal' || each === 'insert');
  const isMatched =
    pairs.length ===
    input.columns.filter((each) => input.roles.get(each) !== 'bookkeeping' || findNamed(table.columns, each.name))
      .length;
  if (inserts && isMatched && (table.create || mode === 'recreate')) checkRequired(input, table, span, step.report);
  const marking = held(
    operationOf(
      input,
      written.flatMap(({ column, declared }) => (keys?.includes(declared.name) ? [column] : [])),
    ),
    step.site,
  );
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
  const all = [...mappings, ...(changes ? [marking] : [])];
  const { named, ...rows } =
    options.on_error === 'reject'
      ? rejecting(input, all, step)
      : { rows: project(input.relation, all, step.site), named: undefined };
  const site = { ...step.site, span: reference.span };
  const load: TableLoad = {
    kind: 'table',
    step: step.link,
    table,
    mode,
    ...rows,
    changes,
    commitEvery: options.commit_every,
    before: sqlOf('before'),
    after: sqlOf('after'),
    site,
  };
  return { load, named };
}

/** An update that changes its key would look for its row under the new one. A comparison gives no such update. */
function operationOf({ operation: given, before, unchanged, versionedBy }: Input, keys: readonly Column[]): Scalar {
  const moves = keys.flatMap((key) => {
    const earlier = (unchanged ?? versionedBy) ? undefined : before.get(key);
    return earlier ? [operation('!=', [earlier, columnValue(key)])] : [];
  });
  if (moves.length === 0) return given;
  const advice = "Give the map_cdc_operation 'keys', so that it becomes a delete and an insert.";
  const problem = concat('An update changes the key to (', listed(valuesOf(keys)), `). ${advice}`);
  return choose(and(operation('=', [given, text('update')]), or(...moves)), raise(problem, given.type), given);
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
  const computed = keys?.find((key) => findNamed(table.columns, key)?.isComputed);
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
  } else if (computed !== undefined) {
    step.report(
      'bad-value',
      span,
      `'${computed}' is computed by the database, and cannot find a row. Give other 'keys'.`,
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
