import * as vscode from 'vscode';
import type { ProblemData } from '../server/language/protocol';

const RED_HAT_YAML = 'redhat.vscode-yaml';

/** The language server's problems as VS Code is to show them. */
export function shownProblems(file: vscode.Uri, problems: readonly vscode.Diagnostic[]): vscode.Diagnostic[] {
  const isYaml = vscode.workspace.textDocuments.some(
    ({ uri, languageId }) => languageId === 'yaml' && uri.toString() === file.toString(),
  );
  const isCheckedTwice =
    isYaml &&
    vscode.extensions.getExtension(RED_HAT_YAML) !== undefined &&
    vscode.workspace.getConfiguration('yaml', file).get('validate', true);
  return problems.filter((problem) => !(isCheckedTwice && isYamlsOwn(problem))).map(withPreview);
}

/** What any YAML parser finds. */
function isYamlsOwn(problem: vscode.Diagnostic): boolean {
  return (problem as { data?: ProblemData }).data?.isYamlError === true;
}

/** As a plain link, the manual would open as Markdown source, and at its top. */
function withPreview(problem: vscode.Diagnostic): vscode.Diagnostic {
  const { code } = problem;
  if (typeof code !== 'object') return problem;
  const query = JSON.stringify([code.value]);
  return Object.assign(problem, {
    code: { ...code, target: vscode.Uri.from({ scheme: 'command', path: 'rowline.explain', query }) },
  });
}

export async function explain(context: vscode.ExtensionContext, code: string): Promise<void> {
  const page = vscode.Uri.joinPath(context.extensionUri, 'docs', 'reference', 'messages.md');
  await vscode.commands.executeCommand('markdown.showPreviewToSide', page.with({ fragment: code }));
}
