/** What a name has to look like. `*` is any text, `<word>` one word of letters and digits, and `(a|b)` a choice. */
export interface NamePattern {
  readonly text: string;
  readonly regex: RegExp;
}

const PIECE = /\*+|<\w+>|\([^()*<>]+\)|[^()*<>|]/gu;
const MOST_GAPS = 8;

/** Undefined where the text is none. */
export function namePattern(text: string): NamePattern | undefined {
  const pieces = text.match(PIECE) ?? [];
  // Gaps that may trade their letters would make matching slow.
  if (text === '' || pieces.join('') !== text || /[*>][*<]/.test(text) || text.split(/[*<]/).length > MOST_GAPS)
    return undefined;
  const escaped = (plain: string): string => plain.replace(/[$+.?[\\\]^{}]/g, '\\$&');
  const source = pieces.map((piece) =>
    piece === '*' ? '.*' : piece.startsWith('<') ? '[\\p{L}\\p{N}]+' : escaped(piece),
  );
  return { text, regex: new RegExp(`^${source.join('')}$`, 'u') };
}

/** The names that fit, and that differ from this one only in what stands before and after it. */
export function fittingNames(name: string, { text, regex }: NamePattern): string[] {
  const spellings = (part: string): string[] => {
    const [choice, options = ''] = /\(([^)]*)\)/.exec(part) ?? [];
    return choice
      ? options
          .split('|')
          .flatMap((each) => spellings(part.replace(choice, () => each)))
          .slice(0, 5)
      : [part];
  };
  const [heads, tails] = [/^[^*<]*/, /[^*>]*$/].map((end) => spellings(end.exec(text)?.[0] ?? '')) as [
    string[],
    string[],
  ];
  const names = heads.flatMap((head) => {
    const own = name.toLowerCase().startsWith(head.toLowerCase())
      ? name.slice(head.length)
      : name.replace(/^\$+([glp]_)?/i, '');
    return tails.map(
      (tail) =>
        head + (tail && own.toLowerCase().endsWith(tail.toLowerCase()) ? own.slice(0, -tail.length) : own) + tail,
    );
  });
  return names.filter((each) => regex.test(each));
}
