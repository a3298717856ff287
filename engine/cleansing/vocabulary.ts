export interface Category {
  readonly name: string;
  /** Each is a standard form, and then its variations. */
  readonly forms: readonly (readonly string[])[];
}

export const NUMBER_MARK = '<n>';

/** With its sign, and all its groups of digits, so that no phrase starts inside one. */
const NUMBER = String.raw`(?:(?<![^\s(])[-+\u2212]?[.,]?)?\d+(?:[.,/]\d+| 0\d\d)*`;
const LETTER = String.raw`(?!\p{sc=Han})[\p{L}\p{M}]`;
/** The signs of A+, B- and C++ are part of them. */
const GRADE = String.raw`(?:${LETTER}){1,2}(?:\++|-)(?![\p{L}\p{N}])`;
/** Chinese and Japanese have no blanks, so each of their signs is a piece. */
const PIECE = new RegExp(
  String.raw`${NUMBER_MARK}|${NUMBER}|[&#%]|\p{sc=Han}|${GRADE}|(?:${LETTER}(?:\.|['\u2019](?=\p{L}))?)+`,
  'gu',
);
const IS_NUMBER = new RegExp(`^${NUMBER}$`);

export function piecesOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(PIECE)];
}

/** The same for phrases that differ in letter case, dots and other punctuation. */
export function phraseKey(text: string): string {
  const pieces = text.normalize().toLowerCase().match(PIECE) ?? [];
  return pieces.map((piece) => (IS_NUMBER.test(piece) ? piece : piece.replaceAll('.', ''))).join(' ');
}

export interface Found {
  readonly standard: string;
  /** How many words it has taken. */
  readonly length: number;
}

/** Finds the standard forms of one category. */
export class Vocabulary {
  private readonly standards = new Map<string, string>();
  private readonly mostWords: number;

  /** Of two forms with one variation, the later has it. */
  constructor(forms: Category['forms']) {
    for (const form of forms) for (const phrase of form) this.standards.set(phraseKey(phrase), form[0] ?? '');
    this.mostWords = [...this.standards.keys()].reduce((most, key) => Math.max(most, key.split(' ').length), 0);
  }

  /** The built-in forms are written `Standard|variation|…`, with `; ` between them. A user's go before those. */
  static of(name: string, builtIn: string, categories: readonly Category[]): Vocabulary {
    const own = categories.find((each) => each.name.toLowerCase() === name)?.forms ?? [];
    return new Vocabulary([...builtIn.split('; ').map((form) => form.split('|')), ...own]);
  }

  standardOf(phrase: string): string | undefined {
    const key = phraseKey(phrase);
    const plain = this.standards.get(key);
    if (plain !== undefined || !/\d/.test(key)) return plain;
    const numbers = key.match(new RegExp(NUMBER, 'g')) ?? [];
    const general = this.standards.get(key.replace(new RegExp(NUMBER, 'g'), NUMBER_MARK));
    return general?.replaceAll(NUMBER_MARK, () => numbers.shift() ?? '');
  }

  /** The longest phrase that the words start with, and that leaves at least `spared` of them. */
  atStart(words: readonly string[], spared = 0): Found | undefined {
    return this.longest(words.length - spared, (length) => words.slice(0, length));
  }

  atEnd(words: readonly string[], spared = 0): Found | undefined {
    return this.longest(words.length - spared, (length) => words.slice(-length));
  }

  private longest(most: number, take: (length: number) => readonly string[]): Found | undefined {
    for (let length = Math.min(most, this.mostWords); length > 0; length--) {
      const words = take(length);
      // A word of nothing but punctuation would be swallowed unseen.
      const standard = words.every(phraseKey) ? this.standardOf(words.join(' ')) : undefined;
      if (standard !== undefined) return { standard, length };
    }
    return undefined;
  }
}
