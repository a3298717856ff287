import { isDeepStrictEqual } from 'node:util';
import { MOST_LEVELS, TOO_DEEP } from '../files/faults';

/** A number as it is written. */
export class Digits {
  constructor(readonly text: string) {}
}

export type Json = string | boolean | null | Digits | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

export class BadJson extends Error {
  constructor(
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

const QUOTE_OR_BRACKET = /["[\]{}]/g;
const BARE_VALUE = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
const PLAIN_STRING = /"[ !#-[\]-\uFFFF]*"/y;

/** Where the object, list or string ends that the text starts with, or -1 if the text ends first. */
export function endOfValue(text: string): number {
  for (let [at, depth] = [0, 0]; (at = endOfMatch(QUOTE_OR_BRACKET, text, at)) >= 0;) {
    const last = text[at - 1];
    if (last === '"') at = endOfString(text, at);
    else depth += last === '{' || last === '[' ? 1 : -1;
    if (depth > MOST_LEVELS) throw new BadJson(TOO_DEEP.slice(0, -1), at);
    if (depth <= 0 || at < 0) return at;
  }
  return -1;
}

/** A regular expression would overflow its stack at millions of escapes. */
function endOfString(text: string, start: number): number {
  for (let at = start; (at = text.indexOf('"', at)) >= 0; at++) {
    let before = at;
    while (text[before - 1] === '\\') before--;
    if ((at - before) % 2 === 0) return at + 1;
  }
  return -1;
}

function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** It keeps every digit, and refuses a key that has two values. `lossless-json` drops `__proto__`, and takes 32 bytes for a character. */
export function parseJson(text: string): Json {
  const parser = new Parser(text);
  const value = parser.value(1);
  if (parser.peek() !== '') throw parser.unexpected('the end');
  return value;
}

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Json {
    const first = this.peek();
    if (first === '"') return this.string();
    if (first !== '[' && first !== '{') return this.bareValue();
    this.at++;
    if (depth > MOST_LEVELS) throw new BadJson(TOO_DEEP.slice(0, -1), this.at);
    return first === '[' ? this.list(depth) : this.object(depth);
  }

  /** The next character that is not blank, or '' at the end. */
  peek(): string {
    for (; ; this.at++) {
      const next = this.text.charAt(this.at);
      if (next !== ' ' && next !== '\n' && next !== '\r' && next !== '\t') return next;
    }
  }

  unexpected(wanted: string): BadJson {
    return this.bad(`${wanted} has to stand here, and not ${this.peek() || 'the end'}`);
  }

  private list(depth: number): Json[] {
    const items: Json[] = [];
    if (this.takes(']')) return items;
    do items.push(this.value(depth + 1));
    while (this.takes(','));
    if (!this.takes(']')) throw this.unexpected(', or ]');
    return items;
  }

  private object(depth: number): JsonObject {
    const object: Record<string, Json> = {};
    if (this.takes('}')) return object;
    do {
      if (this.peek() !== '"') throw this.unexpected('a key in double quotes');
      const [start, key] = [this.at, this.string()];
      if (!this.takes(':')) throw this.unexpected(':');
      const value = this.value(depth + 1);
      if (Object.hasOwn(object, key) && !isDeepStrictEqual(object[key], value))
        throw this.bad(`Duplicate key '${key.slice(0, 80)}'`, start);
      if (key === '__proto__') Object.defineProperty(object, key, { value, enumerable: true, configurable: true });
      else object[key] = value;
    } while (this.takes(','));
    if (!this.takes('}')) throw this.unexpected(', or }');
    return object;
  }

  private string(): string {
    const { text, at: start } = this;
    if ((this.at = endOfMatch(PLAIN_STRING, text, start)) >= 0) return text.slice(start + 1, this.at - 1);
    if ((this.at = endOfString(text, start + 1)) < 0) throw this.bad('a text lacks its closing quote', start);
    try {
      return JSON.parse(text.slice(start, this.at)) as string;
    } catch {
      throw this.bad('a text has a line end, another control character or a backslash that is not escaped', start);
    }
  }

  private bareValue(): Json {
    const end = endOfMatch(BARE_VALUE, this.text, this.at);
    if (end < 0) throw this.unexpected('a value');
    const word = this.text.slice(this.at, (this.at = end));
    return word === 'null' ? null : word === 'true' || word === 'false' ? word === 'true' : new Digits(word);
  }

  private takes(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private bad(problem: string, offset = this.at): BadJson {
    return new BadJson(`This is no JSON: ${problem}`, offset);
  }
}
