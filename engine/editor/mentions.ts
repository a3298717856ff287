import type { Entity, Pairing, Written } from '../expressions/notes';
import { nameKey } from '../syntax/names';
import { touches, type Place, type Span } from '../syntax/place';
import { notesOfKind, type Drafts } from './drafts';

/** A name in a file, and what it stands for. One name may stand for several things, such as a global of two jobs. */
export interface Mention extends Place {
  readonly entity: Entity;
  readonly isDeclaration: boolean;
}

export interface Names {
  /** In the order of the text. Of those at one place, a declaration comes first. */
  readonly mentions: readonly Mention[];
  readonly pairings: readonly Pairing[];
  /** How many columns each output of each step has. */
  readonly widths: readonly number[];
}

export function namesIn(drafts: Drafts, file: string): Names {
  return drafts.sources.memo.get('names', file, () => {
    const [notes, text] = [drafts.notes(file), drafts.text(file)];
    const all = [...notesOfKind(notes, 'declares'), ...notesOfKind(notes, 'uses')].flatMap(({ kind, name, entity }) =>
      name.span.end > name.span.start
        ? [{ file, span: spanOf(name, text), entity, isDeclaration: kind === 'declares' }]
        : [],
    );
    // A step may be bound twice, and a YAML alias repeats what it stands for.
    const distinct = new Map<string, Mention>();
    for (const mention of all) {
      const key = `${mention.span.start} ${keyOf(mention.entity)}`;
      if (!distinct.has(key)) distinct.set(key, mention);
    }
    const mentions = [...distinct.values()].sort((a, b) => a.span.start - b.span.start);
    const widths = notesOfKind(notes, 'binds').flatMap(({ outputs }) => outputs.map(({ rows }) => rows.columns.length));
    return { mentions, pairings: notesOfKind(notes, 'pairs'), widths };
  });
}

export function mentionsAt(drafts: Drafts, file: string, offset: number): Mention[] {
  const touched = namesIn(drafts, file).mentions.filter(({ span }) => touches(span, offset));
  const start = touched.at(-1)?.span.start;
  return touched.filter(({ span }) => span.start === start);
}

export function keyOf({ kind, name, place }: Pick<Entity, 'kind' | 'name' | 'place'>): string {
  // Several targets may recreate one table.
  if (kind === 'template table') return `${kind} ${nameKey(name)}`;
  return `${kind} ${place.file} ${place.span.start} ${nameKey(name)}`;
}

export function keyOfColumn({ name, origin }: Pairing['column']): string {
  return keyOf({ kind: 'column', name, place: origin });
}

/** A name that is written with escapes is not found, and then has the whole span. */
export function spanOf({ value, span, skip = 0 }: Written, text: string): Span {
  if (span.end - span.start === value.length) return span;
  const pattern = new RegExp(value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  const at = text.slice(span.start + skip, span.end).search(pattern);
  return at < 0 ? span : { start: span.start + skip + at, end: span.start + skip + at + value.length };
}
