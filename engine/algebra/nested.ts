import { findNamed } from '../syntax/names';
import type { Column, DeclaredColumn } from './column';
import { partsOf, type Scalar } from './scalar';
import { UNKNOWN, VARCHAR, type RecordType, type Type } from './types';

export function recordOf(members: readonly DeclaredColumn[]): RecordType {
  return { kind: 'record', members };
}

export function listOfType(of: Type): Type {
  return { kind: 'list', of };
}

export function isNested({ kind }: Type): boolean {
  return kind === 'record' || kind === 'list';
}

/** The type of a list's items, and otherwise the type itself. */
export function itemTypeOf(type: Type): Type {
  return type.kind === 'list' ? type.of : type;
}

/** The columns of a nested row, or of the rows of a list. */
export function membersOf(type: Type): readonly DeclaredColumn[] {
  const item = itemTypeOf(type);
  return item.kind === 'record' ? item.members : [];
}

/** These columns and all that are nested in them, each before its own. */
export function withMembers(columns: readonly DeclaredColumn[]): DeclaredColumn[] {
  return columns.flatMap((column) => [column, ...withMembers(membersOf(column.type))]);
}

/** The same shape with text in the place of each value. */
export function asTexts(type: Type): Type {
  if (type.kind === 'list') return listOfType(asTexts(type.of));
  if (type.kind !== 'record') return VARCHAR;
  return recordOf(type.members.map((member) => ({ ...member, type: asTexts(member.type) })));
}

export function memberValue(row: Scalar, name: string): Scalar {
  const members = row.type.kind === 'record' ? row.type.members : [];
  const member = findNamed(members, name);
  return { kind: 'field', at: member ? members.indexOf(member) : 0, args: [row], type: member?.type ?? UNKNOWN };
}

/** The same type without what a format says of its nested columns. */
export function withoutLayout(type: Type): Type {
  if (type.kind === 'list') return listOfType(withoutLayout(type.of));
  if (type.kind !== 'record') return type;
  return recordOf(
    type.members.map(({ name, type: own, origin }) => ({
      name,
      type: withoutLayout(own),
      origin,
      nullable: true,
      isImplied: true,
    })),
  );
}

/** The nested columns that a value reads: of `order.customer.name`, just `name`. */
export function membersIn(value: Scalar): Column[] {
  const fields = 'args' in value ? partsOf(value).filter((part) => part.kind === 'field') : [];
  return fields.flatMap((field) => {
    const member = field.args[0] && membersOf(field.args[0].type)[field.at];
    if (!member || fields.some(({ args }) => args[0] === field)) return [];
    return [
      {
        name: member.name,
        type: member.type,
        origin: member.origin,
        derivedFrom: member.madeFrom ?? [],
        isMember: true,
      },
    ];
  });
}
