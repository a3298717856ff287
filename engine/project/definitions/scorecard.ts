import {
  defaulted,
  keyedBy,
  mapOf,
  optional,
  record,
  required,
  shortOrLong,
  type Named,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { description, value } from '../../syntax/values';
import { DIMENSIONS } from './rule';

export const BEST_SCORE = 10;

/** Undefined for what is no number from 0 to `most` with up to two decimals. */
export function upTo(most: number, text: string): number | undefined {
  return /^\d+(\.\d\d?)?$/.test(text) && Number(text) <= most ? Number(text) : undefined;
}

function number(label: string, most: number): Schema<number> {
  return value(label, (node, report) => {
    const read = upTo(most, node.value);
    if (read === undefined)
      report('bad-value', node.span, `Expected a ${label} from 0 to ${most}, with at most two decimals.`);
    return read;
  });
}

const [weight, score] = [number('weight', 1000), number('score', BEST_SCORE)];

const domainKeys = {
  weight: defaulted(weight, 1, "Its weight in the scorecard's total."),
  dimensions: defaulted(keyedBy(DIMENSIONS, weight), [], 'The weights of its dimensions. One that is left out has 1.'),
  rules: required(
    mapOf(shortOrLong<number | Named<number>[]>(weight, mapOf(weight))),
    'For each rule: the weight of each of its bindings, or the bindings that count, each with its weight.',
  ),
  description,
};

export const scorecardKeys = {
  domains: required(mapOf(record(domainKeys)), 'The data domains by name, such as Customers.'),
  red_below: defaulted(score, 5, 'A score below this is red.'),
  green_from: defaulted(score, 8, 'A score of this or more is green. Between the two it is yellow.'),
  fail_under: optional(score, '`rowline score` fails if a domain has a lower score, or none.'),
  description,
};

export type ScorecardOptions = Values<typeof scorecardKeys>;
export type DomainOptions = Values<typeof domainKeys>;
