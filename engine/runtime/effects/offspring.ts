import { spawnSync, type ChildProcess } from 'node:child_process';

/** Ending a shell alone would leave the commands that it has started. */
export function endWithOffspring(child: ChildProcess): void {
  const { pid } = child;
  if (pid !== undefined && child.exitCode === null && child.signalCode === null) {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else spawnSync('sh', ['-c', 'kill "$@"', 'sh', ...familyOf(String(pid))]);
    // The PATH may lack those programs.
    child.kill();
  }
  // What has outlived the program may hold its output open.
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function familyOf(pid: string): Set<string> {
  const listed = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const pairs = [...String(listed.stdout).matchAll(/(\d+) +(\d+)/g)];
  const family = new Set([pid]);
  for (const member of family) for (const [, own = '', parent] of pairs) if (parent === member) family.add(own);
  return family;
}
