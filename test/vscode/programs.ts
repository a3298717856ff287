import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CACHE } from '../../scripts/paths';

export function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export function findChromium() {
  return process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
}

/** The command that starts code-server. It is installed from conda-forge, if micromamba is there to do that. */
export function obtainCodeServer() {
  const folder = join(CACHE, 'code-server');
  const command = [join(folder, 'bin', 'node'), join(folder, 'share', 'code-server', 'out', 'node', 'entry.js')];
  const isThere = () => command.every((path) => existsSync(path));
  if (!isThere())
    spawnSync('micromamba', ['create', '--yes', '--quiet', '-p', folder, '-c', 'conda-forge', 'code-server'], {
      stdio: 'inherit',
    });
  return isThere() ? command : undefined;
}
