import { dirname, join, relative, sep } from 'node:path';
import { failureOf } from '../../engine/algebra/failure';
import { Drafts } from '../../engine/editor/drafts';
import { isProjectFile } from '../../engine/project/object-files';
import {
  findProjectFolder,
  isIgnoredFolder,
  projectFiles,
  projectFoldersIn,
  readProjectFile,
} from '../../engine/workspace/project-folder';
import { Member, pathsOf } from './member';

/** The projects that an editor has open. An open document's text counts instead of the file on disk. */
export class Workspace {
  roots: readonly string[] = [];
  private readonly byFolder = new Map<string, Drafts>();
  private readonly openTexts = new Map<string, string>();
  private isStale = true;

  /** Has the projects found and read again before they are next asked for. What has not changed is not compiled again. */
  invalidate(): void {
    this.isStale = true;
  }

  get projects(): ReadonlyMap<string, Drafts> {
    if (this.isStale) this.reload();
    return this.byFolder;
  }

  /** Sets the text of an open document. Without a text it has been closed. */
  edit(path: string, text: string | undefined): void {
    const folder = this.openTexts.has(path) ? undefined : findProjectFolder(dirname(path));
    if (folder !== undefined && !this.byFolder.has(folder)) this.invalidate();
    if (text === undefined) this.openTexts.delete(path);
    else this.openTexts.set(path, text);
    this.read(path);
  }

  read(path: string): void {
    const member = this.memberOf(path);
    member?.drafts.set(member.file, this.openTexts.get(path) ?? readable(() => readProjectFile(path)));
  }

  /** The file need not be there yet. */
  memberAt(uri: string): Member | undefined {
    const [path] = pathsOf([uri]);
    return path !== undefined && this.projects.size > 0 ? this.memberOf(path) : undefined;
  }

  /** Those that are open come first. */
  members(): Member[] {
    const all = [...this.projects].flatMap(([folder, drafts]) =>
      drafts.sources.files.map((file) => new Member(folder, drafts, file)),
    );
    const open = new Set([...this.openTexts.keys()].flatMap((path) => this.memberOf(path)?.uri ?? []));
    return [...all.filter(({ uri }) => open.has(uri)), ...all.filter(({ uri }) => !open.has(uri))];
  }

  private memberOf(path: string, folder = dirname(path)): Member | undefined {
    const drafts = this.byFolder.get(folder);
    if (!drafts) return dirname(folder) === folder ? undefined : this.memberOf(path, dirname(folder));
    const segments = relative(folder, path).split(sep);
    const file = segments.join('/');
    return isProjectFile(file) && !segments.some(isIgnoredFolder) ? new Member(folder, drafts, file) : undefined;
  }

  private reload(): void {
    this.isStale = false;
    const open = [...this.openTexts.keys()];
    const around = [...this.roots, ...open.map(dirname)].flatMap((folder) => findProjectFolder(folder) ?? []);
    const folders = new Set([...around, ...this.roots.flatMap((root) => readable(() => projectFoldersIn(root)) ?? [])]);
    for (const folder of this.byFolder.keys()) if (!folders.has(folder)) this.byFolder.delete(folder);
    for (const folder of folders) if (!this.byFolder.has(folder)) this.byFolder.set(folder, new Drafts());
    for (const [folder, drafts] of this.byFolder) {
      const onDisk = new Set(readable(() => projectFiles(folder)));
      const isOpen = (path: string): boolean => this.openTexts.has(path) && this.memberOf(path)?.drafts === drafts;
      for (const file of drafts.sources.files)
        if (!onDisk.has(file) && !isOpen(join(folder, file))) drafts.set(file, undefined);
      for (const file of onDisk) this.read(join(folder, file));
    }
    for (const path of open) this.read(path);
  }
}

/** Files come and go under an editor. One that cannot be read counts as gone. */
export function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (failureOf(error)) return undefined;
    throw error;
  }
}
