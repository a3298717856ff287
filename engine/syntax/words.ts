const WORD = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`;
const ASCII_WORD = String.raw`[A-Za-z_]\w*`;

/**
 * Gives the patterns for a text, made from those of a word and of a variable's name. Each that knows all letters takes
 * a millisecond to compile, so texts in ASCII get their own.
 */
export function withWords<T>(make: (word: string, variable: string) => T): (text: string) => T {
  const made = new Map<string, T>();
  return (text) => {
    const word = /[^\0-\x7f]/.test(text) ? WORD : ASCII_WORD;
    const patterns = made.get(word) ?? make(word, String.raw`\$\$?${word}`);
    made.set(word, patterns);
    return patterns;
  };
}

const wholeWord = withWords((word) => new RegExp(`^${word}$`, 'u'));
const variables = withWords((_, variable) => new RegExp(variable, 'gu'));

export function isWord(text: string): boolean {
  return wholeWord(text).test(text);
}

export function isVariableName(text: string): boolean {
  return text.startsWith('$') && isWord(text.replace(/^\$\$?/, ''));
}

export function variableNamesIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(variables(text))];
}
