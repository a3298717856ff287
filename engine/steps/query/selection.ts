import { membersOf } from '../../algebra/nested';
import { copied, mapping, project, type Mapping } from '../../algebra/relation';
import { INVALID } from '../../algebra/scalar';
import { bindExpression } from '../../expressions/bind';
import { usesColumn } from '../../expressions/notes';
import type { Scope } from '../../expressions/scope';
import type { Expression } from '../../syntax/ast';
import { ignoreReports } from '../../syntax/diagnostics';
import { parseExpression } from '../../syntax/expression-parser';
import { findNamed, nameKey, sameName } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import {
  listOf,
  mapOf,
  mapped,
  optional,
  shortOrLong,
  type Named,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { columnName, value } from '../../syntax/values';
import { columnOf, columnsOf, distinctly } from '../columns';
import { namedMapping, refuseKeys, unobserved, type Input, type Step } from '../step';

type Selected = Named<Expression> & { readonly listed?: boolean };

/** A mapping without an expression takes the input column of its name. */
export const mappings: Schema<Selected[]> = mapped(
  mapOf(
    value(
      'expression',
      (node, report) => (node.value.trim() === '' ? 'same' : parseExpression(node, report)),
      'expression',
    ),
  ),
  (entries) =>
    entries.map(({ name, span, value }) => ({
      name,
      span,
      value: value === 'same' ? { kind: 'column', name: { value: name, span }, span } : value,
    })),
);

/** `Step.name` or `name`. Anything else is taken whole as a name, so that `Order date` needs no second quotes. */
const listedColumn: Schema<Selected> = value(
  'column',
  (node) => {
    const { span } = node;
    const parsed = parseExpression(node, ignoreReports);
    if (parsed.kind === 'member') return { name: parsed.name.value, span, value: parsed, listed: true };
    const column =
      parsed.kind === 'column' ? parsed : ({ kind: 'column', name: { value: node.value, span }, span } as const);
    return { name: column.name.value, span, value: { ...column, lostQuotes: false }, listed: true };
  },
  'selected column',
);

export const selectionKeys = {
  select: optional(
    shortOrLong(listOf(listedColumn), mappings),
    'The output: a list of input columns, or names with their expressions. A name without one takes the input column of that name.',
  ),
  add: optional(mappings, 'Instead of `select`: columns to add to those of `from`, or to replace them with.'),
  drop: optional(listOf(columnName), 'Instead of `select`: columns of `from` to leave out.'),
  rename: optional(
    mapOf(columnName),
    'Instead of `select`: new names, each with the column that gets it after `add` and `drop`. It keeps its place.',
  ),
};

/** The output columns that `select`, or `add`, `drop` and `rename`, describe. */
export function bindSelection(
  options: Partial<Values<typeof selectionKeys>> & Pick<Values<typeof selectionKeys>, 'keySpans'>,
  from: Input,
  scope: Scope,
  step: Step,
): Mapping[] {
  const bind = ({ name, span, value, listed }: Selected): Mapping => {
    const scalar = bindExpression(value, scope);
    const isImplied = listed === true || value.span === span;
    const member = scalar.kind === 'field' && scalar.args[0] ? membersOf(scalar.args[0].type)[scalar.at] : undefined;
    const source = isImplied ? (scalar.kind === 'column' ? scalar.column : member) : undefined;
    const made = source
      ? mapping(listed ? source.name : name, scalar, source.origin)
      : namedMapping({ value: name, span }, scalar, isImplied ? unobserved(step) : step);
    scope.observe?.({ kind: 'maps', span, value: isImplied ? undefined : value.span, column: made.column });
    return made;
  };
  const { select, add = [], drop = [], rename = [] } = options;
  let output: Mapping[];
  if (select) {
    refuseKeys(
      options,
      ['add', 'drop', 'rename'],
      "cannot stand beside 'select', which names all the output's columns",
      step,
    );
    reportRepeats(select, step);
    output = select.map(bind);
  } else {
    const added = add.map(bind);
    for (const { name, span } of add) {
      // What replaces a column does so by its name.
      const replaced = scope.observe && findNamed(from.columns, name);
      if (replaced) scope.observe(usesColumn(replaced, span, from));
    }
    const passed = from.columns.map(
      (column) => added.find((each) => sameName(each.column.name, column.name)) ?? copied(column),
    );
    const all = [...new Set([...passed, ...added])];
    const rows = (mappings: readonly Mapping[]): Output => {
      const relation = project(scope.rows?.relation ?? from.relation, mappings, step.site);
      return { name: 'the output', columns: relation.columns, relation };
    };
    const dropped = drop.length > 0 ? without(drop, all, rows(all), step) : all;
    output = rename.length > 0 ? renamed(rename, dropped, rows(dropped), step) : dropped;
  }
  if (output.length === 0)
    step.report(
      'bad-value',
      options.keySpans.select ?? options.keySpans.drop ?? step.site.span,
      'No column is left for the output.',
    );
  return output;
}

type Output = Pick<Input, 'name' | 'columns' | 'relation'>;

function reportRepeats(select: readonly Selected[], step: Step): void {
  const seen = new Set<string>();
  for (const { name, span } of select) {
    if (seen.has(nameKey(name)))
      step.report('duplicate-name', span, `The output has '${name}' twice. Map one of them to another name.`);
    seen.add(nameKey(name));
  }
}

function without(drop: readonly Located<string>[], output: Mapping[], rows: Output, step: Step): Mapping[] {
  columnsOf(rows, drop, step);
  return output.filter(({ column }) => !drop.some(({ value }) => sameName(value, column.name)));
}

function renamed(names: readonly Named<Located<string>>[], output: Mapping[], rows: Output, step: Step): Mapping[] {
  const result = [...output];
  for (const { name, span, value: old } of names) {
    const column = columnOf(rows, old, step);
    const at = output.findIndex((each) => each.column === column);
    if (result[at] !== output[at]) step.report('duplicate-name', old.span, `'${old.value}' is renamed twice.`);
    const made = namedMapping({ value: name, span }, output[at]?.value ?? INVALID, step);
    step.scope.observe?.({ kind: 'maps', span, value: old.span, column: made.column });
    result[at < 0 ? result.length : at] = made;
  }
  const [first] = names;
  return first ? [...distinctly(result, first.span, step)] : output;
}
