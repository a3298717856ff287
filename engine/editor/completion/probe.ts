import type { Span } from '../../syntax/place';
import type { Drafts } from '../drafts';
import { spotAt, type Spot } from '../spots';
import { columnOf, endOfLine } from '../yaml-edits';

/** Stands in for what the user is about to type, so that there is a name for the binder to look up. */
export const PROBE = 'Zq9Zq9';

/** The file with the probe at the cursor. */
export interface Probed {
  readonly drafts: Drafts;
  readonly file: string;
  readonly offset: number;
  readonly spot: Spot;
  /** The text without the probe. */
  readonly text: string;
  /** A span of the probed file, as it is without the probe. */
  unprobed(span: Span): Span;
}

/** Does the work while the probe is in the file, with the colon, quote and brackets that its line still lacks. */
export function probing<T>(drafts: Drafts, file: string, offset: number, work: (probed: Probed) => T): T | undefined {
  const text = drafts.text(file);
  const [start, end] = [offset - columnOf(text, offset), endOfLine(text, offset)];
  const [before, after] = [text.slice(start, offset), text.slice(offset, end)];
  const bracket = /([[{])\$\$?[\p{L}\p{N}_]*$/u.exec(before)?.[1];
  const probe = PROBE + (bracket && !/^[\p{L}\p{N}_]*\s*[\]}:,]/u.test(after) ? CLOSERS[bracket] : '');

  const attempt = (ending: string, isWanted: (spot: Spot, isWellFormed: boolean) => boolean): [T] | undefined => {
    const probed = text.slice(0, offset) + probe + after + ending + text.slice(end);
    const back = (at: number): number =>
      at <= offset
        ? at
        : Math.min(
            Math.max(offset, at - probe.length),
            at > end + probe.length + ending.length ? at - probe.length - ending.length : end,
          );
    return drafts.trying([[file, probed]], () => {
      const spot = spotAt(drafts, file, offset + 1);
      if (!spot?.scalar.value.includes(PROBE) || !isWanted(spot, drafts.sources.tree(file).wellFormed))
        return undefined;
      return [
        work({
          drafts,
          file,
          offset,
          spot,
          text,
          unprobed: (span) => ({ start: back(span.start), end: back(span.end) }),
        }),
      ];
    });
  };
  const isAlone = /^\s*(- +)*[$\p{L}\p{N}_ ]*$/u.test(before + after);
  const closers = closersOf(before + probe + after);
  const [result] =
    (isAlone ? attempt(':', isNewKey) : undefined) ??
    (closers === '' ? undefined : (attempt('', (_, isWellFormed) => isWellFormed) ?? attempt(closers, () => true))) ??
    attempt('', () => true) ??
    [];
  return result;
}

const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '{': '}' };

function isNewKey({ isKey, scalar, around }: Spot): boolean {
  const holder = around.at(-1);
  return isKey && !scalar.source.includes('\n') && holder?.shape !== undefined && holder.shape.kind !== 'value';
}

function closersOf(line: string): string {
  const open: string[] = [];
  for (const [piece] of line.matchAll(/(?<=^\s*|[:,[{-]\s*)(?:"(?:[^"\\]|\\.)*"?|'[^']*'?)|[[\]{}]/g)) {
    const [first = ''] = piece;
    if (/["']/.test(first)) {
      if (piece.length === 1 || !piece.endsWith(first)) open.unshift(first);
    } else if (first in CLOSERS) open.unshift(CLOSERS[first] ?? '');
    else open.shift();
  }
  return open.join('');
}
