import * as vscode from 'vscode';
import { failureOf } from '../../engine/algebra/failure';
import { describeEvent, type RunEvent } from '../../engine/workspace/run-events';
import { readRunLog } from '../../engine/workspace/run-log';
import type { DataflowCounts, LogLine, RunCalls, RunState, RunTab } from '../../webview/messages';
import type { Designers } from '../designer';
import { Page } from '../page';

export interface RunId {
  readonly folder: string;
  readonly run: number;
}

const MOST_LINES = 5000;

/** The panel with the trace, the monitor and the errors of one run. */
export class RunPage implements vscode.Disposable {
  private open?: { readonly panel: vscode.WebviewPanel; readonly page: Page<RunState, RunCalls> };
  private shown?: RunId;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly designers: Designers,
  ) {}

  dispose(): void {
    this.open?.panel.dispose();
  }

  show(run: RunId | undefined, tab: RunTab, column = vscode.ViewColumn.Active): void {
    this.shown = run;
    this.open?.panel.reveal();
    this.open ??= this.create(column);
    this.open.page.update({ tab: { name: tab } });
    this.refresh();
  }

  refresh(): void {
    if (!this.open) return;
    const { shown, open } = this;
    open.panel.title = shown ? `Run ${shown.run}` : 'Run';
    try {
      open.page.update(stateOf(shown ? readRunLog(shown.folder, shown.run) : []));
    } catch (error) {
      open.page.update({ ...stateOf([]), status: failureOf(error)?.message ?? String(error) });
    }
  }

  private create(column: vscode.ViewColumn): NonNullable<RunPage['open']> {
    const panel = vscode.window.createWebviewPanel('rowline.run', 'Run', column, { enableFindWidget: true });
    const page = new Page<RunState, RunCalls>(this.context, panel.webview, 'run', {
      goTo: async (position) => this.shown && this.designers.goTo(this.shown.folder, position),
    });
    panel.onDidDispose(() => {
      page.dispose();
      this.open = undefined;
    });
    return { panel, page };
  }
}

function stateOf(events: readonly RunEvent[]): Omit<RunState, 'tab'> {
  const dataflows = new Map<string, DataflowCounts>();
  for (const event of events) {
    if ((event.kind !== 'finish' && event.kind !== 'abort') || !event.links) continue;
    const { object: name, seconds, links } = event;
    const times = (dataflows.get(name)?.times ?? 0) + 1;
    dataflows.delete(name);
    dataflows.set(name, { name, times, seconds, links, isUndone: event.kind === 'abort' });
  }
  const ends = events.filter(({ kind }) => kind === 'run' || kind === 'end');
  return {
    status: ends.map(describeEvent).join(' ') || 'Nothing has been executed in this window yet.',
    dataflows: [...dataflows.values()],
    trace: events.slice(-MOST_LINES).map(lineOf),
    errors: errorsIn(events).slice(-MOST_LINES),
    omitted: Math.max(0, events.length - MOST_LINES),
  };
}

export function errorsIn(events: readonly RunEvent[]): LogLine[] {
  return events.filter(({ kind }) => kind === 'error' || kind === 'caught').map(lineOf);
}

function lineOf(event: RunEvent): LogLine {
  const { time, kind, object } = event;
  if (event.kind !== 'error' && event.kind !== 'caught') return { time, kind, object, text: describeEvent(event) };
  return { time, kind, object, text: (kind === 'caught' ? 'Caught: ' : '') + event.message, position: event.position };
}
