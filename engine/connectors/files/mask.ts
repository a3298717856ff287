import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { glob } from 'tinyglobby';
import { Failure } from '../../algebra/failure';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from './connector';

const WILDCARD = /[*?]|\[[^/]+\]/;

/** The file of this name, or else the files of this mask in name order. Masks ignore letter case, as on Windows. */
export async function filesOf(written: string, bench: Workbench): Promise<DataFile[]> {
  const name = written.replaceAll('\\', '/');
  const path = bench.pathOf(name);
  const segments = name.split('/');
  const first = segments.findIndex((segment) => WILDCARD.test(segment));
  const found = first >= 0 && /[*?]/.test(name) ? undefined : statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory())
    throw new Failure(
      'file_access',
      `${name} is a folder. To read its files, write a mask such as ${posix.join(name, '*.csv')}.`,
    );
  if (found) return [{ name, path }];
  if (first < 0)
    throw new Failure('file_access', `There is no file ${name}. A relative path starts at the project folder.`);

  const folder = segments
    .slice(0, first)
    .map((segment) => `${segment}/`)
    .join('');
  const pattern = segments
    .slice(first)
    .join('/')
    .replace(/[(){}|+@]|^!/g, '\\$&');
  const matches = await glob(pattern, {
    cwd: bench.pathOf(folder),
    caseSensitiveMatch: false,
    expandDirectories: false,
  });
  if (matches.length === 0)
    throw new Failure('file_access', `No file matches ${name}. A relative path starts at the project folder.`);
  return matches
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map((match) => ({ name: folder + match, path: bench.pathOf(folder + match) }));
}

/** DuckDB's readers take every path for a mask. */
export function exactPath(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}
