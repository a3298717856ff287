import type { DeclaredColumn } from '../../algebra/column';
import { widthOfAll } from '../../algebra/record-size';
import { isNumber } from '../../algebra/types';
import { nameKey } from '../../syntax/names';

/** The values that a record has had so far, which say how its later bytes are meant. */
export class EarlierValues {
  private readonly known = new Map<string, readonly [text: string | null, column: DeclaredColumn]>();

  note(column: DeclaredColumn, text: string | null): void {
    this.known.set(nameKey(column.name), [text, column]);
  }

  textOf(name: string): string | null {
    return this.known.get(nameKey(name))?.[0] ?? null;
  }

  /** Whether its `when` holds. */
  isChosen({ layout }: DeclaredColumn): boolean {
    return (layout?.when ?? []).every(({ column: name, texts }) => {
      const [text = null, column] = this.known.get(nameKey(name)) ?? [];
      const isNumeric = column !== undefined && isNumber(column.type) && text !== null;
      return texts.some((each) =>
        isNumeric ? withoutZeros(each) === withoutZeros(text) : each.trimEnd() === (text ?? '').trimEnd(),
      );
    });
  }
}

function withoutZeros(number: string): string {
  return number
    .replace(/^(-?)0+(?=\d)/, '$1')
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '');
}

/** Columns that have the same bytes: one, and those that redefine it. */
export interface Overlay {
  readonly skip: number;
  readonly width: number;
  readonly columns: readonly (readonly [column: DeclaredColumn, at: number])[];
}

const OVERLAYS = new WeakMap<readonly DeclaredColumn[], { overlays: Overlay[]; width: number }>();

/** With the bytes that all of them take at most. */
export function overlaysOf(columns: readonly DeclaredColumn[]): { overlays: readonly Overlay[]; width: number } {
  const known = OVERLAYS.get(columns);
  if (known) return known;
  const groups: [DeclaredColumn, number][][] = [];
  for (const [at, column] of columns.entries()) {
    if (column.layout?.redefines === undefined) groups.push([]);
    groups.at(-1)?.push([column, at]);
  }
  const overlays = groups.map((group) => {
    const skip = group[0]?.[0].layout?.skip ?? 0;
    return { skip, width: widthOfAll(group.map(([column]) => column)) - skip, columns: group };
  });
  const made = { overlays, width: widthOfAll(columns) };
  OVERLAYS.set(columns, made);
  return made;
}
