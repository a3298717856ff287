import type { Value } from '../../../algebra/scalar';
import { MAX_PRECISION, VARCHAR, type Type } from '../../../algebra/types';
import { decline, type ServerDialect } from '../dialect';
import { assignments, escapedPattern, quoted, STANDARD, STANDARD_TABLES, standardLiteral } from '../standard';
import { BINARY, cast, columnType, storedType } from './types';

/** In such a collation a pair of surrogates is one character. */
const SUPPLEMENTARY = 'Latin1_General_100_CI_AS_SC';

/** A backslash before a line end would be dropped with it. */
function unicode(value: string): string {
  const pieces = value.split(/(?<=\\)(?=[\r\n])/).map((piece) => `N${quoted(piece)}`);
  return pieces.length === 1 ? pieces.join() : `(${cast("N''", VARCHAR)} + ${pieces.join(' + ')})`;
}

function literal(value: Value, type: Type): string {
  if (value !== null && type.kind === 'varchar') return unicode(value);
  if (value !== null && type.kind === 'blob') return `0x${value}`;
  if (value !== null && type.kind === 'boolean') return cast(value === 'true' ? '1' : '0', type);
  return standardLiteral(value, type, cast);
}

const identifier = (name: string): string => `[${name.replaceAll(']', ']]')}]`;

export const sqlserver: ServerDialect = {
  ...STANDARD,
  title: 'SQL Server',
  identifier,
  cast,
  literal,
  storedType,
  truth: {
    test: (value) => `(${value} = 1)`,
    value: (test) => `CAST(CASE WHEN ${test} THEN 1 WHEN NOT ${test} THEN 0 END AS bit)`,
  },
  same: (a, b) => `(${a} = ${b} OR ${a} IS NULL AND ${b} IS NULL)`,
  limited: (query, count) => query.replace(/^SELECT/, `SELECT TOP (${count})`),
  productDigits: MAX_PRECISION,
  anyOrder: 'ORDER BY (SELECT NULL)',
  hasNullsLast: false,
  sumsNarrowly: true,
  count: 'count_big',
  text: {
    exact: (sql, type) => `(${cast(sql, type)} COLLATE ${BINARY})`,
    collated: (sql, collation) => `(${sql} COLLATE ${collation})`,
    isLoose: true,
    // Every collation pads the shorter text with blanks.
    key: (sql) => `(${sql} + N'.')`,
    ordered: () => decline('no collation of SQL Server orders text by code point'),
    longestKey: Infinity,
    // Unicode would have a column of another type converted, and its index passed over.
    sought: (value) => (/^[ -~]*$/.test(value) ? quoted(value) : unicode(value)),
    length: (sql, type) => `CAST(len((${cast(sql, type)} + N'.') COLLATE ${SUPPLEMENTARY}) - 1 AS int)`,
    substring: (sql, start, count, type) =>
      `substring(${cast(sql, type)} COLLATE ${SUPPLEMENTARY}, ${start}, ${count})`,
    // The result is cut to 4,000 units unless a part has no limit.
    concat: (parts, result) =>
      parts.length > 250
        ? decline('a text has too many parts')
        : `concat(${[cast("N''", longEnough(result)), ...parts].join(', ')})`,
    withoutBlanks: (side, sql) => `${side}(${sql})`,
    cased: (name, sql) => ({ sql: `${name}(${sql})`, doubt: `${sql} LIKE N'%[^ -~]%'` }),
    like: (sql, pattern) =>
      pattern.includes('_')
        ? decline('SQL Server takes some characters for two in like')
        : `(${sql} + N'.' LIKE ${unicode(`${escapedPattern(pattern, /[![]/g)}.`)} ESCAPE N'!')`,
  },
  dates: {
    part: (unit, sql) => `datepart(${unit}, ${sql})`,
    days: (from, to) => `datediff(day, ${from}, ${to})`,
    add: (unit, sql, count) => `dateadd(${unit}, ${count}, ${sql})`,
  },
  tables: {
    ...STANDARD_TABLES,
    replaceView: 'CREATE OR ALTER VIEW',
    columnType,
    identity: 'IDENTITY',
    begin: 'BEGIN TRANSACTION',
    awaitWriters: (table) => `SELECT count(*) FROM ${table} WITH (TABLOCK, HOLDLOCK)`,
    savepoint: { set: 'SAVE TRANSACTION rowline', undo: 'ROLLBACK TRANSACTION rowline' },
    createSchema: (name, database) =>
      `EXEC (${unicode(`USE ${database}; EXEC (${unicode(`CREATE SCHEMA ${name}`)})`)})`,
    temporary: { name: (name) => `#${name}`, keyword: '', needsNoRights: true },
    hold: (table, query) => `SELECT * INTO ${table} FROM (\n${query}\n) t`,
    saysNull: true,
    numberIndex: (table) => `CREATE INDEX numbers ON ${table} (n)`,
    update: ({ table, stage, on }, settings) =>
      `UPDATE t SET ${assignments(settings)} FROM ${table} t JOIN ${stage} s ON ${on}`,
    delete: ({ table, stage, on }) => `DELETE t FROM ${table} t JOIN ${stage} s ON ${on}`,
    insertNumbered: (table, columns, query) => ({
      before: `SET IDENTITY_INSERT ${table} ON`,
      insert: `INSERT INTO ${table} (${columns})\n${query}`,
      after: `SET IDENTITY_INSERT ${table} OFF`,
      isSetting: true,
    }),
    use: (database) => `USE ${database}`,
  },
};

function longEnough(type: Type): Type {
  return type.kind === 'varchar' && (type.length ?? Infinity) < 2000 ? type : VARCHAR;
}
