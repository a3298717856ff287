import { longestOf } from '../algebra/lengths';
import { INT, VARCHAR } from '../algebra/types';
import type { Translation } from '../sql/dialect';
import { raise, share, text } from '../sql/duckdb/basics';
import * as server from '../sql/servers/texts';
import { constantText, firstType, inGroup, sqlOr, takes, type BuiltIn } from './built-in';

function padding(side: 'lpad' | 'rpad'): Translation {
  return ([value, size, fill]) =>
    `CASE WHEN length(${value.sql}) >= ${size.sql} OR ${sqlOr(fill, "' '")} = '' THEN ${value.sql} ` +
    `ELSE ${side}(${value.sql}, CAST(${size.sql} AS INTEGER), ${sqlOr(fill, "' '")}) END`;
}

function trimming(name: 'ltrim' | 'rtrim' | 'trim', where: string, example: string): BuiltIn {
  return {
    name,
    takes: takes('text: text', 'characters?: text'),
    returns: firstType,
    help: `Removes any of the characters, by default blanks, from ${where}.`,
    examples: [[`${name}('xyaxbyx', 'xy')`, example]],
    duckdb: ([value, characters]) => `${name}(${value.sql}, ${sqlOr(characters, "' '")})`,
    server: server.trimming(name),
  };
}

function blankTrimming(side: 'ltrim' | 'rtrim', controls: boolean): BuiltIn {
  const name = `${side}_blanks${controls ? '_ext' : ''}`;
  const [where, regex] = side === 'ltrim' ? ['start', '^[ \\p{Cc}]+'] : ['end', '[ \\p{Cc}]+$'];
  return {
    name,
    takes: takes('text: text'),
    returns: firstType,
    help: `Removes blanks${controls ? ' and control characters, such as tabs and line ends,' : ''} from the ${where}.`,
    examples: [[`length(${name}(' ' || chr(9) || 'a' || chr(9) || ' '))`, controls ? '3' : '4']],
    duckdb: ([{ sql }]) => (controls ? `regexp_replace(${sql}, ${text(regex)}, '')` : `${side}(${sql}, ' ')`),
    server: controls ? undefined : server.trimming(side),
  };
}

function nthWord(words: string, number: string): string {
  return `list_extract(list_filter(${words}, lambda word: word <> ''), ${number})`;
}

const ESCAPES = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 };

/** Resolves the `/n` and `/x0041` escapes of `replace_substr_ext`. */
function unescaped(value: string): string {
  const letters = Object.entries(ESCAPES).map(([letter, code]) => `WHEN piece = '/${letter}' THEN chr(${code})`);
  const character = `CASE ${letters.join(' ')} WHEN piece = '//' THEN '/' WHEN length(piece) = 6 THEN chr(CAST('0' || piece[2:] AS INTEGER)) ELSE piece END`;
  const pieces = `regexp_extract_all(${value}, '(?s)/[abfnrtv/]|/x[[:xdigit:]]{4}|.')`;
  return `array_to_string(list_transform(${pieces}, lambda piece: ${character}), '')`;
}

