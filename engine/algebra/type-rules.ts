import { counted } from '../syntax/counted';
import { findNamed } from '../syntax/names';
import { isNested, listOfType, recordOf } from './nested';
import type { Type } from './types';
import {
  BIGINT,
  DATETIME,
  decimal,
  DOUBLE,
  hasDate,
  INT,
  INTERVAL,
  isExact,
  isInteger,
  isNumber,
  isTemporal,
  MAX_PRECISION,
  sameType,
  scaleOf,
  VARCHAR,
  wholeDigitsOf,
  typeName,
} from './types';

export type Arithmetic = '+' | '-' | '*' | '/' | '%';

/** The type of `left operator right`, or undefined where the operator does not apply. */
export function arithmeticType(operator: Arithmetic, left: Type, right: Type): Type | undefined {
  if (isExact(left) && isExact(right)) return exactType(operator, left, right);
  if (isNumber(left) && isNumber(right)) return DOUBLE;
  if (operator === '+') return shiftedType(left, right) ?? shiftedType(right, left);
  if (operator !== '-') return undefined;
  if (left.kind === 'date' && right.kind === 'date') return INT;
  if ((hasDate(left) && hasDate(right)) || (left.kind === 'time' && right.kind === 'time')) return INTERVAL;
  return shiftedType(left, right);
}

function exactType(operator: Arithmetic, left: Type, right: Type): Type | undefined {
  const [whole, scale] = [wholeDigitsOf(left), scaleOf(left)];
  const [rightWhole, rightScale] = [wholeDigitsOf(right), scaleOf(right)];
  if (operator === '/') return decimal(whole + rightScale, Math.max(scale, Math.min(scale + 6, 12)));
  if (isInteger(left) && isInteger(right)) return BIGINT;
  if (operator === '*') {
    return scale + rightScale > MAX_PRECISION ? undefined : decimal(whole + rightWhole, scale + rightScale);
  }
  return decimal(Math.max(whole, rightWhole) + (operator === '%' ? 0 : 1), Math.max(scale, rightScale));
}

function shiftedType(moment: Type, shift: Type): Type | undefined {
  if (hasDate(moment) && isInteger(shift)) return moment;
  if (shift.kind !== 'interval') return undefined;
  return hasDate(moment) ? DATETIME : moment.kind === 'time' || moment.kind === 'interval' ? moment : undefined;
}

/** The narrowest type that holds every value of both, where they are of one family. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === 'unknown' || b.kind === 'null' || sameType(a, b)) return a;
  if (b.kind === 'unknown' || a.kind === 'null') return b;
  if (isNested(a) || isNested(b)) return commonNested(a, b);
  if (isInteger(a) && isInteger(b)) return BIGINT;
  if (isExact(a) && isExact(b)) {
    return decimal(Math.max(wholeDigitsOf(a), wholeDigitsOf(b)), Math.max(scaleOf(a), scaleOf(b)));
  }
  if (isNumber(a) && isNumber(b)) return DOUBLE;
  if (hasDate(a) && hasDate(b)) return DATETIME;
  if (a.kind !== 'varchar' || b.kind !== 'varchar') return undefined;
  return a.length && b.length ? { kind: 'varchar', length: Math.max(a.length, b.length) } : VARCHAR;
}

function commonNested(a: Type, b: Type): Type | undefined {
  if (a.kind === 'list' && b.kind === 'list') {
    const item = commonType(a.of, b.of);
    return item && listOfType(item);
  }
  if (a.kind !== 'record' || b.kind !== 'record' || a.members.length !== b.members.length) return undefined;
  const members = a.members.flatMap((member) => {
    const other = findNamed(b.members, member.name);
    const type = other && commonType(member.type, other.type);
    return type ? [{ ...member, type, nullable: true }] : [];
  });
  return members.length === a.members.length ? recordOf(members) : undefined;
}

/** Why a value does not go into a nested type, whose columns are matched by name. `path` is where both are. */
export function whyNoConversion(from: Type, to: Type, path = ''): string | undefined {
  if (from.kind === 'list' && to.kind === 'list') return whyNoConversion(from.of, to.of, path);
  if (from.kind !== 'record' || to.kind !== 'record') {
    const fits = isNested(to) ? from.kind === 'null' || from.kind === 'unknown' : canConvert(from, to);
    return fits ? undefined : `${path || 'it'} is ${typeName(from)}, and has to be ${typeName(to)}`;
  }
  const pathOf = (name: string): string => (path ? `${path}.${name}` : name);
  const lacking = to.members.find(({ name, nullable }) => !nullable && !findNamed(from.members, name));
  const problems = from.members.map(({ name, type }) => {
    const wanted = findNamed(to.members, name);
    return wanted ? whyNoConversion(type, wanted.type, pathOf(name)) : `${pathOf(name)} has no place there`;
  });
  return problems.find(Boolean) ?? (lacking && `${pathOf(lacking.name)} is required`);
}

export function canConvert(from: Type, to: Type): boolean {
  if (isNested(to)) return whyNoConversion(from, to) === undefined;
  if (from.kind === 'varchar' || to.kind === 'varchar' || commonType(from, to)) return true;
  if (from.kind === 'boolean') return isNumber(to);
  return (isInteger(from) && to.kind === 'boolean') || (from.kind === 'datetime' && to.kind === 'time');
}

/** What a conversion drops without failing, if anything. */
export function lossOf(from: Type, to: Type): string | undefined {
  if (from.kind === 'datetime' && isTemporal(to) && to.kind !== 'datetime') {
    return `drops the ${to.kind === 'date' ? 'time of day' : 'date'}`;
  }
  if (!isExact(to) || (from.kind !== 'double' && scaleOf(from) <= scaleOf(to))) return undefined;
  return isInteger(to) ? 'drops the fraction' : `rounds to ${counted(scaleOf(to), 'decimal')}`;
}

/** Whether `to` holds every value of `from` as it is. */
export function isWidening(from: Type, to: Type): boolean {
  const common = commonType(from, to);
  const capped =
    from.kind === 'decimal' && to.kind === 'decimal' && from.precision - from.scale > to.precision - to.scale;
  return common !== undefined && sameType(common, to) && !capped;
}

/** The same without a loss of digits. A double is wider than the exact numbers, but does not hold all their digits. */
export function holdsAll(wide: Type, narrow: Type): boolean {
  return isWidening(narrow, wide) && (wide.kind !== 'double' || narrow.kind === 'double' || narrow.kind === 'int');
}
