import type { Shape, Shapes } from './grammar';

export const KINDS = { text: 0, number: 1, moment: 2, boolean: 3 } as const;

/** Where the facts about a field lie in its record. `lowest` and `ranges` have a byte for each of a moment's. */
export const SLOTS = {
  kind: 0,
  isNullable: 4,
  most: 8,
  point: 12,
  scale: 16,
  year: 20,
  month: 24,
  day: 28,
  hour: 32,
  leadBytes: 36,
  lowest: 64,
  ranges: 96,
  lead: 128,
} as const;

export const FIELD_BYTES = 256;
export const LONGEST_LEAD = 96;
export const LONGEST_MOMENT = 32;
const [FIRST_FIELD, PAGE_BYTES, NO_BYTE] = [64, 65_536, 256];
export const ANY_TEXT: Shape = { kind: 'text', isNullable: true, most: 2 ** 31 - 1 };

type Pass = (...args: number[]) => [rows: number, next: number];

/**
 * Passes over the commonest rows several times as fast as a regular expression does. It takes no row that the grammar
 * does not, and leaves the first that it doubts to the grammar.
 */
export class Sprinter {
  /** The rows are read into this. */
  readonly block: Buffer;
  private readonly memory: Buffer;
  private readonly loop: Pass;
  private expected?: string;

  constructor(
    code: WebAssembly.Module,
    private readonly shapes: Shapes,
    blockBytes: number,
  ) {
    const start = FIRST_FIELD + shapes.fields.length * FIELD_BYTES;
    const memory = new WebAssembly.Memory({ initial: Math.ceil((start + blockBytes) / PAGE_BYTES) + 1 });
    this.loop = new WebAssembly.Instance(code, { sprinter: { memory } }).exports[shapes.loop] as Pass;
    this.memory = Buffer.from(memory.buffer);
    this.block = this.memory.subarray(start, start + blockBytes);
  }

  /** Over whole rows of the block's first `length` bytes that start before `until`. Gives their number, and where the next starts. */
  pass(at: number, until: number, length: number, lineEnd: string, doubtful: ReadonlySet<number>): [number, number] {
    const { delimiter, quote, fields } = this.shapes;
    const start = this.block.byteOffset;
    if (!this.expect(doubtful)) return [0, at];
    // No value and no row goes on past a zero.
    this.memory[start + length] = 0;
    const lastField = FIRST_FIELD + (fields.length - 1) * FIELD_BYTES;
    const marks = [delimiter.charCodeAt(0), quote ? quote.charCodeAt(0) : NO_BYTE, lineEnd.charCodeAt(0)];
    const [rows, next] = this.loop(start + at, start + until, FIRST_FIELD, lastField, ...marks);
    return [rows, next - start];
  }

  private expect(doubtful: ReadonlySet<number>): boolean {
    const key = [...doubtful].join();
    if (key === this.expected) return true;
    const shapes = this.shapes.fields.map((shape, position) =>
      doubtful.has(position) ? this.shapes.doubtfulFields[position] : shape,
    );
    if (!shapes.every((shape) => shape !== undefined)) return false;
    for (const [position, shape] of shapes.entries())
      describe(shape, this.memory.subarray(FIRST_FIELD + position * FIELD_BYTES));
    this.expected = key;
    return true;
  }
}

function describe(shape: Shape, record: Buffer): void {
  const set = (slot: keyof typeof SLOTS, value: number): number => record.writeInt32LE(value, SLOTS[slot]);
  set('kind', KINDS[shape.kind]);
  set('isNullable', Number(shape.isNullable));
  set('leadBytes', record.write(shape.lead ?? '', SLOTS.lead));
  if (shape.kind === 'boolean') return;
  set('most', shape.kind === 'moment' ? shape.lowest.length : shape.most);
  if (shape.kind === 'number') {
    set('point', shape.point ? shape.point.charCodeAt(0) : NO_BYTE);
    set('scale', shape.scale);
  }
  if (shape.kind !== 'moment') return;
  for (const part of ['year', 'month', 'day', 'hour'] as const) set(part, shape[part]);
  for (let at = 0; at < LONGEST_MOMENT; at++) {
    const [lowest, highest] =
      at < shape.lowest.length ? [shape.lowest.charCodeAt(at), shape.highest.charCodeAt(at)] : [0, 255];
    [record[SLOTS.lowest + at], record[SLOTS.ranges + at]] = [lowest, highest - lowest];
  }
}
