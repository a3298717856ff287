import * as vscode from 'vscode';
import { sameName } from '../engine/syntax/names';
import type { ProjectInfo } from '../server/language/protocol';
import { activeFile } from './files';
import type { Projects } from './projects';

export const BASE = 'Base settings';

/** The configuration that Execute and View Data use in each project. The status bar shows it. */
export class Configurations implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('rowline.configuration', vscode.StatusBarAlignment.Left);
  private readonly changing = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changing.event;

  constructor(
    private readonly memory: vscode.Memento,
    private readonly projects: Projects,
  ) {
    Object.assign(this.item, { name: 'Rowline Configuration', command: 'rowline.selectConfiguration' });
  }

  dispose(): void {
    this.item.dispose();
  }

  /** One that the project no longer has stays chosen, and is refused. The base settings might be the wrong database. */
  of({ folder }: Pick<ProjectInfo, 'folder'>): string | undefined {
    return this.memory.get<string>(`configuration ${folder}`);
  }

  async select(given?: ProjectInfo): Promise<void> {
    const project = given ?? (await this.projects.choose());
    if (!project) return;
    const items = [undefined, ...project.configurations].map((name) => ({
      label: name ?? BASE,
      description: sameName(name ?? '', this.of(project) ?? '') ? 'current' : undefined,
      name,
    }));
    const another = { label: '$(add) New Configuration…', name: undefined };
    const chosen = await vscode.window.showQuickPick(given ? items : [...items, another], {
      placeHolder: 'Configuration',
    });
    if (chosen === another) await vscode.commands.executeCommand('rowline.newConfiguration');
    else if (chosen) await this.memory.update(`configuration ${project.folder}`, chosen.name);
    this.changing.fire();
    await this.show();
  }

  async show(): Promise<void> {
    const all = await this.projects.all();
    const project = (await this.projects.holding(activeFile())) ?? (all.length === 1 ? all[0] : undefined);
    if (!project) return this.item.hide();
    const name = this.of(project);
    this.item.text = `$(server-environment) ${name ?? BASE}`;
    this.item.tooltip = 'The Rowline configuration for Execute and View Data';
    this.item.backgroundColor =
      name === undefined ? undefined : new vscode.ThemeColor('statusBarItem.warningBackground');
    this.item.show();
  }
}
