import type { Entity } from '../../expressions/notes';
import type { Span } from '../../syntax/place';

/** Something that could stand at the cursor. */
export interface Suggestion {
  readonly label: string;
  readonly kind: 'key' | 'value' | 'keyword' | 'snippet' | 'type' | 'file' | 'folder' | Entity;
  readonly detail?: string;
  readonly help?: string;
  /** What it replaces, in the probed file. */
  readonly span: Span;
  /** By default the label. It may have the stops of `stop`. */
  readonly text?: string;
  /** Set where the text is YAML, and not a part of one value. */
  readonly isYaml?: boolean;
  /** Whether there is more to suggest right after it. */
  readonly goesOn?: boolean;
}

/** A place for the cursor, with a text to type over. The marks are characters that no name has. */
export function stop(text = ''): string {
  return `\uE000${text}\uE001`;
}

export function withoutStops(text: string): string {
  return text.replace(/[\uE000\uE001]/g, '');
}

/** In the snippet syntax of LSP. */
export function asSnippet(text: string): string {
  let stops = 0;
  return text
    .replace(/[$}\\]/g, '\\$&')
    .replace(/\uE000([^\uE001]*)\uE001/g, (_, word: string) => (word ? `\${${++stops}:${word}}` : `$${++stops}`));
}
