import { existsSync } from 'node:fs';
import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
} from 'vscode-languageserver/node';
import { fixesFor } from '../../../engine/editor/actions';
import type { Action } from '../../../engine/editor/actions/action';
import { extractContainer } from '../../../engine/editor/actions/extract-container';
import { replicate, tableFromStep } from '../../../engine/editor/actions/refactorings';
import type { Member } from '../member';
import { workspaceEdit } from '../workspace-edit';
import { inFile, type Feature } from './feature';

const SHOW_NEW_FILE = 'rowline.showNewFile';
/** A selection of a whole file must not have all its problems worked through. */
const MOST_PROBLEMS = 12;

const REFACTORINGS = [
  [CodeActionKind.RefactorExtract, extractContainer],
  [`${CodeActionKind.Refactor}.table`, tableFromStep],
  [`${CodeActionKind.Refactor}.replicate`, replicate],
] as const;

export const codeActions: Feature = (server) => {
  const { connection, client, publisher } = server;
  // The command cannot be told its file. VS Code forgets a command's arguments when the edit makes it ask for actions again.
  const newFiles = new Map<string, Member>();
  const offered = (member: Member, action: Action, kind: string): CodeAction[] => {
    const { title, isPreferred } = action;
    if ('refusal' in action)
      return client.textDocument?.codeAction?.disabledSupport
        ? [{ title, kind, disabled: { reason: action.refusal } }]
        : [];
    const [made] = action.change.created?.keys() ?? [];
    const newFile = made && client.window?.showDocument?.support ? member.beside(made) : undefined;
    if (newFile) {
      newFiles.delete(newFile.uri);
      newFiles.set(newFile.uri, newFile);
    }
    const command = newFile && { title, command: SHOW_NEW_FILE };
    return [{ title, kind, isPreferred, edit: workspaceEdit(member, action.change), command }];
  };
  connection.onCodeAction(
    inFile(server, (member, { range, context: { only, triggerKind } }: CodeActionParams) => {
      const { drafts, file } = member;
      const span = member.spanOf(range);
      const isWanted = (kind: string): boolean => only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? true;
      const problems = isWanted(CodeActionKind.QuickFix)
        ? drafts.project
            .diagnosticsOf(file)
            .filter((each) => each.span.start <= span.end && span.start <= each.span.end)
        : [];
      const fixes = problems.slice(0, MOST_PROBLEMS).flatMap((problem) =>
        fixesFor(drafts, problem)
          .flatMap((action) => offered(member, action, CodeActionKind.QuickFix))
          .map((action) => ({ ...action, diagnostics: [publisher.forEditor(problem, member)] })),
      );
      // Offered unasked, they would light the bulb on every line.
      const isAsked = triggerKind !== CodeActionTriggerKind.Automatic;
      const refactorings = REFACTORINGS.filter(
        ([kind]) =>
          isWanted(kind) && (isAsked || (kind === CodeActionKind.RefactorExtract && range.start.line < range.end.line)),
      ).flatMap(([kind, refactor]) =>
        refactor(drafts, { file, span }).flatMap((action) => offered(member, action, kind)),
      );
      return [
        ...new Map(
          [...fixes, ...refactorings].map((action) => [JSON.stringify([action.title, action.edit]), action]),
        ).values(),
      ];
    }),
  );
  connection.onExecuteCommand(async () => {
    const made = [...newFiles.values()].findLast(({ path }) => existsSync(path));
    newFiles.clear();
    if (made) await connection.window.showDocument({ uri: made.uri, takeFocus: true });
  });
  return {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, ...REFACTORINGS.map(([kind]) => kind)] },
    executeCommandProvider: { commands: [SHOW_NEW_FILE] },
  };
};
