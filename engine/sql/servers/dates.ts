import type { DateField, DatePattern } from '../../algebra/date-pattern';
import { BIGINT, DATE, INT, VARCHAR, type Type } from '../../algebra/types';
import { decline, type DateUnit, type ServerDialect } from './dialect';
import { as } from './numbers';
import { guarded, type Operand } from './operand';

type Moment = Pick<Operand, 'sql' | 'type'>;

/** A Monday, with the numbers of the first and the last day that the language has, counted from it. */
const ORIGIN = { day: '1900-01-01', first: -693_595, last: 2_958_463 };

export function dayNumber(moment: Moment, dialect: ServerDialect): string {
  return dialect.dates.days(dialect.literal(ORIGIN.day, DATE), as(moment, DATE, dialect));
}

/** Monday is 1. */
export function weekday(moment: Moment, dialect: ServerDialect): string {
  return `((${dayNumber(moment, dialect)} + ${-ORIGIN.first}) % 7 + 1)`;
}

export function plusDays(moment: Moment, days: string, dialect: ServerDialect): string {
  const problem = `${dayNumber(moment, dialect)} + ${days} NOT BETWEEN ${ORIGIN.first} AND ${ORIGIN.last}`;
  return guarded(problem, dialect.dates.add('day', moment.sql, dialect.cast(days, INT), moment.type), dialect);
}

export function partOf(unit: DateUnit, { sql, type }: Moment, dialect: ServerDialect): string {
  const isOfTime = unit === 'hour' || unit === 'minute' || unit === 'second';
  if (type.kind === (isOfTime ? 'date' : 'time')) decline(`a ${type.kind} has no ${unit}`);
  return dialect.dates.part(unit, sql);
}

/** The last day of the month, at the same time. A day of the month that is a 31st becomes the last of any other. */
export function monthEnd(moment: Moment, months: string, dialect: ServerDialect): string {
  const { dates } = dialect;
  const { sql, type } = moment;
  const first = dates.add('day', sql, `1 - ${dates.part('day', sql)}`, type);
  const january = dates.add('month', first, `1 - ${dates.part('month', sql)}`, type);
  return dates.add('month', dates.add('day', january, '30', type), `${dates.part('month', sql)} - 1 + ${months}`, type);
}

export function plusMonths(moment: Moment, count: Operand, dialect: ServerDialect): string {
  const { dates } = dialect;
  const { sql, type } = moment;
  const months = as(count, INT, dialect);
  const reached = `${dates.part('year', sql)} * 12 + ${dates.part('month', sql)} - 1 + ${as(count, BIGINT, dialect)}`;
  const moved = `CASE WHEN ${sql} = ${monthEnd(moment, '0', dialect)} THEN ${monthEnd(moment, months, dialect)} ELSE ${dates.add('month', sql, months, type)} END`;
  return guarded(`${reached} NOT BETWEEN 12 AND 119999`, moved, dialect);
}

const NUMBERS: Partial<Record<DateField, readonly [DateUnit, digits: number]>> = {
  YYYY: ['year', 4],
  YY: ['year', 2],
  MM: ['month', 2],
  DD: ['day', 2],
  HH24: ['hour', 2],
  MI: ['minute', 2],
  SS: ['second', 2],
};

export function byPattern(moment: Moment, { pieces }: DatePattern, dialect: ServerDialect): string {
  const { text } = dialect;
  const padded: Type = { kind: 'varchar', length: 5 };
  const parts = pieces.map((piece) => {
    if (!piece.field) return dialect.literal(piece.text, VARCHAR);
    const [unit, digits] = NUMBERS[piece.field] ?? decline(`servers differ on ${piece.written} in a date pattern`);
    const number = dialect.cast(`10000 + ${partOf(unit, moment, dialect)}`, padded);
    return text.substring(number, String(6 - digits), String(digits), padded);
  });
  return `CASE WHEN ${moment.sql} IS NOT NULL THEN ${text.concat(parts, VARCHAR)} END`;
}