export const TEXT_FUNCTIONS = inGroup('Text', [
  {
    name: 'ascii',
    nulls: 'makes',
    takes: takes('text: text'),
    returns: INT,
    help: 'The code point of the first character, or NULL for the empty text.',
    examples: [
      ["ascii('Abc')", '65'],
      ["ascii('€')", '8364'],
      ["ascii('')", null],
    ],
    duckdb: ([value]) => `nullif(unicode(${value.sql}), -1)`,
  },
  {
    name: 'chr',
    takes: takes('code: integer'),
    returns: VARCHAR,
    help: 'The character with this code point.',
    examples: [
      ['chr(65)', 'A'],
      ['chr(8364)', '€'],
    ],
    duckdb: ([{ sql }]) =>
      `CASE WHEN ${sql} NOT BETWEEN 0 AND 1114111 OR ${sql} BETWEEN 55296 AND 57343 ` +
      `THEN ${raise`No character has the code ${sql}.`} ELSE chr(CAST(${sql} AS INTEGER)) END`,
  },
  {
    name: 'length',
    takes: takes('text: text'),
    returns: INT,
    help: 'The number of characters, trailing blanks included.',
    examples: [
      ["length('Zoë ')", '4'],
      ['length(null)', null],
    ],
    duckdb: ([value]) => `CAST(length(${value.sql}) AS INTEGER)`,
    server: ([{ sql, type }], _, { text }) => text.length(sql, type),
  },
  {
    name: 'lower',
    takes: takes('text: text'),
    returns: firstType,
    help: 'The text in lower case.',
    examples: [["lower('ÉCOLE')", 'école']],
    duckdb: ([value]) => `lower(${value.sql})`,
    server: server.casing('lower'),
  },
  {
    name: 'upper',
    takes: takes('text: text'),
    returns: firstType,
    help: 'The text in upper case, character by character. An ß stays.',
    examples: [
      ["upper('école')", 'ÉCOLE'],
      ["upper('Straße')", 'STRAßE'],
    ],
    // DuckDB makes it the capital ẞ, which no other database does and no single-byte encoding has.
    duckdb: ([{ sql }]) =>
      `CASE WHEN contains(${sql}, 'ß') THEN replace(upper(${sql}), 'ẞ', 'ß') ELSE upper(${sql}) END`,
    server: server.casing('upper'),
  },
  {
    name: 'init_cap',
    takes: takes('text: text'),
    returns: firstType,
    help: 'Each run of letters and digits starts in upper case and goes on in lower case.',
    examples: [
      ["init_cap('ANNE-marie o''neil 3RD')", "Anne-Marie O'Neil 3rd"],
      ["init_cap('')", ''],
    ],
    duckdb: ([value]) => {
      const runs = `regexp_extract_all(${value.sql}, '[\\p{L}\\p{M}\\p{N}]+|[^\\p{L}\\p{M}\\p{N}]+')`;
      return `array_to_string(list_transform(${runs}, lambda run: upper(run[1]) || lower(run[2:])), '')`;
    },
  },
  {
    name: 'substr',
    longest: ([value, , length]) => Math.min(longestOf(value), Number(constantText(length) ?? Infinity)),
    nulls: 'makes',
    takes: takes('text: text', 'start: integer', 'length?: integer'),
    returns: firstType,
    help: 'Part of the text. It counts from 1, or from the end for a negative start, and gives NULL past the end.',
    examples: [
      ["substr('abcdefg', 3, 2)", 'cd'],
      ["substr('abcdefg', -2, 5)", 'fg'],
      ["substr('abc', 2)", 'bc'],
      ["substr('abc', 0, 2)", 'ab'],
      ["substr('abc', -9, 2)", 'ab'],
      ["substr('abc', 2, 0)", ''],
      ["substr('abc', 4, 1)", null],
    ],
    duckdb: ([{ sql }, start, length]) => {
      const from = `greatest(1, CASE WHEN ${start.sql} < 0 THEN length(${sql}) + ${start.sql} + 1 ELSE ${start.sql} END)`;
      const size = sqlOr(length, `length(${sql})`);
      const count = `CASE WHEN ${size} < 0 THEN 0 WHEN ${size} > strlen(${sql}) THEN strlen(${sql}) ELSE ${size} END`;
      return `CASE WHEN ${start.sql} <= length(${sql}) AND ${sql} <> '' THEN substr(${sql}, ${from}, ${count}) END`;
    },
    server: server.substring,
  },
  {
    name: 'index',
    nulls: 'makes',
    takes: takes('text: text', 'part: text', 'start?: integer'),
    returns: INT,
    help: 'Where the part first stands, at or after the start. NULL if it is not there.',
    examples: [
      ["index('banana', 'an', 3)", '4'],
      ["index('banana', 'an')", '2'],
      ["index('banana', 'x', 1)", null],
    ],
    duckdb: ([value, part, start]) =>
      share([`CASE WHEN ${sqlOr(start, '1')} < 1 THEN 1 ELSE ${sqlOr(start, '1')} END`], (from) => {
        const found = `nullif(instr(substr(${value.sql}, ${from}), ${part.sql}), 0)`;
        return `CASE WHEN ${from} <= length(${value.sql}) THEN CAST(${found} + ${from} - 1 AS INTEGER) END`;
      }),
  },
  {
    name: 'lpad',
    takes: takes('text: text', 'size: integer', 'fill?: text'),
    returns: VARCHAR,
    help: 'Fills the text up to the size on its left, by default with blanks. A longer text is not cut.',
    examples: [
      ["lpad('42', 5, '0')", '00042'],
      ["lpad('123456', 5, '0')", '123456'],
    ],
    duckdb: padding('lpad'),
  },
  {
    name: 'rpad',
    takes: takes('text: text', 'size: integer', 'fill?: text'),
    returns: VARCHAR,
    help: 'Fills the text up to the size on its right, by default with blanks. A longer text is not cut.',
    examples: [["rpad('ab', 5, '.-')", 'ab.-.']],
    duckdb: padding('rpad'),
  },
  trimming('ltrim', 'the start', 'axbyx'),
  trimming('rtrim', 'the end', 'xyaxb'),
  trimming('trim', 'both ends', 'axb'),
  blankTrimming('ltrim', false),
  blankTrimming('rtrim', false),
  blankTrimming('ltrim', true),
  blankTrimming('rtrim', true),
  {
    name: 'replace_substr',
    takes: takes('text: text', 'part: text', 'replacement: text'),
    returns: VARCHAR,
    help: 'Replaces the part wherever it stands. A NULL replacement removes it.',
    examples: [
      ["replace_substr('a-b-c', '-', '+')", 'a+b+c'],
      ["replace_substr('a-b', '-', null)", 'ab'],
    ],
    duckdb: ([value, part, replacement]) =>
      `replace(${value.sql}, coalesce(${part.sql}, ''), coalesce(${replacement.sql}, ''))`,
    server: server.replacing,
  },
  {
    name: 'replace_substr_ext',
    takes: takes('text: text', 'part: text', 'replacement: text', 'first?: integer', 'count?: integer'),
    returns: VARCHAR,
    help:
      'Replaces `count` occurrences of the part, from occurrence number `first`. NULL or 0 means from the first, and all. ' +
      'The part and the replacement may hold `/n /r /t /a /b /f /v`, `/x0041` for a code point, and `//` for a slash.',
    examples: [
      ["replace_substr_ext('a-b-c-d-e', '-', '+', 2, 2)", 'a-b+c+d-e'],
      ["replace_substr_ext('a' || chr(9) || 'b', '/t', '/x0021', null, null)", 'a!b'],
    ],
    duckdb: ([value, part, replacement, first, count]) => {
      const settings = [`greatest(${sqlOr(first, '1')}, 1)`, `greatest(${sqlOr(count, '0')}, 0)`];
      const texts = [part, replacement].map(({ sql }) => unescaped(`coalesce(${sql}, '')`));
      return share([...texts, ...settings], (old, wanted, from, most) => {
        const chosen = `n > ${from} AND (${most} = 0 OR n <= ${from} + ${most})`;
        const joined = `lambda piece, n: CASE WHEN n = 1 THEN '' WHEN ${chosen} THEN ${wanted} ELSE ${old} END || piece`;
        const replaced = `array_to_string(list_transform(string_split(${value.sql}, ${old}), ${joined}), '')`;
        return `CASE WHEN ${old} = '' THEN ${value.sql} ELSE ${replaced} END`;
      });
    },
  },
  {
    name: 'translate',
    takes: takes('text: text', 'from: text', 'to: text'),
    returns: firstType,
    help: 'Replaces each character of `from` by the one at its position in `to`, or removes it if `to` is shorter.',
    examples: [["translate('1.234,50', ',.', '.')", '1234.50']],
    duckdb: ([value, from, to]) => `translate(${value.sql}, coalesce(${from.sql}, ''), coalesce(${to.sql}, ''))`,
  },
  {
    name: 'word',
    nulls: 'makes',
    takes: takes('text: text', 'number: integer'),
    returns: firstType,
    help: 'The word with this number, counted from the end if it is negative. Blanks, tabs and line ends separate words.',
    examples: [
      ["word(' to  be or', 2)", 'be'],
      ["word('to be or', -1)", 'or'],
      ["word('to be', 3)", null],
    ],
    duckdb: ([value, number]) => nthWord(`string_split_regex(${value.sql}, '\\s')`, number.sql),
  },
  {
    name: 'word_ext',
    nulls: 'makes',
    takes: takes('text: text', 'number: integer', 'separators: text'),
    returns: firstType,
    help: 'Like `word`, with any of these characters as separators. A run of separators counts as one.',
    examples: [
      ["word_ext('a,b;;c', 3, ',;')", 'c'],
      ["word_ext('a]b^c', -2, '^]')", 'b'],
      ["word_ext('a,b', 0, ',')", null],
    ],
    duckdb: ([value, number, { sql }]) => {
      const split = `string_split(translate(${value.sql}, ${sql}, repeat(${sql}[1], length(${sql}))), ${sql}[1])`;
      return nthWord(`CASE WHEN ${sql} = '' THEN [${value.sql}] ELSE ${split} END`, number.sql);
    },
  },
]);
