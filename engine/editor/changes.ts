import { isError, type Diagnostic } from '../syntax/diagnostics';
import type { Drafts, Texts } from './drafts';
import { composed, edited, type Edit } from './edits';

/** What a rename, a quick fix or a refactoring does to a project. Files are edited under their old names, and then moved. */
export interface Change {
  readonly edits?: ReadonlyMap<string, readonly Edit[]>;
  readonly created?: ReadonlyMap<string, string>;
  readonly moves?: ReadonlyMap<string, string>;
  /** What the user has to know afterwards. */
  readonly notices?: readonly string[];
}

/** Says why a change is not made. */
export class Refusal extends Error {}

export function editing(file: string, ...edits: Edit[]): Change {
  return { edits: new Map([[file, edits]]) };
}

/** The one change that does what the first does, and then the second. The first moves no file. */
export function followedBy(drafts: Drafts, first: Change, second: Change): Change {
  const edits = new Map(first.edits);
  for (const [file, later] of second.edits ?? [])
    edits.set(file, composed(drafts.text(file), edits.get(file) ?? [], later));
  return { ...first, ...second, edits };
}

export function textsAfter(drafts: Drafts, { edits, created, moves }: Change): Texts {
  const texts = new Map<string, string | undefined>(created);
  for (const [file, own] of edits ?? []) texts.set(file, edited(drafts.text(file), own));
  const moved = [...(moves ?? [])].map(([from, to]) => [to, texts.get(from) ?? drafts.text(from)] as const);
  for (const from of moves?.keys() ?? []) texts.set(from, undefined);
  return new Map([...texts, ...moved]);
}

/** The errors that the project would have, and has not now. */
export function errorsAddedBy(drafts: Drafts, change: Change): Diagnostic[] {
  const counts = new Map<string, number>();
  const countOf = (file: string, code: string, step: number): number => {
    const count = (counts.get(`${file} ${code}`) ?? 0) + step;
    counts.set(`${file} ${code}`, count);
    return count;
  };
  const errors = (): Diagnostic[] => drafts.project.diagnostics().filter(isError);
  for (const { file, code } of errors()) countOf(change.moves?.get(file) ?? file, code, 1);
  return drafts
    .trying(textsAfter(drafts, change), errors, { checked: true })
    .filter(({ file, code }) => countOf(file, code, -1) < 0);
}

/** The first of `name`, `name_2`, `name_3` and so on that is not taken. */
export function freeName(name: string, isTaken: (name: string) => unknown): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}_${number}`;
  return free;
}
