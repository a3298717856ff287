import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { CONTROL_FIELDS } from '../../algebra/idoc-control';
import { isNested, membersOf } from '../../algebra/nested';
import { itemsIn, type Texts } from '../files/texts';
import { slotsOf, type Slot } from '../fixed/slots';

export interface Segment {
  readonly column: DeclaredColumn;
  /** Which of its parent's columns it is. */
  readonly at: number;
  readonly name: string;
  readonly isList: boolean;
  readonly fields: readonly (Slot & { readonly at: number })[];
  readonly children: readonly Segment[];
}

/** What stands before the fields in a data record, `EDI_DD40`. */
export const DATA_HEAD = { SEGNAM: 30, MANDT: 3, DOCNUM: 16, SEGNUM: 6, PSGNUM: 6, HLEVEL: 2 } as const;

export function segmentsOf(columns: readonly DeclaredColumn[]): Segment[] {
  return columns.flatMap((column, at) => {
    const members = membersOf(column.type);
    const fields = slotsOf(members.filter(({ type }) => !isNested(type))).map((slot) => ({
      ...slot,
      at: members.indexOf(slot.column),
    }));
    return members.length > 0
      ? [
          {
            column,
            at,
            name: nameInFile(column),
            isList: column.type.kind === 'list',
            fields,
            children: segmentsOf(members),
          },
        ]
      : [];
  });
}

/** A flat file may name a segment's type, such as `E1BATMAS`, or one of its definitions, such as `E2BATMAS001`. */
export function isCalled({ name, column }: Segment, written: string): boolean {
  const type = name.toUpperCase();
  const stems = [
    type.replace(/^(\/\w+\/)?([EYZ])1/, (_, space: string | undefined, letter: string) => `${space ?? ''}${letter}2`),
    ...(type.startsWith('/') ? [type] : []),
  ];
  return (
    written === type ||
    written === column.layout?.definition ||
    stems.some((stem) => written.startsWith(stem) && /^(\d{3})?$/.test(written.slice(stem.length)))
  );
}

/** The first of an IDoc's values is its control record. */
export function lacksSegments([, ...segments]: readonly Texts[]): boolean {
  return segments.length > 0 && segments.every((each) => itemsIn(each).length === 0);
}

export function controlField(name: string): number {
  return CONTROL_FIELDS.findIndex(([each]) => each === name);
}

/** SAP writes the slashes of a namespace so in XML. */
export function xmlNameOf(name: string): string {
  return name.replaceAll('/', '_-');
}
