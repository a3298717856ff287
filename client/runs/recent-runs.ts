import { basename } from 'node:path';
import * as vscode from 'vscode';
import { failureOf } from '../../engine/algebra/failure';
import { endOf, type RunEvent } from '../../engine/workspace/run-events';
import { latestRun, readRunLog } from '../../engine/workspace/run-log';
import type { RunTab } from '../../webview/messages';
import type { Projects } from '../projects';
import { errorsIn, type RunId } from './run-page';

const RECENT = 20;
const MOST_ERRORS = 10;

const ICONS = {
  succeeded: ['pass', 'testing.iconPassed'],
  failed: ['error', 'testing.iconFailed'],
  cancelled: ['circle-slash', 'testing.iconSkipped'],
  'not ended': ['circle-large-outline', 'testing.iconQueued'],
} as const;

type Item = vscode.TreeItem & { readonly children?: Item[]; readonly hasEnded?: boolean };

/** The latest runs of each project, from their logs, whoever has started them. */
export class RecentRuns implements vscode.TreeDataProvider<Item> {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly ended = new Map<string, Item>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly projects: Projects) {}

  /** The log of a run that has ended is read again only if logs may have been removed. */
  refresh(areGone = false): void {
    if (areGone) this.ended.clear();
    this.changes.fire();
  }

  /** Whether a project's latest run has not been listed with its end. */
  async isBehind(): Promise<boolean> {
    return (await this.projects.all()).some(({ folder }) => {
      const latest = latestRun(folder);
      return latest > 0 && !this.ended.has(`${folder} ${latest}`);
    });
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  async getChildren(parent?: Item): Promise<Item[]> {
    if (parent) return parent.children ?? [];
    const all = await this.projects.all();
    const groups = all.map(({ folder }) => ({
      label: basename(folder),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: this.runsOf(folder),
    }));
    return groups.length === 1 ? (groups[0]?.children ?? []) : groups.filter(({ children }) => children.length > 0);
  }

  private runsOf(folder: string): Item[] {
    const latest = latestRun(folder);
    return Array.from({ length: Math.min(RECENT, latest) }, (_, at) => latest - at).flatMap((run) => {
      const id = `${folder} ${run}`;
      try {
        const item = this.ended.get(id) ?? { id, ...itemOf({ folder, run }, readRunLog(folder, run)) };
        if (item.hasEnded) this.ended.set(id, item);
        return [item];
      } catch (error) {
        const failure = failureOf(error);
        if (!failure) throw error;
        return failure.failureClass === 'execution' ? [] : [{ id, label: `Run ${run}`, description: failure.message }];
      }
    });
  }
}

function itemOf(id: RunId, events: readonly RunEvent[]): Item {
  const [first] = events;
  const status = endOf(events)?.status ?? 'not ended';
  const [icon, colour] = ICONS[status];
  const errors = errorsIn(events);
  const log = (label: string, tab: RunTab, symbol: string): Item => ({
    label,
    iconPath: new vscode.ThemeIcon(symbol),
    command: { title: label, command: 'rowline.showRun', arguments: [id, tab] },
  });
  const started = first && new Date(first.time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
  const { configuration, schedule } = first?.kind === 'run' ? first : {};
  const facts = [`run ${id.run}`, schedule && `schedule ${schedule}`, configuration, started, status];
  return {
    label: first?.object ?? `Run ${id.run}`,
    description: facts.slice(0, -1).filter(Boolean).join(' · '),
    tooltip: facts.filter(Boolean).join(' · '),
    accessibilityInformation: { label: [first?.object, ...facts].filter(Boolean).join(', ') },
    iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour)),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    hasEnded: status !== 'not ended',
    children: [
      log('Trace', 'trace', 'output'),
      log('Monitor', 'monitor', 'pulse'),
      { ...log('Errors', 'errors', 'warning'), description: String(errors.length) },
      ...errors.slice(-MOST_ERRORS).map(({ text, position }) => ({
        label: text,
        iconPath: new vscode.ThemeIcon('arrow-right'),
        command: position && { title: 'Go to Step', command: 'rowline.goToStep', arguments: [id.folder, position] },
      })),
    ],
  };
}
