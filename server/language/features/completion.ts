import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  CompletionItemKind as Kind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionItem,
} from 'vscode-languageserver/node';
import { completionsAt, type Completion } from '../../../engine/editor/completion';
import type { Listing } from '../../../engine/editor/completion/paths';
import { asSnippet, withoutStops } from '../../../engine/editor/completion/suggestion';
import type { Entity } from '../../../engine/expressions/notes';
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
  alias: Kind.Module,
  variable: Kind.Variable,
  column: Kind.Field,
};

export const completion: Feature = (server) => {
  const hasSnippets = server.client.textDocument?.completion?.completionItem?.snippetSupport === true;
  const itemOf = (
    member: Member,
    { label, kind, detail, help, edit, quoting, goesOn }: Completion,
    at: number,
  ): CompletionItem => {
    const isFunction =
      typeof kind !== 'string' && (kind.kind === 'built-in' || (kind.kind === 'object' && kind.of === 'function'));
    const isSnippet = hasSnippets && withoutStops(edit.text) !== edit.text;
    const quotes = /^(\\?["'])*/.exec(member.drafts.text(member.file).slice(edit.span.start, edit.span.end))?.[0] ?? '';
    const command = isFunction
      ? 'editor.action.triggerParameterHints'
      : goesOn
        ? 'editor.action.triggerSuggest'
        : undefined;
    return {
      label,
      labelDetails: detail === undefined ? undefined : { description: detail },
      detail,
      kind: isFunction ? Kind.Function : KINDS[typeof kind === 'string' ? kind : kind.kind],
      documentation: help && markdown(help),
      data: isFunction ? member.uri : undefined,
      sortText: String(at).padStart(6, '0'),
      filterText: quotes + label,
      textEdit: textEdit(member, { ...edit, text: isSnippet ? asSnippet(edit.text) : withoutStops(edit.text) }),
      additionalTextEdits: quoting.length > 0 ? quoting.map((each) => textEdit(member, each)) : undefined,
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      insertTextMode: InsertTextMode.asIs,
      command: command && server.isVsCode ? { title: '', command } : undefined,
    };
  };
  server.connection.onCompletion(
    atCursor(server, (member, offset) => {
      const list: Listing = (folder) =>
        (readable(() => readdirSync(resolve(member.folder, folder), { withFileTypes: true })) ?? []).map((entry) => ({
          name: entry.name,
          isFolder: entry.isDirectory(),
        }));
      return completionsAt(member.drafts, member.file, offset, list).map((each, at) => itemOf(member, each, at));
    }),
  );
  // The help of all the functions would be most of each answer.
  server.connection.onCompletionResolve((item) => {
    const member = typeof item.data === 'string' ? server.workspace.memberAt(item.data) : undefined;
    return member ? { ...item, documentation: aboutFunction(member.drafts.sources, item.label) } : item;
  });
  return { completionProvider: { resolveProvider: true, triggerCharacters: ['.', '$', '/', "'"] } };
};
