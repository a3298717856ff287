export function wordsOf(text: string): string[] {
  return text.split(' ').filter(Boolean);
}

export function joined(words: readonly (string | undefined)[], between = ' '): string {
  return words.filter(Boolean).join(between);
}

/** Whether its letter case says nothing. Any other is the writer's own, and stays. */
export function isOneCase(text: string): boolean {
  return text === text.toUpperCase() || text === text.toLowerCase();
}

/** Georgian has no capitals for this, and in Turkish it cannot be told whether a capital I has a dot when it is small. */
export function needsCasing(text: string): boolean {
  return isOneCase(text) && !/\p{sc=Georgian}|İ/u.test(text) && !(/[ŞĞ]/u.test(text) && text.includes('I'));
}

export function capitalised(text: string): string {
  return text
    .toLowerCase()
    .replace(/(?<=^|[\s.-]|(?:^|[\s-])(?:mc|[odl]['’]))\p{Ll}/gu, (letter) => letter.toUpperCase());
}
