import { isNested, memberValue } from '../algebra/nested';
import { INVALID, type Scalar } from '../algebra/scalar';
import { typeName } from '../algebra/types';
import type { ColumnReference, Expression } from '../syntax/ast';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import { describedAll, offers, usesColumn } from './notes';
import type { Scope } from './scope';

/** The `customer` of `customer.name`, if that is a nested column. An input of that name that has the column goes first. */
export function nestedRowIn(
  { qualifier, name }: ColumnReference,
  { inputs = [], outputs = [] }: Scope,
): Expression | undefined {
  if (!qualifier || findNamed(findNamed(inputs, qualifier.value)?.columns ?? [], name.value)) return undefined;
  const column = findNamed([...outputs, ...inputs.flatMap(({ columns }) => columns)], qualifier.value);
  const isMeant =
    column && (isNested(column.type) || (column.type.kind === 'unknown' && !findNamed(inputs, qualifier.value)));
  return isMeant ? { kind: 'column', name: qualifier, span: qualifier.span } : undefined;
}

export function bindMember(row: Scalar, { value: name, span }: Located<string>, { report, observe }: Scope): Scalar {
  const { type } = row;
  if (type.kind !== 'record') {
    const advice =
      type.kind === 'list'
        ? 'a list. Make rows of its items with an unnest'
        : `${typeName(type)}, which has no columns`;
    if (type.kind !== 'unknown') report('type-mismatch', span, `What stands before '${name}' is ${advice}.`);
    return INVALID;
  }
  const member = findNamed(type.members, name);
  observe?.(offers(span, () => describedAll({ columns: type.members.map((each) => ({ ...each, nullable: true })) })));
  if (member) observe?.(usesColumn({ ...member, nullable: true }, span));
  else
    report('unknown-column', span, `The nested row has no column '${name}'.${suggestion(name, namesOf(type.members))}`);
  return member ? memberValue(row, name) : INVALID;
}
