import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { spellingOf, type Format } from '../../algebra/storage';
import { decimal, hasDate, isInteger, scaleOf, wholeDigitsOf, type Type } from '../../algebra/types';
import { regexText } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import { atMost, declaredPattern, plainValue } from '../files/plain-values';
import { asBytes, lineGrammar, type Grammar, type Shape, type Shapes } from '../files/survey/grammar';
import { shapeOf } from '../files/survey/shapes';
import { ANY_TEXT, LONGEST_LEAD } from '../files/survey/sprinter';
import { BadJson, parseJson } from './parse';
import { isObject } from './values';

/** DuckDB reads a number with a fraction through a double, which keeps this many digits. */
const EXACT_DIGITS = 15;
const SHORT_DOUBLE = decimal(7, 7);
const ANY_NUMBER: Shape = { kind: 'number', isNullable: true, most: 100, scale: 100, point: '.' };
const SAMPLE_LINES = 200;
const BARE = String.raw`[^"\\\x00-\x1f]`;
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u(?![dD][89a-fA-F]|0000)[\da-fA-F]{4}|u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2})`;
const STRING = `"${BARE}*(?:${ESCAPE}${BARE}*)*"`;
const WHOLE = String.raw`-?(?:0|[1-9]\d*)`;
/** What DuckDB gives the same value for as text. */
const SHORT_NUMBER = String.raw`(?!-0\b(?!\.))(?![-\d.]{${EXACT_DIGITS + 2}})(?![-\d]{${EXACT_DIGITS + 1}})${WHOLE}`;

export interface Key {
  readonly key: string;
  /** Its value in the line that the keys are from. */
  readonly example?: unknown;
  readonly column?: DeclaredColumn;
}

/** Those of the fullest of the first lines, and then the columns that it lacks. */
export function keysIn(sample: string, { columns }: Format): Key[] | undefined {
  let fullest: [string, unknown][] = [];
  try {
    for (const line of sample.split('\n', SAMPLE_LINES).slice(0, -1)) {
      const row = line.trim() === '' ? null : parseJson(line);
      if (isObject(row) && Object.keys(row).length > fullest.length) fullest = Object.entries(row);
    }
  } catch (error) {
    if (error instanceof BadJson) return undefined;
    throw error;
  }
  const found = fullest.map(([key, example]): Key => ({
    key,
    example,
    column: columns.find((each) => nameKey(nameInFile(each)) === nameKey(key.trim())),
  }));
  const others = columns.filter((each) => !found.some(({ column }) => column === each));
  const keys = [...found, ...others.map((column) => ({ key: nameInFile(column), column }))];
  const isDistinct = new Set(keys.map(({ key }) => nameKey(key.trim()))).size === keys.length;
  return others.length < columns.length && isDistinct && keys.every(({ key }) => /^[^"\\]+$/.test(key))
    ? keys
    : undefined;
}

/** Any key may be missing but the first that is a column. */
export function grammarOf(keys: readonly Key[], blank: string, format: Format): Grammar {
  const first = keys.find(({ column }) => column);
  const field = (entry: Key, value: string, isNeeded: boolean): string => {
    const key = `"${regexText(asBytes(entry.key))}"`;
    const given = `${key}:${blank}(?:${value}${isNeeded ? '' : '|null'})(?:,${blank}(?=")|(?=\\}))`;
    const own = isNeeded || entry === first ? given : `(?:${given}|(?!${key}))`;
    return `${entry === keys[0] ? '\\{' : ''}${own}${entry === keys.at(-1) ? '\\}' : ''}`;
  };
  const anyFields = keys.map((entry) => field(entry, anyValue(entry.column), false));
  const plainFields = keys.map((entry, at) => {
    const value = entry.column && plainJson(entry.column, format);
    return entry.column ? value && field(entry, value, !entry.column.nullable) : anyFields[at];
  });
  return { ...lineGrammar(plainFields, anyFields), shapes: shapesOf(keys, blank, format, plainFields) };
}

/** For lines that have all their keys. */
function shapesOf(
  keys: readonly Key[],
  blank: string,
  format: Format,
  plainFields: readonly unknown[],
): Shapes | undefined {
  const leads = keys.map(({ key }, at) => `${at === 0 ? '{' : `,${blank}`}"${key}":${blank}`);
  if (leads.some((lead) => Buffer.byteLength(lead) > LONGEST_LEAD)) return undefined;
  const led = (shape: Shape | undefined, at: number): Shape | undefined => shape && { ...shape, lead: leads[at] };
  return {
    loop: 'json',
    delimiter: ',',
    quote: '"',
    fields: keys.map((entry, at) => led(plainFields[at] === undefined ? undefined : plainShape(entry, format), at)),
    doubtfulFields: keys.map(({ column }, at) => led(column?.type.kind === 'varchar' ? ANY_TEXT : undefined, at)),
  };
}

function plainShape({ column, example }: Key, format: Format): Shape | undefined {
  if (!column) {
    if (typeof example === 'boolean') return { kind: 'boolean', isNullable: true };
    return typeof example === 'string' || example === null ? ANY_TEXT : ANY_NUMBER;
  }
  const { type } = column;
  const shape = shapeOf({ ...column, type: type.kind === 'double' ? SHORT_DOUBLE : narrowed(type) }, format, ',');
  const hasT = typeof example === 'string' && example[10] === 'T' && !declaredPattern(type, spellingOf(column, format));
  return shape?.kind === 'moment' && hasT
    ? { ...shape, lowest: shape.lowest.replace(' ', 'T'), highest: shape.highest.replace(' ', 'T') }
    : shape;
}

function anyValue(column: DeclaredColumn | undefined): string {
  if (!column) return String.raw`${STRING}|${WHOLE}(?:\.\d+)?|true|false`;
  const { kind } = column.type;
  // As text, DuckDB would give 1.50 as 1.5. Only the careful reader knows OData's dates, and which blanks are NULL.
  if (kind === 'varchar') return `${STRING}|${SHORT_NUMBER}|true|false`;
  return String.raw`"(?!/Date)[!#-[\]-~][ !#-[\]-~]*"|${SHORT_NUMBER}(?:\.\d+)?|true|false`;
}

function plainJson(column: DeclaredColumn, format: Format): string | undefined {
  const { type } = column;
  if (type.kind === 'varchar') return type.length === undefined ? STRING : `"${atMost(type.length, BARE)}"`;
  const value = scaleOf(type) < EXACT_DIGITS ? plainValue(narrowed(type), spellingOf(column, format)) : undefined;
  if (hasDate(type) || type.kind === 'boolean') return value && (hasDate(type) ? `"${value}"` : value);
  return value && `(?!-?0\\d)${isInteger(type) || type.kind === 'decimal' ? '' : `(?=${SHORT_NUMBER})`}${value}`;
}

/** To the digits that DuckDB reads exactly. */
function narrowed(type: Type): Type {
  return type.kind === 'decimal' ? decimal(Math.min(wholeDigitsOf(type), EXACT_DIGITS - type.scale), type.scale) : type;
}
