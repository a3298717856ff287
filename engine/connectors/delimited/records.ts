export interface Syntax {
  readonly delimiter: string;
  /** Empty where nothing is ever quoted. */
  readonly quote: string;
}

/** One row of a file. It has more than one line where a quoted field holds line ends. */
export interface FileRecord {
  readonly fields: string[];
  /** For each field, whether it was quoted. Left out where none was. */
  readonly quoted?: boolean[];
  /** Set where its quotes make no sense. It then has one line and no fields, and reading goes on at the next line. */
  readonly problem?: string;
  /** Where its text ends, before the line end. */
  readonly end: number;
}

const LINE = /[^\r\n]*/y;

export function endOfLine(text: string, start: number): number {
  LINE.lastIndex = start;
  LINE.test(text);
  return LINE.lastIndex;
}

export function afterLineEnd(text: string, end: number): number {
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export function countLineEnds(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

/** The record that starts here. With `hasMore`, it is undefined where the text that follows could still change it. */
export function recordAt(text: string, start: number, syntax: Syntax, hasMore: boolean): FileRecord | undefined {
  const end = endOfLine(text, start);
  const line = text.slice(start, end);
  const record =
    syntax.quote && line.includes(syntax.quote)
      ? quotedRecord(text, start, end, syntax)
      : { fields: line.split(syntax.delimiter), end };
  const lookedUntil = 'lookedUntil' in record ? record.lookedUntil : record.end;
  // A CR at the very end may be half of a CRLF.
  return hasMore && lookedUntil >= text.length - 1 ? undefined : record;
}

/** Blanks around a quoted field are no part of it. A quote inside an unquoted field is an ordinary character. */
function quotedRecord(
  text: string,
  start: number,
  firstEnd: number,
  { delimiter, quote }: Syntax,
): FileRecord & { lookedUntil: number } {
  const fields: string[] = [];
  const quoted: boolean[] = [];
  const skipBlanks = (from: number): number => {
    while (text[from] === ' ' && delimiter !== ' ') from++;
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
      let closing = text.indexOf(quote, opening + 1);
      while (closing >= 0 && text[closing + 1] === quote) closing = text.indexOf(quote, closing + 2);
      if (closing < 0) return faulty('opens a quote that is never closed', text.length);
      at = skipBlanks(closing + 1);
      if (closing > end) end = endOfLine(text, closing);
      if (at < end && !text.startsWith(delimiter, at)) {
        return faulty(
          `has text after its closing quote. A quote inside quotes is written twice, as ${quote}${quote}`,
          end,
        );
      }
      fields.push(text.slice(opening + 1, closing).replaceAll(quote + quote, quote));
      quoted.push(true);
    } else {
      const from = at;
      while (at < end && !text.startsWith(delimiter, at)) at++;
      fields.push(text.slice(from, at));
      quoted.push(false);
    }
    if (at >= end) return { fields, quoted, end, lookedUntil: end };
  }
}

/** An empty line, or one of nothing but separators and blanks. */
export function isBlank({ fields, quoted, problem }: FileRecord): boolean {
  return !problem && !quoted && fields.every((field) => /^[ \t]*$/.test(field));
}
