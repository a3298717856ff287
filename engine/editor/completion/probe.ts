import type { Span } from '../../syntax/place';
import type { Drafts } from '../drafts';
import { edited, insertion, shifted } from '../edits';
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
  /** The bracket that has been put after the probe, because it is in a `[$` or `{$` that is still open. */
  readonly bracket: string;
  /** A span of the probed file, as it is without the probe. */
  unprobed(span: Span): Span;
}

/** What is put at the end of the cursor's line, and when the result is taken for what the user means. */
type Completing = readonly [ending: string, isMeant: (spot: Spot, isWellFormed: boolean) => boolean];

const CLOSERS: Readonly<Record<string, string | undefined>> = { '[': ']', '{': '}' };

/** Does the work while the probe is in the file, with the colon, quote and brackets that its line still lacks. */
export function probing<T>(drafts: Drafts, file: string, offset: number, work: (probed: Probed) => T): T | undefined {
  const text = drafts.text(file);
  const end = endOfLine(text, offset);
  const [before, after] = [text.slice(offset - columnOf(text, offset), offset), text.slice(offset, end)];
  const opener = /^[\p{L}\p{N}_]*\s*[\]}:,]/u.test(after) ? '' : /([[{])\$\$?[\p{L}\p{N}_]*$/u.exec(before)?.[1];
  const bracket = CLOSERS[opener ?? ''] ?? '';
  // A comment right at the cursor has to stay one.
  const probe = PROBE + bracket + (after.startsWith('#') && /\s$/.test(before) ? ' ' : '');

  for (const [ending, isMeant] of completings(before + probe + after)) {
    const removals = [
      { span: { start: offset, end: offset + probe.length }, text: '' },
      { span: { start: end + probe.length, end: end + probe.length + ending.length }, text: '' },
    ];
    const unprobed = (span: Span): Span => ({ start: shifted(span.start, removals), end: shifted(span.end, removals) });
    const done = drafts.trying([[file, edited(text, [insertion(offset, probe), insertion(end, ending)])]], () => {
      const spot = spotAt(drafts, file, offset + 1);
      const isFound = spot?.scalar.value.includes(PROBE) && isMeant(spot, drafts.sources.tree(file).wellFormed);
      return spot && isFound && { result: work({ drafts, file, offset, spot, text, bracket, unprobed }) };
    });
    if (done) return done.result;
  }
  return undefined;
}

function completings(line: string): Completing[] {
  const closers = closersOf(line);
  const isLoneWord = /^\s*(- +)*[$\p{L}\p{N}_ ]*$/u.test(line);
  const asKey: Completing = [':', isNewKey];
  const ifWellFormed: Completing = ['', (_, isWellFormed) => isWellFormed];
  const closed: Completing = [closers, () => true];
  const asItIs: Completing = ['', () => true];
  return isLoneWord ? [asKey, asItIs] : closers === '' ? [asItIs] : [ifWellFormed, closed, asItIs];
}

function isNewKey({ isKey, scalar, around }: Spot): boolean {
  const holder = around.at(-1);
  return isKey && !scalar.source.includes('\n') && holder?.shape !== undefined && holder.shape.kind !== 'value';
}

const QUOTED_OR_BRACKET = /(?<=^\s*|[:,[{-]\s*)(?:"(?:[^"\\]|\\.)*"?|'[^']*'?)|[[\]{}]/g;

/** A guess from the line alone. It is used only where the file is malformed without it. */
function closersOf(line: string): string {
  const open: string[] = [];
  for (const [piece] of line.matchAll(QUOTED_OR_BRACKET)) {
    const [first = ''] = piece;
    const isOpenQuote = /["']/.test(first) && (piece.length === 1 || !piece.endsWith(first));
    if (isOpenQuote || CLOSERS[first]) open.unshift(CLOSERS[first] ?? first);
    else if (first === ']' || first === '}') open.shift();
  }
  return open.join('');
}

/** The key that is being typed, and whether its colon is there. Undefined where the cursor is past the colon. */
export function keyAt(probed: Probed): { readonly span: Span; readonly hasColon: boolean } | undefined {
  const { span, source, style } = probed.spot.scalar;
  const at = source.indexOf(PROBE);
  if (source.slice(0, at).includes(':')) return undefined;
  // Before another key on its line, the probe runs on into that.
  const next = style === 'plain' && at === 0 && source.startsWith(' ', PROBE.length);
  const own = next ? { start: span.start, end: span.start + PROBE.length } : span;
  const { end } = probed.unprobed(own);
  return { span: own, hasColon: /^[ \t]*:/.test(probed.text.slice(end, endOfLine(probed.text, end))) };
}
