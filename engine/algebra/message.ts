import { nameInFile, type DeclaredColumn } from './column';
import { CSV, type Format } from './storage';
import type { Type } from './types';
import { localName } from './xml-text';

/** A format as a service's messages have it, whatever its own type is: as JSON, with no namespaces and a decimal point. */
export function messageFormat({ name, origin, type, trim, columns }: Format): Format {
  const inType = (own: Type): Type =>
    own.kind === 'list'
      ? { ...own, of: inType(own.of) }
      : own.kind === 'record'
        ? { ...own, members: own.members.map(inMessage) }
        : own;
  const inMessage = (column: DeclaredColumn): DeclaredColumn => ({
    ...column,
    type: inType(column.type),
    header: type === 'xml' ? localName(nameInFile(column)) : column.header,
    layout:
      column.layout?.within === undefined
        ? column.layout
        : { ...column.layout, within: localName(column.layout.within) },
    spelling: { ...column.spelling, decimal: undefined, thousands: undefined },
  });
  return { ...CSV, type: 'json', name, origin, trim, columns: columns.map(inMessage) };
}
