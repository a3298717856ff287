import * as vscode from 'vscode';

const WAIT_MILLISECONDS = 2000;

/** At a stop VS Code opens the text. If that covers a diagram, the text is moved beside it. */
export function keepDiagramInSight(): void {
  const columns = vscode.window.tabGroups.all
    .filter(({ activeTab }) => activeTab?.input instanceof vscode.TabInputCustom)
    .map(({ viewColumn }) => viewColumn);
  if (columns.length === 0) return;
  const listener = vscode.window.onDidChangeVisibleTextEditors((editors) => {
    const covering = editors.find(({ viewColumn }) => viewColumn && columns.includes(viewColumn));
    if (!covering) return;
    listener.dispose();
    void moveAside(covering);
  });
  setTimeout(() => void listener.dispose(), WAIT_MILLISECONDS);
}

async function moveAside({ document, viewColumn }: vscode.TextEditor): Promise<void> {
  // The command moves the editor that has the focus.
  await vscode.window.showTextDocument(document, viewColumn);
  const side = viewColumn === vscode.ViewColumn.One ? 'Next' : 'Previous';
  await vscode.commands.executeCommand(`workbench.action.moveEditorTo${side}Group`);
}
