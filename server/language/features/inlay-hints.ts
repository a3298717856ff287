import { InlayHintKind, type InlayHintParams } from 'vscode-languageserver/node';
import { typeName } from '../../../engine/algebra/types';
import { notesOfKind } from '../../../engine/editor/drafts';
import { touches } from '../../../engine/syntax/place';
import { inFile, type Feature } from './feature';

/** The type of each mapped column, after its name. */
export const inlayHints: Feature = (server) => {
  server.connection.languages.inlayHint.on(
    inFile(server, (member, { range }: InlayHintParams) => {
      const visible = member.spanOf(range);
      const mapped = notesOfKind(member.drafts.notes(member.file), 'maps').filter(
        ({ span, column }) => touches(visible, span.end) && column.type.kind !== 'unknown',
      );
      return [...new Map(mapped.map((each) => [each.span.end, each])).values()]
        .sort((a, b) => a.span.end - b.span.end)
        .map(({ span, column }) => ({
          position: member.rangeOf(span).end,
          label: typeName(column.type),
          kind: InlayHintKind.Type,
          paddingLeft: true,
        }));
    }),
  );
  return { inlayHintProvider: true };
};
