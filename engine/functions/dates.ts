import { BIGINT, DATE, DATETIME, INT, TIME } from '../algebra/types';
import { cast, checked, raise } from '../sql/duckdb/basics';
import * as server from '../sql/servers/dates';
import { decline, type DateUnit, type ServerDialect } from '../sql/servers/dialect';
import type { Operand } from '../sql/servers/operand';
import { firstType, inGroup, oneOf, refuse, setting, takes, type BuiltIn } from './built-in';
import { runFact } from './run';

function datePart(
  name: string,
  help: string,
  ofExample: string,
  sql: (date: string) => string,
  pushed?: (date: Operand, dialect: ServerDialect) => string,
): BuiltIn {
  return {
    name,
    takes: takes('date: date'),
    returns: INT,
    help,
    examples: [[`${name}('2024-03-17')`, ofExample]],
    duckdb: ([date]) => cast(sql(date.sql), INT),
    server: pushed && (([date], _, dialect) => pushed(date, dialect)),
  };
}

function pushedPart(unit: DateUnit, groupsOf = 1): (date: Operand, dialect: ServerDialect) => string {
  return (date, dialect) => {
    const part = server.partOf(unit, date, dialect);
    return groupsOf === 1 ? part : dialect.cast(`(${part} - 1 - (${part} - 1) % ${groupsOf}) / ${groupsOf} + 1`, INT);
  };
}

const PART = oneOf('part', {
  YY: 'year',
  YYYY: 'year',
  MM: 'month',
  DD: 'day',
  HH: 'hour',
  HH24: 'hour',
  MI: 'minute',
  SS: 'second',
} as const);
const DISTANCE = oneOf('unit', {
  D: 'day',
  DD: 'day',
  H: 'hour',
  HH: 'hour',
  M: 'minute',
  MI: 'minute',
  S: 'second',
  SS: 'second',
  MM: 'month',
  YY: 'year',
});
const WEEKS = oneOf('numbering?', { WW: 'sevens', IW: 'iso' });
const YEAR_START = setting('start', (value) => {
  const [, month = '', day = ''] = /^(\d\d?)[-./](\d\d?)$/.exec(value) ?? [];
  // 2001 has no 29 February, on which no year can start.
  const start = new Date(Date.UTC(2001, Number(month) - 1, Number(day)));
  if (month === '' || start.getUTCMonth() + 1 !== Number(month))
    refuse(`'${value}' is not a month and day such as '04.01'.`);
  return { month: Number(month), day: Number(day) };
});

/** The Julian day number of 1970-01-01. */
const EPOCH_DAY = 2_440_588;

function monthEnd(date: string): string {
  return `(${date} + to_days(CAST(day(last_day(${date})) - day(${date}) AS INTEGER)))`;
}

