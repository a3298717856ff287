import * as vscode from 'vscode';
import type { Gesture } from '../../engine/designer/gestures/gesture';
import type { Done } from '../../webview/messages';
import { asText } from '../files';
import type { Services } from '../services';

const STALE: Done = { refusal: 'The text has changed meanwhile. Try again.' };
export const OUTSIDE = 'This file is in no Rowline project.';

/** Turns gestures into edits of documents, one after another. */
export class Edits {
  private queue: Promise<unknown> = Promise.resolve();
  /** By URI, the latest change that was not a gesture. */
  private readonly typed = new Map<string, number>();
  /** By URI, the latest change that may have moved the items of a list. */
  private readonly shifted = new Map<string, number>();
  private isApplying = false;

  constructor(private readonly services: Services) {
    const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || document.uri.scheme !== 'file') return;
      if (!this.isApplying) this.typed.set(document.uri.toString(), document.version);
    });
    const closer = vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      for (const versions of [this.typed, this.shifted]) versions.delete(uri.toString());
    });
    services.context.subscriptions.push(listener, closer);
  }

  /** `version` is that of the text that the user saw drawn. Gestures made in a row may all name the same one. */
  perform(document: vscode.TextDocument, gesture: Gesture, version: number): Promise<Done> {
    const done = this.queue.then(() => this.apply(document, gesture, version));
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async apply(document: vscode.TextDocument, gesture: Gesture, seen: number): Promise<Done> {
    const { server } = this.services;
    const [uri, { version }] = [document.uri.toString(), document];
    const changed = [this.typed.get(uri), hasPosition(gesture) ? this.shifted.get(uri) : undefined];
    if (changed.some((each = 0) => each > seen)) return STALE;
    const performed = await server.request('rowline/gesture', { uri, gesture });
    if (!performed || 'refusal' in performed) return performed ?? { refusal: OUTSIDE };
    const edit = await server.editOf(performed);
    if (document.version !== version) return STALE;
    this.isApplying = true;
    try {
      if (edit.size > 0 && !(await vscode.workspace.applyEdit(edit, { isRefactoring: true })))
        return { refusal: 'VS Code has not taken the edit. Is the file read-only?' };
    } finally {
      this.isApplying = false;
    }
    if (gesture.kind !== 'set' || gesture.value.trim() === '') this.shifted.set(uri, document.version);
    if (performed.notices.length > 0) void vscode.window.showWarningMessage(asText(performed.notices.join(' ')));
    return { select: performed.select };
  }
}

/** Whether a path in it leads through a position in a list. */
function hasPosition(value: unknown): boolean {
  if (Array.isArray(value) && value.some((part) => typeof part === 'number')) return true;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasPosition);
}
