import * as vscode from 'vscode';
import { sameName } from '../../engine/syntax/names';
import type { DatabaseTable } from '../../engine/tools/tables/types';
import type { ProjectInfo } from '../../server/language/protocol';
import type { LibraryItem } from '../files';
import type { Services } from '../services';
import { inquire, type Reply } from './inquire';

const { Collapsed, None } = vscode.TreeItemCollapsibleState;

/** What a datastore's database has, for the object library. It connects only when the user opens that part, and once. */
export class DatabaseBrowser {
  private readonly listed = new Map<string, Promise<Reply<readonly DatabaseTable[]>>>();

  constructor(private readonly services: Services) {}

  forget(): void {
    this.listed.clear();
  }

  itemFor(project: ProjectInfo, file: string, datastore: LibraryItem): LibraryItem {
    return {
      id: `${datastore.id} database`,
      label: 'In the database',
      iconPath: new vscode.ThemeIcon('plug'),
      contextValue: 'database',
      collapsibleState: Collapsed,
      load: () => this.tablesOf(project, file, datastore),
    };
  }

  private async tablesOf(project: ProjectInfo, file: string, datastore: LibraryItem): Promise<LibraryItem[]> {
    if (!vscode.workspace.isTrusted) return [{ label: 'Trust the workspace to connect.', contextValue: 'group' }];
    const key = JSON.stringify([project.folder, file, this.services.configurations.of(project)]);
    if (!this.listed.has(key)) this.listed.set(key, inquire(this.services, project, { about: 'tables', file }));
    const reply = await this.listed.get(key);
    if (!reply || 'refusal' in reply)
      return [
        {
          label: reply?.refusal,
          tooltip: reply?.refusal,
          iconPath: new vscode.ThemeIcon('error'),
          contextValue: 'group',
        },
      ];
    return reply.answer.map(({ name, isView }): LibraryItem => {
      const isImported = project.objects.some((object) => object.kind === 'table' && sameName(object.name, name));
      return {
        id: `${datastore.id} stored ${name}`,
        label: name.slice(name.indexOf('.') + 1),
        name,
        description: [isView && 'view', isImported && 'imported'].filter(Boolean).join(', '),
        iconPath: new vscode.ThemeIcon(isView ? 'eye' : 'table'),
        contextValue: isImported ? 'group' : 'stored table',
        collapsibleState: None,
        datastore: datastore.resourceUri,
      };
    });
  }
}
