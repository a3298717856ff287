import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import type { Grammar } from './grammar';
import { Sprinter } from './sprinter';

/** The rows that start at or after `start` and before `end`. */
export interface Stretch {
  readonly path: string;
  readonly start: number;
  readonly end: number;
  /** Otherwise the first row is guessed to start after the first line end, which may be one inside quotes. */
  readonly startsAtRow: boolean;
}

/** Work that several threads share. */
export interface Share {
  readonly grammar: Grammar;
  readonly sprintCode?: WebAssembly.Module;
  readonly stretches: readonly Stretch[];
  /** How many of them have been taken. */
  readonly taken: Int32Array;
}

export type LineEnd = '\n' | '\r\n';

export interface Findings {
  /** Where the first row starts, and where the row after the last does. */
  readonly begin: number;
  stop: number;
  rows: number;
  /** Whether there is something that only the careful reader gets right. The other findings then mean nothing. */
  isOdd: boolean;
  lineEnd?: LineEnd;
  hasQuotes: boolean;
  hasQuotedLineEnds: boolean;
  /** The fields that somewhere hold a value that is not plain. It may still be a good one. */
  readonly doubtful: Set<number>;
}

/** Small enough to stay in the processor's cache. A longer row is odd. */
const BLOCK_BYTES = 100_000;
const ROWS_AT_ONCE = 16;

/** Matches a file's bytes against a grammar. It expects each row to be like those before, and looks closer if not. */
export class Surveyor {
  private readonly sprinter?: Sprinter;
  private readonly block: Buffer;
  private readonly expressions = new Map<string, RegExp>();

  constructor(
    private readonly grammar: Grammar,
    sprintCode?: WebAssembly.Module,
  ) {
    this.sprinter = sprintCode && grammar.shapes && new Sprinter(sprintCode, grammar.shapes, BLOCK_BYTES);
    this.block = this.sprinter?.block ?? Buffer.allocUnsafe(BLOCK_BYTES);
  }

  *surveyShare({ stretches, taken }: Share): Generator<[number, Findings]> {
    for (;;) {
      const at = Atomics.add(taken, 0, 1);
      const stretch = stretches[at];
      if (!stretch) return;
      yield [at, this.survey(stretch)];
    }
  }

  survey({ path, start, end, startsAtRow }: Stretch): Findings {
    const file = openSync(path, 'r');
    const read = (position: number): Buffer =>
      this.block.subarray(0, readSync(file, this.block, 0, BLOCK_BYTES, position));
    try {
      const begin = startsAtRow ? start : start + read(start - 1).indexOf('\n');
      const findings: Findings = {
        begin,
        stop: begin,
        rows: 0,
        isOdd: false,
        hasQuotes: false,
        hasQuotedLineEnds: false,
        doubtful: new Set(),
      };
      while (findings.stop < end && !findings.isOdd) {
        const bytes = read(findings.stop);
        const { quote, oddities } = this.grammar;
        findings.hasQuotes ||= quote !== '' && bytes.includes(quote);
        const used = this.rowsIn(bytes, end - findings.stop, findings);
        findings.isOdd =
          used === 0 || [0, ...oddities].some((each) => bytes.includes(each)) || !isUtf8(bytes.subarray(0, used));
        findings.stop += used;
      }
      return findings;
    } finally {
      closeSync(file);
    }
  }

  /** Goes over the rows that start before `until`, and gives how far it came. */
  private rowsIn(bytes: Buffer, end: number, findings: Findings): number {
    const until = Math.min(end, bytes.length);
    // Near the block's end the rows are merely too few, and the next block starts with them.
    const isLate = (place: number): boolean => bytes.length === BLOCK_BYTES && place > BLOCK_BYTES / 2;
    let [at, whole]: [number, string?] = [0];
    while (at < until) {
      const { lineEnd, doubtful } = findings;
      const [rows, next] = (lineEnd && this.sprinter?.pass(at, until, bytes.length, lineEnd, doubtful)) || [0, at];
      [at, findings.rows] = [next, findings.rows + rows];
      if (at >= until || (rows > 0 && isLate(at))) break;

      const text = (whole ??= bytes.toString('latin1'));
      // One row tells the line end, or gets a sprinter going again that was doing well.
      const isOneEnough = !lineEnd || rows >= ROWS_AT_ONCE;
      const many = !isOneEnough && this.likeThoseBefore(findings);
      for (let after; many && (after = endOfMatch(many, text, at)) > 0 && after <= until; at = after)
        findings.rows += ROWS_AT_ONCE;
      if (isLate(at)) break;
      for (let count = isOneEnough ? 1 : ROWS_AT_ONCE; count > 0 && at < until; count--) {
        const after = this.row(text, at, findings);
        if (after === undefined) return at;
        at = after;
      }
    }
    return at;
  }

  private likeThoseBefore({ doubtful, hasQuotes, hasQuotedLineEnds, lineEnd }: Findings): RegExp {
    const { delimiter, unquoted } = this.grammar;
    const { anyFields, oneLineFields, plainFields } = hasQuotes ? this.grammar : unquoted;
    const others = hasQuotedLineEnds ? anyFields : oneLineFields;
    const fields = others.map((other, position) => (doubtful.has(position) ? other : (plainFields[position] ?? other)));
    return this.expression(`(?:(?![ \\t${delimiter}]*[\\r\\n])${fields.join(delimiter)}${lineEnd}){${ROWS_AT_ONCE}}`);
  }

  /** Notes what is new in one row, and gives where the next starts. */
  private row(text: string, start: number, findings: Findings): number | undefined {
    const { delimiter, anyFields, plainFields } = this.grammar;
    const isBlank = endOfMatch(this.expression(`[ \\t${delimiter}]*(?![^\\r\\n])`), text, start) >= 0;
    // DuckDB passes over an empty line too, unless it could be a row of one NULL.
    if (isBlank) return plainFields.length > 1 ? this.afterLineEnd(text, start, findings) : undefined;
    const doubtful: number[] = [];
    let at = start;
    for (const [position, plain] of plainFields.entries()) {
      const follows = position < plainFields.length - 1 ? delimiter : '(?![^\\r\\n])';
      const plainEnd = plain === undefined ? -1 : endOfMatch(this.expression(plain + follows), text, at);
      if (plainEnd < 0) doubtful.push(position);
      at = plainEnd < 0 ? endOfMatch(this.expression(`${anyFields[position]}${follows}`), text, at) : plainEnd;
      if (at < 0) return undefined;
    }
    const next = this.afterLineEnd(text, at, findings);
    if (next === undefined) return undefined;
    findings.rows++;
    for (const position of doubtful) findings.doubtful.add(position);
    findings.hasQuotedLineEnds ||= doubtful.length > 0 && /[\r\n]/.test(text.slice(start, at));
    return next;
  }

  private afterLineEnd(text: string, at: number, findings: Findings): number | undefined {
    if (at === text.length) return text.length < BLOCK_BYTES ? at : undefined;
    const lineEnd = findings.lineEnd ?? (text[at] === '\r' ? '\r\n' : '\n');
    if (!text.startsWith(lineEnd, at)) return undefined;
    findings.lineEnd = lineEnd;
    return at + lineEnd.length;
  }

  private expression(source: string): RegExp {
    let expression = this.expressions.get(source);
    if (!expression) this.expressions.set(source, (expression = new RegExp(source, 'y')));
    return expression;
  }
}

/** Where the match that starts here ends, or -1. */
function endOfMatch(expression: RegExp, text: string, at: number): number {
  expression.lastIndex = at;
  return expression.test(text) ? expression.lastIndex : -1;
}
