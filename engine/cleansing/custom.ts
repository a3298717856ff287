import type { Parser, Recipe } from './fields';
import { piecesOf, Vocabulary } from './vocabulary';
import { joined } from './words';

/** From left to right, the longest phrase of any category. A second form of one category is not understood. */
export function customParser({ categories }: Recipe): Parser {
  const vocabularies = categories.map(({ name, forms }) => ({ name, words: new Vocabulary(forms) }));
  return (text) => {
    const pieces = piecesOf(text);
    const words = pieces.map(([piece]) => piece);
    const parts = new Map<string, string>();
    const rest: string[] = [];
    let [standard, end] = ['', 0];
    for (let at = 0; at < pieces.length; at++) {
      const [found] = vocabularies
        .flatMap(({ name, words: own }) => {
          const phrase = own.atStart(words.slice(at));
          return phrase ? [{ ...phrase, name }] : [];
        })
        .sort((a, b) => b.length - a.length);
      if (!found) continue;
      const [first, last] = [pieces[at], pieces[(at += found.length - 1)]];
      if (!first || !last || (parts.get(found.name) ?? found.standard) !== found.standard) continue;
      parts.set(found.name, found.standard);
      rest.push(text.slice(end, first.index));
      standard += text.slice(end, first.index) + found.standard;
      end = last.index + last[0].length;
    }
    if (parts.size === 0) return 'invalid';
    const others = [...rest, text.slice(end)].map((part) => part.replace(/^[\s,;/()-]+|[\s,;/()-]+$/g, ''));
    return { parts: Object.fromEntries(parts), standard: standard + text.slice(end), rest: joined(others) };
  };
}
