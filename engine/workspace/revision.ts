import { spawnSync } from 'node:child_process';
import { Failure } from '../algebra/failure';
import { isProjectFile, PROJECT_FILE } from '../project/object-files';
import { isIgnoredFolder } from './project-folder';

/** The files of the project in this folder as a commit has them. */
export function textsAt(folder: string, revision: string): [file: string, text: string][] {
  const commit = git(
    folder,
    ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`],
    `There is no revision '${revision}'.`,
  )
    .toString()
    .trim();
  const entries = [
    ...git(folder, ['ls-tree', '-r', '-z', commit])
      .toString()
      .matchAll(/100\d+ blob (\w+)\t([^\0]+)\0/g),
  ].map(([, id = '', file = '']) => ({ id, file }));
  const others = entries.flatMap(({ file }) =>
    file.endsWith(`/${PROJECT_FILE}`) ? file.slice(0, -PROJECT_FILE.length) : [],
  );
  const own = entries.filter(
    ({ file }) =>
      isProjectFile(file) && !file.split('/').some(isIgnoredFolder) && !others.some((other) => file.startsWith(other)),
  );
  const blobs = git(folder, ['cat-file', '--batch'], undefined, own.map(({ id }) => `${id}\n`).join(''));
  let end = -1;
  // Each is a line that ends in its size, its bytes, and a line end.
  return own.map(({ file }) => {
    const start = blobs.indexOf('\n', end + 1) + 1;
    end = start + Number(blobs.toString('latin1', end + 1, start).split(' ')[2]);
    return [file, blobs.toString('utf8', start, end)];
  });
}

function git(cwd: string, args: readonly string[], problem = 'git has failed.', input?: string): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    input,
    maxBuffer: 2 ** 30,
    windowsHide: true,
  });
  if (error)
    throw new Failure(
      'execution',
      `git cannot be started (${(error as NodeJS.ErrnoException).code}). Is it on the PATH?`,
    );
  if (status !== 0)
    throw new Failure(
      'execution',
      `${problem} ${stderr
        .toString()
        .trim()
        .replace(/^fatal: (Needed a single revision)?/, '')}`.trim(),
    );
  return stdout;
}
