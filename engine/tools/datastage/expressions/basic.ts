import { isNumber, VARCHAR } from '../../../algebra/types';
import type { Surroundings } from './translations';
import { all, asNumber, asText, call, choose, compare, constant, number, type Term } from './terms';

// Server jobs and sequences are in BASIC, where a text that looks like a number is one.

function mayBeNumber({ type, value }: Term): boolean {
  return isNumber(type) || (type.kind === 'varchar' && (value === undefined || /^[-+]?(\d+\.?\d*|\.\d+)$/.test(value)));
}

export function basicComparison(sign: string, a: Term, b: Term, { helper }: Surroundings): Term {
  const isOpen = [a, b].every(mayBeNumber) && [a, b].some(({ type }) => type.kind === 'varchar');
  if (isOpen) return compare(sign, helper('ds_compare', asText(a), asText(b)), number(0));
  return [a, b].some(({ type }) => isNumber(type)) && [a, b].some(({ type }) => type.kind === 'varchar')
    ? compare(sign, asText(a), asText(b))
    : compare(sign, a, b);
}

export function basicCondition(text: Term, around: Surroundings): Term {
  return all('and', [compare('!=', text, constant('')), basicComparison('!=', text, number(0), around)]);
}

/** The empty text is 0. */
export function basicNumber(term: Term): Term {
  if (term.type.kind !== 'varchar' || term.value) return asNumber(term);
  return term.value === '' ? number(0) : asNumber(choose(compare('=', term, constant('')), constant('0'), term));
}

export function withoutTrailingZeros(value: Term): Term {
  return call('regex_replace', VARCHAR, asText(value), constant('(\\.\\d*[1-9])0+$|\\.0+$'), constant('$1'));
}
