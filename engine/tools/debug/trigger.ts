import { coalesce, concat, text } from '../../algebra/build';
import { Failure } from '../../algebra/failure';
import { converted, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { bindCondition, bindExpression } from '../../expressions/bind';
import { bindTypedIn, orRefusal, type Setting } from '../../project/typed-in';

/** What a user can write into a breakpoint. */
export interface Terms {
  readonly condition?: string;
  readonly hitCondition?: string;
  readonly logMessage?: string;
}

/** A breakpoint's terms, compiled for one place. */
export interface Trigger {
  readonly condition?: Scalar;
  readonly hitCount?: HitCount;
  readonly message?: Scalar;
}

/** Braces may stand in a quoted text inside the braces. */
const INSERTION = /\{((?:'(?:[^'\\]|\\.)*'|[^{}'])+)\}/;

export function triggerOf(terms: Terms, setting: Setting): Trigger | Failure {
  const { condition, logMessage } = terms;
  const inserted = (part: string): Scalar =>
    coalesce(converted(bindTypedIn(part, setting, bindExpression), VARCHAR), text('NULL'));
  return orRefusal(() => ({
    hitCount: hitCountOf(terms),
    condition: condition?.trim() ? bindTypedIn(condition, setting, bindCondition) : undefined,
    message: logMessage
      ? concat(...logMessage.split(INSERTION).map((part, at) => (at % 2 ? inserted(part) : part)))
      : undefined,
  }));
}

/** Which of the hits count, numbered from 1: each `every`th from `least` to `most`. */
export interface HitCount {
  readonly least: number;
  readonly most: number;
  readonly every: number;
}

export function hitCountOf({ hitCondition }: Terms): HitCount | undefined {
  if (!hitCondition?.trim()) return undefined;
  const [, sign = '', digits] = /^(=|==|>=?|<=?|%)?(\d{1,15})$/.exec(hitCondition.replace(/\s/g, '')) ?? [];
  const n = Number(digits);
  if (!(n > 0) && !(n === 0 && sign.startsWith('>')))
    throw new Failure('execution', 'Write a hit count such as 5, >5, >=5, <5, or %5 for every fifth.');
  const all = { least: 1, most: Number.MAX_SAFE_INTEGER, every: 1 };
  if (sign === '%') return { ...all, every: n };
  if (sign.startsWith('>')) return { ...all, least: sign === '>' ? n + 1 : n };
  return sign.startsWith('<') ? { ...all, most: sign === '<' ? n - 1 : n } : { ...all, least: n, most: n };
}

export function counts({ least, most, every }: HitCount, hit: number): boolean {
  return hit >= least && hit <= most && hit % every === 0;
}
