import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import type { Column } from '../algebra/column';
import type { Value } from '../algebra/scalar';
import { raise, text } from '../sql/duckdb/basics';

// A spool file carries rows between DuckDB and a server. It has a line for each row, with tabs between the values, `\N`
// for NULL, and a backslash before what would be taken for any of that. PostgreSQL and MySQL read and write it themselves.

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\', '\t': 't', '\n': 'n', '\r': 'r', '\0': '0' };
const MEANINGS: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', 0: '\0', b: '\b', f: '\f', v: '\v' };
const SPECIAL = /[\\\t\n\r\0]/;
const HELD_CHARACTERS = 1 << 16;

/** Takes rows as a driver hands them over, which is too fast to wait for. Few rows stay in memory. */
export class Spool {
  rows = 0;
  /** No line has more bytes. */
  longest = 0;
  private held = '';
  private path?: string;

  constructor(private readonly newPath: () => string) {}

  add(values: readonly Value[]): void {
    this.addLine(values.map(escaped).join('\t'));
  }

  addLine(line: string): void {
    this.held += `${line}\n`;
    this.rows++;
    if (this.held.length > HELD_CHARACTERS) this.flush();
  }

  /** Gives the file, which then has all rows. */
  flush(): string {
    if (this.path === undefined) writeFileSync((this.path = this.newPath()), '', { mode: 0o600 });
    const bytes = Buffer.from(this.held);
    appendFileSync(this.path, bytes);
    this.longest = Math.max(this.longest, bytes.length);
    this.held = '';
    return this.path;
  }

  batches(): AsyncIterable<Value[][]> | Iterable<Value[][]> {
    return this.path === undefined ? [rowsIn(this.held)] : spooledRows(this.flush());
  }
}

export function escaped(value: Value): string {
  if (value === null) return '\\N';
  return SPECIAL.test(value) ? value.replace(/[\\\t\n\r\0]/g, (character) => `\\${ESCAPES[character]}`) : value;
}

export function valueOfField(field: string): Value {
  if (field === '\\N') return null;
  return field.includes('\\') ? field.replace(/\\(.)/gs, (_, letter: string) => MEANINGS[letter] ?? letter) : field;
}

function rowsIn(lines: string): Value[][] {
  return lines
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t').map(valueOfField));
}

export async function* spooledRows(path: string): AsyncGenerator<Value[][]> {
  let rest = '';
  for await (const piece of createReadStream(path, 'utf8') as AsyncIterable<string>) {
    const end = piece.lastIndexOf('\n') + 1;
    if (end > 0) yield rowsIn(rest + piece.slice(0, end));
    rest = (end > 0 ? '' : rest) + piece.slice(end);
  }
}

/** Is given a spool file's bytes once they are written, in pieces that it may change. */
export type Follower = (piece: Buffer) => void;

export interface Spelling {
  /** What a blob's hexadecimal digits follow. */
  readonly blobPrefix?: string;
  /** The server's name, where its text cannot hold the character NUL. */
  readonly lacksNul?: string;
}

/** DuckDB's COPY of these rows, whose columns have these names. With `isNumbered`, each line starts with its number. */
export function spooling(
  rows: string,
  columns: readonly Pick<Column, 'name' | 'type'>[],
  names: readonly string[],
  path: string,
  isNumbered: boolean,
  { blobPrefix = '', lacksNul }: Spelling,
): string {
  const values = columns.map(({ name: column, type }, at) => {
    const name = names[at] ?? '';
    if (type.kind === 'boolean') return `CAST(${name} AS INTEGER)`;
    if (type.kind === 'blob') return `${text(escaped(blobPrefix))} || hex(${name})`;
    if (type.kind !== 'varchar') return name;
    const specials = Object.entries(ESCAPES);
    const plain = specials.reduce(
      (sql, [character, letter]) => `replace(${sql}, ${text(character)}, '\\${letter}')`,
      name,
    );
    const refusal =
      lacksNul &&
      `WHEN contains(${name}, chr(0)) THEN ${raise`${text(column)} holds the character NUL, which ${text(lacksNul)} cannot store.`}`;
    const isSpecial = specials.map(([character]) => `contains(${name}, ${text(character)})`).join(' OR ');
    return `CASE WHEN ${isSpecial} THEN CASE ${refusal ?? ''} WHEN true THEN ${plain} END ELSE ${name} END`;
  });
  const options = `FORMAT csv, DELIMITER '\t', QUOTE '', ESCAPE '', NULLSTR '\\N', HEADER false, NEW_LINE '\\n', COMPRESSION none, USE_TMP_FILE false`;
  return `COPY (SELECT ${[...(isNumbered ? ['row_number() OVER ()'] : []), ...values].join(', ')} FROM ${rows}) TO ${text(path)} (${options})`;
}

/** DuckDB's table of a spool file's fields, `f0`, `f1` and so on, of these types. No line is longer than `longest` bytes. */
export function spoolTable(path: string, sqlTypes: readonly string[], longest: number): string {
  const columns = sqlTypes.map((sqlType, at) => `f${at}: '${sqlType}'`).join(', ');
  const line = Math.max(2 ** 21, longest + 16);
  const sizes = `max_line_size = ${line}, buffer_size = ${Math.max(2 ** 23, 2 * line)}`;
  const layout = `delim = '\t', quote = '', escape = '', nullstr = '\\N', new_line = '\\n', header = false, auto_detect = false`;
  // The path is a mask to DuckDB.
  const literal = path.replace(/[*?[]/g, '[$&]');
  return `read_csv(${text(literal)}, columns = {${columns}}, ${layout}, compression = 'none', hive_partitioning = false, ${sizes})`;
}

/** The text that a field stands for. */
export function unescaped(field: string): string {
  const piece = Object.entries(MEANINGS).reduce(
    (sql, [letter, character]) => `replace(${sql}, '\\${letter}', ${text(character)})`,
    'piece',
  );
  const pieces = `list_transform(string_split(${field}, '\\\\'), lambda piece: ${piece})`;
  return `CASE WHEN contains(${field}, '\\') THEN array_to_string(${pieces}, '\\') ELSE ${field} END`;
}
