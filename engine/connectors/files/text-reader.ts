import { statSync } from 'node:fs';
import type { Format } from '../../algebra/storage';
import { stopIfCancelled, type Supervision } from '../duckdb/connection';
import type { DataFile } from './connector';
import { textOf, Undecodable, withoutEndMark } from './decode';
import { fault, MOST_ROW_CHARACTERS, tooLong } from './faults';
import { HEADER_WITHIN_CHARACTERS } from './header';
import { afterLineEnd, countLineEnds, endOfLine } from './lines';

export type ByteWatcher = (count: number) => void;

/** Walks through a text file, holding no more of it than the row in hand needs. */
export class TextReader {
  /** What has been read, and not yet gone over. */
  text = '';
  /** The line that `text` starts at. */
  line = 1;
  hasMore = true;
  private readonly pieces: AsyncGenerator<string>;

  private constructor(
    readonly file: DataFile,
    readonly format: Format,
    onBytes?: ByteWatcher,
  ) {
    const pieces = textOf(file.path, format.encoding, onBytes);
    // Without line ends, the last character is one of a row's own.
    this.pieces = format.lineEnd ? withoutEndMark(pieces) : pieces;
  }

  static async use<T>(
    file: DataFile,
    format: Format,
    work: (reader: TextReader) => Promise<T>,
    onBytes?: ByteWatcher,
  ): Promise<T> {
    const reader = new TextReader(file, format, onBytes);
    try {
      return await work(reader);
    } finally {
      await reader.pieces.return(undefined);
    }
  }

  /** Passes over `skip_rows`, and reads as far as a header may stand. */
  async top(): Promise<string> {
    while (this.line <= this.format.skipRows && (this.hasMore || this.text !== '')) {
      const end = endOfLine(this.text, 0);
      if (end > MOST_ROW_CHARACTERS) throw tooLong(this.file, this.line);
      if (this.hasMore && end >= this.text.length - 1) await this.fill();
      else this.advance(afterLineEnd(this.text, end));
    }
    while (this.hasMore && this.text.length < HEADER_WITHIN_CHARACTERS) await this.fill();
    return this.text;
  }

  /** Visits each line while `isWanted`. Only the last can be one that is not ended. */
  async forEachLine(
    isWanted: () => boolean,
    visit: (text: string, line: number, isEnded: boolean) => void,
  ): Promise<void> {
    for (; ; await this.fill()) {
      const { text } = this;
      let at = 0;
      while (at < text.length && isWanted()) {
        const end = endOfLine(text, at);
        if (end - at > MOST_ROW_CHARACTERS) throw tooLong(this.file, this.line);
        // A CR at the very end may be half of a CRLF.
        if (this.hasMore && end >= text.length - 1) break;
        visit(text.slice(at, end), this.line++, end < text.length);
        at = afterLineEnd(text, end);
      }
      this.text = text.slice(at);
      if (!this.hasMore || !isWanted()) return;
    }
  }

  /** The text that has not been gone over yet. Lines are not counted in it. */
  async *rest(): AsyncGenerator<string> {
    for (yield this.text; this.hasMore; yield this.text) {
      this.text = '';
      await this.fill();
    }
  }

  /** Goes over so many characters, and gives them. */
  advance(length: number): string {
    const passed = this.text.slice(0, length);
    this.line += countLineEnds(passed);
    this.text = this.text.slice(length);
    return passed;
  }

  async fill(): Promise<void> {
    try {
      const next = await this.pieces.next();
      if (next.done) this.hasMore = false;
      else this.text += next.value;
    } catch (error) {
      if (!(error instanceof Undecodable)) throw error;
      const advice = `Set 'encoding' in ${this.format.origin?.file ?? 'a format'} to what the file is saved in, such as utf-8, windows-1252 or utf-16.`;
      throw fault(this.file, this.line + countLineEnds(this.text), `${error.message} ${advice}`);
    }
  }
}

/** Shows how far reading these files has come, and stops it if it is cancelled. */
export function watchBytes(files: readonly DataFile[], supervision: Supervision): ByteWatcher {
  const total = files.reduce((sum, { path }) => sum + statSync(path).size, 0);
  let done = 0;
  return (count) => {
    stopIfCancelled(supervision);
    supervision.onProgress?.((done += count) / total);
  };
}
