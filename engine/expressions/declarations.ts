import type { DeclaredColumn } from '../algebra/column';
import type { Direction } from '../algebra/program';
import { parseType } from '../algebra/type-names';
import { UNKNOWN, type Type } from '../algebra/types';
import type { Expression } from '../syntax/ast';
import {
  defaulted,
  mapOf,
  mapped,
  optional,
  record,
  required,
  shortOrLong,
  type Named,
  type Schema,
} from '../syntax/schema';
import { isVariableName } from '../syntax/words';
import { choice, description, expression, flag, value } from '../syntax/values';

export const type: Schema<Type> = value(
  'type',
  (node, report) => {
    const parsed = node.value === '' ? 'The type is missing, such as int, varchar(50) or date.' : parseType(node.value);
    if (typeof parsed !== 'string') return parsed;
    report('bad-value', node.span, parsed);
    return UNKNOWN;
  },
  'type',
);

export interface ColumnOptions {
  readonly type: Type;
  readonly nullable: boolean;
  readonly identity?: boolean;
  readonly computed?: boolean;
  readonly rounded?: boolean;
  readonly ignores_case?: boolean;
}

export const columnKeys = {
  type: required(type, "The column's type."),
  nullable: defaulted(flag, true, 'Whether it may be NULL.'),
  description,
};

function columnsWith(long: Schema<ColumnOptions>): Schema<Named<ColumnOptions>[]> {
  return mapOf(
    shortOrLong<ColumnOptions>(
      mapped(type, (read) => ({ type: read, nullable: true })),
      long,
    ),
  );
}

export const columns = columnsWith(record(columnKeys));

export const tableColumns = columnsWith(
  record({
    ...columnKeys,
    identity: optional(flag, 'Whether the database numbers the rows that bring no value for it.'),
    computed: optional(flag, 'Whether the database computes it. No load then writes it.'),
    rounded: optional(
      flag,
      'Whether a value may be rounded where the stored type and this one differ in their digits.',
    ),
    ignores_case: optional(
      flag,
      'Whether its collation in the database takes `a` and `A` for the same, which Rowline does not.',
    ),
  }),
);

export function declaredColumns(read: readonly Named<ColumnOptions>[], file: string): DeclaredColumn[] {
  return read.map(({ name, span, value: { type, nullable, identity, computed, rounded, ignores_case } }) => ({
    name,
    type,
    nullable,
    isIdentity: identity,
    isComputed: computed,
    isRounded: rounded,
    ignoresCase: ignores_case,
    origin: { file, span },
  }));
}

export interface VariableOptions {
  readonly type: Type;
  readonly default?: Expression;
  readonly direction?: Direction;
}

const variableKeys = {
  type: required(type, 'Its type.'),
  default: optional(expression, 'An expression for its first value.'),
  description,
};

function declarations(long: Schema<VariableOptions>): Schema<Named<VariableOptions>[]> {
  return prefixed(
    '$',
    shortOrLong<VariableOptions>(
      mapped(type, (read) => ({ type: read })),
      long,
    ),
  );
}

export const variables = declarations(record(variableKeys));

export const workflowParameters = declarations(
  record({
    ...variableKeys,
    direction: defaulted(
      choice('in', 'out', 'inout'),
      'in',
      "Whether it takes the caller's value, gives its last value to the caller's variable, or both.",
    ),
  }),
);

/** A mapping whose names start with `$` or `$$`. One that lacks it is reported, and then read as if it had it. */
export function prefixed<T>(prefix: '$' | '$$', item: Schema<T>): Schema<Named<T>[]> {
  return mapped(mapOf(item, prefix), (entries, _, report) =>
    entries.map((entry) => {
      const name = entry.name.replace(/^\$*/, () => prefix);
      if (!isVariableName(name))
        report('bad-value', entry.span, `A name here is ${prefix} followed by letters, digits and _.`);
      else if (name !== entry.name)
        report('bad-value', entry.span, `A name here starts with ${prefix}. Write ${name}.`);
      return { ...entry, name };
    }),
  );
}
