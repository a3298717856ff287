import { BIGINT, DATE, DATETIME, INT, VARCHAR, type Type } from '../../../algebra/types';
import { refuse } from '../findings';
import { call, constant, converted, infix, number, RANKS, type Term } from './terms';
import { word, type Translations } from './translations';

const TIME: Type = { kind: 'time' };
const DEFAULTS = { date: '%yyyy-%mm-%dd', time: '%hh:%nn:%ss', datetime: '%yyyy-%mm-%dd %hh:%nn:%ss' };
const TAGS: Readonly<Record<string, string>> = {
  yyyy: 'YYYY',
  mmmm: 'Month',
  mmm: 'Mon',
  mm: 'MM',
  dd: 'DD',
  hh: 'HH24',
  HH: 'HH12',
  nn: 'MI',
  ss: 'SS',
  aa: 'AM',
};
/** They have no leading zero, which Rowline's patterns do not need for reading. */
const SHORT_TAGS: Readonly<Record<string, string>> = { m: 'MM', d: 'DD', h: 'HH24', H: 'HH12', n: 'MI', s: 'SS' };

/** A date format of a parallel job as a pattern of Rowline's. */
export function patternOf(format: string, isRead: boolean): string {
  return format.replace(
    /%ss?\.([1-6])|%(\d{4})?(([a-zA-Z])\4*)|%|[a-zA-Z]+/g,
    (whole, digits?: string, century?: string, tag = '') => {
      if (digits) return `SS.FF${digits}`;
      if (!whole.startsWith('%')) return `"${whole}"`;
      // Rowline's two digits are 1950 to 2049.
      const own =
        tag === 'yy' && (!isRead || century === '1950')
          ? 'YY'
          : (TAGS[tag as string] ?? (isRead ? SHORT_TAGS[tag as string] : undefined));
      return own ?? refuse(`Rowline's date patterns have nothing for ${whole}.`);
    },
  );
}

function reading(kind: keyof typeof DEFAULTS): Translations[string] {
  return ([text, format]) => {
    const pattern = patternOf(word(format, DEFAULTS[kind]), true);
    const type = /Y/.test(pattern) ? (/HH/.test(pattern) ? DATETIME : DATE) : TIME;
    return converted(call('to_date', type, text, constant(pattern)), { kind });
  };
}

function writing(kind: keyof typeof DEFAULTS): Translations[string] {
  return ([value, format]) =>
    call('to_char', VARCHAR, converted(value, { kind }), constant(patternOf(word(format, DEFAULTS[kind]), false)));
}

function plus(date: Term, days: Term): Term {
  return days.value === '0' ? date : infix('+', RANKS.sum, DATE, date, days);
}

function part(unit: string): Translations[string] {
  return ([time]) =>
    call('date_part', INT, time.type.kind === 'datetime' ? time : converted(time, TIME), constant(unit));
}

export const DATE_FUNCTIONS: Translations = {
  'CurrentDate()': () => converted(call('sysdate', DATETIME), DATE),
  'CurrentTime()': () =>
    call(
      'to_date',
      TIME,
      call('to_char', VARCHAR, call('systime', TIME), constant('HH24:MI:SS')),
      constant('HH24:MI:SS'),
    ),
  'CurrentTimestamp()': () =>
    call(
      'to_date',
      DATETIME,
      call('to_char', VARCHAR, call('sysdate', DATETIME), constant('YYYY-MM-DD HH24:MI:SS')),
      constant('YYYY-MM-DD HH24:MI:SS'),
    ),
  'CurrentTimeMS()': () => call('systime', TIME),
  'CurrentTimestampMS()': () => call('sysdate', DATETIME),
  'StringToDate(t t?)': reading('date'),
  'StringToTime(t t?)': reading('time'),
  'StringToTimestamp(t t?)': reading('datetime'),
  'DateToString(a t?)': writing('date'),
  'TimeToString(a t?)': writing('time'),
  'TimestampToString(a t?)': writing('datetime'),
  'TimestampToDate(d)': ([date]) => date,
  'TimestampToTime(a)': ([moment]) => converted(converted(moment, DATETIME), TIME),
  'TimestampFromDateTime(d a)': ([date, time]) => call('concat_date_time', DATETIME, date, converted(time, TIME)),
  'DateFromDaysSince(i d)': ([days, base]) => plus(base, days),
  'DateOffsetByDays(d i)': ([date, days]) => plus(date, days),
  'DateOffsetByComponents(d i i i)': ([date, years, months, days], { helper }) =>
    plus(
      years.value === '0' && months.value === '0'
        ? date
        : helper(
            'ds_add_months',
            date,
            infix('+', RANKS.sum, BIGINT, infix('*', RANKS.product, BIGINT, number(12), years), months),
          ),
      days,
    ),
  'DaysSinceFromDate(d d)': ([date, base]) => infix('-', RANKS.sum, INT, date, base),
  'SecondsSinceFromTimestamp(a a)': ([moment, base]) =>
    call('date_diff', BIGINT, converted(base, DATETIME), converted(moment, DATETIME), constant('S')),
  'DateFromComponents(i i i)': (args, { helper }) => helper('ds_date', ...args),
  'YearFromDate(d)': ([date]) => call('year', INT, date),
  'MonthFromDate(d)': ([date]) => call('month', INT, date),
  'MonthDayFromDate(d)': ([date]) => call('day_in_month', INT, date),
  'YeardayFromDate(d)': ([date]) => call('day_in_year', INT, date),
  'WeekdayFromDate(d t?)': ([date, origin]) => {
    const first = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'].indexOf(
      word(origin, 'sun').slice(0, 3).toLowerCase(),
    );
    if (first < 0) refuse('Its first day of the week is no day.');
    return infix(
      '%',
      RANKS.product,
      BIGINT,
      infix('+', RANKS.sum, BIGINT, call('day_in_week', INT, date), number(7 - first)),
      number(7),
    );
  },
  'JulianDayFromDate(d)': ([date]) => call('julian', INT, date),
  'DateFromJulianDay(i)': ([day]) => call('julian_to_date', DATE, day),
  'HoursFromTime(a)': part('HH'),
  'MinutesFromTime(a)': part('MI'),
  'SecondsFromTime(a)': part('SS'),
};
