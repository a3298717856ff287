import type { DeclaredColumn } from '../../algebra/column';
import { itemTypeOf, membersOf } from '../../algebra/nested';
import type { Picture } from '../../algebra/picture';
import type { Texts } from '../files/texts';
import { overlaysOf, type EarlierValues, type Overlay } from './earlier-values';
import type { FieldCodec } from './fields';

interface Read<T> {
  readonly values: T;
  readonly end: number;
}

/** Reads one record. */
export class RecordReader {
  readonly problems: string[] = [];
  /** Set once the length of a list is not known, and so no later position either. */
  isLost = false;
  /** Where the last of the values ends that have been read. */
  reached = 0;

  constructor(
    private readonly bytes: Buffer,
    private readonly codec: FieldCodec,
    private readonly earlier: EarlierValues,
  ) {}

  /** `width` is the room of the group at its longest, with any filler at its end. */
  group(columns: readonly DeclaredColumn[], start: number, width?: number, path = ''): Read<Texts[]> {
    const { overlays, width: used } = overlaysOf(columns);
    const values: Texts[] = columns.map(() => null);
    let end = start;
    for (const overlay of overlays) if (!this.isLost) end = this.overlay(overlay, end + overlay.skip, values, path);
    return { values, end: end + (width ?? used) - used };
  }

  column(column: DeclaredColumn, start: number, path: string): Read<Texts> {
    const { occurs, dependingOn } = column.layout ?? {};
    if (!occurs) return this.item(column, start, path);
    const given = dependingOn === undefined ? occurs : this.earlier.countOf(column);
    const count = Number(given ?? NaN);
    if (!(count >= 0 && count <= occurs)) {
      this.isLost = true;
      this.problems.push(`${path}: ${dependingOn} is ${given ?? 'no number'}, and the list has room for ${occurs}`);
    }
    const values: Texts[] = [];
    let end = start;
    while (!this.isLost && values.length < count) {
      const item = this.item(column, end, `${path}[${values.length + 1}]`);
      values.push(item.values);
      end = item.end;
    }
    return { values, end };
  }

  /** Where nothing says which of several columns is meant, one that the bytes make no sense for is NULL. */
  private overlay({ columns, width }: Overlay, start: number, values: Texts[], path: string): number {
    const chosen = columns.filter(([column]) => this.earlier.isChosen(column));
    const isSaid = chosen.some(([{ layout }]) => layout?.when);
    const passed: string[][] = [];
    let end = start + width;
    for (const [column, at] of chosen) {
      const [before, reached] = [this.problems.length, this.reached];
      const read = this.column(column, start, path + column.name);
      const isGuess = columns.length > 1 && !column.layout?.when && (isSaid || chosen.length > 1);
      if (isGuess && this.problems.length > before) {
        passed.push(this.problems.splice(before));
        this.reached = reached;
      } else values[at] = read.values;
      if (columns.length === 1) end = read.end;
    }
    if (passed.length === chosen.length) this.problems.push(...passed.flat());
    if (chosen.length === 0 && columns.length > 1)
      this.problems.push(`the 'when' of none of ${columns.map(([{ name }]) => path + name).join(', ')} holds`);
    return end;
  }

  private item(column: DeclaredColumn, start: number, path: string): Read<Texts> {
    const { picture, width } = column.layout ?? {};
    if (!picture) return this.group(membersOf(column.type), start, width, `${path}.`);
    const end = start + picture.bytes;
    const bytes = this.bytes.subarray(start, end);
    const text = bytes.length < picture.bytes ? undefined : this.codec.read(bytes, picture, itemTypeOf(column.type));
    if (text === undefined)
      this.problems.push(
        `${path}: the bytes ${bytes.toString('hex', 0, 40).toUpperCase()} at position ${start + 1} are no ${kindOf(picture)}`,
      );
    this.reached = Math.max(this.reached, end);
    this.earlier.note(column, text ?? null);
    return { values: text ?? null, end };
  }
}

function kindOf(picture: Picture): string {
  if (picture.kind === 'text') return "text in the format's 'encoding'";
  if (picture.usage === 'comp') return `number of ${picture.digits} digits. One that may have more is comp-5`;
  return `${picture.sign ? '' : 'unsigned '}${picture.usage === 'comp-3' ? 'packed' : 'zoned'} number`;
}
