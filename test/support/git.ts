import { execFileSync } from 'node:child_process';

/** Makes a repository of the folder, with one commit. */
export function commitAll(folder: string) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'All']])
    execFileSync('git', [...settings, ...args], { cwd: folder, stdio: 'pipe' });
}
