import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { FromPage, ToPage } from '../webview/messages';

/** The client's side of a webview: it keeps the page's state, and answers its calls. */
export class Page<State extends object, Calls extends object> implements vscode.Disposable {
  private known: Partial<State> = {};
  private listener?: vscode.Disposable;

  /** `name` is that of its folder under `webview`. */
  constructor(
    context: vscode.ExtensionContext,
    private readonly webview: vscode.Webview,
    name: string,
    private readonly calls: Calls,
  ) {
    const folder = vscode.Uri.joinPath(context.extensionUri, 'dist', 'pages');
    const asset = (ending: string): string =>
      webview.asWebviewUri(vscode.Uri.joinPath(folder, name + ending)).toString();
    const [nonce, own] = [randomUUID(), webview.cspSource];
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    webview.html = `<!doctype html>
      <html lang="en">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${own}; font-src ${own}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset('.css')}">
      <body><div id="page"></div><script nonce="${nonce}" src="${asset('.js')}"></script></body>
      </html>`;
    this.listener = webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
  }

  get state(): Partial<State> {
    return this.known;
  }

  dispose(): void {
    this.listener?.dispose();
    this.listener = undefined;
  }

  update(state: Partial<State>): void {
    this.known = { ...this.known, ...state };
    this.post({ state });
  }

  private async receive(message: FromPage): Promise<void> {
    // The page asks each time that it is loaded, which is also when its tab is shown again.
    if (message === 'ready') return this.post({ state: this.known, isWhole: true });
    const { id, call, args } = message;
    const calls = new Map(Object.entries(this.calls) as [string, (...args: readonly unknown[]) => unknown][]);
    try {
      this.post({ id, result: await calls.get(call)?.(...args) });
    } catch (error) {
      this.post({ id, error: error instanceof Error ? error.message : String(error) });
    }
  }

  private post(message: ToPage<State>): void {
    if (this.listener) void this.webview.postMessage(message);
  }
}
