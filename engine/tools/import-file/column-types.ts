import { MAX_PRECISION } from '../../algebra/types';
import { trimmed } from '../../connectors/files/fields';
import type { Row } from './sample';
import {
  dateSpellings,
  isDateLike,
  numberSpellings,
  settle,
  TWELVE_HOURS,
  type Spelling,
  type Values,
} from './spellings';
import type { Answers, Proposal } from './types';

/** `NA` is not among them, since it is also Namibia. */
const NULL_TEXTS = ['NULL', '\\N'];
const INT_DIGITS = 9;
const BIGINT_DIGITS = 18;

/** The narrowest types that lose nothing of these rows, with room for larger values. Text has no limit. */
export function typesOf(names: readonly string[], rows: readonly Row[], answers: Answers): Omit<Proposal, 'notes'> {
  const valuesWith = (nullText: string): Values[] =>
    names.map((name, at) => {
      const texts = new Set(rows.map(({ fields }) => trimmed(fields[at] ?? '')));
      return { name, texts: [...texts].filter((text) => text !== '' && text !== nullText) };
    });
  const plain = typed(valuesWith(''), answers);
  const marker = NULL_TEXTS.find((text) =>
    rows.some(({ fields, quoted }) => fields.some((each, at) => each === text && !quoted?.[at])),
  );
  const marked = marker === undefined ? undefined : typed(valuesWith(marker), answers);
  const countOf = ({ columns, questions }: typeof plain): number =>
    questions.length + columns.filter(({ type }) => type !== 'varchar').length;
  // The word counts as NULL only if it stands among numbers or dates.
  return marked && countOf(marked) > countOf(plain)
    ? { ...marked, keys: { ...marked.keys, null_text: marker } }
    : plain;
}

/** For a file whose numbers and dates can only be spelt in the standard way. */
export function typeOfTexts(texts: readonly string[]): string {
  return typed([{ name: '', texts }], { decimal: '.', date: 'text' }).columns[0]?.type ?? 'varchar';
}

function typed(all: readonly Values[], answers: Answers): Omit<Proposal, 'notes'> {
  const columns = all.filter(({ texts }) => texts.length > 0);
  const dated = columns.filter(({ texts }) => texts.every(isDateLike));
  const examples = dated.flatMap(({ texts }) => texts.find((text) => !/^\d{4}/.test(text)) ?? []);
  const isTwelveHours = dated.some(({ texts }) => texts.every((text) => TWELVE_HOURS.test(text)));
  const hasShortYear = ({ answers: { date = '' } }: Spelling): boolean => /(?<!y)yy(?!y)/.test(date);
  const dates = settle(dateSpellings(answers, examples, isTwelveHours), columns, hasShortYear);
  const numbers = settle(numberSpellings(answers), columns);
  const { decimal, thousands } = numbers.chosen?.answers ?? {};
  const { date } = dates.chosen?.answers ?? {};
  return {
    keys: {
      decimal: decimal === '.' ? undefined : decimal,
      thousands,
      date: date === 'text' ? undefined : date,
      time: isTwelveHours ? 'hh12:mi:ss am' : undefined,
    },
    columns: all.map(({ name, texts }) => {
      const [asDates, asNumbers] = [agreed(dates.fitting, texts), agreed(numbers.fitting, texts)];
      const dateType = asDates && (asDates.some((each) => each.includes(' ')) ? 'datetime' : 'date');
      return { name, type: dateType ?? (asNumbers && numberType(asNumbers)) ?? otherType(texts) };
    }),
    questions: [numbers.question, dates.question].filter((question) => question !== undefined),
  };
}

/** The values of the texts, if every spelling that may be meant gives the same. */
function agreed([first, ...others]: readonly Spelling[], texts: readonly string[]): string[] | undefined {
  const values: string[] = [];
  for (const text of texts) {
    const value = first?.read(text);
    if (value === undefined || others.some((other) => other.read(text) !== value)) return undefined;
    values.push(value);
  }
  return values.length > 0 ? values : undefined;
}

export function numberType(values: readonly string[]): string | undefined {
  let [whole, scale] = [0, 0];
  for (const value of values) {
    const [digits = '', fraction = ''] = value.replace('-', '').split('.');
    [whole, scale] = [Math.max(whole, digits.length), Math.max(scale, fraction.length)];
  }
  // Versions and sections tell 1.1 from 1.10.
  if (new Set(values.map((value) => value.replace(/(\.\d*[1-9])0+$/, '$1'))).size < new Set(values).size)
    return undefined;
  // So many digits are an account's number rather than an amount.
  if (scale === 0) return whole <= INT_DIGITS ? 'int' : whole <= BIGINT_DIGITS ? 'bigint' : undefined;
  if (whole + scale > MAX_PRECISION) return undefined;
  return `decimal(${whole + scale + 2 <= BIGINT_DIGITS ? BIGINT_DIGITS : MAX_PRECISION},${scale})`;
}

function otherType(texts: readonly string[]): string {
  const areAll = (pattern: RegExp): boolean => texts.length > 0 && texts.every((text) => pattern.test(text));
  if (areAll(/^(true|false)$/i)) return 'boolean';
  return areAll(/^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?$/) ? 'time' : 'varchar';
}
