import type { DeclaredColumn } from '../../algebra/column';
import { itemTypeOf, membersOf } from '../../algebra/nested';
import { itemWidth } from '../../algebra/record-size';
import { counted } from '../../syntax/counted';
import { Unwritable } from '../files/built-rows';
import { itemsIn, type Texts } from '../files/texts';
import { overlaysOf, type EarlierValues, type Overlay } from './earlier-values';
import type { FieldCodec } from './fields';
import { RecordReader } from './read';

/** Fills one record, which starts as blanks. Each method gives where it has ended. */
export class RecordWriter {
  constructor(
    readonly bytes: Buffer,
    private readonly codec: FieldCodec,
    private readonly earlier: EarlierValues,
  ) {}

  group(
    columns: readonly DeclaredColumn[],
    values: readonly Texts[],
    start: number,
    width?: number,
    path = '',
  ): number {
    const { overlays, width: used } = overlaysOf(columns);
    const end = overlays.reduce((at, overlay) => this.overlay(overlay, values, at + overlay.skip, path), start);
    return end + (width ?? used) - used;
  }

  /** Of several columns that have a value, the widest is written, and the others have to agree with it. */
  private overlay({ columns, width }: Overlay, values: readonly Texts[], start: number, path: string): number {
    const given = columns.filter(([, at]) => hasValue(values[at]));
    const [barred] = given.find(([column]) => !this.earlier.isChosen(column)) ?? [];
    if (barred) throw new Unwritable(`${path}${barred.name} has a value, but its 'when' does not hold.`);
    const sizeOf = ([column]: Overlay['columns'][number]): number => itemWidth(column) * (column.layout?.occurs ?? 1);
    const [first = columns.find(([column]) => this.earlier.isChosen(column)), ...others] = given.toSorted(
      (a, b) => sizeOf(b) - sizeOf(a),
    );
    const end = first ? this.column(first[0], values[first[1]] ?? null, start, path + first[0].name) : start + width;
    for (const [column, at] of others) {
      const read = new RecordReader(this.bytes, this.codec, this.earlier).column(column, start, '');
      if (JSON.stringify(read.values) !== JSON.stringify(values[at]))
        throw new Unwritable(
          `${path}${column.name} and ${first?.[0].name} have the same bytes, and values that differ. Leave one of them NULL.`,
        );
    }
    return columns.length === 1 ? end : start + width;
  }

  private column(column: DeclaredColumn, texts: Texts, start: number, path: string): number {
    const { occurs, dependingOn } = column.layout ?? {};
    if (!occurs) return this.item(column, texts, start, path);
    const items = itemsIn(texts);
    const said = this.earlier.countOf(column);
    const has = `${path} has ${counted(items.length, 'item')}`;
    if (items.length > occurs) throw new Unwritable(`${has}, and room for ${occurs}.`);
    if (said === null || (said !== undefined && Number(said) !== items.length))
      throw new Unwritable(`${has}, but ${dependingOn} is ${said ?? 'NULL'}. Compute it with item_count.`);
    let end = start;
    for (let at = 0; at < (said === undefined ? occurs : items.length); at++)
      end = this.item(column, items[at] ?? null, end, `${path}[${at + 1}]`);
    return end;
  }

  private item(column: DeclaredColumn, texts: Texts, start: number, path: string): number {
    const { picture, width } = column.layout ?? {};
    if (!picture) return this.group(membersOf(column.type), itemsIn(texts), start, width, `${path}.`);
    const text = typeof texts === 'string' ? texts : null;
    try {
      this.codec.write(text, picture, itemTypeOf(column.type)).copy(this.bytes, start);
    } catch (error) {
      throw error instanceof Unwritable ? new Unwritable(`${path} ${error.message}`) : error;
    }
    this.earlier.note(column, text);
    return start + picture.bytes;
  }
}

function hasValue(texts: Texts | undefined): boolean {
  return typeof texts === 'string' || itemsIn(texts).some(hasValue);
}
