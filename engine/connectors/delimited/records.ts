import type { Format } from '../../algebra/storage';
import { MOST_ROW_CHARACTERS, tooLong } from '../files/faults';
import { afterLineEnd, countLineEnds, endOfLine } from '../files/lines';
import type { TextReader } from '../files/text-reader';

export type Syntax = Pick<Format, 'delimiter' | 'quote' | 'escape' | 'comment'>;

/** One row of a file. It has more than one line where a quoted field holds line ends. */
export interface FileRecord {
  readonly fields: string[];
  /** For each field, whether it was quoted or has an escape. Left out where none was. */
  readonly quoted?: boolean[];
  /** Set where its quotes make no sense. It then has one line and no fields, and reading goes on at the next line. */
  readonly problem?: string;
  /** Where its text ends, before the line end. */
  readonly end: number;
}

export type RecordVisitor = (record: FileRecord, line: number, text: string) => void;

/** Gives how many it has visited. */
export async function forEachRecord(
  reader: TextReader,
  syntax: Syntax,
  visit: RecordVisitor,
  most = Infinity,
): Promise<number> {
  for (let count = 0; ; await reader.fill()) {
    const { text } = reader;
    let at = 0;
    while (at < text.length && count < most) {
      const isHopeless = text.length - at > MOST_ROW_CHARACTERS;
      const record = recordAt(text, at, syntax, reader.hasMore && !isHopeless);
      if (!record) break;
      if (record.end - at > MOST_ROW_CHARACTERS) throw tooLong(reader.file, reader.line);
      const written = text.slice(at, record.end);
      if (!isBlank(record)) {
        visit(record, reader.line, written);
        count++;
      }
      reader.line += record.quoted ? countLineEnds(written) + 1 : 1;
      at = afterLineEnd(text, record.end);
    }
    reader.text = text.slice(at);
    if (!reader.hasMore || count >= most) return count;
  }
}

/** The record that starts here. With `hasMore`, it is undefined where the text that follows could still change it. */
export function recordAt(text: string, start: number, syntax: Syntax, hasMore: boolean): FileRecord | undefined {
  const { delimiter, quote, escape, comment } = syntax;
  const end = endOfLine(text, start);
  const line = comment && text.startsWith(comment, start) ? '' : text.slice(start, end);
  const isPlain = !(quote && line.includes(quote)) && !(escape && line.includes(escape));
  const record = isPlain ? { fields: line.split(delimiter), end } : quotedRecord(text, start, end, syntax);
  const lookedUntil = 'lookedUntil' in record ? record.lookedUntil : record.end;
  // A CR at the very end may be half of a CRLF.
  return hasMore && lookedUntil >= text.length - 1 ? undefined : record;
}

/** Blanks around a quoted field are no part of it. A quote inside an unquoted field is an ordinary character. */
function quotedRecord(
  text: string,
  start: number,
  firstEnd: number,
  syntax: Syntax,
): FileRecord & { lookedUntil: number } {
  const { delimiter, quote, escape } = syntax;
  const fields: string[] = [];
  const quoted: boolean[] = [];
  const skipBlanks = (from: number): number => {
    while (text[from] === ' ' && !text.startsWith(delimiter, from)) from++;
    return from;
  };
  const faulty = (problem: string, lookedUntil: number): FileRecord & { lookedUntil: number } => ({
    fields: [],
    problem: `field ${fields.length + 1} ${problem}`,
    end: firstEnd,
    lookedUntil,
  });
  let end = firstEnd;
  for (let at = start; ; at += delimiter.length) {
    const opening = skipBlanks(at);
    if (text[opening] === quote) {
      const closing = closingQuote(text, opening + 1, syntax);
      if (closing < 0) return faulty('opens a quote that is never closed', text.length);
      at = skipBlanks(closing + 1);
      if (closing > end) end = endOfLine(text, closing);
      if (at < end && !text.startsWith(delimiter, at))
        return faulty(
          `has text after its closing quote. A quote inside quotes is written ${escape ? '' : 'twice, '}as ${escape || quote}${quote}`,
          end,
        );
      const inner = text.slice(opening + 1, closing);
      fields.push(escape ? unescaped(inner, syntax, quote) : inner.replaceAll(quote + quote, quote));
      quoted.push(true);
    } else {
      const from = at;
      for (; at < end && !text.startsWith(delimiter, at); at++) {
        if (!isEscape(text, at, syntax)) continue;
        if (++at === end) end = endOfLine(text, (at = afterLineEnd(text, end) - 1) + 1);
      }
      const field = escape ? unescaped(text.slice(from, at), syntax) : text.slice(from, at);
      fields.push(field);
      quoted.push(field.length < at - from);
    }
    if (at >= end) return { fields, quoted, end, lookedUntil: end };
  }
}

function closingQuote(text: string, from: number, syntax: Syntax): number {
  const { quote, escape } = syntax;
  for (let at = from; at < text.length; at++) {
    if (!escape && (at = text.indexOf(quote, at)) < 0) break;
    if (text[at] === quote && text[at + 1] !== quote) return at;
    if (text[at] === quote || isEscape(text, at, syntax)) at++;
  }
  return -1;
}

/** Before any other character it is itself, so that `C:\new` loses nothing. */
function isEscape(text: string, at: number, { escape, quote, delimiter, comment }: Syntax): boolean {
  const next = text[at] === escape ? text[at + 1] : undefined;
  return next !== undefined && `${escape}${quote}${delimiter}${comment.charAt(0)}\r\n`.includes(next);
}

function unescaped(field: string, syntax: Syntax, doubled = ''): string {
  let [value, from] = ['', 0];
  for (let at = 0; at < field.length; at++) {
    if (field[at] !== doubled && !isEscape(field, at, syntax)) continue;
    value += field.slice(from, at);
    from = ++at;
  }
  return value + field.slice(from);
}

/** An empty line, a comment, or a line of nothing but separators and blanks. */
export function isBlank({ fields, quoted, problem }: FileRecord): boolean {
  return !problem && !quoted && fields.every((field) => /^[ \t]*$/.test(field));
}
