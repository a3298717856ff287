import { notesOfKind } from '../editor/drafts';
import type { Note } from '../expressions/notes';
import type { Stream } from '../idioms/stream';

/** The outputs of all steps, each named as a link is. */
export function outputsIn(notes: readonly Note[]): { step: string; name: string; rows: Stream }[] {
  return notesOfKind(notes, 'binds').flatMap(({ step: { value: step }, outputs }) =>
    outputs.map(({ name, rows }) => ({ step, name: name === undefined ? step : `${step}.${name}`, rows })),
  );
}
