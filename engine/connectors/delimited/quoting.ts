import type { Format } from '../../algebra/storage';

/** A field as it has to be written to be read back the same. */
export function quotedIfNeeded(
  value: string,
  { delimiter, quote, nullText }: Pick<Format, 'delimiter' | 'quote' | 'nullText'>,
): string {
  const isNeeded =
    value === nullText || value.includes(delimiter) || value.includes(quote) || /[\r\n]|^[ \t]*$|^\uFEFF/.test(value);
  return isNeeded ? quote + value.replaceAll(quote, quote + quote) + quote : value;
}
