import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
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

/** The folder of a package from conda-forge that has this file. It is installed, if micromamba is there to do that. */
export function fromConda(name: string, file: string) {
  const folder = join(CACHE, name);
  if (!existsSync(join(folder, file)))
    spawnSync('micromamba', ['create', '--yes', '--quiet', '-p', folder, '-c', 'conda-forge', name], {
      stdio: 'inherit',
    });
  return existsSync(join(folder, file)) ? folder : undefined;
}

/** Installs Debian's packages, where that takes no password. No server of theirs is started. */
export function fromDebian(...names: string[]) {
  if (process.getuid?.() !== 0 || !onPath('apt-get')) return;
  const options = {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  } as SpawnSyncOptions;
  spawnSync('apt-get', ['update', '-qq'], options);
  spawnSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...names], options);
}

/** The command that starts code-server. */
export function obtainCodeServer() {
  const entry = join('share', 'code-server', 'out', 'node', 'entry.js');
  const folder = fromConda('code-server', entry);
  return folder === undefined ? undefined : [join(folder, 'bin', 'node'), join(folder, entry)];
}
