import { distance } from 'fastest-levenshtein';
import { ownWordFor } from './other-words';

/** Names ignore letter case and keep the case that they were declared in. */
export function nameKey(name: string): string {
  return name.toLowerCase();
}

/** The same for `customer_id`, `CustomerID` and `Customer id`. */
export function looseKey(name: string): string {
  return nameKey(name).replace(/[^\p{L}\p{N}]/gu, '');
}

export function sameName(a: string, b: string): boolean {
  return nameKey(a) === nameKey(b);
}

export function findNamed<T extends { readonly name: string }>(items: readonly T[], name: string): T | undefined {
  const key = nameKey(name);
  return items.find((item) => nameKey(item.name) === key);
}

export function namesOf(items: readonly { readonly name: string }[]): string[] {
  return items.map((item) => item.name);
}

/** The candidate that a misspelt name most likely meant, if any is close enough, or that another tool's word stands for. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const own = ownWordFor(looseKey(name));
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = candidate === own ? 0.5 : distance(nameKey(name), nameKey(candidate));
    // Two slips in a short name make another word of it, unless two letters have changed places.
    const isLikely = edits < name.length && (edits < 2 || name.length > 4 || lettersOf(name) === lettersOf(candidate));
    if (edits < bestDistance && isLikely) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

function lettersOf(name: string): string {
  return [...nameKey(name)].sort().join('');
}

const MOST_LISTED = 12;

/** The sentence that follows "there is no such name": the nearest name, or else the choices. */
export function suggestion(name: string, candidates: Iterable<string>): string {
  const choices = [...new Set(candidates)];
  const near = nearest(name, choices);
  if (near !== undefined) return ` Did you mean '${near}'?`;
  if (choices.length === 0) return '';
  const rest = choices.length > MOST_LISTED ? ` and ${choices.length - MOST_LISTED} more` : '';
  return ` Choose from ${choices.slice(0, MOST_LISTED).join(', ')}${rest}.`;
}
