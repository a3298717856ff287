import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { itemTypeOf, membersOf } from '../../algebra/nested';
import type { Format } from '../../algebra/storage';
import type { Type } from '../../algebra/types';
import { localName, prefixOf } from '../../algebra/xml-text';
import { nameKey } from '../../syntax/names';

interface Named {
  readonly name: string;
  readonly uri?: string;
}

/** Where an element or an attribute goes among the values of its row. */
export interface Slot {
  readonly at: number;
  readonly column: DeclaredColumn;
  readonly type: Type;
  readonly isList: boolean;
  /** Set for the element around a list's items. */
  readonly isWrapper?: boolean;
  /** Left out for a plain value. */
  readonly plan?: Plan;
}

export interface Plan {
  readonly columns: readonly DeclaredColumn[];
  readonly elements: Names;
  readonly attributes: Names;
  readonly text?: Slot;
}

const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
const MOST_REMEMBERED = 1000;

/** A name with a prefix is one of that prefix's namespace, whatever the file calls it. One without is of any. */
export function isMeant(written: string, { name, uri }: Named, { namespaces }: Format): boolean {
  const prefix = prefixOf(written);
  const isInNamespace =
    prefix === '' ||
    (prefix === 'xml' && uri === undefined ? name === written : uri === (namespaces.get(prefix) ?? XML_NAMESPACE));
  return isInNamespace && nameKey(localName(written)) === nameKey(localName(name));
}

export class Names {
  private readonly found = new Map<string, Slot | null>();

  constructor(
    readonly slots: readonly (readonly [name: string, slot: Slot])[],
    private readonly format: Format,
  ) {}

  find(named: Named): Slot | undefined {
    const key = named.uri ? `${named.uri} ${named.name}` : named.name;
    let slot = this.found.get(key);
    if (slot === undefined) {
      const meant = this.slots.filter(([name]) => isMeant(name, named, this.format));
      slot = (meant.find(([name]) => prefixOf(name)) ?? meant[0])?.[1] ?? null;
      if (this.found.size < MOST_REMEMBERED) this.found.set(key, slot);
    }
    return slot ?? undefined;
  }
}

export function planOf(columns: readonly DeclaredColumn[], format: Format): Plan {
  const slots = columns.map((column, at): Slot => {
    const members = membersOf(column.type);
    const plan = members.length > 0 ? planOf(members, format) : undefined;
    return { at, column, type: itemTypeOf(column.type), isList: column.type.kind === 'list', plan };
  });
  const named = (slot: Slot): readonly [string, Slot] => [nameInFile(slot.column), slot];
  const wrapped = (slot: Slot): readonly [string, Slot] => {
    const within = slot.column.layout?.within;
    const plan = { columns, elements: new Names([named(slot)], format), attributes: new Names([], format) };
    return within === undefined ? named(slot) : [within, { ...slot, isWrapper: true, plan }];
  };
  const placed = (place: string | undefined): Slot[] => slots.filter(({ column }) => column.layout?.xml === place);
  return {
    columns,
    elements: new Names(placed(undefined).map(wrapped), format),
    attributes: new Names(placed('attribute').map(named), format),
    text: placed('text')[0],
  };
}
