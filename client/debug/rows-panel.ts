import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { PassedRows, Traces } from '../../engine/tools/debug/types';
import type { RowsCalls, RowsState } from '../../webview/messages';
import { rangeOf } from '../files';
import { Page } from '../page';
import type { RowStop, Sessions } from './sessions';

export const ROWS_VIEW = 'rowline.rows';

/** The Rows panel: what has passed the step at which the debugger has stopped, and the latest trace. */
export class RowsPanel implements vscode.WebviewViewProvider {
  private page?: Page<RowsState, RowsCalls>;
  private state: RowsState = { stop: null, tracing: null };
  private shown?: RowStop;
  /** The project of the trace. */
  private folder = '';
  private traced?: Promise<Traces>;
  /** It comes forward once in a session, and after that leaves the panel to the user. */
  private hasComeForward = false;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly sessions: Sessions,
  ) {
    context.subscriptions.push(
      sessions.onDidChange(() => this.showStop()),
      vscode.debug.onDidChangeActiveStackItem(() => this.showStop()),
      vscode.debug.onDidStartDebugSession(() => {
        this.hasComeForward = false;
        this.closeTrace();
      }),
    );
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.page = new Page<RowsState, RowsCalls>(this.context, view.webview, 'rows', {
      page: (link, offset) => this.turn(link, offset),
      trace: (link, row) => this.traceRow(link, row),
      closeTrace: () => this.closeTrace(),
      goTo: async (position) =>
        void (await vscode.window.showTextDocument(vscode.Uri.file(resolve(this.folder, position.file)), {
          selection: rangeOf(position),
        })),
      copy: async (text) => vscode.env.clipboard.writeText(text),
    });
    view.onDidDispose(() => this.page?.dispose());
    this.update({});
  }

  /** The command Trace Row, by default for the row that the debugger has stopped at. */
  async traceRow(link?: string, row?: number): Promise<void> {
    const stop = this.sessions.current;
    if (!stop)
      return void vscode.window.showWarningMessage(
        'Stop at a row first, or choose one in View Data and click Trace Row there.',
      );
    await this.showTraces(
      stop.folder,
      stop.ask('rowlineTrace', { link, row }).then((trace) => ({ traces: [trace], count: 1 })),
    );
  }

  async showTraces(folder: string, traces: Promise<Traces>): Promise<void> {
    [this.folder, this.traced] = [folder, traces];
    this.update({ tracing: { isBusy: true } });
    void this.comeForward();
    const tracing = await traces.catch(({ message }: Error) => ({ error: message }));
    if (this.traced === traces) this.update({ tracing });
  }

  private closeTrace(): void {
    this.traced = undefined;
    this.update({ tracing: null });
  }

  private async showStop(): Promise<void> {
    const stop = this.sessions.current;
    if (stop === this.shown) return;
    this.shown = stop;
    if (!stop) return this.update({ stop: null });
    // The run may go on before they have come.
    const [after, ...before] = await Promise.all(
      [stop.link, ...stop.inputs].map((link) => stop.ask('rowlinePassedRows', { link })),
    ).catch(() => []);
    if (!after || stop !== this.shown) return;
    this.update({ stop: { before, after }, tracing: this.state.tracing?.isBusy ? this.state.tracing : null });
    if (!this.hasComeForward) await this.comeForward();
  }

  private async turn(link: string, offset: number): Promise<void> {
    const { shown } = this;
    const turned = await shown?.ask('rowlinePassedRows', { link, offset });
    const { stop } = this.state;
    if (!turned || !stop || shown !== this.shown) return;
    const latest = (rows: PassedRows): PassedRows => (rows.link === link ? turned : rows);
    this.update({ stop: { before: stop.before.map(latest), after: latest(stop.after) } });
  }

  private async comeForward(): Promise<void> {
    this.hasComeForward = true;
    await vscode.commands.executeCommand(`${ROWS_VIEW}.focus`, { preserveFocus: true });
  }

  private update(changes: Partial<RowsState>): void {
    this.state = { ...this.state, ...changes };
    this.page?.update(this.state);
  }
}
