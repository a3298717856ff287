import type { DeclaredColumn } from '../../algebra/column';
import type { Meanings } from '../../algebra/record-names';
import { widthOfAll } from '../../algebra/record-size';
import { isNumber, type Type } from '../../algebra/types';

/** The values that a record has had so far, which say how its later bytes are meant. */
export class EarlierValues {
  private readonly known = new Map<DeclaredColumn, string | null>();

  constructor(private readonly meanings: Meanings) {}

  note(column: DeclaredColumn, text: string | null): void {
    this.known.set(column, text);
  }

  /** What the record says of the length of this list, if it has a counter. */
  countOf(list: DeclaredColumn): string | null | undefined {
    const name = list.layout?.dependingOn;
    return name === undefined ? undefined : this.meant(list, name).text;
  }

  /** Whether its `when` holds. */
  isChosen(column: DeclaredColumn): boolean {
    return (column.layout?.when ?? []).every(({ column: name, texts }) => {
      const { text, type } = this.meant(column, name);
      const isNumeric = isNumber(type) && text !== null;
      return texts.some((each) =>
        isNumeric ? withoutZeros(each) === withoutZeros(text) : each.trimEnd() === (text ?? '').trimEnd(),
      );
    });
  }

  private meant(user: DeclaredColumn, name: string): { text: string | null; type: Type } {
    // Validation has refused a name that means nothing.
    const column = this.meanings.get(user)?.get(name) as DeclaredColumn;
    return { text: this.known.get(column) ?? null, type: column.type };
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
