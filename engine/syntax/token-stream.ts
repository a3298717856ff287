import type { Report } from './diagnostics';
import type { Span } from './place';
import { tokenize, type Token } from './tokens';
import { spanFinder, type SpanFinder } from './yaml-offsets';
import type { YamlText } from './yaml-tree';

export const MAX_NESTING = 100;

const TO_CHOOSE = ' To choose, write ifthenelse(condition, a, b) or decode(condition, a, …, default).';
/** Those of SQL and of DataStage. */
const HABITS = new Map([
  ['distinct', ' To count different values, write count_distinct(x).'],
  ['as', " To convert, write cast(x, 'type')."],
  ['case', TO_CHOOSE],
  ['if', TO_CHOOSE],
  [':', ' To join texts, write a || b.'],
  ['[', ' For a part of a text, write substr(text, start, length).'],
  ['@', ' Rows are numbered by gen_row_num(), and a variable starts with $.'],
]);

/** Unwinds the parser to the nearest point where it can go on. It never leaves this folder. */
class ParseFailure extends Error {}

/** The tokens of one YAML scalar, with the parsers' shared way of reporting and recovering. */
export class TokenStream {
  readonly spanOf: SpanFinder;
  private readonly tokens: Token[];
  /** Each token as `sees` compares it. */
  private readonly words: string[];
  private readonly end: Token;
  private at = 0;
  private depth = 0;

  constructor(
    private readonly node: YamlText,
    private readonly report: Report,
  ) {
    this.spanOf = spanFinder(node);
    const all = tokenize(node.value, this.spanOf);
    this.tokens = all.filter(({ kind }) => kind !== 'comment');
    this.words = this.tokens.map(({ kind, text }, at) =>
      kind === 'word' && this.tokens[at + 1]?.text === '.' ? '' : text.toLowerCase(),
    );
    for (const { span } of all.filter(({ kind }) => kind === 'comment')) {
      if (!/\n\s*[^\s#]/.test(node.source.slice(span.start - node.span.start, span.end - node.span.start))) continue;
      report(
        'yaml-quoting',
        span,
        'YAML joins these lines, so the comment takes in the next. Write a block after `|`.',
      );
    }
    this.end = { kind: 'end', text: '', offset: node.value.length, span: this.tokens.at(-1)?.span ?? node.span };
  }

  get next(): Token {
    return this.tokens[this.at] ?? this.end;
  }

  get finished(): boolean {
    return this.at >= this.tokens.length;
  }

  /** How many tokens have been taken. */
  get taken(): number {
    return this.at;
  }

  /** Goes back to take the tokens again. */
  rewind(taken: number): void {
    this.at = taken;
  }

  take(): Token {
    return this.tokens[this.at++] ?? this.end;
  }

  /** From the given span to the last token taken. */
  since(start: Span): Span {
    return { start: start.start, end: (this.tokens[this.at - 1] ?? this.end).span.end };
  }

  /** Whether this keyword or symbol comes next. A word before a dot is a step's name, even `In` or `End`. */
  sees(text: string): boolean {
    return this.words[this.at] === text;
  }

  accept(text: string): boolean {
    const found = this.sees(text);
    if (found) this.at++;
    return found;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  unexpected(wanted: string): never {
    const { kind, text, span } = this.next;
    if (this.node.commented && this.node.style === 'plain' && (kind === 'end' || kind === 'unclosed')) {
      this.fail(span, "YAML reads ' #' as the start of a comment. Put the value in double quotes.", 'yaml-quoting');
    }
    if (kind === 'unclosed') this.fail(span, `The quote is never closed. End the text with ${text.charAt(0)}.`);
    const lostQuotes = this.node.style === 'single' ? ` YAML removes the outer quotes: a text is "'like this'".` : '';
    const before = this.tokens[this.at - 1];
    const isDoubled = text === '=' && before?.text === '=';
    // In a script, `if` begins a statement, and wants its bracket.
    const isAfterWord = before?.kind === 'word' && wanted !== "'('";
    const advice =
      (isDoubled ? " To compare, write a single '='." : undefined) ??
      (isAfterWord ? HABITS.get(before.text.toLowerCase()) : undefined) ??
      (kind === 'word' && text.toLowerCase() === 'if' ? undefined : HABITS.get(text.toLowerCase())) ??
      lostQuotes;
    this.fail(span, `Expected ${wanted}, but found ${kind === 'end' ? 'nothing more' : `'${text}'`}.${advice}`);
  }

  fail(span: Span, message: string, code: 'syntax' | 'yaml-quoting' | 'too-large' = 'syntax'): never {
    this.report(code, span, message);
    if (code === 'too-large') this.at = this.tokens.length;
    throw new ParseFailure();
  }

  /** Gives undefined where `parse` fails. The failure has been reported by then. */
  attempt<T>(parse: () => T): T | undefined {
    const depth = this.depth;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof ParseFailure)) throw error;
      this.depth = depth;
      return undefined;
    }
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) {
      this.fail(this.next.span, `This nests more than ${MAX_NESTING} levels deep. Split it up.`, 'too-large');
    }
    const result = parse();
    this.depth--;
    return result;
  }
}
