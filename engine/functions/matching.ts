import { INT, VARCHAR } from '../algebra/types';
import { share, text } from '../sql/duckdb/basics';
import { inGroup, oneOf, oneOrZero, setting, takes } from './built-in';
import { simplePattern } from './simple-pattern';

const FLAG = oneOf('flag', { CASE_INSENSITIVE: 'i', DOTALL: 's', MULTILINE: 'm' });
const FLAGS = setting('flags?', (value) => {
  const letters = value
    .split(/[\s,|]+/)
    .filter(Boolean)
    .map((word) => FLAG.setting?.(word));
  return letters.length > 0 ? `(?${letters.join('')})` : '';
});
const SIMPLE = setting('pattern', simplePattern);

const PATTERN_SYMBOLS = { X: String.raw`\p{Lu}`, x: String.raw`[^\PL\p{Lu}]`, 9: '[0-9]', '*': '.*', '?': '.' };

/** In SQL, so that the pattern can come from a column too. */
function patternRegex(pattern: string): string {
  const symbols = Object.entries(PATTERN_SYMBOLS).map(
    ([symbol, regex]) => `WHEN piece = '${symbol}' THEN ${text(regex)}`,
  );
  const set = String.raw`regexp_replace(regexp_replace(piece[2:-2], '[\\\[^]', '\\\0', 'g'), '^!', '^')`;
  const regex = `CASE ${symbols.join(' ')} WHEN length(piece) > 2 THEN '[' || ${set} || ']' ELSE regexp_escape(piece[-1]) END`;
  const pieces = String.raw`regexp_extract_all(${pattern}, '(?s)\\.|\[!?[^\]]+\]|.')`;
  return `'(?s)' || array_to_string(list_transform(${pieces}, lambda piece: ${regex}), '')`;
}

/** `$1` is how Data Services names a group, `\1` how RE2 does. */
function groupReferences(replacement: string): string {
  const plain = String.raw`replace(coalesce(${replacement}, ''), '\', '\\')`;
  return String.raw`replace(regexp_replace(replace(${plain}, '\\$', chr(0)), '\$(\d)', '\\\1', 'g'), chr(0), '$')`;
}

function soundex(value: string): string {
  return share([`regexp_replace(upper(strip_accents(${value})), '[^A-Z]', '', 'g')`], (letters) => {
    // H and W do not separate equal sounds, and vowels do.
    const sounds = `translate(${letters}[1] || translate(${letters}[2:], 'HW', ''), 'BFPVCGJKQSXZDTLMNRAEIOUYHW', '11112222222233455600000000')`;
    const single = `regexp_replace(${sounds}, '(1)+|(2)+|(3)+|(4)+|(5)+|(6)+', '\\1\\2\\3\\4\\5\\6', 'g')`;
    return `CASE WHEN ${letters} <> '' THEN rpad(${letters}[1] || replace(${single}[2:], '0', ''), 4, '0') END`;
  });
}

export const MATCHING_FUNCTIONS = inGroup('Text', [
  {
    name: 'match_pattern',
    takes: takes('text: text', 'pattern: text'),
    returns: INT,
    nulls: 'tests',
    help:
      '1 if the whole text has the pattern, else 0. `X` is an upper-case letter, `x` another letter, `9` a digit, `?` any ' +
      'character, `*` any text, `[a-c]` one of a set and `[!a-c]` none of it. A backslash makes the next character plain.',
    examples: [
      ["match_pattern('Zoë 42', 'Xxx 99')", '1'],
      ["match_pattern('zoë', 'X*')", '0'],
      ["match_pattern('b.9', '[a-c].\\9')", '1'],
      ["match_pattern('b', '[!a-c]')", '0'],
      ["match_pattern(null, '*')", '0'],
    ],
    duckdb: ([value, pattern]) => oneOrZero(`regexp_full_match(${value.sql}, ${patternRegex(pattern.sql)})`),
  },
  {
    name: 'match_regex',
    takes: takes('text: text', 'pattern: text', FLAGS),
    returns: INT,
    nulls: 'tests',
    help:
      '1 if the whole text matches the regular expression, else 0. The syntax is that of RE2, which has no look-around ' +
      'and no back references. Flags are NULL or any of `CASE_INSENSITIVE`, `DOTALL` and `MULTILINE`.',
    examples: [
      ["match_regex('555-0182', '\\d{3}-\\d{4}', null)", '1'],
      ["match_regex('a555', '\\d+')", '0'],
      ["match_regex('ABC', '[a-c]+', 'CASE_INSENSITIVE')", '1'],
    ],
    duckdb: ([value, pattern, flags]) =>
      oneOrZero(`regexp_full_match(${value.sql}, ${text(FLAGS.of(flags) ?? '')} || ${pattern.sql})`),
  },
  {
    name: 'match_simple',
    takes: takes('text: text', SIMPLE),
    returns: INT,
    nulls: 'never',
    help:
      '1 if the whole text has the pattern, else 0. `.` is any character, `*` any text, `#` a digit, `$` a letter, and `+` ' +
      'repeats the character or `(group)` before it. `[1..31]` is a number in a range, `{a;b}` one of several patterns, ' +
      '`{EMPTY}` and `{NULL}` are those values, and `<>` in front turns the answer round.',
    examples: [
      ["match_simple('AB-123', '$+-###')", '1'],
      ["match_simple('day 32', 'day [1..31]')", '0'],
      ["match_simple('day 29', 'day [1..31]')", '1'],
      ["match_simple('cat', '<>{cat;dog}')", '0'],
      ["match_simple(null, '{NULL;EMPTY}')", '1'],
    ],
    duckdb: ([value, pattern]) => {
      const { regex, negated, matchesNull } = SIMPLE.needed(pattern);
      return oneOrZero(
        `coalesce(${negated ? 'NOT ' : ''}regexp_full_match(${value.sql}, ${text(regex)}), ${matchesNull && !negated})`,
      );
    },
  },
  {
    name: 'regex_replace',
    takes: takes('text: text', 'pattern: text', 'replacement: text', FLAGS),
    returns: VARCHAR,
    help: 'Replaces every match. `$1` in the replacement is the first group, and `\\$` a dollar sign. See `match_regex`.',
    examples: [
      ["regex_replace('Okafor, Ada', '(\\w+), (\\w+)', '$2 $1')", 'Ada Okafor'],
      ["regex_replace('1 2', '\\d', '\\$1')", '$1 $1'],
    ],
    duckdb: ([value, pattern, replacement, flags]) =>
      `regexp_replace(${value.sql}, ${text(FLAGS.of(flags) ?? '')} || ${pattern.sql}, ${groupReferences(replacement.sql)}, 'g')`,
  },
  {
    name: 'soundex',
    nulls: 'makes',
    takes: takes('text: text'),
    returns: { kind: 'varchar', length: 4 },
    help: 'The American Soundex code of a name, or NULL if it has no Latin letter.',
    examples: [
      ["soundex('Robert')", 'R163'],
      ["soundex('Ashcraft')", 'A261'],
      ["soundex('Tymczak')", 'T522'],
      ["soundex('Pfister')", 'P236'],
      ["soundex('Lee')", 'L000'],
    ],
    duckdb: ([value]) => soundex(value.sql),
  },
]);
