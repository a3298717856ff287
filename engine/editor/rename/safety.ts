import type { Entity } from '../../expressions/notes';
import { isError } from '../../syntax/diagnostics';
import { errorsAddedBy, followedBy, Refusal, textsAfter, type Change } from '../changes';
import type { Drafts } from '../drafts';
import { shifted, type Edit } from '../edits';
import { keyOf, keyOfColumn, namesIn, type Names } from '../mentions';
import { filesAround, filesWith } from '../references';

/** Gives the change, or refuses it if a name would then stand for something else, or for nothing. It follows `earlier`. */
export function checked(drafts: Drafts, change: Change, entity: Entity, name: string, earlier: Change = {}): Change {
  const [error] = errorsAddedBy(drafts, followedBy(drafts, earlier, change));
  if (error) throw new Refusal(`With the name '${name}', ${error.file} would have an error: ${error.message}`);
  const clash = drafts.trying(textsAfter(drafts, earlier), () => clashIn(drafts, change, entity, name));
  if (clash !== undefined) throw new Refusal(`In ${clash} the name '${name}' already stands for something else.`);
  return change;
}

/** The first file in which the names would not stand for the same things as before, or links would have other columns. */
function clashIn(drafts: Drafts, change: Change, entity: Entity, name: string): string | undefined {
  const { edits, moves } = change;
  const others = entity.kind === 'column' ? [] : filesWith(drafts, name);
  const files = [...new Set([...(edits?.keys() ?? []), ...filesAround(drafts, entity), ...others])];
  const before = files.map((file) => namesIn(drafts, file));
  const after = drafts.trying(textsAfter(drafts, change), () =>
    files.map((file) => namesIn(drafts, moves?.get(file) ?? file)),
  );
  const [old, fresh] = [numbering(), numbering()];
  return files.find((file, at) => {
    const [was, is] = [before[at], after[at]];
    if (!was || !is) return false;
    // In a file with errors, a name or a column that now finds its match may be just what the rename is for.
    const isSound = !drafts.project.diagnosticsOf(file).some(isError);
    const signature = (names: Names, number: (key: string) => number): string =>
      JSON.stringify([
        names.mentions.map((each) => number(keyOf(each.entity))),
        isSound && names.widths,
        isSound &&
          names.pairings.map(({ column, partner }) =>
            [column, partner].map((each) => each && number(keyOfColumn(each))),
          ),
      ]);
    return signature(was, old) !== signature(isSound ? is : knownBefore(is, was, edits?.get(file) ?? []), fresh);
  });
}

/** Things are told apart by when they first come up, since their names and places change. */
function numbering(): (key: string) => number {
  const seen = new Map<string, number>();
  return (key) => seen.get(key) ?? seen.set(key, seen.size).size - 1;
}

function knownBefore(is: Names, was: Names, edits: readonly Edit[]): Names {
  const places = was.mentions.map(({ span }) => ({ start: shifted(span.start, edits), end: shifted(span.end, edits) }));
  return {
    ...is,
    mentions: is.mentions.filter(({ span }) => places.some(({ start, end }) => span.start < end && start < span.end)),
  };
}
