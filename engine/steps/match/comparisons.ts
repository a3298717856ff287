import { and, call, choose, coalesce, isGiven, number, onlyIf, plus, text } from '../../algebra/build';
import { converted, operation, type Scalar } from '../../algebra/scalar';
import { BIGINT, INT, VARCHAR } from '../../algebra/types';
import { defaulted, mapped, required, type Schema, type Values } from '../../syntax/schema';
import { choice, description, expression, wholeNumber } from '../../syntax/values';

export function between(least: number, most: number): Schema<number> {
  return mapped(wholeNumber, (given, span, report) => {
    if (given < least || given > most) report('bad-value', span, `Expected a number from ${least} to ${most}.`);
    return given;
  });
}

export const comparisonKeys = {
  value: required(expression, 'What is compared.'),
  by: defaulted(
    choice('exact', 'phonetic', 'similarity'),
    'exact',
    'Equal values, or equal Soundex codes, score 100 and others 0. `similarity` scores as that function does. ' +
      'The last two ignore letter case, punctuation and Latin accents.',
  ),
  weight: defaulted(between(1, 1000), 1, 'How much it counts beside the others.'),
  at_least: defaulted(between(0, 100), 0, 'A pair with a lower score here is no match, whatever its total.'),
  if_missing: defaulted(
    choice('ignore', 'differ'),
    'ignore',
    'Where a value is NULL or blank: leave the comparison out, or score 0.',
  ),
  description,
};

export type Comparison = Values<typeof comparisonKeys> & { readonly name: string };

/** Blank text says as little as NULL does. */
export function unlessBlank(value: Scalar): Scalar {
  if (value.type.kind !== 'varchar') return value;
  return onlyIf(operation('=', [call('match_regex', INT, value, text(String.raw`[\s\pZ]*`)), number(0, INT)]), value);
}

/** What is kept of each row's value for comparing. */
export function prepared({ by }: Comparison, value: Scalar): Scalar {
  return by === 'exact' ? unlessBlank(value) : call('comparable text', VARCHAR, converted(value, VARCHAR));
}

/** Soundex knows only Latin letters, so other text has to be equal. */
export function coded({ by }: Comparison, value: Scalar): Scalar {
  if (by !== 'phonetic') return value;
  const isLatin = operation('=', [call('match_regex', INT, value, text(String.raw`[\p{Latin} ]+`)), number(1, INT)]);
  return coalesce(onlyIf(isLatin, converted(call('soundex', VARCHAR, value), VARCHAR)), value);
}

/** From 0 to 100, or NULL where it is left out. */
export function scoreOf({ by, if_missing }: Comparison, a: Scalar, b: Scalar): Scalar {
  const ofEquality = choose(operation('=', [a, b]), number(100, INT), number(0, INT));
  const score = by === 'similarity' ? call('similarity', INT, a, b) : onlyIf(and(isGiven(a), isGiven(b)), ofEquality);
  return if_missing === 'differ' ? coalesce(score, number(0, INT)) : score;
}

/** The weighted mean, rounded down. Whole numbers keep it exact. */
export function verdictOn(
  scores: readonly (Comparison & { readonly score: Scalar })[],
  threshold: number,
): { isMatch: Scalar; total: Scalar } {
  const sum = (values: readonly Scalar[]): Scalar => values.reduce(plus, number(0));
  const times = (value: Scalar, factor: number): Scalar => operation('*', [value, number(factor)], BIGINT);
  const points = sum(scores.map(({ score, weight }) => times(coalesce(score, number(0, INT)), weight)));
  const counted = sum(scores.map(({ score, weight }) => choose(isGiven(score), number(weight), number(0))));
  const all = scores.reduce((total, { weight }) => total + weight, 0);
  const isMatch = and(
    // Two rows are not the same just because both are nearly empty.
    operation('>=', [times(counted, 2), number(all)]),
    operation('>=', [points, times(counted, threshold)]),
    ...scores
      .filter(({ at_least }) => at_least > 0)
      .map(({ score, at_least }) => operation('>=', [coalesce(score, number(100, INT)), number(at_least, INT)])),
  );
  return { isMatch, total: call('whole quotient', INT, points, counted) };
}
