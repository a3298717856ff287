import type { Entity, Pairing } from '../../expressions/notes';
import { sameName } from '../../syntax/names';
import { entriesIn, valueOfKey } from '../../syntax/yaml-tree';
import { followedBy, Refusal, textsAfter, type Change } from '../changes';
import type { Drafts } from '../drafts';
import { shifted, type Edit } from '../edits';
import { Link } from '../links';
import { keyOf, keyOfColumn, mentionsAt, namesIn, type Mention } from '../mentions';
import { filesAround, mentionsOf } from '../references';
import { renamed } from './mentions';
import { checked } from './safety';
import { keepingHeader, noticesOf } from './stored-name';

const MAX_PINS_IN_A_FILE = 200;

/**
 * Wherever the column is matched by name with one that is not renamed, it is first mapped to its present name. That
 * changes nothing, and makes two columns of it. Then each mention of the first gets the new name.
 */
export function renameColumn(drafts: Drafts, cursor: Mention, name: string): Change {
  const declaration =
    mentionsOf(drafts, [cursor.entity]).find(
      (each) => each.isDeclaration && keyOf(each.entity) === keyOf(cursor.entity),
    ) ?? cursor;
  let pinned: Change = {};
  const now = ({ file, span }: Mention): Entity[] =>
    mentionsAt(drafts, file, shifted(span.start, pinned.edits?.get(file) ?? [])).map(({ entity }) => entity);

  for (let round = 0; round < MAX_PINS_IN_A_FILE; round++) {
    const next = drafts.trying(textsAfter(drafts, pinned), (): { change: Change; isLast: boolean } => {
      const group = groupOf(drafts, now(declaration), name);
      if (group.loose.size > 0) return { change: { edits: pinsFor(drafts, group.loose) }, isLast: false };
      if (!now(cursor).every((entity) => group.keys.has(keyOf(entity)))) {
        const where = drafts.project.positionOf(declaration);
        throw new Refusal(
          `Here the column keeps its name, which a table or an earlier step goes by. Rename it at ${where.file}:${where.line}.`,
        );
      }
      return { change: renamedGroup(drafts, group, name), isLast: true };
    });
    if (next.isLast) {
      const change = followedBy(drafts, pinned, checked(drafts, next.change, cursor.entity, name, pinned));
      return { ...change, notices: [...(change.notices ?? []), ...addedSteps(drafts, pinned, cursor.entity.name)] };
    }
    pinned = followedBy(drafts, pinned, next.change);
  }
  throw new Refusal(`One dataflow would need over ${MAX_PINS_IN_A_FILE} mappings to keep its meaning.`);
}

interface Group {
  readonly keys: ReadonlySet<string>;
  readonly mentions: readonly Mention[];
  /** For each file, the first pairing of which just one side is in the group. */
  readonly loose: ReadonlyMap<string, Pairing>;
}

/** The columns that are renamed together. A mapping that only makes a column for one of them is among them. */
function groupOf(drafts: Drafts, first: readonly Entity[], name: string): Group {
  const mentions = mentionsOf(drafts, first);
  const entities = new Map(mentions.map(({ entity }) => [keyOf(entity), entity]));
  const loose = new Map<string, Pairing>();
  const makers: Entity[] = [];
  for (const file of new Set([...entities.values()].flatMap((entity) => filesAround(drafts, entity)))) {
    for (const pairing of namesIn(drafts, file).pairings) {
      const { column, partner, link } = pairing;
      const [isOwn, isPartner] = [column, partner].map((each) => each !== undefined && entities.has(keyOfColumn(each)));
      if (isOwn === isPartner || (partner && sameName(column.name, name))) continue;
      const mapped = isPartner ? Link.at(drafts, file, link)?.mappingOf(column.name) : undefined;
      const [maker, tied] = mapped?.value ? mentionsAt(drafts, file, mapped.span.end) : [];
      if (maker && !tied) makers.push(maker.entity);
      else if (!loose.has(file)) loose.set(file, pairing);
    }
  }
  return makers.length > 0
    ? groupOf(drafts, [...entities.values(), ...makers], name)
    : { keys: new Set(entities.keys()), mentions, loose };
}

function pinsFor(drafts: Drafts, loose: Group['loose']): Map<string, Edit[]> {
  return new Map(
    [...loose].map(([file, { link, column }]) => [file, Link.at(drafts, file, link)?.pin(column.name) ?? []]),
  );
}

/** A mapping needs a query, and a step that nobody has asked for is worth a word. */
function addedSteps(drafts: Drafts, pinned: Change, column: string): string[] {
  return [...(pinned.edits?.keys() ?? [])].flatMap((file) => {
    const steps = (): string[] => entriesIn(valueOfKey(drafts.root(file), 'steps')).map(({ key }) => key.value);
    const before = new Set(steps());
    const added = drafts.trying(textsAfter(drafts, pinned), steps).filter((step) => !before.has(step));
    return added.map((step) => `The new query ${step} in ${file} keeps the name '${column}' for the step after it.`);
  });
}

function renamedGroup(drafts: Drafts, { mentions }: Group, name: string): Change {
  const edits = new Map(renamed(drafts, mentions, name).edits);
  for (const each of mentions.filter(({ isDeclaration }) => isDeclaration)) {
    edits.set(each.file, [...(edits.get(each.file) ?? []), ...keepingHeader(drafts, each, name)]);
  }
  return { edits, notices: noticesOf(drafts, mentions, name) };
}
