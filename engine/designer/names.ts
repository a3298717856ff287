export function stemOf(path: string): string {
  return path.replace(/.*[\\/]/, '').replace(/\.[^.]*$/, '');
}

/** A name that an expression can write without quotes. */
export function nameFrom(text: string): string {
  const words = text.match(/[\p{L}\p{N}]+/gu)?.join('_') ?? 'Rows';
  return titleOf(/^\d/.test(words) ? `Rows_${words}` : words);
}

export function titleOf(name: string): string {
  return name.replace(/(?<=^|_)(cdc(?=_)|\p{Ll})/gu, (letter) => letter.toUpperCase());
}

export function pluralOf(kind: string): string {
  return `${kind.replace(/y$/, 'ie')}s`;
}
