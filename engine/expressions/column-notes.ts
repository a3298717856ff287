import type { Column } from '../algebra/column';
import type { Relation } from '../algebra/relation';
import type { ColumnReference } from '../syntax/ast';
import { findNamed, sameName } from '../syntax/names';
import { columnEntities, columnEntity, offers, uses, type Choice, type Observer } from './notes';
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
  const qualifiers = inputs.flatMap(({ entity }) => entity ?? []);
  if (qualifier) observe(offers(qualifier.span, () => qualifiers));
  if (qualifier && input?.entity) observe(uses(input.entity, qualifier.span));
  if (found) {
    const holder = inputs.find(({ columns }) => columns.includes(found));
    observe(uses(columnEntity(found, holder && rowsOf(holder, scope)), name.span));
  }
  const columnsOf = (each: NamedColumns): Choice[] =>
    columnEntities(each.columns, rowsOf(each, scope)).map((entity) => ({ entity, input: each.name }));
  const choices = (): Choice[] => {
    if (qualifier) return input ? columnsOf(input) : [];
    const outputs = columnEntities(scope.outputs ?? []).map((entity) => ({ entity }));
    const given = inputs.flatMap(columnsOf);
    const isShared = ({ entity }: Choice): boolean =>
      given.filter((other) => sameName(other.entity.name, entity.name)).length > 1;
    const isHidden = ({ entity }: Choice): boolean => findNamed(scope.outputs ?? [], entity.name) !== undefined;
    return [
      ...outputs,
      ...given.flatMap((each) =>
        isShared(each) ? [{ ...each, qualifier: each.input }] : isHidden(each) ? [] : [each],
      ),
      ...[...qualifiers, ...scope.variables(), ...scope.objects.functions()].map((entity) => ({ entity })),
    ];
  };
  observe({ kind: 'offers', span: name.span, choices });
}

/** After a join, the rows that an expression sees are no longer those of its input. */
function rowsOf({ columns, relation }: NamedColumns, { rows }: Scope): Relation | undefined {
  return columns.every((column) => rows?.relation.columns.includes(column)) ? rows?.relation : relation;
}
