import { Refusal } from '../editor/changes';
import { completionsAt } from '../editor/completion';
import type { Listing } from '../editor/completion/paths';
import { withoutStops } from '../editor/completion/suggestion';
import type { Drafts } from '../editor/drafts';
import { edited } from '../editor/edits';
import { isFunction } from '../expressions/notes';
import { touches } from '../syntax/place';
import type { Problem } from './diagram';
import { setField } from './gestures/form';
import { map } from './gestures/mapping';
import { Rewrite } from './rewrite';
import type { Path } from './rewrite/paths';

/** Text that is being typed into a box, and is not in the file yet. */
export interface Typing {
  readonly path: Path;
  /** Set in the mapping editor, where the path is the query's. */
  readonly column?: string;
  readonly text: string;
  readonly cursor: number;
}

/** Spans are those of the typed text. */
export interface Trial {
  readonly problems: readonly Problem[];
  readonly suggestions: readonly Suggested[];
}

export interface Suggested {
  readonly label: string;
  readonly kind: string;
  readonly detail?: string;
  readonly span: Problem['span'];
  readonly text: string;
  /** Where the cursor is in the text afterwards. */
  readonly cursor: number;
}

const STAND_IN = 'Zq8Zq8';

/** What the language server would say if the text were in the file. It is tried in double quotes, which can hold any. */
export function trialOf(drafts: Drafts, file: string, { path, column, text, cursor }: Typing, list: Listing): Trial {
  const place = placeFor(drafts, file, path, column);
  if (!place) return { problems: [], suggestions: [] };
  const quoted = JSON.stringify(text);
  const start = place.span.start + 1;
  const offsets = Array.from({ length: text.length + 1 }, () => start);
  for (let at = 0; at < text.length; at++) offsets[at + 1] = (offsets[at] ?? 0) + widthOf(text.charAt(at));
  const inText = (offset: number): number =>
    Math.max(
      0,
      offsets.findLastIndex((each) => each <= offset),
    );
  const whole = { start: place.span.start, end: place.span.start + quoted.length };
  const work = (): Trial => ({
    problems: drafts.project
      .diagnosticsOf(file)
      .filter(({ span }) => text.trim() !== '' && touches(whole, span.start))
      .map(({ severity, message, span }) => ({
        severity,
        message,
        span: { start: inText(span.start), end: inText(span.end) },
      })),
    suggestions: completionsAt(drafts, file, offsets[cursor] ?? start, list).flatMap(
      ({ label, kind, detail, edit }) => {
        if (kind === 'key' || kind === 'snippet') return [];
        const written = edit.text.replace(/\\(["\\])/g, '$1');
        const stop = written.indexOf('\uE000');
        return {
          label,
          kind: typeof kind === 'string' ? kind : isFunction(kind) ? 'function' : kind.kind,
          detail,
          span: { start: inText(edit.span.start), end: inText(edit.span.end) },
          text: withoutStops(written),
          cursor: stop < 0 ? written.length : stop,
        };
      },
    ),
  });
  return drafts.trying([[file, edited(place.text, [{ span: place.span, text: quoted }])]], work, { checked: true });
}

function placeFor(
  drafts: Drafts,
  file: string,
  path: Path,
  column: string | undefined,
): { text: string; span: Problem['span'] } | undefined {
  try {
    return Rewrite.of(drafts, file, (form) => {
      const node = form.at(column === undefined ? setField(form, path, STAND_IN) : map(form, path, column, STAND_IN));
      if (node?.kind !== 'text') return undefined;
      return { text: form.text, span: { start: node.span.start, end: node.span.start + node.source.trimEnd().length } };
    }).result;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** In double quotes. Half of a surrogate pair is not escaped there. */
function widthOf(unit: string): number {
  return /[\uD800-\uDFFF]/.test(unit) ? 1 : JSON.stringify(unit).length - 2;
}
