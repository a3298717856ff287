import { closeSync, openSync, readSync, writeSync } from 'node:fs';

const HELD_STRINGS = 50_000;
const HELD_CHARACTERS = 2_000_000;
const BLOCK_BYTES = 1 << 16;

/** A workbook's texts, which its cells name by number. The first stay in memory, and the others go to a file. */
export class SharedStrings {
  private readonly held: string[] = [];
  private characters = 0;
  /** Where each of the others starts in the file, and where the last ends. */
  private readonly starts = [0];
  private file?: number;
  private unwritten = '';
  /** Cells mostly name texts in the order that they were added. */
  private block = { start: 0, bytes: Buffer.alloc(0) };

  constructor(private readonly newPath: () => string) {}

  add(text: string): void {
    if (this.held.length < HELD_STRINGS && (this.characters += text.length) <= HELD_CHARACTERS) {
      // A piece of a string would keep all of it in memory.
      this.held.push(Buffer.from(text).toString());
      return;
    }
    this.starts.push((this.starts.at(-1) ?? 0) + Buffer.byteLength(text));
    this.unwritten += text;
    if (this.unwritten.length > BLOCK_BYTES) this.flush();
  }

  at(number: number): string | undefined {
    if (number < this.held.length) return this.held[number];
    const [start, end] = [this.starts[number - this.held.length], this.starts[number - this.held.length + 1]];
    if (start === undefined || end === undefined) return undefined;
    const { start: from, bytes } = this.block;
    if (start >= from && end <= from + bytes.length) return bytes.toString('utf8', start - from, end - from);
    const isNext = start >= from && start <= from + bytes.length + BLOCK_BYTES;
    const read = Buffer.allocUnsafe(Math.max(end - start, isNext ? BLOCK_BYTES : 0));
    const size = readSync(this.flush(), read, 0, read.length, start);
    if (isNext) this.block = { start, bytes: read.subarray(0, size) };
    return read.toString('utf8', 0, end - start);
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
  }

  private flush(): number {
    this.file ??= openSync(this.newPath(), 'w+', 0o600);
    if (this.unwritten) writeSync(this.file, this.unwritten);
    this.unwritten = '';
    return this.file;
  }
}
