import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  CompletionItemKind as Kind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionItem,
  type CompletionParams,
  type Position,
} from 'vscode-languageserver/node';
import { completionsAt, type Completion } from '../../../engine/editor/completion';
import type { Listing } from '../../../engine/editor/completion/paths';
import { asSnippet, withoutStops } from '../../../engine/editor/completion/suggestion';
import { isFunction, type Entity } from '../../../engine/expressions/notes';
import { markdown } from '../markdown';
import type { Member } from '../member';
import { readable } from '../workspace';
import { textEdit } from '../workspace-edit';
import { atCursor, type Feature } from './feature';
import { aboutFunction } from './function-help';

const KINDS: Readonly<Record<Exclude<Completion['kind'], Entity> | Entity['kind'], Kind>> = {
  key: Kind.Property,
  value: Kind.EnumMember,
  keyword: Kind.Keyword,
  snippet: Kind.Snippet,
  type: Kind.TypeParameter,
  file: Kind.File,
  folder: Kind.Folder,
  object: Kind.Class,
  'template table': Kind.Class,
  'built-in': Kind.Function,
  configuration: Kind.EnumMember,
  step: Kind.Module,
  output: Kind.Module,
  input: Kind.Module,
  binding: Kind.Reference,
  'vault part': Kind.Reference,
  alias: Kind.Module,
  variable: Kind.Variable,
  column: Kind.Field,
};

export const completion: Feature = (server) => {
  const { snippetSupport: hasSnippets, insertReplaceSupport: hasInsertRanges } =
    server.client.textDocument?.completion?.completionItem ?? {};
  const itemOf = (
    member: Member,
    { label, kind, detail, help, edit, quoting, goesOn, canInsert }: Completion,
    at: number,
    cursor: Position,
  ): CompletionItem => {
    const isCall = typeof kind !== 'string' && isFunction(kind);
    const isSnippet = hasSnippets && withoutStops(edit.text) !== edit.text;
    const quotes = /^(\\?["'])*/.exec(member.drafts.text(member.file).slice(edit.span.start, edit.span.end))?.[0] ?? '';
    const command = isCall
      ? 'editor.action.triggerParameterHints'
      : goesOn
        ? 'editor.action.triggerSuggest'
        : undefined;
    const { range, newText } = textEdit(member, {
      ...edit,
      text: isSnippet ? asSnippet(edit.text) : withoutStops(edit.text),
    });
    return {
      label,
      labelDetails: detail === undefined ? undefined : { description: detail },
      detail,
      kind: isCall ? Kind.Function : KINDS[typeof kind === 'string' ? kind : kind.kind],
      documentation: help && markdown(help),
      data: isCall ? member.uri : undefined,
      sortText: String(at).padStart(6, '0'),
      filterText: quotes + label,
      textEdit:
        canInsert && hasInsertRanges
          ? { newText, replace: range, insert: { start: range.start, end: cursor } }
          : { newText, range },
      additionalTextEdits: quoting.length > 0 ? quoting.map((each) => textEdit(member, each)) : undefined,
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      insertTextMode: InsertTextMode.asIs,
      command: command && server.isVsCode ? { title: '', command } : undefined,
    };
  };
  server.connection.onCompletion(
    atCursor(server, (member, offset, { position, context }: CompletionParams) => {
      const isWanted = ({ kind }: Completion): boolean =>
        context?.triggerCharacter !== '/' || kind === 'file' || kind === 'folder';
      return completionsAt(member.drafts, member.file, offset, listingOf(member))
        .filter(isWanted)
        .map((each, at) => itemOf(member, each, at, position));
    }),
  );
  // The help of all the functions would be most of each answer.
  server.connection.onCompletionResolve((item) => {
    const member = typeof item.data === 'string' ? server.workspace.memberAt(item.data) : undefined;
    return member ? { ...item, documentation: aboutFunction(member.drafts.sources, item.label) } : item;
  });
  return { completionProvider: { resolveProvider: true, triggerCharacters: ['.', '$', '/', "'"] } };
};

export function listingOf(member: Member): Listing {
  return (folder) =>
    (readable(() => readdirSync(resolve(member.folder, folder), { withFileTypes: true })) ?? []).map((entry) => ({
      name: entry.name,
      isFolder: entry.isDirectory(),
    }));
}
