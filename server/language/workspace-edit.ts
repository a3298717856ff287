import type { TextDocumentEdit, TextEdit, WorkspaceEdit } from 'vscode-languageserver/node';
import type { Change } from '../../engine/editor/changes';
import type { Edit } from '../../engine/editor/edits';
import type { Member } from './member';

const TOP = { line: 0, character: 0 };

/** A change of the member's project. */
export function workspaceEdit(member: Member, change: Change): WorkspaceEdit {
  const [edits, created, moves] = [[...(change.edits ?? [])], [...(change.created ?? [])], [...(change.moves ?? [])]];
  const uriOf = (file: string): string => member.beside(file).uri;
  const editing = (file: string, own: TextEdit[]): TextDocumentEdit & { edits: TextEdit[] } => ({
    textDocument: { uri: uriOf(file), version: null },
    edits: own,
  });
  const texts = edits.map(([file, own]) =>
    editing(
      file,
      own.map((edit) => textEdit(member.beside(file), edit)),
    ),
  );
  // Every editor knows this older form.
  if (created.length + moves.length === 0)
    return { changes: Object.fromEntries(texts.map((each) => [each.textDocument.uri, each.edits])) };
  return {
    documentChanges: [
      ...created.flatMap(([file, newText]) => [
        { kind: 'create', uri: uriOf(file) } as const,
        editing(file, [{ range: { start: TOP, end: TOP }, newText }]),
      ]),
      ...texts,
      ...moves.map(([from, to]) => ({ kind: 'rename', oldUri: uriOf(from), newUri: uriOf(to) }) as const),
    ],
  };
}

export function textEdit(member: Member, { span, text }: Edit): TextEdit {
  return { range: member.rangeOf(span), newText: text };
}
