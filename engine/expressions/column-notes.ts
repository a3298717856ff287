import type { Column } from '../algebra/column';
import type { ColumnReference } from '../syntax/ast';
import { findNamed, nameKey } from '../syntax/names';
import { describedAll, offers, uses, usesColumn, type Choice, type Observer, type Rows } from './notes';
import type { NamedColumns, Scope } from './scope';

/** Tells the observer what a name in an expression stands for, and what else could stand there. */
export function noteColumn(
  { qualifier, name }: Pick<ColumnReference, 'qualifier' | 'name'>,
  found: Column | undefined,
  scope: Scope,
  observe: Observer,
): void {
  const { inputs = [] } = scope;
  const input = qualifier && findNamed(inputs, qualifier.value);
  if (qualifier) observe(offers(qualifier.span, () => inputs.flatMap(({ entity }) => entity ?? [])));
  if (qualifier && input?.entity) observe({ ...uses(input.entity, qualifier.span), rows: rowsOf(input, scope) });
  if (found) {
    const holder = inputs.find(({ columns }) => columns.includes(found));
    observe(usesColumn(found, name.span, holder && rowsOf(holder, scope)));
  }
  const choices = (): Choice[] => (qualifier ? (input ? columnsOf(input, scope) : []) : choicesIn(scope));
  observe({ kind: 'offers', span: name.span, choices });
}

/** All that a value can start with. A column that several inputs have comes with its qualifier. */
export function choicesIn(scope: Scope): Choice[] {
  const { inputs = [], outputs = [] } = scope;
  const given = inputs.flatMap((input) => columnsOf(input, scope));
  const counts = new Map<string, number>();
  for (const { entity } of given) counts.set(nameKey(entity.name), (counts.get(nameKey(entity.name)) ?? 0) + 1);
  const hidden = new Set(outputs.map(({ name }) => nameKey(name)));
  const visible = given.flatMap((choice): Choice[] => {
    const key = nameKey(choice.entity.name);
    return counts.get(key) !== 1 ? [{ ...choice, qualifier: choice.input }] : hidden.has(key) ? [] : [choice];
  });
  const others = [...inputs.flatMap(({ entity }) => entity ?? []), ...scope.variables(), ...scope.objects.functions()];
  return [
    ...describedAll({ columns: outputs }).map((entity) => ({ entity })),
    ...visible,
    ...others.map((entity) => ({ entity })),
  ];
}

function columnsOf(input: NamedColumns, scope: Scope): Choice[] {
  return describedAll(rowsOf(input, scope)).map((entity) => ({ entity, input: input.name }));
}

/** After a join, the rows that an expression sees are no longer those of its input. */
function rowsOf({ columns, relation }: NamedColumns, { rows }: Scope): Rows {
  return { columns, relation: columns[0] && rows?.relation.columns.includes(columns[0]) ? rows.relation : relation };
}
