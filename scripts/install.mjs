// Installs the locked packages unless they are there. It is plain JavaScript because it runs before any of them exist.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const { packages } = read('package-lock.json');

const isInstalled = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(join(root, manifest)) && read(manifest).version === packages[`node_modules/${name}`].version;
});

if (!isInstalled) {
  // During `npm install -g` from a git URL, npm hands its global settings down. These flags undo them.
  const flags = ['--global=false', '--location=project', '--include=dev', '--ignore-scripts', '--prefix', '.'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', '--no-audit', '--no-fund', ...flags], {
    cwd: root,
    stdio: ['ignore', process.stderr, process.stderr],
  });
}
