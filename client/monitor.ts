import * as vscode from 'vscode';
import { describeEvent, type RunEvent } from '../engine/workspace/run-events';
import type { MonitorState } from '../webview/messages';

/** The panel that shows how many rows went over each link in the latest run. */
export class Monitor implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private state: MonitorState = { status: 'Nothing has been executed in this window yet.', dataflows: [] };

  constructor(private readonly context: vscode.ExtensionContext) {}

  dispose(): void {
    this.panel?.dispose();
  }

  /** Turns to a new run, and gives the listener for its events. */
  watch(name: string): (event: RunEvent) => void {
    const state: MonitorState = (this.state = { status: `${name} has not started.`, dataflows: [] });
    this.post();
    return (event) => {
      if (event.kind === 'run' || event.kind === 'end') state.status = describeEvent(event);
      else if ((event.kind === 'finish' || event.kind === 'abort') && event.links) {
        const { object: name, seconds, links } = event;
        const at = state.dataflows.findIndex((each) => each.name === name);
        const [earlier] = at < 0 ? [] : state.dataflows.splice(at, 1);
        const times = (earlier?.times ?? 0) + 1;
        state.dataflows.push({ name, times, seconds, links, isUndone: event.kind === 'abort' });
      } else return;
      this.post();
    };
  }

  show(): void {
    if (this.panel) return this.panel.reveal();
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const options = { enableScripts: true, localResourceRoots: [dist] };
    const { webview } = (this.panel = vscode.window.createWebviewPanel(
      'rowline.monitor',
      'Row Counts',
      vscode.ViewColumn.Beside,
      options,
    ));
    const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    webview.html = `<!doctype html>
      <html lang="en">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
      <link rel="stylesheet" href="${asset('monitor.css')}">
      <body><script src="${asset('monitor.js')}"></script></body>
      </html>`;
    // The page asks each time that it is loaded, which is also when its tab is shown again.
    webview.onDidReceiveMessage(() => this.post());
    this.panel.onDidDispose(() => (this.panel = undefined));
  }

  private post(): void {
    void this.panel?.webview.postMessage(this.state);
  }
}
