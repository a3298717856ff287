import { DocumentHighlightKind, type ReferenceParams } from 'vscode-languageserver/node';
import { keyOf, mentionsAt, namesIn } from '../../../engine/editor/mentions';
import { placesOf } from '../../../engine/editor/references';
import { objectEntity } from '../../../engine/project/entities';
import { atCursor, type Feature } from './feature';

/** Definitions, references and highlights. */
export const navigation: Feature = (server) => {
  const { connection } = server;
  connection.onDefinition(
    atCursor(server, (member, offset) => {
      const mentions = mentionsAt(member.drafts, member.file, offset).filter(
        ({ entity }) => entity.kind !== 'built-in',
      );
      // What replaces a column leads to the column that it replaces.
      const used = mentions.filter(({ isDeclaration }) => !isDeclaration);
      return (used.length > 0 ? used : mentions).map(({ entity }) => member.locationOf(entity.place));
    }),
  );
  connection.onReferences(
    atCursor(server, (member, offset, { context }: ReferenceParams) => {
      const { drafts, file } = member;
      const [named, object] = [
        mentionsAt(drafts, file, offset).map(({ entity }) => entity),
        drafts.sources.objectIn(file),
      ];
      // An object's own file does not name it, so every other place there stands for it.
      const entities = named.length > 0 || !object ? named : [objectEntity(object)];
      const files = context.includeDeclaration
        ? named.filter(({ kind }) => kind === 'object').map(({ place }) => place)
        : [];
      return [...files, ...placesOf(drafts, entities, context.includeDeclaration)].map((place) =>
        member.locationOf(place),
      );
    }),
  );
  connection.onDocumentHighlight(
    atCursor(server, (member, offset) => {
      const { drafts, file } = member;
      const keys = mentionsAt(drafts, file, offset).map(({ entity }) => keyOf(entity));
      const same = namesIn(drafts, file).mentions.filter(({ entity }) => keys.includes(keyOf(entity)));
      return same
        .filter(({ span }, at) => same[at - 1]?.span.start !== span.start)
        .map(({ span, isDeclaration }) => ({
          range: member.rangeOf(span),
          kind: isDeclaration ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        }));
    }),
  );
  return { definitionProvider: true, referencesProvider: true, documentHighlightProvider: true };
};
