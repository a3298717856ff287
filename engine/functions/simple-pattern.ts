import { regexText } from '../sql/duckdb/basics';
import { refuse } from './built-in';

export interface SimplePattern {
  readonly regex: string;
  readonly negated: boolean;
  readonly matchesNull: boolean;
}

const SYMBOLS: Record<string, string> = {
  '.': '.',
  '*': '.*',
  '#': '[0-9]',
  $: String.raw`\pL`,
  '+': '+',
  '(': '(?:',
  ')': ')',
  '{': '(?:',
  '}': ')',
};

/** Turns a pattern of `match_simple` into a regular expression. */
export function simplePattern(pattern: string): SimplePattern {
  const negated = pattern.startsWith('<>');
  const open: string[] = [];
  let matchesNull = false;
  let regex = '';
  const pieces = /\\(.)|\[(\d{1,15})\.\.(\d{1,15})\]|(?<=[{;])(EMPTY|NULL)(?=[};])|./gisu;
  for (const [piece, escaped, low, high, word] of pattern.slice(negated ? 2 : 0).matchAll(pieces)) {
    if (escaped) regex += regexText(escaped);
    else if (low && high) regex += `0*(?:${numbersBetween(Number(low), Number(high)).join('|')})`;
    else if (word?.toUpperCase() === 'NULL') [matchesNull, regex] = [true, regex + String.raw`[^\s\S]`];
    else if (word) continue;
    else if (piece === ';' && open.includes('}')) regex += '|';
    else {
      if (piece === '(' || piece === '{') open.push(piece === '(' ? ')' : '}');
      if ((piece === ')' || piece === '}') && open.pop() !== piece)
        refuse(`The pattern '${pattern}' has a stray '${piece}'.`);
      regex += SYMBOLS[piece] ?? regexText(piece);
    }
  }
  if (open.length > 0) refuse(`The pattern '${pattern}' lacks a '${open.at(-1)}'.`);
  return { regex: `(?s)${regex}`, negated, matchesNull };
}

/** Covers the range with the largest blocks that are a prefix followed by any digits: 8, 9, 1\d, 20 for 8 to 20. */
function numbersBetween(low: number, high: number): string[] {
  if (low > high) refuse(`The range [${low}..${high}] is empty.`);
  const blocks: string[] = [];
  for (let at = low; at <= high;) {
    let free = 0;
    while (at > 0 && at % 10 ** (free + 1) === 0 && at + 10 ** (free + 1) - 1 <= high) free++;
    blocks.push(`${at / 10 ** free}${String.raw`\d`.repeat(free)}`);
    at += 10 ** free;
  }
  return blocks;
}
