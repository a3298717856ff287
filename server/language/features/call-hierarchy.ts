import type { CallHierarchyItem, Range } from 'vscode-languageserver/node';
import type { Drafts } from '../../../engine/editor/drafts';
import { isCode, spotAt } from '../../../engine/editor/spots';
import { mentionsAt, namesIn, type Mention } from '../../../engine/editor/mentions';
import { mentionsOf } from '../../../engine/editor/references';
import { objectEntity } from '../../../engine/project/entities';
import { START, type ObjectFile } from '../../../engine/project/object-files';
import type { Member } from '../member';
import { atCursor, type Feature } from './feature';
import { OBJECT_SYMBOLS } from './symbols';

const CALLED = ['job', 'workflow', 'dataflow', 'container', 'function'];

/** Upwards it follows every use, so that it leads from a table to the jobs that load it. Downwards it follows what runs. */
export const callHierarchy: Feature = (server) => {
  const { callHierarchy: requests } = server.connection.languages;
  const calls = (
    uri: string,
    mentionsFor: (member: Member, object: ObjectFile) => Mention[],
    otherFile: (mention: Mention) => string,
  ): Call[] => {
    const member = server.workspace.memberAt(uri);
    const object = member?.drafts.sources.objectIn(member.file);
    const byFile = new Map<string, Call>();
    for (const mention of member && object ? mentionsFor(member, object) : []) {
      const item = member && itemFor(member.beside(otherFile(mention)));
      if (!item) continue;
      const call = byFile.get(item.uri) ?? { item, fromRanges: [] };
      call.fromRanges.push(member.locationOf(mention).range);
      byFile.set(item.uri, call);
    }
    return [...byFile.values()];
  };
  requests.onPrepare(
    atCursor(server, (member, offset) => {
      const named = mentionsAt(member.drafts, member.file, offset).find(({ entity }) => entity.kind === 'object');
      const item = itemFor(member.beside(named?.entity.place.file ?? member.file));
      return item && [item];
    }),
  );
  requests.onIncomingCalls(({ item: { uri } }) =>
    calls(
      uri,
      ({ drafts }, object) => mentionsOf(drafts, [objectEntity(object)]).filter((each) => !isAskedAbout(drafts, each)),
      ({ file }) => file,
    ).map(({ item, fromRanges }) => ({ from: item, fromRanges })),
  );
  requests.onOutgoingCalls(({ item: { uri } }) =>
    calls(
      uri,
      ({ drafts, file }) =>
        namesIn(drafts, file).mentions.filter(
          (each) => each.entity.kind === 'object' && CALLED.includes(each.entity.of) && !isAskedAbout(drafts, each),
        ),
      ({ entity }) => entity.place.file,
    ).map(({ item, fromRanges }) => ({ to: item, fromRanges })),
  );
  return { callHierarchyProvider: true };
};

interface Call {
  readonly item: CallHierarchyItem;
  readonly fromRanges: Range[];
}

/** A script that asks for a dataflow's row counts does not run it. */
function isAskedAbout(drafts: Drafts, { entity, file, span }: Mention): boolean {
  const spot = entity.kind === 'object' && entity.of === 'dataflow' ? spotAt(drafts, file, span.start) : undefined;
  return spot !== undefined && isCode(spot);
}

function itemFor(member: Member): CallHierarchyItem | undefined {
  const { drafts, file, uri } = member;
  const object = drafts.sources.objectIn(file);
  const range = member.rangeOf({ start: 0, end: drafts.text(file).length });
  return (
    object && {
      name: object.name,
      detail: object.kind,
      kind: OBJECT_SYMBOLS[object.kind],
      uri,
      range,
      selectionRange: member.rangeOf(START),
    }
  );
}
