import { isNested } from '../../algebra/nested';
import { isWidening } from '../../algebra/type-rules';
import { hasDate, isExact, isInteger, typeName, type Type } from '../../algebra/types';
import type { Operand } from '../dialect';
import { cast, inRange, literal, raise, share, shown, sqlType, text } from './basics';
import { nestedConversion } from './nested';
import { readText } from './read-text';
import { writeText } from './write-text';

/** Converts a value, or fails with a message that shows it. */
export function conversion({ sql, type: from, value: known }: Operand, to: Type, lossy: boolean): string {
  if (known && hasDate(to) && isIsoDate(known)) return literal(known, to);
  if (isNested(to)) return nestedConversion(sql, from, to);
  const name = text(typeName(to));
  return share([sql], (value) => {
    const orElse = (attempt: string, problem: string): string =>
      `coalesce(${attempt}, CASE WHEN ${value} IS NOT NULL THEN ${problem} END)`;
    if (to.kind === 'varchar') return isWidening(from, to) ? value : limited(writeText(value, from), to);
    if (from.kind === 'varchar') {
      return orElse(readText(value, to, { lossy }), raise`${shown(value)} does not convert to ${name}.`);
    }
    if (to.kind === 'boolean') return `(${value} <> 0)`;
    if (!isExact(to) || isWidening(from, to)) return cast(value, to);
    const attempt = `TRY_CAST(${narrowed(value, from, to)} AS ${sqlType(to)})`;
    return orElse(attempt, raise`Overflow: ${writeText(value, from)} does not fit ${name}.`);
  });
}

function limited(sql: string, to: Type): string {
  if (!inRange('', to)) return sql;
  return share([sql], (value) => {
    const problem = raise`${shown(sql)} has ${`length(${sql})`} characters, too many for ${text(typeName(to))}.`;
    return `CASE WHEN NOT ${inRange(value, to)} THEN ${problem} ELSE ${value} END`;
  });
}

/** A double rounds as the digits that it shows: 1.005 gives 1.01, although its nearest binary value is smaller. */
function narrowed(value: string, from: Type, to: Type): string {
  if (isInteger(to)) return from.kind === 'decimal' || from.kind === 'double' ? `trunc(${value})` : value;
  return from.kind === 'double' ? shownDigits(value) : value;
}

/** A double as text that a cast to decimal rounds correctly. Below 1e-38 there is nothing left to round. */
function shownDigits(value: string): string {
  return `CASE WHEN abs(${value}) < 1e-39 THEN '0' ELSE CAST(${value} AS VARCHAR) END`;
}

/** Such a constant is common, and the SQL that reads any spelling takes long to plan. */
function isIsoDate(value: string): boolean {
  return (
    /^[1-9]\d{3}-\d\d-\d\d$/.test(value) && (new Date(value).toJSON() as string | null)?.startsWith(value) === true
  );
}
