import { columnPath } from '../../../engine/designer/column-path';
import { diagramOf } from '../../../engine/designer/draw';
import { copied, perform } from '../../../engine/designer/gestures';
import { paletteOf } from '../../../engine/designer/palette';
import { propertiesOf } from '../../../engine/designer/properties';
import { idOf } from '../../../engine/designer/rewrite/paths';
import { trialOf } from '../../../engine/designer/trial';
import { Refusal } from '../../../engine/editor/changes';
import type { Refused } from '../protocol';
import { withPlaces } from '../step-places';
import { workspaceEdit } from '../workspace-edit';
import { listingOf } from './completion';
import { aboutFile, onRequest, type Feature } from './feature';

/** The diagram's requests. It has no state here: each is answered from the text. */
export const designer: Feature = (server) => {
  const { connection } = server;
  onRequest(
    connection,
    'rowline/diagram',
    aboutFile(server, ({ drafts, file }, { configuration }) => {
      const drawn = diagramOf(drafts, file);
      const diagram = drawn && withPlaces(drawn, drafts, file, configuration);
      return (
        diagram && {
          diagram,
          palette: diagram.kind === 'form' || diagram.of === 'vault' ? [] : paletteOf(drafts, file),
        }
      );
    }),
  );
  onRequest(
    connection,
    'rowline/properties',
    aboutFile(server, ({ drafts, file }, { path, problems }) => propertiesOf(drafts, file, path, problems)),
  );
  onRequest(
    connection,
    'rowline/trial',
    aboutFile(server, (member, { typing }) => trialOf(member.drafts, member.file, typing, listingOf(member))),
  );
  onRequest(
    connection,
    'rowline/columnPath',
    aboutFile(server, ({ drafts, file }, { link, column }) => columnPath(drafts, file, link, column)),
  );
  onRequest(
    connection,
    'rowline/copy',
    aboutFile(server, ({ drafts, file }, { steps }) => refusable(() => ({ text: copied(drafts, file, steps) }))),
  );
  onRequest(
    connection,
    'rowline/gesture',
    aboutFile(server, (member, { gesture }) =>
      refusable(() => {
        const { change, result } = perform(member.drafts, member.file, gesture);
        return {
          edit: workspaceEdit(member, change),
          select: (result ?? undefined)?.map(idOf),
          notices: change.notices ?? [],
        };
      }),
    ),
  );
  return {};
};

function refusable<T>(work: () => T): T | Refused {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
