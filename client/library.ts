import { basename } from 'node:path';
import * as vscode from 'vscode';
import { DRAWN_KINDS, KIND_ICONS } from '../engine/designer/icons';
import { pluralOf, titleOf } from '../engine/designer/names';
import { counted } from '../engine/syntax/counted';
import { sameName } from '../engine/syntax/names';
import type { ProjectInfo } from '../server/language/protocol';
import { DatabaseBrowser } from './datastores/browser';
import { DIAGRAM, uriIn, type LibraryItem } from './files';
import type { Services } from './services';

type ProjectObject = ProjectInfo['objects'][number];

const GROUPS = [
  'job',
  'workflow',
  'dataflow',
  'container',
  'service',
  'datastore',
  'format',
  'function',
  'test',
  'rule',
  'scorecard',
  'cleansing',
  'glossary',
  'vault',
] as const;
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** The objects of each project by kind. Usages are counted for the groups that are open. */
export class Library implements vscode.TreeDataProvider<LibraryItem>, vscode.TreeDragAndDropController<LibraryItem> {
  readonly dragMimeTypes = ['text/uri-list'];
  readonly dropMimeTypes = [];
  private readonly changing = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changing.event;
  private readonly browser: DatabaseBrowser;

  constructor(private readonly services: Services) {
    this.browser = new DatabaseBrowser(services);
    const events = [services.server.onDidChange, services.configurations.onDidChange];
    services.context.subscriptions.push(...events.map((event) => event(() => this.changing.fire())));
  }

  /** Asks the databases again. */
  refresh(): void {
    this.browser.forget();
    this.changing.fire();
  }

  async getTreeItem(item: LibraryItem): Promise<LibraryItem> {
    const uri = item.contextValue === 'template table' ? undefined : item.resourceUri?.toString();
    const uses = uri === undefined ? null : await this.services.server.request('rowline/usages', { uri });
    const isStartedByUsers =
      /^(job|service|test|scorecard|glossary|vault)$/.test(item.contextValue ?? '') && uses === 0;
    return uses === null || isStartedByUsers ? item : { ...item, description: counted(uses, 'usage') };
  }

  async getChildren(parent?: LibraryItem): Promise<LibraryItem[]> {
    if (parent) return parent.load?.() ?? parent.children ?? [];
    const all = await this.services.projects.all();
    const [only, other] = all;
    if (only && !other) return groupsOf(only, this.browser);
    return all.map((project) => group(project.folder, basename(project.folder), groupsOf(project, this.browser), true));
  }

  handleDrag(items: readonly LibraryItem[], transfer: vscode.DataTransfer): void {
    const files = items.filter(({ contextValue }) => contextValue !== 'template table');
    const uris = files.flatMap(({ resourceUri }) => resourceUri?.toString() ?? []);
    transfer.set('text/uri-list', new vscode.DataTransferItem(uris.join('\r\n')));
  }
}

function groupsOf(project: ProjectInfo, browser: DatabaseBrowser): LibraryItem[] {
  const { folder, objects } = project;
  const sorted = objects.toSorted((a, b) => a.name.localeCompare(b.name));
  const tablesOf = (datastore: string): LibraryItem[] =>
    sorted
      .filter(({ kind, name }) => kind.endsWith('table') && sameName(name.replace(/\..*/, ''), datastore))
      .map((table) => ({ ...itemOf(folder, table), label: table.name.slice(datastore.length + 1) }));
  const partsOf = (datastore: ProjectObject): LibraryItem[] => [
    ...tablesOf(datastore.name),
    browser.itemFor(project, datastore.file, itemOf(folder, datastore)),
  ];
  return GROUPS.map((wanted) => {
    const items = sorted
      .filter(({ kind }) => kind === wanted)
      .map((object) => itemOf(folder, object, wanted === 'datastore' ? partsOf(object) : []));
    const label = pluralOf(titleOf(wanted));
    return group(`${folder} ${wanted}`, label, items, items.length <= 12);
  });
}

function group(id: string, label: string, children: LibraryItem[], isOpen: boolean): LibraryItem {
  const collapsibleState = children.length === 0 ? None : isOpen ? Expanded : Collapsed;
  return { id, label, children, contextValue: 'group', collapsibleState, description: String(children.length) };
}

function itemOf(folder: string, { name, kind, file }: ProjectObject, children: LibraryItem[] = []): LibraryItem {
  const resourceUri = uriIn(folder, file);
  const isTemplate = kind === 'template table';
  return {
    id: `${folder} ${file} ${name}`,
    label: name,
    name,
    description: isTemplate ? 'template' : undefined,
    resourceUri,
    contextValue: kind,
    iconPath: new vscode.ThemeIcon(KIND_ICONS[isTemplate ? 'table' : kind]),
    collapsibleState: children.length > 0 ? Collapsed : None,
    children,
    command: {
      title: 'Open',
      command: 'vscode.openWith',
      arguments: [resourceUri, isTemplate || DRAWN_KINDS.includes(kind) ? DIAGRAM : 'default'],
    },
  };
}
