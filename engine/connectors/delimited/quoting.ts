import type { Format } from '../../algebra/storage';

/** The characters that are written with the escape character before them, or with a second quote. */
export function escapable({ delimiter, quote, escape, comment }: Format): string[] {
  return [...new Set(escape + (quote || `${delimiter}${comment.charAt(0)}\r\n`))];
}

/** A field as it has to be written to be read back the same. */
export function fieldText(value: string, format: Format): string {
  const { delimiter, quote, escape, comment, nullText } = format;
  const isSpecial =
    value === nullText ||
    [delimiter, quote, escape].some((special) => special && value.includes(special)) ||
    (delimiter.length > 1 && [value.at(0), value.at(-1)].some((edge) => edge && delimiter.includes(edge))) ||
    (comment !== '' && value.startsWith(comment)) ||
    /[\r\n]|^[ \t]*$|^\uFEFF/.test(value);
  if (!isSpecial) return value;
  return quote + escapable(format).reduce((all, each) => all.split(each).join((escape || quote) + each), value) + quote;
}