export const DATE_FUNCTIONS = inGroup('Date', [
  runFact('sysdate', DATETIME, 'The local date and time. It stands still during one dataflow.', [
    'sysdate() = sysdate()',
    'true',
  ]),
  runFact('systime', TIME, 'The local time of day.', ["systime() = cast(sysdate(), 'time')", 'true']),
  runFact('sysutcdate', DATETIME, 'The date and time in UTC.', [
    "abs(date_diff(sysutcdate(), sysdate(), 'H')) <= 14",
    'true',
  ]),
  {
    name: 'add_months',
    takes: takes('date: date', 'months: integer'),
    returns: firstType,
    help: "Adds months, and keeps the time. A month's last day stays the last day.",
    examples: [
      ["add_months('2016-02-29', 1)", '2016-03-31'],
      ["add_months('2024-03-30 08:15:00', -1)", '2024-02-29 08:15:00'],
      ["add_months('2024-01-15', 12)", '2025-01-15'],
    ],
    duckdb: ([{ sql }, months], type) => {
      const moved = `(${sql} + to_months(${cast(months.sql, INT)}))`;
      return checked(
        cast(`CASE WHEN day(${sql}) = day(last_day(${sql})) THEN ${monthEnd(moved)} ELSE ${moved} END`, type),
        type,
      );
    },
    server: ([date, months], _, dialect) => server.plusMonths(date, months, dialect),
  },
  {
    name: 'last_date',
    takes: takes('date: date'),
    returns: firstType,
    help: 'The last day of the month, at the same time.',
    examples: [
      ["last_date('2024-02-03')", '2024-02-29'],
      ["last_date('2015-05-05 18:47:27')", '2015-05-31 18:47:27'],
    ],
    duckdb: ([date], type) => cast(monthEnd(date.sql), type),
    server: ([date], _, dialect) => server.monthEnd(date, '0', dialect),
  },
  {
    name: 'concat_date_time',
    takes: takes('date: date', 'time: time'),
    returns: DATETIME,
    help: 'The datetime on this date at this time.',
    examples: [["concat_date_time('2024-03-17', '08:15:00')", '2024-03-17 08:15:00']],
    duckdb: ([date, time]) => `(${cast(date.sql, DATE)} + ${time.sql})`,
  },
  {
    name: 'date_diff',
    takes: takes('from: temporal', 'to: temporal', DISTANCE),
    returns: BIGINT,
    help:
      "The whole units from the first moment to the second: positive when the first is earlier. The unit is 'D', 'H', " +
      "'M' for minutes, 'S', 'MM' for months or 'YY'.",
    examples: [
      ["date_diff('2024-02-28', '2024-03-01', 'D')", '2'],
      ["date_diff('2024-01-01 23:00', '2024-01-02 01:00', 'D')", '0'],
      ["date_diff('2024-01-01 10:00', '2024-01-01 08:30', 'M')", '-90'],
      ["date_diff('2000-06-15', '2024-06-14', 'YY')", '23'],
    ],
    duckdb: ([from, to, unit]) => {
      if ((from.type.kind === 'time') !== (to.type.kind === 'time'))
        refuse('A time of day and a date have no distance.');
      const [start, end] = [from, to].map(({ sql, type }) =>
        type.kind === 'time' ? `DATE '1900-01-01' + ${sql}` : cast(sql, DATETIME),
      );
      return `date_sub('${DISTANCE.needed(unit)}', ${start}, ${end})`;
    },
    server([from, to, unit], type, dialect) {
      if (DISTANCE.of(unit) !== 'day' || from.type.kind !== 'date' || to.type.kind !== 'date')
        decline('servers agree on date_diff only for the days between two dates');
      return dialect.cast(dialect.dates.days(from.sql, to.sql), type);
    },
  },
  {
    name: 'date_part',
    takes: takes('moment: temporal', PART),
    returns: INT,
    help: "One part of a date or time: 'YY' (all four digits), 'MM', 'DD', 'HH', 'MI' or 'SS'.",
    examples: [
      ["date_part('2024-03-17 08:15:59.9', 'YY')", '2024'],
      ["date_part('2024-03-17 08:15:59.9', 'SS')", '59'],
    ],
    duckdb: ([{ sql, type }, part]) => {
      const unit = PART.needed(part);
      if (type.kind === 'time' && ['year', 'month', 'day'].includes(unit)) refuse(`A time of day has no ${unit}.`);
      return cast(`${unit}(${sql})`, INT);
    },
    server: ([moment, part], _, dialect) =>
      server.partOf(PART.of(part) ?? decline('the part is not known'), moment, dialect),
  },
  datePart('year', 'The year.', '2024', (date) => `year(${date})`, pushedPart('year')),
  datePart('quarter', 'The quarter, from 1 to 4.', '1', (date) => `quarter(${date})`, pushedPart('month', 3)),
  datePart('month', 'The month, from 1 to 12.', '3', (date) => `month(${date})`, pushedPart('month')),
  datePart('day_in_month', 'The day of the month.', '17', (date) => `day(${date})`, pushedPart('day')),
  datePart(
    'day_in_week',
    'The day of the week: 1 is Monday, 7 Sunday.',
    '7',
    (date) => `isodow(${date})`,
    server.weekday,
  ),
  datePart('day_in_year', 'The day of the year, from 1.', '77', (date) => `dayofyear(${date})`),
  datePart(
    'week_in_month',
    'The week of the month, counted in sevens from the 1st.',
    '3',
    (date) => `(day(${date}) + 6) // 7`,
    pushedPart('day', 7),
  ),
  datePart(
    'isweekend',
    '1 on a Saturday or Sunday, else 0.',
    '1',
    (date) => `isodow(${date}) > 5`,
    (date, dialect) => `CASE WHEN ${server.weekday(date, dialect)} > 5 THEN 1 WHEN ${date.sql} IS NOT NULL THEN 0 END`,
  ),
  datePart(
    'julian',
    'The Julian day number.',
    '2460387',
    (date) => `${cast(date, DATE)} - DATE '1970-01-01' + ${EPOCH_DAY}`,
  ),
  {
    name: 'julian_to_date',
    takes: takes('day: integer'),
    returns: DATE,
    help: 'The date with this Julian day number.',
    examples: [['julian_to_date(2451545)', '2000-01-01']],
    duckdb: ([{ sql }]) =>
      `CASE WHEN ${sql} NOT BETWEEN 1721426 AND 5373484 THEN ${raise`The Julian day ${sql} is outside the years 1 to 9999.`} ` +
      `ELSE DATE '1970-01-01' + ${cast(`${sql} - ${EPOCH_DAY}`, INT)} END`,
  },
  {
    name: 'week_in_year',
    takes: takes('date: date', WEEKS),
    returns: INT,
    help: "The week of the year, counted in sevens from 1 January. With 'IW', the ISO week.",
    examples: [
      ["week_in_year('2021-01-03')", '1'],
      ["week_in_year('2021-01-03', 'IW')", '53'],
    ],
    duckdb: ([{ sql }, numbering]) =>
      cast(WEEKS.of(numbering) === 'iso' ? `weekofyear(${sql})` : `(dayofyear(${sql}) + 6) // 7`, INT),
  },
  {
    name: 'fiscal_day',
    takes: takes(YEAR_START, 'date: date'),
    returns: INT,
    help: "The day of the fiscal year, from 1. The year starts each year on `start`, written 'MM.DD'.",
    examples: [
      ["fiscal_day('04.01', '2024-04-01')", '1'],
      ["fiscal_day('04.01', '2024-03-31')", '366'],
    ],
    duckdb: ([start, { sql }]) => {
      const { month, day } = YEAR_START.needed(start);
      const year = `year(${sql}) - CAST(month(${sql}) * 100 + day(${sql}) < ${month * 100 + day} AS INTEGER)`;
      return cast(`${cast(sql, DATE)} - make_date(${year}, ${month}, ${day}) + 1`, INT);
    },
  },
]);
