import * as vscode from 'vscode';
import type { Choice, Subject } from '../../engine/tools/view-data/types';
import type { ProjectInfo } from '../../server/language/protocol';
import type { DataCalls, DataState } from '../../webview/messages';
import type { RowsPanel } from '../debug/rows-panel';
import { rangeOf, uriIn, uriOf, type Given } from '../files';
import { Page } from '../page';
import type { Services } from '../services';
import { throttled } from '../throttled';
import { isTrusted } from '../worker';
import { createTest } from './create-test';
import { Pane } from './pane';
import { draftCleansing, proposeRules, study } from './profiling';
import { chooseSubject, subjectOf, titleOf } from './subjects';

export const DATA_VIEW = 'rowline.data';

/** The View Data panel, with one pane or two side by side. */
export class DataPanel implements vscode.WebviewViewProvider, vscode.Disposable {
  private page?: Page<DataState, DataCalls>;
  private view?: vscode.WebviewView;
  private panes: Pane[] = [];
  private readonly post = throttled(() => this.page?.update({ panes: this.panes.map(({ state }) => state) }), 0);

  constructor(
    private readonly services: Services,
    private readonly rows: RowsPanel,
  ) {
    services.server.onDidChange(() => this.panes.map((pane) => pane.noticeEdits()));
  }

  dispose(): void {
    for (const pane of this.panes.splice(0)) pane.close();
  }

  /** The command View Data. A code lens also gives a link. */
  async command(given: Given, link?: string): Promise<void> {
    const project = isTrusted() ? await this.services.projects.choose(uriOf(given)) : undefined;
    const subject = project && (await subjectOf(this.services, project, given, link));
    if (project && subject) await this.show(project, subject, false);
  }

  /** It takes the place of the last pane, or stands beside that. */
  async show(project: ProjectInfo, subject: Subject, isBeside: boolean, choice?: Choice): Promise<void> {
    if (!isTrusted()) return;
    const pane = new Pane(this.services, project, subject, titleOf(project, subject), this.post, choice);
    const going = isBeside ? this.panes.slice(0, -1) : this.panes.slice(-1);
    for (const each of going) each.close();
    this.panes = [...this.panes.filter((each) => !going.includes(each)), pane];
    pane.refresh();
    if (this.view) this.view.show(true);
    else await vscode.commands.executeCommand(`${DATA_VIEW}.focus`);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const pane = (id: number): Pane | undefined => this.panes.find(({ state }) => state.id === id);
    const inPane = async (id: number, work: (own: Pane) => Promise<void>): Promise<void> => {
      const own = pane(id);
      if (own) await work(own);
    };
    this.view = view;
    this.page = new Page<DataState, DataCalls>(this.services.context, view.webview, 'view-data', {
      page: (id, choice, offset, isCounted) => void pane(id)?.page(choice, offset, isCounted),
      profile: (id) => void pane(id)?.profile(),
      study: (id, kind, columns) => inPane(id, (own) => study(this.services, own, kind, columns)),
      showOthers: (id, { columns, other }) =>
        inPane(id, (own) => {
          const here = { subject: own.subject, columns, filters: own.state.choice.filters };
          const figure = { kind: 'unmatched', columns: other.columns, other: here } as const;
          this.panes.sort((a, b) => Number(b === own) - Number(a === own));
          return this.show(own.project, other.subject, true, { filters: [], sort: [], figure });
        }),
      proposeRules: (id) => inPane(id, proposeRules),
      draftCleansing: (id, column) => inPane(id, (own) => draftCleansing(this.services, own, column)),
      exportRows: async (id) => pane(id)?.export(),
      trace: (id, row) => inPane(id, (own) => this.rows.showTraces(own.project.folder, own.trace(row))),
      createTest: (id) => inPane(id, (own) => createTest(this.services, own)),
      set: async (id, texts) => pane(id)?.set(texts),
      refresh: (id) => pane(id)?.refresh(),
      cancel: (id) => pane(id)?.cancel(),
      close: (id) => {
        pane(id)?.close();
        this.panes = this.panes.filter(({ state }) => state.id !== id);
        this.post();
      },
      showError: async (id) => {
        const { project, state } = pane(id) ?? {};
        const position = state?.error?.position;
        if (project && position)
          await vscode.window.showTextDocument(uriIn(project.folder, position.file), { selection: rangeOf(position) });
      },
      split: async (id) => this.split(pane(id)),
      addPane: () => this.addPane(),
      copy: async (text) => vscode.env.clipboard.writeText(text),
    });
    view.onDidDispose(() => {
      this.page?.dispose();
      this.page = this.view = undefined;
      this.dispose();
    });
    this.post();
  }

  private async split(pane: Pane | undefined): Promise<void> {
    if (!pane || !('file' in pane.subject)) return;
    this.dispose();
    for (const only of ['good', 'bad'] as const) await this.show(pane.project, { ...pane.subject, only }, true);
  }

  private async addPane(): Promise<void> {
    const project = isTrusted() ? await this.services.projects.choose() : undefined;
    const subject = project && (await chooseSubject(this.services, project));
    if (project && subject) await this.show(project, subject, true);
  }
}
