import type { Parser, Recipe } from './fields';
import { Vocabulary, type Found } from './vocabulary';
import { capitalised, isOneCase, joined, needsCasing, wordsOf } from './words';

const PREFIXES =
  'Mr.|Mister; Mrs.; Ms.; Miss; Mx.; Dr.|Doctor|Doktor; Prof.|Professor; Rev.|Reverend; Hon.; Sir; Dame; Capt.|Captain; ' +
  'Herr|Herrn; Frau; Dr. med.; Dr.-Ing.; Dipl.-Ing.; Monsieur; Madame|Mme; Mademoiselle|Mlle; Señor; Señora|Sra; Dott.; Ing.';
const SUFFIXES = 'Jr.|Junior|Jnr; Sr.|Senior|Snr; II; III; IV; PhD|Ph D; MD; DDS; Esq.|Esquire; MBA; CPA; MSc; BSc';
const PARTICLES =
  'van; van de; van den; van der; van het; von; von dem; von der; von und zu; vom; zu; zum; zur; de; de la; de las; de los; del; ' +
  'della; den; der; des; di; da; das; do; dos; du; la; le; ten; ter; al; el; bin; bint; ibn';

const ASIDES = /\([^()]*\)|"[^"]*"|“[^”]*”/g;
const NAME_WORD = /^(?=.*\p{L})(?:[\p{L}\p{M}'’´`.·-]|\p{Join_Control})+$/u;
const INITIALS = /^\p{L}(?:\.\p{L})*\.?$/u;
const POSITION =
  /^(director|manager|president|owner|founder|chair(man|woman)?|partner|geschäftsführer(in)?|inhaber(in)?)$/i;
const TWO_PEOPLE = /\s(&|and|und|et)\s|^[^\s,]+ (en|y) [^,]+$/i;
const FAMILY_FIRST = /^[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}ー ]+$/u;

export function personParser({ categories }: Recipe): Parser {
  const prefixes = Vocabulary.of('person_prefix', PREFIXES, categories);
  const suffixes = Vocabulary.of('person_suffix', SUFFIXES, categories);
  const particles = Vocabulary.of('person_particle', PARTICLES, categories);
  // M.S. and J.R. are initials, but M.D. is a degree.
  const prefixOf = (words: readonly string[], spared = 0): Found | undefined =>
    /^\p{L}\.\p{L}/u.test(words[0] ?? '') ? undefined : prefixes.atStart(words, spared);
  const suffixOf = (words: readonly string[], spared = 0): Found | undefined =>
    /^[JS]\.R\.?$|^I\./i.test(words.at(-1) ?? '') ? undefined : suffixes.atEnd(words, spared);
  const isWholeName = (words: readonly string[]): boolean => words.length > 1 && !particles.atStart(words, 1);

  const split = (words: string[], hasPrefix: boolean): [given: string[], family: string[]] | undefined => {
    if (FAMILY_FIRST.test(words.join(' ')) && words.length > 1) return [words.slice(1), words.slice(0, 1)];
    const startsFamily = (at: number): boolean => particles.atStart(words.slice(at), 1) !== undefined;
    // Van and Al are given names too, but not after a title, or before a second particle.
    const isSmall = /^\p{Ll}/u.test(words[0] ?? '') && !isOneCase(words.join(' '));
    const isAllFamily =
      words.length === 1 || (startsFamily(0) && (isSmall || (particles.atStart(words, 1)?.length ?? 0) > 1));
    if (isAllFamily) return hasPrefix || words.length > 1 ? [[], words] : undefined;
    const at = words.findIndex((_, each) => each > 0 && startsFamily(each));
    return [words.slice(0, at), words.slice(at)];
  };

  return (text) => {
    const rest: string[] = [...(text.match(ASIDES) ?? [])];
    if (TWO_PEOPLE.test(text.replace(/von und zu/i, ''))) return 'ambiguous';
    const lists = text
      .replace(ASIDES, ' ')
      .split(',')
      .map((part) => wordsOf(part).filter((word) => NAME_WORD.test(word) || !rest.push(word)))
      .filter((words) => words.length > 0);
    const suffix: string[] = [];
    for (let last = lists.at(-1); lists.length > 1 && last; last = lists.at(-1)) {
      if (taken([...last], 'end', suffixOf).left > 0) break;
      suffix.unshift(...taken(lists.pop() ?? [], 'end', suffixOf).found);
    }
    const [first, ...more] = lists;
    if (!first) return 'invalid';
    const prefix = taken(first, 'start', (words) => prefixOf(words, 1)).found;
    const second = isWholeName(first) && isAside(more[0] ?? [], first) ? undefined : more.shift();
    rest.push(...more.map((words) => words.join(' ')));
    if (second) prefix.push(...taken(second, 'start', prefixOf).found);
    const spared = second || prefix.length > 0 ? 1 : 2;
    for (const own of [second ?? [], first])
      suffix.unshift(...taken(own, 'end', (words) => suffixOf(words, spared)).found);

    const trailing = second?.splice(second.length - (particles.atEnd(second, 1)?.length ?? 0)) ?? [];
    if (isWholeName(first) && (second?.filter((word) => !INITIALS.test(word)).length ?? 0) > 1) return 'ambiguous';
    const [given, family] = second ? [second, [...trailing, ...first]] : (split(first, prefix.length > 0) ?? []);
    if (!given || !family) return 'ambiguous';
    const isRecased = needsCasing([...given, ...family].join(' '));
    const cased = (words: readonly string[]): string => (isRecased ? capitalised(words.join(' ')) : words.join(' '));
    const particle = isRecased ? particles.atStart(family, 1) : undefined;
    const parts = {
      prefix: joined(prefix),
      given: cased(given.slice(0, 1)),
      middle: cased(given.slice(1)),
      family: joined([particle?.standard, cased(family.slice(particle?.length))]),
      suffix: joined(suffix),
    };
    const names = [parts.given, parts.middle];
    const ordered = FAMILY_FIRST.test(parts.family) ? [parts.family, ...names] : [...names, parts.family];
    return { parts, standard: joined([parts.prefix, ...ordered, parts.suffix]), rest: joined(rest) };
  };
}

/** What follows a whole name after a comma, and is no given name: a position, or letters such as CEO. */
function isAside(words: readonly string[], name: readonly string[]): boolean {
  const text = words.join(' ');
  return POSITION.test(words.at(-1) ?? '') || (/^(\p{Lu}\.?){2,}$/u.test(text) && !isOneCase(name.join(' ')));
}

/** Takes phrases off one end of the words for as long as there are any. */
function taken(
  words: string[],
  end: 'start' | 'end',
  find: (words: readonly string[]) => Found | undefined,
): { found: string[]; left: number } {
  const found: string[] = [];
  for (let next = find(words); next; next = find(words)) {
    words.splice(end === 'start' ? 0 : -next.length, next.length);
    found.splice(end === 'start' ? found.length : 0, 0, next.standard);
  }
  return { found, left: words.length };
}
