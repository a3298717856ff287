import * as vscode from 'vscode';
import { activeDiagram } from '../files';

const WAIT_MILLISECONDS = 2000;

/** At a stop VS Code opens the text in the active group. If that covers a diagram, the text is moved beside it. */
export function keepDiagramInSight(): void {
  if (!activeDiagram()) return;
  const { viewColumn } = vscode.window.tabGroups.activeTabGroup;
  const listener = vscode.window.onDidChangeActiveTextEditor((editor) => {
    if (!editor) return;
    listener.dispose();
    const side = viewColumn === vscode.ViewColumn.One ? 'Next' : 'Previous';
    if (editor.viewColumn === viewColumn)
      void vscode.commands.executeCommand(`workbench.action.moveEditorTo${side}Group`);
  });
  setTimeout(() => void listener.dispose(), WAIT_MILLISECONDS);
}
