import type { Parameter } from '../functions/built-in';
import type { Token } from '../syntax/tokens';

/** A call whose brackets the cursor is in. It is found in the tokens, because it may not parse yet. */
export interface OpenCall {
  readonly name: string;
  /** Which argument the cursor is at, from 0. */
  readonly argument: number;
  /** How many are written, with that one. */
  readonly count: number;
}

export function callAt(tokens: readonly Token[], offset: number): OpenCall | undefined {
  const open: { name?: string; commas: number }[] = [];
  let found: { call: (typeof open)[number]; argument: number } | undefined;
  const mark = (): void => {
    const call = open.findLast(({ name }) => name !== undefined);
    found = call && { call, argument: call.commas };
  };
  for (const [at, { kind, text, span }] of tokens.entries()) {
    const [before, innermost] = [tokens[at - 1], open.at(-1)];
    if (kind !== 'symbol') continue;
    if (text === '(' || text === '[') {
      const isCall =
        text === '(' && before?.kind === 'word' && !/^(if|while|catch|in|and|or|not|return)$/i.test(before.text);
      open.push({ name: isCall ? before.text : undefined, commas: 0 });
    } else if (text === ')' || text === ']') open.pop();
    else if (text === ';') open.length = 0;
    else if (text === ',' && innermost) innermost.commas++;
    if (span.end <= offset) mark();
  }
  return found?.call.name === undefined
    ? undefined
    : { name: found.call.name, argument: found.argument, count: found.call.commas + 1 };
}

/** The position of the parameter that takes the argument. */
export function parameterAt(takes: readonly Parameter[], { argument, count }: OpenCall): number {
  const first = takes.findIndex(({ repeats }) => repeats);
  if (first < 0 || argument < first) return argument;
  const repeating = takes.filter(({ repeats }) => repeats).length;
  const place = (argument - first) % repeating;
  // The last argument of decode is its default, unless a result follows.
  const isTrailing = first + repeating < takes.length && place === 0 && argument > first && argument === count - 1;
  return isTrailing ? first + repeating : first + place;
}
