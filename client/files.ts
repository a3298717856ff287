import { join, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { isProjectFile } from '../engine/project/object-files';
import type { Position } from '../engine/syntax/place';

/** The editor that shows a diagram or a form. */
export const DIAGRAM = 'rowline.diagram';

/** What a command is given: a file, or its URI from a code lens, or an item of the object library. */
export type Given = vscode.Uri | string | LibraryItem | undefined;

export interface LibraryItem extends vscode.TreeItem {
  readonly children?: LibraryItem[];
  /** The object's full name. */
  readonly name?: string;
  /** For children that take a connection to list. */
  load?(): Promise<LibraryItem[]>;
  /** For a table in a database: its datastore's file. */
  readonly datastore?: vscode.Uri;
}

export function uriOf(given: Given): vscode.Uri | undefined {
  if (typeof given === 'string') return vscode.Uri.parse(given);
  return given instanceof vscode.Uri ? given : given?.resourceUri;
}

/** That of the text or the diagram in front. */
export function activeFile(): vscode.Uri | undefined {
  return activeDiagram() ?? vscode.window.activeTextEditor?.document.uri;
}

export function activeDiagram(): vscode.Uri | undefined {
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  return input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** As the project names it: from its folder, with `/`. */
export function fileIn(folder: string, { fsPath }: vscode.Uri): string {
  return relative(folder, fsPath).split(sep).join('/');
}

export function uriIn(folder: string, file: string): vscode.Uri {
  return vscode.Uri.file(join(folder, file));
}

export function unsavedFiles(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && isProjectFile(uri.path),
  );
}

/** A notification turns `[text](command:…)` into a link, and a message may quote any row of a file. */
export function asText(message: string): string {
  return message.replaceAll('](', '] (');
}

export function rangeOf({ line, column }: Position): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, column - 1);
}

export async function openText(file = activeFile()): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => file && isSame(document.uri, file));
  const viewColumn = shown?.viewColumn ?? (activeDiagram() ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
  if (file) await vscode.window.showTextDocument(file, { viewColumn });
}

export function isSame(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}
