import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { Failure } from '../algebra/failure';
import { isProjectFile, PROJECT_FILE } from '../project/object-files';
import { isIgnoredFolder } from './project-folder';

/** A change to the keys below needs a new version, and a way to read the old ones. */
export const BUNDLE_VERSION = 1;

/** A job with all that it needs. */
export interface Bundle {
  readonly job: string;
  /** Texts by their paths in the project. */
  readonly files: ReadonlyMap<string, string>;
}

/** The last key shows that it is whole. */
export function bundleText({ job, files }: Bundle): string {
  return stringify(
    { rowline_bundle: BUNDLE_VERSION, job, files, end: true },
    { lineWidth: 0, aliasDuplicateObjects: false },
  );
}

export function readBundle(path: string): Bundle {
  const refusal = (why: string): Failure => new Failure('file_format', `${path} ${why}`);
  const text = readFileSync(path, 'utf8');
  let read: { rowline_bundle?: unknown; job?: unknown; files?: object; end?: unknown } | null;
  try {
    read = parse(text, { logLevel: 'error' }) as typeof read;
  } catch {
    throw refusal('is no bundle, or is damaged. Make it again with `rowline bundle`.');
  }
  const { rowline_bundle: version, job, files = {}, end } = read ?? {};
  if (typeof version !== 'number')
    throw refusal("is no bundle. Name a project's folder, or a file that `rowline bundle` has made.");
  if (version > BUNDLE_VERSION) throw refusal('was made by a newer Rowline. Update Rowline to open it.');
  const entries = Object.entries(files ?? {}) as [string, string][];
  if (end !== true || typeof job !== 'string' || !entries.some(([file]) => file === PROJECT_FILE))
    throw refusal('is cut off or damaged. Make it again.');
  const [odd] = entries.find(([file, own]) => typeof own !== 'string' || !isInside(file)) ?? [];
  if (odd !== undefined) throw refusal(`has '${odd}', which is no file of a project.`);
  return { job, files: new Map(entries) };
}

function isInside(file: string): boolean {
  return (
    isProjectFile(file) &&
    !/[\\:]|\/rowline\.yaml$/i.test(file) &&
    file.split('/').every((part) => part !== '' && !isIgnoredFolder(part))
  );
}
