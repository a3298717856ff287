import { distance } from 'fastest-levenshtein';
import { Failure } from '../../algebra/failure';
import { FIELD_ENDINGS } from '../../cleansing/fields';
import { phraseKey } from '../../cleansing/vocabulary';
import { nameFrom } from '../../designer/names';
import { entryLines, flowText, scalarText } from '../../editor/yaml-text';
import { counted } from '../../syntax/counted';
import { commonestWords } from '../profile/column';
import type { DataView } from '../view-data/data-view';

const WORDS_READ = 2000;
const MOST_FORMS = 100;

interface Word {
  readonly key: string;
  /** Its commonest spelling. */
  readonly text: string;
  count: number;
  isShortened: boolean;
  readonly variations: Word[];
}

/** The text of a cleansing file with a column's commonest words. Abbreviations and slips become their variations. */
export async function cleansingDraft(view: DataView, column: string, filters: readonly string[] = []): Promise<string> {
  const at = view.find(column);
  if (view.relation.columns[at]?.type.kind !== 'varchar')
    throw new Failure('execution', `${column} is no text, and so has no words.`);
  const words = new Map<string, Word>();
  for (const { value, count } of await view.counting(filters, [at], (counts) => commonestWords(counts, WORDS_READ))) {
    const text = value.replace(/^\d+(?:[.,]\d+)?(?=\p{L})/u, '<n> ');
    const key = phraseKey(text);
    if (!/\p{L}/u.test(value)) continue;
    const word = words.get(key) ?? { key, text, count: 0, isShortened: false, variations: [] };
    words.set(
      key,
      Object.assign(word, { count: word.count + count, isShortened: word.isShortened || value.endsWith('.') }),
    );
  }
  const all = [...words.values()].sort((a, b) => b.count - a.count);
  const whole = all.filter(({ isShortened }) => !isShortened);
  const forms: Word[] = [];
  for (const word of [...whole, ...all.filter(({ isShortened }) => isShortened)]) {
    const standard = forms.find((form) => (word.isShortened ? shortens(word.key, form) : misspells(word, form)));
    (standard?.variations ?? forms).push(word);
  }
  if (forms.length === 0) throw new Failure('execution', `${column} has no words.`);
  const total = ({ count, variations }: Word): number => variations.reduce((sum, each) => sum + each.count, count);
  const lines = forms
    .sort((a, b) => total(b) - total(a))
    .slice(0, MOST_FORMS)
    .map(
      (form) =>
        `    ${scalarText(form.text, false)}: ${flowText(form.variations.map(({ text }) => text))} # ${counted(total(form), 'time')}`,
    );
  const name = nameFrom(column).toLowerCase();
  return [
    ...entryLines(
      'description',
      `A draft from the words of ${column}. The variations are guesses: check each. Then sort the words into categories.`,
    ),
    ...['categories:', `  ${FIELD_ENDINGS.includes(name) ? `${name}_word` : name}:`, ...lines, ''],
  ].join('\n');
}

/** It has the first letter, and some of the others in their order. */
function shortens(key: string, form: Word): boolean {
  const [first = '', ...others] = [...key];
  let at = form.key.startsWith(first) && !form.isShortened && others.length > 0 && !key.includes('<') ? 0 : -1;
  for (const letter of others) at = at < 0 ? at : form.key.indexOf(letter, at + 1);
  return at >= 0;
}

function misspells({ key, count }: Word, form: Word): boolean {
  return (
    key.length > 4 &&
    key[0] === form.key[0] &&
    count * 5 <= form.count &&
    !/[\d<]/.test(key + form.key) &&
    distance(key, form.key) === 1
  );
}
