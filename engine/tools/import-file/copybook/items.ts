import { SIGNS, type Sign, type Usage } from '../../../algebra/picture';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { suggestion } from '../../../syntax/names';

/** One entry of a copybook, with those of the levels below it. */
export interface Item {
  readonly level: number;
  /** Left out for a FILLER. */
  readonly name?: string;
  readonly line: number;
  readonly children: Item[];
  picture?: string;
  usage?: Usage | 'comp-1' | 'comp-2';
  sign?: Sign;
  occurs?: string;
  /** The counter, after any groups that it is said to be in. */
  dependingOn?: string[];
  redefines?: string;
}

const USAGE_WORDS: Readonly<Record<string, Item['usage']>> = {
  ...{ DISPLAY: 'display', BINARY: 'comp', COMP: 'comp', 'COMP-4': 'comp', 'COMP-5': 'comp-5' },
  ...{ 'COMP-3': 'comp-3', 'PACKED-DECIMAL': 'comp-3', 'COMP-1': 'comp-1', 'COMP-2': 'comp-2' },
};
const CLAUSE = /^(PIC|PICTURE|USAGE|OCCURS|REDEFINES|VALUES?|SIGN|LEADING|TRAILING|JUST|JUSTIFIED|BLANK)$/;
const HARMLESS = /^(USAGE|TIMES|SIGN|SEPARATE|CHARACTER|JUST|JUSTIFIED|RIGHT|BLANK|WHEN|ZERO(E?S)?|EXTERNAL|GLOBAL)$/;
/** These move or resize fields in ways that a format cannot say. */
const REFUSED = /^(SYNC|SYNCHRONIZED|POINTER|INDEX|NATIONAL|DISPLAY-1|COMP-[6XN])$/;

/** Its records. Entries that start below level 1 make one together. */
export function recordsIn(text: string, file: DataFile): Item[] {
  const top: Item = { level: 0, line: 1, children: [] };
  const open = [top];
  for (const { words, line } of sentencesIn(text)) {
    const level = /^\d\d?$/.test(words[0] ?? '') ? Number(words[0]) : NaN;
    if (words[0] === 'COPY') throw fault(file, line, `It copies ${words[1]}. Put that copybook's text in this place.`);
    if (level === 66 || level === 77 || level === 88 || /^(FD|SD)$/.test(words[0] ?? '')) continue;
    if (!(level >= 1 && level <= 49))
      throw fault(
        file,
        line,
        `An entry of a copybook starts with its level, and this one with '${words[0]?.slice(0, 40)}'.`,
      );
    while (level <= (open.at(-1)?.level ?? 0)) open.pop();
    const item = itemOf(level, words.slice(1), line, file);
    if (open.at(-1)?.picture) throw fault(file, line, 'This entry is below one with a PICTURE, which can hold none.');
    open.at(-1)?.children.push(item);
    open.push(item);
  }
  return top.children.every(({ level }) => level === 1) ? top.children : [top];
}

function itemOf(level: number, given: readonly string[], line: number, file: DataFile): Item {
  const words = given.map((word) => word.replace(/^COMPUTATIONAL/, 'COMP')).filter((word) => word !== 'IS');
  const [first = 'FILLER'] = words;
  const isNamed = !CLAUSE.test(first) && !(first in USAGE_WORDS);
  const item: Item = { level, line, children: [], name: isNamed && first !== 'FILLER' ? first : undefined };
  /** Whether names of keys or indexes may follow. */
  let isInList = false;
  for (let at = Number(isNamed); at < words.length; at++) {
    const word = words[at] ?? '';
    if (REFUSED.test(word))
      throw fault(file, line, `${word} is not supported. Write the field as PIC X(n), and any slack bytes as FILLER.`);
    if (word === 'PIC' || word === 'PICTURE') item.picture = words[++at];
    else if (word === 'REDEFINES') item.redefines = words[++at];
    else if (word === 'OCCURS' || word === 'TO') item.occurs = words[++at];
    else if (word === 'DEPENDING') item.dependingOn = [words[(at += words[at + 1] === 'ON' ? 2 : 1)] ?? ''];
    else if (word === 'OF' || word === 'IN') (isInList ? [] : item.dependingOn)?.unshift(words[++at] ?? '');
    else if (word === 'LEADING' || word === 'TRAILING')
      item.sign = SIGNS.find(
        (sign) => sign === `${word}${words[at + 1] === 'SEPARATE' ? ' separate' : ''}`.toLowerCase(),
      );
    else if (word === 'VALUE' || word === 'VALUES') at += words[at + 1] === 'ALL' ? 2 : 1;
    else if (word in USAGE_WORDS) item.usage = USAGE_WORDS[word];
    else if (/^\d\d?$/.test(word)) throw fault(file, line, 'This entry lacks its period.');
    else if (/^(ASCENDING|DESCENDING|INDEXED)$/.test(word)) isInList = true;
    // A value that is continued on the next card has a second piece.
    else if (!isInList && !HARMLESS.test(word) && !/^['"]/.test(word))
      throw fault(file, line, `'${word.slice(0, 40)}' is no clause.${suggestion(word, Object.keys(USAGE_WORDS))}`);
  }
  return item;
}

function* sentencesIn(text: string): Generator<{ words: string[]; line: number }> {
  let sentence = { words: [] as string[], line: 1 };
  for (const [at, code] of codeOf(text.split(/\r\n?|\n/)).entries()) {
    for (const [token] of code.toUpperCase().matchAll(/(?:"[^"]*"?|'[^']*'?|[^\s"'])+/g)) {
      if (token.startsWith('*>')) break;
      if (/^(SKIP[123]|EJECT)\.?$/.test(token)) continue;
      if (sentence.words.length === 0) sentence.line = at + 1;
      const word = token.replace(/[.,;]$/, '');
      if (word) sentence.words.push(word);
      if (!token.endsWith('.') || sentence.words.length === 0) continue;
      yield sentence;
      sentence = { words: [], line: at + 1 };
    }
  }
  if (sentence.words.length > 0) yield sentence;
}

/** On cards, the first six columns are a number, the seventh marks a comment, and those after 72 are a label. */
function codeOf(lines: readonly string[]): string[] {
  const isOnCards = lines.every((line) => /^( {6}|\S{6})([ */dD-]|$)|^\s*$|^\s*\*/.test(line));
  return lines.map((line) => {
    if (/^\s*\*/.test(line)) return '';
    if (!isOnCards) return line;
    // A long line that is written freely may look like a card.
    const label = line.slice(72).trimEnd();
    const standsApart = line.slice(70, 72) === '  ' && !(label.trim().toUpperCase() in USAGE_WORDS);
    const isLabelled = /^[\w -]{1,8}$/.test(label) && (label.length === 8 || /^\S{6}/.test(line) || standsApart);
    return /^.{6}[*/dD]/.test(line) ? '' : line.slice(7, isLabelled ? 72 : undefined);
  });
}
