import { existsSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { Failure } from '../../algebra/failure';
import type { DataFile } from './connector';

const WILDCARD = /[*?]|\[[^/]+\]/;
const EXCEL_LOCK = /(^|\/)~\$[^/]*\.xls[xm]?$/i;

/** A path as users write it, with either slash, as this system needs it. */
export function pathIn(projectFolder: string, written: string): string {
  return resolve(projectFolder, written.replaceAll('\\', '/'));
}

/** The files that a source reads. There has to be one. */
export async function filesOf(written: string, projectFolder: string): Promise<DataFile[]> {
  const name = written.replaceAll('\\', '/');
  const files = await matchesOf(name, projectFolder);
  const [first] = files;
  if (!first) {
    const problem = WILDCARD.test(name) ? `No file matches ${name}` : `There is no file ${name}`;
    const advice = /#\w+#|\$\w/.test(name)
      ? 'A variable in a path stands in brackets, as in [$$Inbox].'
      : 'A relative path starts at the project folder.';
    throw new Failure('file_access', `${problem}. ${advice}`);
  }
  if (statSync(first.path).isDirectory()) {
    throw new Failure(
      'file_access',
      `${name} is a folder. To read its files, write a mask such as ${posix.join(name, '*.csv')}.`,
    );
  }
  return files;
}

/** The file or folder of this name, or else the files of this mask in name order. Masks ignore letter case, as on Windows. */
export async function matchesOf(written: string, projectFolder: string): Promise<DataFile[]> {
  const name = written.replaceAll('\\', '/');
  const path = pathIn(projectFolder, name);
  if (!/[*?]/.test(name) && existsSync(path)) return [{ name, path }];
  const segments = name.split('/');
  const first = segments.findIndex((segment) => WILDCARD.test(segment));
  if (first < 0) return [];

  const folder = segments
    .slice(0, first)
    .map((segment) => `${segment}/`)
    .join('');
  const pattern = segments
    .slice(first)
    .join('/')
    .replace(/[(){}|+@]|^!/g, '\\$&');
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern, {
    cwd: pathIn(projectFolder, folder),
    caseSensitiveMatch: false,
    expandDirectories: false,
  });
  return matches
    .filter((match) => !EXCEL_LOCK.test(match))
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map((match) => ({ name: folder + match, path: pathIn(projectFolder, folder + match) }));
}

/** DuckDB's readers take every path for a mask. */
export function exactPath(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}
