import { INT } from '../algebra/types';
import { raise, share } from '../sql/duckdb/basics';
import { inGroup, takes } from './built-in';

const LONGEST = 1000;
/** As many as ASCII has, less NUL and the two codes for what only one side has. */
const MOST_SHARED = 125;

/** DuckDB counts the edits of bytes, so other text than ASCII is first spelt with a byte for each character. */
function edits(a: string, b: string): string {
  const letters = (text: string): string => `string_split(${text}, '')`;
  const recoded = share([`list_intersect(${letters(a)}, ${letters(b)})`], (shared) => {
    const coded = (text: string, own: number): string =>
      `array_to_string(list_transform(${letters(text)}, lambda letter: chr(coalesce(list_position(${shared}, letter) + 2, ${own}))), '')`;
    const tooVaried = raise`The texts have over ${String(MOST_SHARED)} different characters in common. Compare a part of them.`;
    return `CASE WHEN len(${shared}) > ${MOST_SHARED} THEN ${tooVaried} ELSE damerau_levenshtein(${coded(a, 1)}, ${coded(b, 2)}) END`;
  });
  return `CASE WHEN strlen(${a}) + strlen(${b}) = length(${a}) + length(${b}) THEN damerau_levenshtein(${a}, ${b}) ELSE ${recoded} END`;
}

export const SIMILARITY = inGroup('Text', [
  {
    name: 'similarity',
    takes: takes('a: text', 'b: text'),
    returns: INT,
    help:
      'How alike two texts are, from 0 to 100: the share of the longer one that needs no edit, rounded down. An edit adds, drops or ' +
      'changes a character, or swaps two neighbours. Texts that differ may have 1,000 characters.',
    examples: [
      ["similarity('Meier', 'Meyer')", '80'],
      ["similarity('Martha', 'Marhta')", '83'],
      ["similarity('Иван', 'Иваг')", '75'],
      ["similarity('', '')", '100'],
    ],
    duckdb([{ sql: a }, { sql: b }]) {
      const longer = `greatest(length(${a}), length(${b}))`;
      const tooLong = raise`A text of ${longer} characters is too long to compare. Take its first ${String(LONGEST)} with substr.`;
      const shareOf = `CASE WHEN ${longer} > ${LONGEST} THEN ${tooLong} ELSE 100 * (${longer} - ${edits(a, b)}) // ${longer} END`;
      return `CAST(CASE WHEN ${a} = ${b} THEN 100 WHEN ${a} <> ${b} THEN ${shareOf} END AS INTEGER)`;
    },
  },
]);

/**
 * In lower case, without dots and apostrophes, and with single blanks for other punctuation. Latin text loses its accents; in other
 * scripts a mark may be a vowel.
 */
export function comparableText(text: string): string {
  const undotted = `translate(lower(nfc_normalize(${text})), '.''’', '')`;
  const words = String.raw`trim(regexp_replace(${undotted}, '[^\pL\pM\pN]+', ' ', 'g'))`;
  return share([words], (own) => {
    const isLatin = String.raw`regexp_full_match(${own}, '[\p{Latin}\pM\pN ]*')`;
    const plain = Object.entries({ ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th' }).reduce(
      (sql, [letter, spelt]) => `replace(${sql}, '${letter}', '${spelt}')`,
      `translate(strip_accents(${own}), 'łøđðıħ', 'loddih')`,
    );
    return `nullif(CASE WHEN strlen(${own}) > length(${own}) AND ${isLatin} THEN ${plain} ELSE ${own} END, '')`;
  });
}
