import { createVSIX } from '@vscode/vsce';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './paths';

/** A package holds DuckDB's native library, and so is for one kind of machine. */
export const TARGETS = ['win32-x64', 'win32-arm64', 'darwin-arm64', 'darwin-x64', 'linux-x64', 'linux-arm64'];
export const THIS_TARGET = `${process.platform}-${process.arch}`;

/** `.vscodeignore` chooses among these. */
const PARTS = [
  '.vscodeignore',
  'LICENSE',
  'README.md',
  'package.json',
  'dist',
  'docs',
  'examples',
  'media',
  'syntaxes',
];

/** Packages the built extension into this folder, and gives the file's path. */
export async function packageExtension(folder: string, target: string = THIS_TARGET): Promise<string> {
  const stage = mkdtempSync(join(tmpdir(), 'rowline-'));
  const packagePath = join(folder, `rowline-${target}.vsix`);
  try {
    // A run may be renaming a draft of V8's compiled code.
    for (const part of PARTS)
      cpSync(join(ROOT, part), join(stage, part), { recursive: true, filter: (path) => !/\.cache\.\d+$/.test(path) });
    addLibrary(`@duckdb/node-bindings-${target}`, join(stage, 'dist'));
    await createVSIX({
      cwd: stage,
      packagePath,
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(stage, { recursive: true });
  }
  return packagePath;
}

/** Another machine's library is fetched, and held to the checksum in the project's lock file. */
function addLibrary(name: string, folder: string): void {
  const path = `node_modules/${name}`;
  if (existsSync(join(ROOT, path))) return cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')) as {
    packages: Record<string, { version: string; integrity: string }>;
  };
  const { version, integrity } = packages[path] ?? {};
  const manifest = { dependencies: { [name]: version } };
  const lock = { lockfileVersion: 3, packages: { '': manifest, [path]: { version, integrity } } };
  const files = Object.entries({ 'package.json': manifest, 'package-lock.json': lock });
  for (const [file, content] of files) writeFileSync(join(folder, file), JSON.stringify(content));
  const flags = ['--prefix', '.', '--force', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync(process.execPath, [process.env.npm_execpath ?? '', 'ci', ...flags], { cwd: folder });
  for (const file of [...files.map(([name]) => name), 'node_modules/.package-lock.json']) rmSync(join(folder, file));
}
