import { refuse } from '../findings';

export type Node =
  | { readonly kind: 'number' | 'text' | 'name'; readonly text: string }
  /** A function, or an operator in lower case: `if`, `[]` for a substring, `neg`. */
  | { readonly kind: 'call' | 'operator'; readonly text: string; readonly args: readonly Node[] };

/** In BASIC, AND and OR bind alike. In a Filter stage AND binds tighter. Of a parallel Transformer, IBM's manuals say both. */
export type Dialect = 'basic' | 'filter' | 'parallel';

const TOKEN =
  /\s*(?:(\d+\.?\d*(?:e[-+]?\d+)?|\.\d+)|("[^"]*"|'[^']*')|([@$\p{L}_][\p{L}\d_$.]*)|(<>|><|<=|>=|=<|=>|!=|==|\*\*|\S))/iuy;
const COMPARISONS = new Map(
  Object.entries({
    '=': '= == eq',
    '!=': '<> >< != # ne',
    '<': '< lt',
    '>': '> gt',
    '<=': '<= =< le',
    '>=': '>= => ge',
    like: 'like',
    matches: 'matches match',
  }).flatMap(([own, spellings]) => spellings.split(' ').map((each) => [each, own] as const)),
);
const LEVELS: readonly (readonly string[])[] = [
  [':', 'cat'],
  ['+', '-'],
  ['*', '/'],
  ['^', '**'],
];
const [MOST_DEPTH, MOST_TOKENS] = [40, 3000];

export function parse(text: string, dialect: Dialect): Node {
  return new Parser(text, dialect).whole();
}

class Parser {
  private readonly tokens: { readonly kind: 'number' | 'text' | 'name' | 'sign'; readonly text: string }[] = [];
  private at = 0;
  private depth = 0;

  constructor(
    text: string,
    private readonly dialect: Dialect,
  ) {
    const source = text.trim();
    TOKEN.lastIndex = 0;
    for (let found = TOKEN.exec(source); found; found = TOKEN.exec(source)) {
      const [, number, quoted, name, sign = ''] = found;
      this.tokens.push(
        number
          ? { kind: 'number', text: number }
          : quoted
            ? { kind: 'text', text: quoted.slice(1, -1) }
            : name
              ? { kind: 'name', text: name }
              : { kind: 'sign', text: sign },
      );
      if (this.tokens.length > MOST_TOKENS) refuse('It is too long.');
    }
  }

  whole(): Node {
    const node = this.expression();
    return this.at < this.tokens.length ? this.unexpected() : node;
  }

  private expression(): Node {
    if (++this.depth > MOST_DEPTH) refuse('It is nested too deep.');
    let [node, last] = [this.conjunction(), ''];
    for (let word = this.take('and', '&', 'or', '!'); word; word = this.take('and', '&', 'or', '!')) {
      const name = word === 'and' || word === '&' ? 'and' : 'or';
      if (last === 'or' && name === 'and' && this.dialect === 'parallel')
        refuse('An AND follows an OR without brackets. Say which is meant to bind tighter.');
      [node, last] = [operator(name, node, this.conjunction()), name];
    }
    this.depth--;
    return node;
  }

  private conjunction(): Node {
    let node = this.comparison();
    while (this.dialect === 'filter' && this.take('and')) node = operator('and', node, this.comparison());
    return node;
  }

  private comparison(): Node {
    if (this.dialect === 'filter' && this.take('not')) return operator('not', this.comparison());
    const left = this.level(0);
    if (this.take('is')) {
      const [isNot, test] = [this.take('not'), operator('is null', left)];
      this.expect('null');
      return isNot ? operator('not', test) : test;
    }
    if (this.take('between')) {
      const low = this.level(0);
      this.expect('and');
      return operator('and', operator('>=', left, low), operator('<=', left, this.level(0)));
    }
    const sign = this.take(...COMPARISONS.keys());
    return sign ? operator(COMPARISONS.get(sign) ?? '', left, this.level(0)) : left;
  }

  private level(rank: number): Node {
    const signs = LEVELS[rank];
    if (!signs) return this.postfix();
    if (signs.includes('^') && this.take('-')) return operator('neg', this.level(rank));
    let node = this.level(rank + 1);
    for (let sign = this.take(...signs); sign; sign = this.take(...signs))
      node = operator(rank === 0 ? ':' : sign === '**' ? '^' : sign, node, this.level(rank + 1));
    return node;
  }

  private postfix(): Node {
    let node = this.primary();
    while (this.take('[')) node = operator('[]', node, ...this.list(']'));
    return node;
  }

  private primary(): Node {
    if (this.take('if')) return this.choice();
    if (this.take('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    const token = this.tokens[this.at];
    if (!token || token.kind === 'sign') return this.unexpected();
    this.at++;
    return token.kind === 'name' && this.take('(')
      ? { kind: 'call', text: token.text, args: this.list(')') }
      : { kind: token.kind, text: token.text };
  }

  /** A chain of Else If is one choice, however long. */
  private choice(): Node {
    const args: Node[] = [];
    do {
      args.push(this.expression());
      this.expect('then');
      args.push(this.expression());
      this.expect('else');
    } while (this.take('if'));
    return operator('if', ...args, this.expression());
  }

  private list(end: string): Node[] {
    const items: Node[] = [];
    if (this.take(end)) return items;
    do items.push(this.expression());
    while (this.take(','));
    this.expect(end);
    return items;
  }

  private take(...words: string[]): string | undefined {
    const token = this.tokens[this.at];
    const word = token && token.kind !== 'text' ? token.text.toLowerCase() : '';
    return words.includes(word) ? (this.at++, word) : undefined;
  }

  private expect(word: string): void {
    if (!this.take(word)) this.unexpected(word);
  }

  private unexpected(wanted?: string): never {
    const found = this.tokens[this.at];
    return refuse(
      `It cannot be read ${found ? `at '${found.text}'` : 'to its end'}${wanted ? `, where '${wanted}' was expected` : ''}.`,
    );
  }
}

function operator(text: string, ...args: Node[]): Node {
  return { kind: 'operator', text, args };
}
