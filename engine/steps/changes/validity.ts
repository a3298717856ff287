import { isNull, number, or, text } from '../../algebra/build';
import type { DeclaredColumn } from '../../algebra/column';
import type { Relation } from '../../algebra/relation';
import { constant, converted, operation, required, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { hasDate, INT, typeName, type Type } from '../../algebra/types';
import { bindStored } from '../../expressions/bind';
import { named } from '../../idioms/tables';
import type { Located } from '../../syntax/place';
import { defaulted, listOf, optional, type Values } from '../../syntax/schema';
import { choice, moment, name } from '../../syntax/values';
import { columnNames, columnOf } from '../columns';
import { from, refuseKeys, type Step } from '../step';

export const HISTORY = 'history_preserving';

export const historyKeys = {
  from,
  effective: optional(
    moment,
    'When the change took effect. It may read the row. By default `sysdate()`, and so is a NULL for a delete that a comparison detects.',
  ),
  valid_from: optional(name, "The table's column for a version's start."),
  valid_to: optional(name, "The table's column for a version's end."),
  low_date: optional(moment, "The start of a key's first version, instead of its effective time."),
  high_date: optional(moment, 'The end of an open version. By default 9999-12-31. It may be `null`.'),
  close: defaulted(
    choice('same', 'day_before'),
    'same',
    "Whether a version ends at the next one's start, or a day before it.",
  ),
  current_flag: optional(name, "The table's column that says whether a version is open."),
  flag_values: optional(
    listOf(name),
    'Its values for an open and for a closed version, as plain text. By default `[Y, N]`.',
  ),
  compare: optional(
    columnNames,
    "The columns whose change makes a new version. Other changes update the open one. By default the comparison's, or all.",
  ),
  deletes: defaulted(choice('close', 'delete'), 'close', 'Whether a delete closes the open version, or removes it.'),
  table: optional(name, 'After a change log: the table of versions.'),
  keys: optional(columnNames, 'After a change log: the columns that all versions of one thing share.'),
  generated_key: optional(
    name,
    "After a change log: the surrogate key. By default the table's key, if the input lacks it.",
  ),
};
export type HistoryOptions = Values<typeof historyKeys>;

/** How a table says when each of its versions holds. */
export interface Validity {
  /** The names of `from`, `to` and `flag`, as far as it has them. */
  readonly columns: readonly string[];
  readonly from?: { readonly name: string; readonly low?: Scalar };
  readonly to?: { readonly name: string; readonly high: Scalar };
  readonly flag?: { readonly name: string; readonly open: Scalar; readonly closed: Scalar };
  /** That of `from` and `to`. */
  readonly type?: Type;
  isOpen(versions: Relation): Scalar;
  /** What `to` holds for a version that is closed at this moment. */
  closing(moment: Scalar): Scalar;
  /** The moment at which a version with this `to` was closed. */
  closedAt(to: Scalar): Scalar;
}

export function bindValidity(options: HistoryOptions, table: Table, step: Step): Validity | undefined {
  const given = [options.valid_from, options.valid_to, options.current_flag];
  const found = given.map((each) => each && columnOf({ name: tableName(table), columns: table.columns }, each, step));
  const [start, end, flagged] = found;
  if (given.some((each, at) => each && !found[at]) || !fitTogether(options, [start, end], step)) return undefined;
  if (!start) refuseKeys(options, ['low_date'], "needs 'valid_from'", step);
  if (!end) refuseKeys(options, ['high_date', 'close'], "needs 'valid_to'", step);
  if (!flagged) refuseKeys(options, ['flag_values'], "needs 'current_flag'", step);
  if (!end && !flagged) {
    step.report(
      'missing-key',
      step.site.span,
      "History needs 'valid_to' or 'current_flag', to tell which version is open.",
    );
    return undefined;
  }
  if (options.close === 'day_before' && end?.type.kind === 'datetime') {
    const problem = `'${end.name}' is a datetime, so a version would end 24 hours before the next begins.`;
    step.report(
      'gaps-in-history',
      options.keySpans.close ?? step.site.span,
      `${problem} Use dates, or \`close: same\`.`,
    );
  }
  const dateOf = (key: 'low_date' | 'high_date', { type }: DeclaredColumn): Scalar | undefined =>
    options[key] && bindStored(options[key], type, `'${key}'`, step.scope);
  const low = start && dateOf('low_date', start);
  const to = end && {
    name: end.name,
    high: constant(dateOf('high_date', end) ?? converted(text('9999-12-31'), end.type)),
  };
  const flag = flagged && bindFlag(flagged, options, step);
  if (flagged && !flag) return undefined;
  const shifted = (sign: '+' | '-', value: Scalar): Scalar =>
    options.close === 'same' ? value : operation(sign, [value, number(1, INT)], value.type);
  return {
    columns: found.flatMap((column) => column?.name ?? []),
    from: start && { name: start.name, low: low && constant(required(low, "'low_date'")) },
    to,
    flag,
    type: (start ?? end)?.type,
    isOpen(versions) {
      if (flag) return operation('=', [named(versions, flag.name), flag.open]);
      const value = named(versions, to?.name ?? '');
      return or(isNull(value), operation('>=', [value, to?.high ?? value]));
    },
    closing: (moment) => shifted('-', moment),
    closedAt: (value) => shifted('+', value),
  };
}

function fitTogether(
  options: HistoryOptions,
  [start, end]: readonly (DeclaredColumn | undefined)[],
  step: Step,
): boolean {
  const span = (options.valid_to ?? options.valid_from)?.span ?? step.site.span;
  const odd = [start, end].find((column) => column && !hasDate(column.type));
  const problem = odd
    ? `'${odd.name}' is ${typeName(odd.type)}, but a version starts and ends at a date or a datetime.`
    : start && end && (start === end || start.type.kind !== end.type.kind)
      ? "'valid_from' and 'valid_to' have to be two columns of one type."
      : undefined;
  if (problem) step.report('type-mismatch', span, problem);
  return !problem;
}

function bindFlag({ name, type }: DeclaredColumn, options: HistoryOptions, step: Step): Validity['flag'] {
  const span = options.keySpans.flag_values ?? options.current_flag?.span ?? step.site.span;
  const [open, closed, surplus]: Located<string>[] =
    options.flag_values ?? ['Y', 'N'].map((value) => ({ value, span }));
  if (!open || !closed || surplus || open.value === closed.value) {
    step.report('bad-value', span, 'Write two different values: that of an open version, and that of a closed one.');
    return undefined;
  }
  const valueOf = (each: Located<string>): Scalar =>
    constant(
      bindStored({ kind: 'text', parts: [each.value], span: each.span }, type, `The flag '${name}'`, step.scope),
    );
  return { name, open: valueOf(open), closed: valueOf(closed) };
}
