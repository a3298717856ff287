import { sameName, suggestion } from '../../syntax/names';
import { CUT_OFF, fault, MOST_LEVELS, MOST_ROW_CHARACTERS, TOO_DEEP, tooLong } from '../files/faults';
import { countLineEnds } from '../files/lines';
import type { TextReader } from '../files/text-reader';
import { BadJson, endOfValue, parseJson, type Json } from './parse';

export type JsonVisitor = (value: Json, line: number, text: string) => void;

/** It yields whenever it needs more of the text. */
type Walk<T = void> = Generator<undefined, T>;

/** Visits the values at the format's path one by one, so that a document of any size can be read. */
export async function walkJson(reader: TextReader, isWanted: () => boolean, visit: JsonVisitor): Promise<void> {
  const walk = new Walker(reader, visit).documents();
  while (isWanted() && !walk.next().done) await reader.fill();
}

class Walker {
  /** For each level of the path that has been reached, some of the keys that it has. */
  private readonly keys: Set<string>[] = [];
  private isFound = false;

  constructor(
    private readonly reader: TextReader,
    private readonly visit: JsonVisitor,
  ) {}

  *documents(): Walk {
    const { file, format } = this.reader;
    if ((yield* this.peek()) === '') throw fault(file, 1, 'The file is empty. One without rows would have [].');
    while ((yield* this.peek()) !== '') yield* this.within(0, 0);
    if (this.isFound) return;
    const wanted = format.path[Math.max(0, this.keys.length - 1)] ?? '';
    throw fault(
      file,
      undefined,
      `It has no '${wanted}', which 'path' names.${suggestion(wanted, this.keys.at(-1) ?? [])}`,
    );
  }

  /** Goes through a value that `level` keys of the path lead to. Off the path, `level` is NaN. */
  private *within(level: number, depth: number): Walk {
    const { reader } = this;
    const { path } = reader.format;
    const first = yield* this.peek();
    if (depth > MOST_LEVELS) throw fault(reader.file, reader.line, TOO_DEEP);
    // An empty list on the way has no rows. A null there is how a service says that it has failed.
    this.isFound ||= level === path.length || (level >= 0 && /^\[\s*\]/.test(reader.text));
    if (first === '[')
      return yield* this.members(']', () => (level === path.length ? this.row() : this.within(level, depth + 1)));
    if (level === path.length && first !== 'n') return yield* this.row();
    if (first === '{') return yield* this.members('}', () => this.entry(level, depth + 1));
    yield* this.value();
  }

  private *entry(level: number, depth: number): Walk {
    if ((yield* this.peek()) !== '"') yield* this.expect('"');
    const [key] = (yield* this.value()) as [string, string];
    yield* this.expect(':');
    const keys = level >= 0 ? (this.keys[level] ??= new Set()) : undefined;
    if (keys && keys.size < 100) keys.add(key);
    yield* this.within(keys && sameName(key, this.reader.format.path[level] ?? '') ? level + 1 : NaN, depth);
  }

  private *members(closing: string, member: () => Walk): Walk {
    this.reader.advance(1);
    if ((yield* this.peek()) === closing) this.reader.advance(1);
    else
      do yield* member();
      while ((yield* this.expect(`,${closing}`)) === ',');
  }

  private *row(): Walk {
    yield* this.peek();
    const { line } = this.reader;
    const [value, text] = yield* this.value();
    this.visit(value, line, text);
  }

  private *value(): Walk<[Json, string]> {
    const { reader } = this;
    try {
      let end: number;
      for (; (end = /^["[{]/.test(reader.text) ? endOfValue(reader.text) : reader.text.search(/[\s,\]}]/)) < 0; yield) {
        if (reader.text.length > MOST_ROW_CHARACTERS) throw tooLong(reader.file, reader.line);
        if (!reader.hasMore) throw this.unexpected();
      }
      if (end > MOST_ROW_CHARACTERS) throw tooLong(reader.file, reader.line);
      const value = parseJson(reader.text.slice(0, Math.max(1, end)));
      return [value, reader.advance(end)];
    } catch (error) {
      if (!(error instanceof BadJson)) throw error;
      throw fault(reader.file, reader.line + countLineEnds(reader.text.slice(0, error.offset)), `${error.message}.`);
    }
  }

  private *expect(characters: string): Walk<string> {
    const found = yield* this.peek();
    if (found === '' || !characters.includes(found))
      throw this.unexpected(found && `${[...characters].join(' or ')} has to stand here, and not ${found}`);
    return this.reader.advance(1);
  }

  private unexpected(problem = ''): Error {
    const { file, line, text } = this.reader;
    const isStarted = problem === '' && /^($|["[{\d\-tfn])/.test(text);
    return fault(
      file,
      line,
      isStarted ? `The file ends inside a value. ${CUT_OFF}` : `This is no JSON${problem && `: ${problem}`}.`,
    );
  }

  /** The next character that is not blank, or '' at the end. */
  private *peek(): Walk<string> {
    const { reader } = this;
    for (; ; yield) {
      const at = reader.text.search(/[^ \t\r\n]/);
      // A CR at the very end may be half of a CRLF.
      reader.advance(at < 0 ? Math.max(0, reader.text.length - 1) : at);
      if (at >= 0 || !reader.hasMore) return at < 0 ? '' : reader.text.charAt(0);
    }
  }
}
