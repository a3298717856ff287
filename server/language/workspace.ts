import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { failureOf } from '../../engine/algebra/failure';
import { isProjectFile } from '../../engine/project/object-files';
import { Project } from '../../engine/project/project';
import {
  findProjectFolder,
  isIgnoredFolder,
  projectFiles,
  projectFoldersIn,
} from '../../engine/workspace/project-folder';

/** A file of a project. */
export interface Member {
  readonly folder: string;
  readonly project: Project;
  /** Relative to the project's folder, with `/`. */
  readonly file: string;
}

/** The projects that an editor has open. An open document's text counts instead of the file on disk. */
export class Workspace {
  readonly projects = new Map<string, Project>();
  private readonly openTexts = new Map<string, string>();

  constructor(public roots: readonly string[]) {}

  /** Finds the projects and reads their files again. What has not changed is not compiled again. */
  reload(): void {
    const around = [...this.roots, ...[...this.openTexts.keys()].map((path) => join(path, '..'))].flatMap(
      (folder) => findProjectFolder(folder) ?? [],
    );
    const folders = new Set([...around, ...this.roots.flatMap((root) => readable(() => projectFoldersIn(root)) ?? [])]);
    for (const folder of this.projects.keys()) if (!folders.has(folder)) this.projects.delete(folder);
    for (const folder of folders) {
      const project = this.projects.get(folder) ?? new Project();
      this.projects.set(folder, project);
      const files = new Set([...project.sources.files, ...(readable(() => projectFiles(folder)) ?? [])]);
      for (const file of files) {
        const path = join(folder, file);
        if (this.memberAt(path)?.project === project) this.refresh(path);
        else project.sources.set(file, undefined);
      }
    }
    for (const path of this.openTexts.keys()) this.refresh(path);
  }

  /** Sets the text of an open document. Without a text it has been closed. */
  edit(path: string, text: string | undefined): void {
    if (text === undefined) this.openTexts.delete(path);
    else this.openTexts.set(path, text);
    const folder = findProjectFolder(join(path, '..'));
    if (folder !== undefined && !this.projects.has(folder)) this.reload();
    else this.refresh(path);
  }

  memberAt(path: string): Member | undefined {
    const folder = findProjectFolder(join(path, '..'));
    const project = folder === undefined ? undefined : this.projects.get(folder);
    if (folder === undefined || !project) return undefined;
    const segments = relative(folder, path).split(sep);
    const file = segments.join('/');
    return isProjectFile(file) && !segments.some(isIgnoredFolder) ? { folder, project, file } : undefined;
  }

  members(): Member[] {
    return [...this.projects].flatMap(([folder, project]) =>
      project.sources.files.map((file) => ({ folder, project, file })),
    );
  }

  private refresh(path: string): void {
    const member = this.memberAt(path);
    member?.project.sources.set(member.file, this.openTexts.get(path) ?? readable(() => readFileSync(path, 'utf8')));
  }
}

/** Files come and go under an editor. One that cannot be read counts as gone. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (failureOf(error)) return undefined;
    throw error;
  }
}
