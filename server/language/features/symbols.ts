import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver/node';
import { outlineOf, type Part } from '../../../engine/editor/outline';
import { START, type Kind } from '../../../engine/project/object-files';
import { nameKey } from '../../../engine/syntax/names';
import type { Member } from '../member';
import { inFile, type Feature } from './feature';

export const OBJECT_SYMBOLS: Readonly<Record<Kind, SymbolKind>> = {
  job: SymbolKind.Package,
  workflow: SymbolKind.Module,
  dataflow: SymbolKind.Class,
  container: SymbolKind.Interface,
  function: SymbolKind.Function,
  datastore: SymbolKind.Namespace,
  table: SymbolKind.Struct,
  format: SymbolKind.File,
  service: SymbolKind.Interface,
  rule: SymbolKind.Boolean,
  scorecard: SymbolKind.Number,
  cleansing: SymbolKind.Enum,
  glossary: SymbolKind.String,
  vault: SymbolKind.Namespace,
  test: SymbolKind.Event,
};

const PART_SYMBOLS: Readonly<Record<Part['kind'], SymbolKind>> = {
  step: SymbolKind.Method,
  action: SymbolKind.Event,
  column: SymbolKind.Field,
  variable: SymbolKind.Variable,
  output: SymbolKind.EnumMember,
  other: SymbolKind.Property,
};

const MOST_FOUND = 500;

export const symbols: Feature = (server) => {
  server.connection.onDocumentSymbol(
    inFile(server, (member) => outlineOf(member.drafts, member.file).map((part) => symbolOf(member, part))),
  );
  server.connection.onWorkspaceSymbol(({ query }) => {
    const all = server.workspace.members().flatMap((member) => {
      const object = member.drafts.sources.objectIn(member.file);
      const parts =
        query === '' ? [] : found(member, outlineOf(member.drafts, member.file), object?.name ?? member.file);
      return [
        ...(object
          ? [{ member, name: object.name, kind: OBJECT_SYMBOLS[object.kind], containerName: object.kind, span: START }]
          : []),
        ...parts,
      ];
    });
    const ranked = all
      .map((each) => ({ each, rank: rankOf(each.name, query) + (each.span === START ? 0 : 0.5) }))
      .filter(({ rank }) => rank < Infinity);
    return ranked
      .sort((a, b) => a.rank - b.rank)
      .slice(0, query === '' ? undefined : MOST_FOUND)
      .map(({ each: { member, span, ...named } }): SymbolInformation => ({
        ...named,
        location: { uri: member.uri, range: member.rangeOf(span) },
      }));
  });
  return { documentSymbolProvider: true, workspaceSymbolProvider: true };
};

function symbolOf(member: Member, { name, kind, detail, span, head, parts }: Part): DocumentSymbol {
  const children = parts.map((part) => symbolOf(member, part));
  return {
    name,
    detail,
    kind: PART_SYMBOLS[kind],
    range: member.rangeOf(span),
    selectionRange: member.rangeOf(head),
    children,
  };
}

type Found = Omit<SymbolInformation, 'location'> & { readonly member: Member; readonly span: Part['head'] };

function found(member: Member, parts: readonly Part[], containerName: string): Found[] {
  return parts
    .filter(({ kind }) => kind !== 'action')
    .flatMap(({ name, kind, head, parts: inner }) => [
      { member, name, kind: PART_SYMBOLS[kind], containerName, span: head },
      ...found(member, inner, `${containerName}.${name}`),
    ]);
}

/** The query's letters have to come in its order. Names that have it whole come first. */
function rankOf(name: string, query: string): number {
  const [own, wanted] = [nameKey(name), nameKey(query)];
  if (own.includes(wanted)) return own === wanted ? 0 : 1;
  let at = 0;
  return [...wanted].every((letter) => (at = own.indexOf(letter, at) + 1) > 0) ? 2 : Infinity;
}
