import { createVSIX } from '@vscode/vsce';
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DIST, ROOT } from './paths';

const TARGET = `${process.platform}-${process.arch}`;

/** Packages the built extension for this kind of machine, since it holds DuckDB's native library, and gives its path. */
export async function packageExtension(folder: string): Promise<string> {
  const binding = `@duckdb/node-bindings-${TARGET}`;
  const modules = join(DIST, 'node_modules');
  const packagePath = join(folder, `rowline-${TARGET}.vsix`);
  cpSync(dirname(require.resolve(`${binding}/package.json`)), join(modules, binding), { recursive: true });
  try {
    await createVSIX({
      cwd: ROOT,
      packagePath,
      target: TARGET,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(modules, { recursive: true });
  }
  return packagePath;
}
