import * as vscode from 'vscode';
import type { LiveRuns } from '../runs/live-runs';
import type { Services } from '../services';
import { Filters } from './filters';
import { DEBUG_TYPE, Launcher } from './launcher';
import { RowsPanel, ROWS_VIEW } from './rows-panel';
import { Sessions } from './sessions';

/** The editor's side of the debugger. */
export class Debugging {
  readonly filters: Filters;
  readonly sessions: Sessions;
  readonly rows: RowsPanel;
  readonly launcher: Launcher;

  constructor(services: Services, runs: LiveRuns, settle: () => Promise<boolean>) {
    this.filters = new Filters(services);
    this.sessions = new Sessions(services, runs);
    this.rows = new RowsPanel(services.context, this.sessions);
    this.launcher = new Launcher(services, this.filters, settle);
    services.context.subscriptions.push(
      vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, this.launcher),
      vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, this.launcher),
      vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, this.sessions),
      vscode.window.registerWebviewViewProvider(ROWS_VIEW, this.rows, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
    );
  }
}
