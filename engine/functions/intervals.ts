import { BIGINT, DATETIME, INTERVAL, VARCHAR } from '../algebra/types';
import type { Operand } from '../sql/dialect';
import { cast, checked, raise, share, shown } from '../sql/duckdb/basics';
import { inGroup, oneOf, takes, type BuiltIn } from './built-in';

const UNIT = oneOf('unit', { D: 86_400_000_000, H: 3_600_000_000, M: 60_000_000, S: 1_000_000 });

function zoneShift(name: 'local_to_utc' | 'utc_to_local', help: string, examples: BuiltIn['examples']): BuiltIn {
  const toUtc = name === 'local_to_utc';
  const shift = ({ sql }: Operand, zone: string, written: Operand): string => {
    const part = (group: number): string =>
      `regexp_extract(${zone}, '(?i)^\\s*(?:UTC|GMT)?\\s*([+-])(1[0-4]|0?\\d)(?::?([0-5]\\d))?\\s*$', ${group})`;
    const minutes = `CAST(${part(1)} || '1' AS INTEGER) * (CAST(${part(2)} AS INTEGER) * 60 + CAST('0' || ${part(3)} AS INTEGER))`;
    const moment = cast(sql, DATETIME);
    const [from, to] = toUtc ? [zone, "'UTC'"] : ["'UTC'", zone];
    // DuckDB would take 'UTC+8' for a zone's name, and give it a meaning of its own.
    const named = `CASE WHEN regexp_matches(${zone}, '[+-]\\s*\\d') THEN ${raise`${shown(written.sql)} is not an offset such as 'UTC+05:30'.`}`;
    const byOffset = `${moment} ${toUtc ? '-' : '+'} to_minutes(${minutes})`;
    // TRY would let DuckDB's own error for an unknown name through.
    const noZone = raise`${shown(written.sql)} is no time zone. Write one such as 'Europe/Berlin' or 'UTC+05:30'.`;
    const unknown = `WHEN try_strptime('2000 ' || ${zone}, '%Y %Z') IS NULL AND ${zone} IS NOT NULL THEN ${noZone}`;
    const byName = `${named} ${unknown} ELSE timezone(${to}, timezone(${from}, ${moment})) END`;
    return `CASE WHEN ${part(1)} <> '' THEN ${byOffset} ELSE ${byName} END`;
  };
  return {
    name,
    takes: takes('moment: date', 'zone: text'),
    returns: DATETIME,
    help,
    examples,
    // Behind a lambda, an offset is not seen as a constant name of a zone and refused before any row is.
    duckdb: ([moment, zone]) =>
      checked(
        share([`trim(${zone.sql})`], (trimmed) => shift(moment, trimmed, zone)),
        DATETIME,
      ),
  };
}

export const INTERVAL_FUNCTIONS = inGroup('Date', [
  {
    name: 'num_to_interval',
    takes: takes('number: number', UNIT),
    returns: INTERVAL,
    help: "An interval of so many days ('D'), hours ('H'), minutes ('M') or seconds ('S'), to the microsecond.",
    examples: [
      ["num_to_interval(1.5, 'D')", '36:00:00'],
      ["cast('2024-01-01', 'date') - num_to_interval(1, 'S')", '2023-12-31 23:59:59'],
    ],
    duckdb: ([number, unit]) =>
      `to_microseconds(${cast(`${number.sql} * CAST(${UNIT.needed(unit)} AS DECIMAL(19,0))`, BIGINT)})`,
  },
  {
    name: 'interval_to_char',
    takes: takes('interval: interval', UNIT),
    returns: VARCHAR,
    help: "The whole days ('D'), hours ('H'), minutes ('M') or seconds ('S') in an interval, as text.",
    examples: [["interval_to_char(num_to_interval(150, 'M'), 'H')", '2']],
    duckdb: ([interval, unit]) => cast(`epoch_us(${interval.sql}) // ${UNIT.needed(unit)}`, VARCHAR),
  },
  zoneShift(
    'local_to_utc',
    "A local time as UTC. The zone is an offset such as 'UTC+05:30', or a name such as 'Europe/Berlin'.",
    [
      ["local_to_utc('2024-07-01 12:00', 'UTC+05:30')", '2024-07-01 06:30:00'],
      ["local_to_utc('2024-07-01 12:00', 'Europe/Berlin')", '2024-07-01 10:00:00'],
    ],
  ),
  zoneShift('utc_to_local', 'A UTC time as the local time of a zone. See `local_to_utc`.', [
    ["utc_to_local('2024-01-01 03:00', 'UTC-8')", '2023-12-31 19:00:00'],
    ["utc_to_local('2024-01-01 12:00', 'Europe/Berlin')", '2024-01-01 13:00:00'],
  ]),
]);
