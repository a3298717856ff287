import type { Entity } from '../../expressions/notes';
import { isError } from '../../syntax/diagnostics';
import { errorsAddedBy, followedBy, Refusal, textsAfter, type Change } from '../changes';
import type { Drafts } from '../drafts';
import { shifted } from '../edits';
import { keyOf, namesIn } from '../mentions';
import { filesAround, filesWith } from '../references';

/** Gives the change, or refuses it if a name would then stand for something else, or for nothing. It follows `earlier`. */
export function checked(drafts: Drafts, change: Change, entity: Entity, name: string, earlier: Change = {}): Change {
  const [error] = errorsAddedBy(drafts, followedBy(drafts, earlier, change));
  if (error) throw new Refusal(`With the name '${name}', ${error.file} would have an error: ${error.message}`);
  const clash = drafts.trying(textsAfter(drafts, earlier), () => clashIn(drafts, change, entity, name));
  if (clash !== undefined) throw new Refusal(`In ${clash} the name '${name}' already stands for something else.`);
  return change;
}

/** The first file in which the names would not stand for the same things as before. */
function clashIn(drafts: Drafts, change: Change, entity: Entity, name: string): string | undefined {
  const { edits, moves } = change;
  const files = [
    ...new Set([
      ...(edits?.keys() ?? []),
      ...filesAround(drafts, entity),
      ...(entity.kind === 'column' ? [] : filesWith(drafts, name)),
    ]),
  ];
  const before = files.map((file) => namesIn(drafts, file));
  const after = drafts.trying(textsAfter(drafts, change), () =>
    files.map((file) => namesIn(drafts, moves?.get(file) ?? file)),
  );
  // Things are told apart by where they are first named, since their names and places change.
  const [old, fresh] = [new Map<string, number>(), new Map<string, number>()];
  const numberOf = (seen: Map<string, number>, each: Entity): number =>
    seen.set(keyOf(each), seen.get(keyOf(each)) ?? seen.size).get(keyOf(each)) ?? 0;
  return files.find((file, at) => {
    const [was, is] = [before[at], after[at]];
    if (!was || !is) return false;
    const moved = was.mentions.map(({ span }) => ({
      start: shifted(span.start, edits?.get(file) ?? []),
      end: shifted(span.end, edits?.get(file) ?? []),
    }));
    const kept = is.mentions.filter(({ span }) => moved.some(({ start, end }) => span.start < end && start < span.end));
    const isSame =
      was.mentions.map((each) => numberOf(old, each.entity)).join() ===
      kept.map((each) => numberOf(fresh, each.entity)).join();
    // In a file with errors, a new match may be just what the rename is for.
    return !isSame || (is.pairings.length !== was.pairings.length && !drafts.project.diagnosticsOf(file).some(isError));
  });
}
