import type { Value } from '../../algebra/scalar';
import type { Type, TypeKind } from '../../algebra/types';
import { MESSAGE_END, SITE } from '../dialect';

export function text(value: string): string {
  const pieces = value.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1 ? pieces.join('') : `concat(${pieces.join(', chr(0), ')})`;
}

const TYPE_NAMES: Record<Exclude<TypeKind, 'decimal' | 'row' | 'record' | 'list'>, string> = {
  int: 'INTEGER',
  bigint: 'BIGINT',
  double: 'DOUBLE',
  varchar: 'VARCHAR',
  date: 'DATE',
  time: 'TIME',
  datetime: 'TIMESTAMP',
  interval: 'INTERVAL',
  boolean: 'BOOLEAN',
  blob: 'BLOB',
  null: 'VARCHAR',
  unknown: 'VARCHAR',
};

export function sqlType(type: Type): string {
  if (type.kind === 'list') return `${sqlType(type.of)}[]`;
  if (type.kind === 'record') return sqlType({ kind: 'row', fields: type.members.map((member) => member.type) });
  if (type.kind === 'row') return `STRUCT(${type.fields.map((field, at) => `f${at} ${sqlType(field)}`).join(', ')})`;
  return type.kind === 'decimal' ? `DECIMAL(${type.precision},${type.scale})` : TYPE_NAMES[type.kind];
}

/** The language's type for one of DuckDB's, if it has one that holds every value. */
export function typeOfSql(name: string): Type | undefined {
  const [, precision, scale] = /^DECIMAL\((\d+),\s*(\d+)\)$/.exec(name) ?? [];
  if (precision) return { kind: 'decimal', precision: Number(precision), scale: Number(scale) };
  const kind = (Object.keys(TYPE_NAMES) as (keyof typeof TYPE_NAMES)[]).find((key) => TYPE_NAMES[key] === name);
  return kind && { kind };
}

export function cast(sql: string, type: Type): string {
  return `CAST(${sql} AS ${sqlType(type)})`;
}

export function literal(value: Value, type: Type): string {
  if (value === null) return cast('NULL', type);
  if (type.kind === 'varchar') return text(value);
  if (type.kind === 'blob') return `from_hex(${text(value)})`;
  return type.kind === 'int' && /^\d+$/.test(value) ? value : cast(text(value), type);
}

/**
 * Fails the statement. The message names the values, which are SQL: raise`${value} is too large`. They have to be made of
 * the translation's operands, not of what it has shared since, because a rejected row's message is computed apart from it.
 */
export function raise(words: TemplateStringsArray, ...values: string[]): string {
  const pieces = words.flatMap((word, at) => [text(word), values[at] ?? "''"]).filter((piece) => piece !== "''");
  return `error(concat(${SITE}, ${pieces.join(', ')}${MESSAGE_END}))`;
}

/** A text value as a message shows it: in quotes, and not at any length. */
export function shown(sql: string): string {
  return `concat('''', left(${sql}, 80), CASE WHEN length(${sql}) > 80 THEN '…' END, '''')`;
}

let bindings = 0;
const CHEAP = /^(?:[\w.]+|\0\w+\0|'[^']*'|"[^"]*"|CAST\((?:'[^']*'|NULL) AS [\w(),]+\))$/;

/**
 * Binds the values that `body` repeats to a lambda's parameters. Repeating their SQL would draw `rand()` twice, and
 * nested expressions would grow exponentially. A value that is named once stays where it is, and so stays lazy.
 */
export function share(values: readonly string[], body: (...names: string[]) => string): string {
  const held = new Map<string, { value: string; uses: number }>();
  const marks = values.map((value) => {
    if (CHEAP.test(value)) return value;
    const name = `v${++bindings}`;
    held.set(name, { value, uses: 0 });
    return `\0${name}\0`;
  });
  // Marks have a NUL at each end, and nothing else has any.
  const pieces = body(...marks).split('\0');
  pieces.forEach((piece, at) => {
    const entry = at % 2 ? held.get(piece) : undefined;
    if (entry) entry.uses++;
  });
  const sql = pieces
    .map((piece, at) => {
      if (at % 2 === 0) return piece;
      const entry = held.get(piece);
      return !entry ? `\0${piece}\0` : entry.uses > 1 ? piece : entry.value;
    })
    .join('');
  const bound = [...held].filter(([, { uses }]) => uses > 1);
  if (bound.length === 0) return sql;
  return `invoke(lambda ${bound.map(([name]) => name).join(', ')}: ${sql}, ${bound.map(([, { value }]) => value).join(', ')})`;
}

/** Escapes text for RE2, DuckDB's regular expression engine. */
export function regexText(value: string): string {
  return value.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');
}

/** Whether a value of DuckDB's type is one that the language's type has too. Undefined where every value is. */
export function inRange(sql: string, type: Type): string | undefined {
  switch (type.kind) {
    case 'double':
      return `isfinite(${sql})`;
    case 'date':
    case 'datetime':
      return `(${sql} >= ${literal('0001-01-01', type)} AND ${sql} < ${literal('10000-01-01', type)})`;
    case 'varchar':
      // Counting bytes is free, and mostly settles it.
      return type.length === undefined
        ? undefined
        : `(strlen(${sql}) <= ${type.length} OR length(${sql}) <= ${type.length})`;
    default:
      return undefined;
  }
}

/** DuckDB lets doubles become infinite and dates pass the year 9999. The language calls both an overflow. */
export function checked(sql: string, type: Type): string {
  const problem =
    type.kind === 'double'
      ? raise`Overflow: the result is too large for a double, or is not a number.`
      : raise`Overflow: the date is outside the years 1 to 9999.`;
  return share([sql], (value) => `CASE WHEN NOT ${inRange(value, type)} THEN ${problem} ELSE ${value} END`);
}
