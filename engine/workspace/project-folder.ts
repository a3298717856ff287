import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isProjectFile, PROJECT_FILE } from '../project/object-files';
import { Project } from '../project/project';
import { MAX_FILE_CHARACTERS } from '../syntax/yaml';

/** The nearest folder at or above this one that is a project. */
export function findProjectFolder(from: string): string | undefined {
  const folder = resolve(from);
  if (existsSync(join(folder, PROJECT_FILE))) return folder;
  return dirname(folder) === folder ? undefined : findProjectFolder(dirname(folder));
}

export function loadProject(folder: string): Project {
  return new Project(projectFiles(folder).map((file) => [file, readProjectFile(join(folder, file))]));
}

/** One that is far too large is not read. Blanks stand in for it, which are refused in the same words. */
export function readProjectFile(path: string): string {
  return statSync(path).size > 4 * MAX_FILE_CHARACTERS
    ? ' '.repeat(MAX_FILE_CHARACTERS + 1)
    : readFileSync(path, 'utf8');
}

export function isIgnoredFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Relative to the project folder, with `/`. A folder with a project file of its own is another project. */
export function projectFiles(folder: string, below = ''): string[] {
  const entries = readdirSync(join(folder, below), { withFileTypes: true });
  if (below !== '' && entries.some(({ name }) => name === PROJECT_FILE)) return [];
  return entries.flatMap((entry) => {
    const file = below + entry.name;
    if (entry.isDirectory()) return isIgnoredFolder(entry.name) ? [] : projectFiles(folder, `${file}/`);
    const isWanted = isProjectFile(file) && !entry.name.startsWith('.');
    return isWanted && statSync(join(folder, file), { throwIfNoEntry: false })?.isFile() ? [file] : [];
  });
}

/** The projects at or below a folder. */
export function projectFoldersIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const inner = entries.filter((entry) => entry.isDirectory() && !isIgnoredFolder(entry.name));
  return [
    ...(entries.some(({ name }) => name === PROJECT_FILE) ? [folder] : []),
    ...inner.flatMap(({ name }) => projectFoldersIn(join(folder, name))),
  ];
}
