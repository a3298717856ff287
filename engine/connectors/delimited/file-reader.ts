import { statSync } from 'node:fs';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { stopIfCancelled, type Supervision } from '../duckdb/connection';
import type { DataFile } from '../files/connector';
import { textOf, Undecodable } from './decode';
import { findLayout, HEADER_WITHIN_CHARACTERS, type Layout } from './layout';
import { afterLineEnd, countLineEnds, endOfLine, isBlank, recordAt, type FileRecord, type Syntax } from './records';

export const MAX_RECORD_CHARACTERS = 16_000_000;

export type RecordVisitor = (record: FileRecord, line: number, text: string) => void;

/** Walks through one delimited file, holding no more of it than the row in hand needs. */
export class FileReader {
  private text = '';
  /** The line that `text` starts at. */
  private line = 1;
  private hasMore = true;
  private readonly pieces: AsyncGenerator<string>;

  private constructor(
    private readonly file: DataFile,
    private readonly format: Format,
    onBytes?: (count: number) => void,
  ) {
    this.pieces = textOf(file.path, format.encoding, onBytes);
  }

  static async use<T>(
    file: DataFile,
    format: Format,
    work: (reader: FileReader) => Promise<T>,
    onBytes?: (count: number) => void,
  ): Promise<T> {
    const reader = new FileReader(file, format, onBytes);
    try {
      return await work(reader);
    } finally {
      await reader.pieces.return(undefined);
    }
  }

  /** Reads up to the first row. */
  async layout(): Promise<Layout> {
    await this.skipLines(this.format.skipRows);
    while (this.hasMore && this.text.length < HEADER_WITHIN_CHARACTERS) await this.fill();
    const layout = findLayout(this.text, this.format, { name: this.file.name, line: this.line });
    this.advance(layout.start);
    return layout;
  }

  /** Gives how many it has visited. */
  async forEachRecord(layout: Syntax, visit: RecordVisitor, most = Infinity): Promise<number> {
    for (let count = 0; ;) {
      const { text } = this;
      let at = 0;
      while (at < text.length && count < most) {
        const isHopeless = text.length - at > MAX_RECORD_CHARACTERS;
        const record = recordAt(text, at, layout, this.hasMore && !isHopeless);
        if (!record) break;
        if (record.end - at > MAX_RECORD_CHARACTERS) throw this.tooLong();
        const written = text.slice(at, record.end);
        if (!isBlank(record)) {
          visit(record, this.line, written);
          count++;
        }
        this.line += record.quoted ? countLineEnds(written) + 1 : 1;
        at = afterLineEnd(text, record.end);
      }
      this.text = text.slice(at);
      if (!this.hasMore || count >= most) return count;
      await this.fill();
    }
  }

  /** The text that has not been gone over yet. Lines are not counted in it. */
  async *rest(): AsyncGenerator<string> {
    for (yield this.text; this.hasMore; yield this.text) {
      this.text = '';
      await this.fill();
    }
  }

  private async skipLines(count: number): Promise<void> {
    while (this.line <= count && (this.hasMore || this.text !== '')) {
      const end = endOfLine(this.text, 0);
      if (end > MAX_RECORD_CHARACTERS) throw this.tooLong();
      if (this.hasMore && end >= this.text.length - 1) await this.fill();
      else this.advance(afterLineEnd(this.text, end));
    }
  }

  private advance(length: number): void {
    this.line += countLineEnds(this.text.slice(0, length));
    this.text = this.text.slice(length);
  }

  private async fill(): Promise<void> {
    try {
      const next = await this.pieces.next();
      if (next.done) this.hasMore = false;
      else this.text += next.value;
    } catch (error) {
      if (!(error instanceof Undecodable)) throw error;
      const { origin } = this.format;
      const advice = `Set 'encoding' in ${origin?.file ?? 'a format'} to what the file is saved in, such as utf-8, windows-1252 or utf-16.`;
      throw new Failure(
        'file_format',
        `${this.file.name}:${this.line + countLineEnds(this.text)}: ${error.message} ${advice}`,
      );
    }
  }

  private tooLong(): Failure {
    const limit = MAX_RECORD_CHARACTERS.toLocaleString('en');
    return new Failure(
      'file_format',
      `${this.file.name}:${this.line}: A row may have ${limit} characters, and this one has more.`,
    );
  }
}

/** Shows how far reading these files has come, and stops it if it is cancelled. */
export function watchBytes(files: readonly DataFile[], supervision: Supervision): (count: number) => void {
  const total = files.reduce((sum, { path }) => sum + statSync(path).size, 0);
  let done = 0;
  return (count) => {
    stopIfCancelled(supervision);
    supervision.onProgress?.((done += count) / total);
  };
}
