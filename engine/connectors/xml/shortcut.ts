import { countLineEnds } from '../files/lines';
import type { XmlParser } from './parser';

/** Text that is just its characters: with no markup, entity or line end, and none that XML forbids. */
export const PLAIN_TEXT = String.raw`[^<>&\0-\x1f\uFFFE\uFFFF]*`;

/**
 * Most rows of a large document are written alike, and a regular expression reads those several times as fast as the
 * parser. It is tried only right after the end of a row, and whatever it does not match goes to the parser.
 */
export class Shortcut {
  /** How many characters the parser has been given. */
  fed = 0;
  private rowEnd = -1;
  private closing = '';

  /** `take` reads one row at this offset, and gives where it ends, or -1. */
  constructor(
    private readonly parser: XmlParser,
    private readonly take: (text: string, at: number) => number,
    private readonly onFeed?: (text: string) => void,
  ) {}

  /** To be called when the parser closes a row of this name. */
  closed(name: string): void {
    [this.rowEnd, this.closing] = [this.parser.position, `</${name}>`];
  }

  write(piece: string): void {
    for (let at = 0; at < piece.length;) {
      for (let end; this.rowEnd === this.fed && (end = this.take(piece, at)) > at; at = end)
        this.parser.line += countLineEnds(piece.slice(at, end));
      // Until a row has been seen, it is not known how one ends.
      const closing = this.closing || '>';
      // The steps grow meanwhile, since each costs memory while the parser gathers one long text.
      const found = piece.indexOf(closing, this.closing ? at : at + Math.floor(this.fed / 1000));
      const text = piece.slice(at, (at = found < 0 ? piece.length : found + closing.length));
      this.fed += text.length;
      this.onFeed?.(text);
      this.parser.write(text);
    }
  }
}
