import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type RenameParams,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { Refusal } from '../../../engine/editor/changes';
import { renamable, rename } from '../../../engine/editor/rename';
import { followMoves } from '../../../engine/editor/rename/object';
import type { Member } from '../member';
import { workspaceEdit } from '../workspace-edit';
import { atCursor, type Feature } from './feature';

export const renaming: Feature = (server) => {
  const { connection, workspace } = server;
  // A notification turns `[text](command:…)` into a link, and these quote the user's names.
  const warn = (text: string): void =>
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: text.replaceAll('](', '] ('),
    });
  connection.onPrepareRename(
    atCursor(server, (member, offset) => {
      const { span } = refusable(() => renamable(member.drafts, member.file, offset));
      return { range: member.rangeOf(span), placeholder: member.drafts.text(member.file).slice(span.start, span.end) };
    }),
  );
  connection.onRenameRequest(
    atCursor(server, (member, offset, { newName }: RenameParams) => {
      const change = refusable(() => rename(member.drafts, member.file, offset, newName));
      if (change.notices?.length) warn(change.notices.join(' '));
      return workspaceEdit(member, change);
    }),
  );
  connection.workspace.onWillRenameFiles(({ files }) => {
    // After a rename of ours the editor asks too, and may have moved other files just now.
    workspace.invalidate();
    const byProject = new Map<string, { member: Member; moves: Map<string, string> }>();
    for (const { oldUri, newUri } of files) {
      const [member, moved] = [workspace.memberAt(oldUri), workspace.memberAt(newUri)];
      if (!member || member.folder !== moved?.folder) continue;
      const moves = byProject.get(member.folder)?.moves ?? new Map<string, string>();
      byProject.set(member.folder, { member, moves: moves.set(member.file, moved.file) });
    }
    try {
      return together(
        [...byProject.values()].map(({ member, moves }) => workspaceEdit(member, followMoves(member.drafts, moves))),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warn(`${error.message} The users of the file are left as they are. Give it another name.`);
      return null;
    }
  });
  const filters = [{ scheme: 'file', pattern: { glob: '**/*.*.yaml', options: { ignoreCase: true } } }];
  return {
    renameProvider: server.client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    workspace: { fileOperations: { willRename: { filters }, didRename: { filters } } },
  };
};

function refusable<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  }
}

function together(edits: readonly WorkspaceEdit[]): WorkspaceEdit | null {
  const documentChanges = edits.flatMap(
    ({ changes = {}, documentChanges: own }) =>
      own ?? Object.entries(changes).map(([uri, each]) => ({ textDocument: { uri, version: null }, edits: each })),
  );
  return documentChanges.length > 0 ? { documentChanges } : null;
}
