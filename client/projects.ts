import { basename, isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { ProjectInfo } from '../server/language/protocol';
import { activeFile, fileIn, unsavedFiles, uriIn } from './files';
import type { LanguageServer } from './language-server';

export const NO_PROJECT = 'No Rowline project is open. Open a folder with a rowline.yaml, or run Rowline: New Project.';

const DATA_EXTENSIONS = 'csv tsv txt dat json jsonl ndjson xml xlsx xlsm parquet gz'.split(' ');
/** With those of the files that describe others. */
export const IMPORTED_EXTENSIONS = [...DATA_EXTENSIONS, 'xsd', 'dtd', 'cpy', 'cbl', 'cob'];
const MOST_DATA_FILES = 500;

/** The open projects, as the language server last described them. */
export class Projects {
  private known?: Promise<ProjectInfo[]>;

  constructor(private readonly server: LanguageServer) {
    server.onDidChange(() => (this.known = undefined));
  }

  all(): Promise<ProjectInfo[]> {
    return (this.known ??= this.server.request('rowline/projects', {}));
  }

  /** Of two projects inside each other, the inner one. */
  async holding(file: vscode.Uri | undefined): Promise<ProjectInfo | undefined> {
    const isInside = (path: string): boolean => !path.startsWith('../') && !isAbsolute(path);
    const around = (await this.all()).filter(({ folder }) => file && isInside(fileIn(folder, file)));
    return around.sort((a, b) => b.folder.length - a.folder.length)[0];
  }

  /** That of the file, or the only one, or else the one that the user picks. */
  async choose(file = activeFile()): Promise<ProjectInfo | undefined> {
    this.known = undefined;
    const all = await this.all();
    const found = (await this.holding(file)) ?? (all.length === 1 ? all[0] : undefined);
    if (all.length === 0) void vscode.window.showWarningMessage(NO_PROJECT);
    if (found || all.length === 0) return found;
    const items = all.map((project) => ({ label: basename(project.folder), description: project.folder, project }));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Project' }))?.project;
  }

  async unsavedTexts({ folder }: Pick<ProjectInfo, 'folder'>): Promise<[file: string, text: string][]> {
    const texts: [string, string][] = [];
    for (const document of unsavedFiles())
      if ((await this.holding(document.uri))?.folder === folder)
        texts.push([fileIn(folder, document.uri), document.getText()]);
    return texts;
  }
}

export async function dataFilesOf({ folder }: ProjectInfo, extensions = DATA_EXTENSIONS): Promise<string[]> {
  const endings = [...extensions, ...extensions.map((each) => each.toUpperCase())];
  const pattern = new vscode.RelativePattern(vscode.Uri.file(folder), `**/*.{${endings.join()}}`);
  const found = await vscode.workspace.findFiles(pattern, '**/{.*,node_modules}/**', MOST_DATA_FILES);
  return found.map((file) => fileIn(folder, file)).sort();
}

/** The format that steps read or write this file with, if they agree on one. */
export function formatOf({ formatted }: ProjectInfo, file: string): string | undefined {
  const formats = formatted.filter(({ pattern }) => new RegExp(pattern, 'i').test(file)).map(({ format }) => format);
  return new Set(formats).size === 1 ? formats[0] : undefined;
}

export async function chooseDataFile(
  project: ProjectInfo,
  title: string,
  extensions?: string[],
): Promise<string | undefined> {
  const browse = '$(folder-opened) Browse…';
  const chosen = await vscode.window.showQuickPick([...(await dataFilesOf(project, extensions)), browse], {
    title,
    placeHolder: 'File',
  });
  if (chosen !== browse) return chosen;
  const [file] = (await vscode.window.showOpenDialog({ title, defaultUri: uriIn(project.folder, '') })) ?? [];
  return file && fileIn(project.folder, file);
}
