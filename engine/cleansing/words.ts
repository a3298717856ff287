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

export function capitalised(text: string): string {
  const lower = text.toLowerCase().replaceAll('i\u0307', 'i');
  const cased = lower.replace(/(?<=^|[\s.-]|(?:^|[\s-])(?:mc|[odl]['’]))\p{Ll}/gu, (letter) => letter.toUpperCase());
  // A dotted capital I would not come back from its small letter.
  return cased.length === text.length
    ? cased.replace(/I/g, (letter, at: number) => (text[at] === 'İ' ? 'İ' : letter))
    : cased;
}
