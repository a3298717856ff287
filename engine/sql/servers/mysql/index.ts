import type { ServerDialect } from '../dialect';
import {
  assignments,
  CASED_ALIKE,
  quoted,
  STANDARD,
  STANDARD_TABLES,
  STANDARD_TEXT,
  standardLiteral,
} from '../standard';
import { cast, columnType, storedType } from './types';

/** The session's `max_sort_length` is this many characters of four bytes. */
export const SORTED_CHARACTERS = 1000;

/** The one collation that goes by code point and does not pad. */
export function exactCollation(isMariaDb: boolean): string {
  return isMariaDb ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
}

/** It needs a session in that collation, and with `NO_BACKSLASH_ESCAPES`. */
export function mysql(isMariaDb = true): ServerDialect {
  const collation = exactCollation(isMariaDb);
  return {
    ...STANDARD,
    title: isMariaDb ? 'MariaDB' : 'MySQL',
    identifier: (name) => `\`${name.replaceAll('`', '``')}\``,
    cast,
    storedType,
    literal: (value, type) => standardLiteral(value, type, cast),
    // A division by zero is only a warning, but this overflow is an error.
    unless: (problem) => `exp(CASE WHEN ${problem} THEN 1000 ELSE 0 END) = 1`,
    same: (a, b) => `(${a} <=> ${b})`,
    isLenient: true,
    productDigits: 65,
    hasNullsLast: false,
    hasFullJoin: false,
    text: {
      ...STANDARD_TEXT,
      exact: (sql) => `(CONVERT(${sql} USING utf8mb4) COLLATE ${collation})`,
      collated: (sql, own) => `(CONVERT(${sql} USING ${own.replace(/_.*/, '')}) COLLATE ${own})`,
      longestKey: SORTED_CHARACTERS,
      concat: (parts) => `concat_ws('', ${parts.join(', ')})`,
      cased: (name, sql) => ({ sql: `${name}(${sql})`, doubt: `${sql} REGEXP ${quoted(`[^${CASED_ALIKE}]`)}` }),
    },
    dates: {
      part: (unit, sql) => `${unit}(${sql})`,
      days: (from, to) => `datediff(${to}, ${from})`,
      add: (unit, sql, count) => `(${sql} + INTERVAL (${count}) ${unit.toUpperCase()})`,
    },
    tables: {
      ...STANDARD_TABLES,
      columnType: (column) => columnType(column, collation),
      identity: 'AUTO_INCREMENT UNIQUE',
      undoesDefinitions: false,
      awaitWriters: (table) => `SELECT count(*) FROM ${table} LOCK IN SHARE MODE`,
      temporary: { name: (name) => name, keyword: 'TEMPORARY ', needsNoRights: false },
      rereadsScratch: isMariaDb,
      // An update cannot hash its rows, and would compare each with each.
      scratchIndex(keys) {
        const parts = keys.slice(0, 8).map(({ name, type }) => {
          const length =
            type.kind === 'varchar' ? Math.min(type.length ?? Infinity, 64) : type.kind === 'blob' ? 64 : 0;
          return length > 0 ? `${name}(${length})` : name;
        });
        return `INDEX (n)${parts.length > 0 ? `, INDEX (${parts.join(', ')})` : ''}`;
      },
      update: ({ table, stage, on }, settings) =>
        `UPDATE ${table} t JOIN ${stage} s ON ${on} SET ${assignments(settings, 't.')}`,
      delete: ({ table, stage, on }) => `DELETE t FROM ${table} t JOIN ${stage} s ON ${on}`,
      rename: (pairs) => [`RENAME TABLE ${pairs.map((pair) => pair.join(' TO ')).join(', ')}`],
      use: (database) => `USE ${database}`,
    },
  };
}
