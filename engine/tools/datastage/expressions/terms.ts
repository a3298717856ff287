import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  INT,
  isExact,
  isInteger,
  isNumber,
  isTemporal,
  sameType,
  typeName,
  UNKNOWN,
  VARCHAR,
  type Type,
} from '../../../algebra/types';
import { writtenName } from '../../../syntax/expression-parser';
import { refuse } from '../findings';

/** An expression of Rowline's, with what has to be known to build on it. */
export interface Term {
  readonly text: string;
  readonly type: Type;
  readonly isNullable: boolean;
  /** How tightly it binds. Left out for what needs no brackets anywhere. */
  readonly rank?: number;
  /** Set for a constant. */
  readonly value?: string;
}

export const RANKS = { or: 1, and: 2, not: 3, comparison: 4, text: 5, sum: 6, product: 7, sign: 8 };
/** That of DataStage's intermediate results. */
export const WIDE: Type = { kind: 'decimal', precision: 38, scale: 10 };
export const NULL: Term = { text: 'null', type: { kind: 'null' }, isNullable: true };
/** An operand that is written twice doubles at each level. */
const LONGEST = 50_000;

export function constant(value: string): Term {
  // Rowline would fill in `[$v]`, and YAML would not keep a control character.
  const parts = value.split(/(?<=[[{])(?=\$)|(\p{Cc})/u).filter(Boolean);
  const texts = parts.map((part) =>
    /^\p{Cc}$/u.test(part) ? `chr(${part.codePointAt(0)})` : `'${part.replace(/['\\]/g, '$&$&')}'`,
  );
  return {
    text: texts.join(' || ') || "''",
    type: { kind: 'varchar', length: Math.max(1, [...value].length) },
    isNullable: false,
    value,
    rank: texts.length > 1 ? RANKS.text : undefined,
  };
}

export function number(written: string | number): Term {
  const text = String(written)
    .replace(/^(-?)\./, '$10.')
    .replace(/\.$/, '');
  const [whole = '', fraction] = text.replace('-', '').split('.');
  const type: Type = /e/i.test(text)
    ? DOUBLE
    : fraction
      ? { kind: 'decimal', precision: whole.length + fraction.length, scale: fraction.length }
      : whole.length > 9
        ? BIGINT
        : INT;
  return { text, type, isNullable: false, value: text, rank: text.startsWith('-') ? RANKS.sign : undefined };
}

export function column(
  { name, type, isNullable }: Omit<Term, 'text'> & { readonly name: string },
  qualifier?: string,
): Term {
  return { text: (qualifier === undefined ? '' : `${writtenName(qualifier)}.`) + writtenName(name), type, isNullable };
}

/** It is NULL if an argument is. */
export function call(name: string, type: Type, ...args: readonly Term[]): Term {
  return sized({
    text: `${name}(${args.map(({ text }) => text).join(', ')})`,
    type,
    isNullable: args.some(({ isNullable }) => isNullable),
  });
}

export function infix(sign: string, rank: number, type: Type, ...args: readonly Term[]): Term {
  const isAssociative = rank < RANKS.not || rank === RANKS.text;
  const texts = args.map((arg, at) =>
    within(arg, (at > 0 && !isAssociative) || rank === RANKS.comparison ? rank + 1 : rank),
  );
  return sized({ text: texts.join(` ${sign} `), type, rank, isNullable: args.some(({ isNullable }) => isNullable) });
}

function sized(term: Term): Term {
  return term.text.length > LONGEST ? refuse('It is too long.') : term;
}

export function within({ text, rank = Infinity }: Term, least: number): string {
  return rank < least ? `(${text})` : text;
}

export function compare(sign: string, a: Term, b: Term): Term {
  return infix(sign, RANKS.comparison, BOOLEAN, ...alike([a, b], true));
}

export function all(sign: 'and' | 'or', terms: readonly Term[]): Term {
  return terms.length === 1 && terms[0] ? terms[0] : infix(sign, RANKS[sign], BOOLEAN, ...terms);
}

export function not(term: Term): Term {
  return { text: `not ${within(term, RANKS.text)}`, type: BOOLEAN, isNullable: term.isNullable, rank: RANKS.not };
}

export function isNull(term: Term, isNot = false): Term {
  return {
    text: `${within(term, RANKS.text)} is ${isNot ? 'not ' : ''}null`,
    type: BOOLEAN,
    isNullable: false,
    rank: RANKS.comparison,
  };
}

export function choose(...args: readonly Term[]): Term {
  const isResult = (at: number): boolean => at % 2 === 1 || at === args.length - 1;
  const results = alike(args.filter((_, at) => isResult(at)));
  const type = widest(results);
  const isNullable = results.some((each) => each.isNullable);
  return {
    ...call(
      args.length > 3 ? 'decode' : 'ifthenelse',
      type,
      ...args.map((arg, at) => (isResult(at) ? (results[Math.floor(at / 2)] ?? arg) : arg)),
    ),
    isNullable,
  };
}

export function orElse(value: Term, otherwise: Term): Term {
  const both = alike([value, otherwise]);
  return value.isNullable ? { ...call('nvl', widest(both), ...both), isNullable: otherwise.isNullable } : value;
}

/** Rowline's `||` takes NULL for the empty text. */
export function joined(...parts: readonly Term[]): Term {
  return unlessNull(
    parts,
    infix('||', RANKS.text, textUpTo(parts.reduce((sum, { type }) => sum + lengthOf(type), 0)), ...parts),
  );
}

export function unlessNull(given: readonly Term[], value: Term): Term {
  const doubtful = [...new Map(given.filter(({ isNullable }) => isNullable).map((each) => [each.text, each])).values()];
  return doubtful.length > 0
    ? choose(
        all(
          'or',
          doubtful.map((each) => isNull(each)),
        ),
        NULL,
        value,
      )
    : value;
}

/** What DataStage puts where a column cannot be NULL, and no row has a value for it. */
export function blankOf(type: Type): Term {
  return type.kind === 'varchar' ? constant('') : isNumber(type) ? number(0) : NULL;
}

export function cast(term: Term, type: Type): Term {
  return { ...call('cast', type, term, constant(typeName(type))), isNullable: term.isNullable };
}

export function asNumber(term: Term): Term {
  const { type, value } = term;
  if (isNumber(type) || isOpen(type)) return term;
  if (type.kind === 'boolean') return unlessNull([term], choose(term, number(1), number(0)));
  if (type.kind !== 'varchar') refuse(`It takes a ${type.kind} for a number.`);
  return value !== undefined && /^-?\d+(\.\d+)?$/.test(value) ? number(value) : cast(term, WIDE);
}

export function asWhole(term: Term): Term {
  const own = term.type.kind === 'varchar' && term.value === undefined ? term : asNumber(term);
  return isInteger(own.type) ? own : cast(own, BIGINT);
}

export function asText(term: Term): Term {
  if (term.type.kind === 'varchar' || isOpen(term.type)) return term;
  return term.value === undefined
    ? cast(term.type.kind === 'boolean' ? asNumber(term) : term, VARCHAR)
    : constant(term.value);
}

/** A number is true unless it is 0, and a text unless it is empty. */
export function asCondition(term: Term): Term {
  if (term.type.kind === 'boolean' || isOpen(term.type)) return term;
  return term.type.kind === 'varchar' ? compare('!=', term, constant('')) : compare('!=', asNumber(term), number(0));
}

/** As a value of a column. It cuts no text: a target refuses one that is too long. */
export function converted(term: Term, type: Type): Term {
  const from = term.type;
  if (from.kind === 'unknown') return { ...term, type };
  if (sameType(from, type)) return term;
  if (from.kind === 'null') return cast(term, type);
  if (type.kind === 'varchar') return { ...asText(term), type };
  if (from.kind === 'boolean') return converted(asNumber(term), type);
  if (from.kind === 'int' && type.kind === 'bigint') return term;
  const isPossible =
    from.kind === 'varchar' ||
    (isNumber(from) && isNumber(type)) ||
    (isTemporal(from) &&
      isTemporal(type) &&
      (from.kind === 'datetime' || (from.kind === 'date' && type.kind === 'datetime')));
  return isPossible ? cast(term, type) : refuse(`It stores a ${from.kind} as a ${type.kind}.`);
}

export function lengthOf(type: Type): number {
  return (type.kind === 'varchar' ? type.length : undefined) ?? Infinity;
}

export function textUpTo(length: number): Type {
  return Number.isFinite(length) ? { kind: 'varchar', length: Math.max(1, length) } : VARCHAR;
}

function isOpen({ kind }: Type): boolean {
  return kind === 'null' || kind === 'unknown';
}

/** In a comparison text gives way to a number or a date. Among results, all else gives way to text. */
export function alike(terms: readonly Term[], isCompared = false): Term[] {
  const known = terms.filter(({ type }) => !isOpen(type));
  if (new Set(known.map(({ type }) => (isNumber(type) ? 'number' : type.kind))).size <= 1) return [...terms];
  const temporal = known.find(({ type }) => type.kind === 'datetime') ?? known.find(({ type }) => isTemporal(type));
  if (temporal) return terms.map((term) => converted(term, temporal.type));
  return terms.map(!isCompared && known.some(({ type }) => type.kind === 'varchar') ? asText : asNumber);
}

export function widest(terms: readonly Term[]): Type {
  const [first, ...others] = terms.map(({ type }) => type).filter((type) => type.kind !== 'null');
  if (!first || others.every((type) => sameType(type, first))) return first ?? NULL.type;
  if ([first, ...others].some(isOpen)) return UNKNOWN;
  if (!isNumber(first))
    return first.kind === 'varchar' ? textUpTo(Math.max(...[first, ...others].map(lengthOf))) : first;
  return [first, ...others].every(isInteger) ? BIGINT : [first, ...others].every(isExact) ? WIDE : DOUBLE;
}
