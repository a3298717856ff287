import * as vscode from 'vscode';
import { PROJECT_FILE } from '../engine/project/object-files';
import type { ProjectInfo } from '../server/language/protocol';
import type { LineageCalls, LineageState } from '../webview/messages';
import { inquire } from './datastores/inquire';
import type { Designers } from './designer';
import { activeFile, asText, fileIn, uriIn } from './files';
import { Page } from './page';
import type { Services } from './services';
import { throttled } from './throttled';
import { isTrusted } from './worker';

/** The command Show Lineage. Given a table's file, it shows all its columns. */
export async function showLineage(
  services: Services,
  designers: Designers,
  given: vscode.Uri | undefined,
): Promise<void> {
  const project = await services.projects.choose(given);
  if (!project) return;
  const table = project.objects.find(
    ({ kind, file }) => kind === 'table' && given && file === fileIn(project.folder, given),
  );
  const name = table?.name ?? (await chooseColumn(services, project));
  if (name) await new LineagePanel(services, designers, project).show({ name });
}

async function chooseColumn({ server, projects }: Services, { folder }: ProjectInfo): Promise<string | undefined> {
  const [file, editor] = [activeFile(), vscode.window.activeTextEditor];
  const uri =
    file && (await projects.holding(file))?.folder === folder && /\.yaml$/i.test(file.path)
      ? file
      : uriIn(folder, PROJECT_FILE);
  const names = (await server.request('rowline/columns', { uri: uri.toString() })) ?? [];
  const range = editor?.document.getWordRangeAtPosition(editor.selection.active);
  const isAtCursor = (name: string): number =>
    Number(range !== undefined && name.endsWith(`.${editor?.document.getText(range)}`));
  return vscode.window.showQuickPick(
    names.sort((a, b) => isAtCursor(b) - isAtCursor(a)),
    { title: 'Show Lineage', placeHolder: 'Column' },
  );
}

/** It follows the files as they are edited. */
class LineagePanel {
  private readonly panel = vscode.window.createWebviewPanel('rowline.lineage', 'Lineage', vscode.ViewColumn.Active);
  private readonly page: Page<LineageState, LineageCalls>;
  private request = { name: '', isImpact: false, withConditions: false };

  constructor(
    private readonly services: Services,
    designers: Designers,
    private readonly project: ProjectInfo,
  ) {
    this.page = new Page<LineageState, LineageCalls>(services.context, this.panel.webview, 'lineage', {
      show: (request) => this.show(request),
      choose: async () => this.show({ name: (await chooseColumn(services, project)) ?? this.request.name }),
      goTo: (position) => designers.goTo(project.folder, position),
      save: () => this.save(),
    });
    let isOpen = true;
    const showSoon = throttled(() => isOpen && this.panel.visible && this.show({}), 500);
    const listeners = [this.page, services.server.onDidChange(showSoon), this.panel.onDidChangeViewState(showSoon)];
    this.panel.onDidDispose(() => {
      isOpen = false;
      for (const listener of listeners) listener.dispose();
    });
  }

  async show(change: Parameters<LineageCalls['show']>[0]): Promise<void> {
    const request = (this.request = { ...this.request, ...change });
    this.panel.title = `${request.isImpact ? 'Impact' : 'Lineage'} of ${request.name}`;
    const lineage = await this.services.server.request('rowline/lineage', {
      uri: uriIn(this.project.folder, PROJECT_FILE).toString(),
      ...request,
    });
    if (request === this.request) this.page.update({ ...request, lineage });
  }

  private async save(): Promise<void> {
    const { services, project, request } = this;
    const filters = { Excel: ['xlsx'], JSON: ['json'] };
    const file =
      isTrusted() &&
      (await vscode.window.showSaveDialog({ defaultUri: uriIn(project.folder, 'lineage.xlsx'), filters }));
    const reply =
      file && (await inquire(services, project, { about: 'lineage', file: PROJECT_FILE, request, path: file.fsPath }));
    if (reply && 'refusal' in reply)
      void vscode.window.showErrorMessage(asText(`Nothing was exported. ${reply.refusal}`));
    else if (file) void vscode.window.showInformationMessage(asText(`Exported to ${file.fsPath}.`));
  }
}
